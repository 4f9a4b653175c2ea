//! Handwriting style analysis for pen data: the styles in a corpus, who wrote some ink, and what it says.
//!
//! Whatever takes samples takes [`ink::Samples`]: a corpus, a slice, an array or an iterator. Long jobs report to a
//! [`Progress`], which can also cancel them; [`Silent`] does neither. The examples use synthetic writers, so that they
//! run as they are.
//!
//! # Getting ink
//!
//! ```
//! use inkstyle::formats::{ReadOptions, read_bytes};
//! use inkstyle::ink::{Ink, Sample};
//!
//! // `formats::read` takes files and folders.
//! let corpus = read_bytes("pad.csv", b"writer,label,x,y\nann,/,0,9\nann,/,4,0", &ReadOptions::default())?;
//! let by_hand = Sample::new(Ink::new([vec![[0.0, 9.0], [4.0, 0.0]]])?);
//! assert_eq!(corpus.samples[0].ink, by_hand.ink);
//! # Ok::<(), inkstyle::Error>(())
//! ```
//!
//! # Finding styles, and mapping the writers
//!
//! ```
//! use inkstyle::study::{Settings, Study};
//! use inkstyle::{Silent, synthetic::Population};
//!
//! let corpus = Population { writers: 12, words: 0, ..Population::default() }.corpus();
//! let study = Study::run(&corpus, &Settings::default(), &Silent)?;
//! assert_eq!(study.summary().characters.unwrap().classes, 62);
//! let placed = study.model().place(&corpus.samples[..100])?;
//! assert_eq!(&*placed[0].spot().unwrap().nearest[0], "synthetic-001");
//! # Ok::<(), inkstyle::Error>(())
//! ```
//!
//! # Naming a writer
//!
//! ```
//! use inkstyle::writers::{Gallery, GallerySettings};
//! use inkstyle::{Silent, synthetic::Population};
//!
//! let corpus = Population { writers: 6, words: 15, samples_per_class: 0, ..Population::default() }.corpus();
//! let (questioned, known) = corpus.samples.split_at(5);
//! let gallery = Gallery::enroll(known, GallerySettings { effort: 0.1, ..Default::default() }, &Silent)?;
//! assert_eq!(gallery.identify(questioned).candidates[0].writer, questioned[0].writer);
//! # Ok::<(), inkstyle::Error>(())
//! ```
//!
//! # Recognising characters, and adapting to a writer
//!
//! ```
//! use inkstyle::recognition::{Adapter, Choices, Profile, Recognizer, Training};
//! use inkstyle::{Saved, Silent, synthetic::Population};
//!
//! let corpus = Population { writers: 8, classes: Some("akx".into()), words: 0, ..Population::default() }.corpus();
//! let (new, known) = corpus.samples.split_first().unwrap();
//! let recognizer = Recognizer::train(known, &Training::default(), &Silent)?;
//! assert_eq!(recognizer.recognize(new, &Choices::default())?.label(), new.label.as_ref());
//!
//! let mut adapter = Adapter::new(&recognizer, Profile::default());
//! adapter.learn(new, "α")?;
//! // `save` and `load` do the same with a file.
//! assert_eq!(Profile::from_bytes(&adapter.profile().to_bytes()).unwrap().len(), 1);
//! # Ok::<(), inkstyle::Error>(())
//! ```
//!
//! # Reading words
//!
//! ```
//! use inkstyle::text::{Reader, ReadingChoices};
//! use inkstyle::{Saved, Silent, synthetic::Population};
//!
//! let corpus = Population { writers: 1, words: 1, samples_per_class: 0, ..Population::default() }.corpus();
//! let readings = Reader::load("latin")?.transcribe(&corpus, &ReadingChoices::default(), &Silent)?;
//! assert_eq!(Some(&*readings[0][0].label), corpus.samples[0].label.as_deref());
//! # Ok::<(), inkstyle::Error>(())
//! ```
//!
//! # Checking a corpus
//!
//! ```
//! use inkstyle::audit::Audit;
//! use inkstyle::{Silent, recognition::Training, synthetic::Population};
//!
//! let mut corpus = Population { writers: 8, classes: Some("akx".into()), words: 0, ..Population::default() }.corpus();
//! corpus.samples[0].label = Some("x".into());
//! let audit = Audit::run(&corpus, &Training::default(), &Silent)?;
//! assert_eq!(audit.findings[0].sample(), Some(corpus.samples[0].id.as_str()));
//! # Ok::<(), inkstyle::Error>(())
//! ```
//!
//! Without the default feature `formats`, no reader of files is compiled. The crate `inkstyle-core` has every
//! intermediate step, such as DTW and the self-organizing map, and changes more freely than this one.

pub use inkstyle_core::base::{Message, Setting};
pub use inkstyle_core::{Error, Progress, Result, Silent};
pub use inkstyle_storage::Saved;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/developer.md")]
struct DevelopersGuide;

/// Pen data in memory.
pub mod ink {
    pub use inkstyle_core::ink::{
        Channel, Corpus, Hover, Ink, Kind, LengthUnit, Recording, Sample, Samples, Smoothing, Span, SplitBy, Stroke,
        Trajectory,
    };
}

/// Reading and writing ink files.
#[cfg(feature = "formats")]
pub mod formats {
    pub use inkstyle_formats::{
        NamedBytes, OnError, OutputFormat, ReadOptions, Rotation, YAxis, read, read_bytes, read_from,
    };
}

/// The styles in a corpus, and the maps of its writers.
pub mod study {
    pub use inkstyle_core::study::{MapOptions, Model, Placement, Settings, Study, Summary, anonymize};
}

/// The stroke alphabet of Schomaker et al. (1994) alone.
pub mod strokes {
    pub use inkstyle_core::strokes::{StrokeAnalysis, StrokeSettings};
}

/// Time, size, speed, pressure and fluency, and how groups differ in them.
pub mod measures {
    pub use inkstyle_core::measures::{
        COLUMNS, GroupComparison, MEASURES, MeasureSettings, Measured, Per, Question, measure,
    };
}

/// Naming a writer, and weighing the evidence.
pub mod writers {
    pub use inkstyle_core::writers::{
        Calibration, Changes, Comparison, Gallery, GallerySettings, Identification, Verdict, Withheld,
    };
}

/// Naming characters, and learning the writer while doing so.
pub mod recognition {
    pub use inkstyle_core::recognition::{Adapter, Answer, Choices, Profile, Recognizer, Training};
}

/// Cutting labelled text into its letters, and reading words and lines.
pub mod text {
    pub use inkstyle_core::text::{
        Cutter, Letter, Lexicon, Piece, Reader, ReaderTraining, ReadingChoices, Uncut, pieces,
    };
    pub use inkstyle_storage::latin_reader;
}

/// What is mislabelled, repeated, or one person twice.
pub mod audit {
    pub use inkstyle_core::audit::{Audit, Finding};
}

/// Cross-validation on your own data.
pub mod evaluation {
    pub use inkstyle_core::evaluation::Validation;
    pub use inkstyle_core::evaluation::adaptation::evaluate as adaptation;
    pub use inkstyle_core::evaluation::reading::evaluate as reading;
    pub use inkstyle_core::evaluation::recognition::evaluate as recognition;

    /// How well writers are named.
    pub mod writers {
        pub use inkstyle_core::evaluation::writers::{WriterEvaluation, WriterEvaluationSettings};
    }
}

/// Writers who do not exist, for trying things out.
pub mod synthetic {
    pub use inkstyle_core::synthetic::Population;
}
