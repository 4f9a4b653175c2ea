//! The paper from start to end.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::alphabet::{Alphabet, Histogram, Spelling};
use super::halves::{self, Chosen, Half, OddEvenTest, SplitBy, Untested};
use super::segmentation::SegmentedWord;
use super::words::words;
use crate::base::{Error, Progress, Result, with_commas};
use crate::ink::{Corpus, Kind, Sample};

/// The tree takes about 40 n² bytes for n writers.
const MOST_WRITERS: usize = 10_000;
/// The example word has about this many strokes: enough to judge the cuts, and few enough to see them.
const EXAMPLE_STROKES: usize = 20;

/// What a user may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StrokeSettings {
    /// Train the alphabet the original way, and also try the discriminants on 40 random cells.
    pub paper: bool,
    /// Take the halves from two sessions or tasks, in place of the odd and even words.
    pub split_by: Option<SplitBy>,
    /// Seeds every random choice.
    pub seed: u64,
}

/// One writer's use of the alphabet.
#[derive(Clone, Debug, PartialEq)]
pub struct WriterStrokes {
    /// The writer.
    pub id: Arc<str>,
    /// The number of words, after lines and pages were split.
    pub words: usize,
    /// Over all of the writer's text.
    pub histogram: Histogram,
    /// The half that the discriminants learn from and the half that they name, or why there are none.
    pub halves: Result<[Half; 2], Untested>,
}

/// The stroke analysis of a corpus's text samples.
#[derive(Clone, Debug, PartialEq)]
pub struct StrokeAnalysis {
    /// The number of text samples.
    pub samples: usize,
    /// How many of them had no believable timing, and were cut at curvature maxima.
    pub untimed_samples: usize,
    /// The number of strokes.
    pub strokes: usize,
    /// A word with its cuts and its speed.
    pub example: SegmentedWord,
    /// The id of the sample that the example is from.
    pub example_id: String,
    /// The prototypical strokes.
    pub alphabet: Alphabet,
    /// The writers who have text, by id.
    pub writers: Vec<WriterStrokes>,
    /// The tree and the discriminants.
    pub test: OddEvenTest,
}

impl StrokeAnalysis {
    /// Fails if there is no text sample, or if there are more than 10,000 writers.
    pub fn run(corpus: &Corpus, settings: &StrokeSettings, progress: &dyn Progress) -> Result<Self> {
        let texts: Vec<Vec<&Sample>> = corpus.by_writer(|sample| sample.kind == Kind::Text).into_values().collect();
        check_size(texts.len())?;
        let pieces: Vec<Vec<Vec<Cow<'_, Sample>>>> =
            texts.par_iter().map(|samples| samples.par_iter().map(|sample| words(sample)).collect()).collect();
        let words: Vec<Vec<&Sample>> = pieces.iter().map(|p| p.iter().flatten().map(AsRef::as_ref).collect()).collect();

        let alphabet = Alphabet::train(&words, settings.paper, settings.seed, progress)?;

        progress.begin("Counting strokes", words.len() as u64);
        let spell = |words: &Vec<&Sample>| progress.step(1).map(|()| alphabet.spell(words));
        let spellings: Vec<Vec<Spelling>> = words.par_iter().map(spell).collect::<Result<_>>()?;
        let spelt = || words.iter().zip(&spellings);
        let halves: Vec<_> = words.iter().map(|words| halves::choose(words, settings)).collect();
        let writers: Vec<_> = spelt().zip(&halves).map(|((w, s), halves)| WriterStrokes::new(w, s, halves)).collect();

        progress.begin("Pairing the halves", 1);
        let test = OddEvenTest::run(&alphabet, &words, &halves, settings);
        progress.step(1)?;

        let all_words = spelt().flat_map(|(words, spellings)| words.iter().zip(spellings));
        let example = all_words.min_by_key(|(_, word)| word.cells.len().abs_diff(EXAMPLE_STROKES));
        let example = example.map_or(texts[0][0], |(word, _)| word);
        Ok(Self {
            samples: texts.iter().map(Vec::len).sum(),
            untimed_samples: untimed_samples(&pieces, &spellings),
            strokes: writers.iter().map(|writer| writer.histogram.strokes()).sum(),
            example: SegmentedWord::of(example),
            example_id: example.id.clone(),
            alphabet,
            writers,
            test,
        })
    }
}

fn check_size(writers: usize) -> Result<()> {
    match writers {
        0 => Err(Error::TooLittleData("the stroke analysis needs text: words, lines or pages".into())),
        1..=MOST_WRITERS => Ok(()),
        _ => Err(Error::Limit(format!(
            "the stroke analysis takes at most {} writers, not {}; check that each sample names its writer",
            with_commas(MOST_WRITERS),
            with_commas(writers)
        ))),
    }
}

/// The samples of which any word had no timing.
fn untimed_samples(pieces: &[Vec<Vec<Cow<'_, Sample>>>], spellings: &[Vec<Spelling>]) -> usize {
    let mut spellings = spellings.iter().flatten();
    let untimed_words = |count: usize| spellings.by_ref().take(count).filter(|word| !word.timed).count();
    pieces.iter().flatten().map(Vec::len).map(untimed_words).filter(|&untimed| untimed > 0).count()
}

impl WriterStrokes {
    fn new(words: &[&Sample], spellings: &[Spelling], halves: &Result<[Chosen; 2], Untested>) -> Self {
        let half = |(name, words): &Chosen| Half {
            name: name.clone(),
            words: words.len(),
            histogram: Histogram::of(words.iter().map(|&word| &spellings[word])),
        };
        Self {
            id: words[0].writer.clone(),
            words: words.len(),
            histogram: Histogram::of(spellings),
            halves: halves.as_ref().map(|halves| halves.each_ref().map(half)).map_err(|&why| why),
        }
    }
}
