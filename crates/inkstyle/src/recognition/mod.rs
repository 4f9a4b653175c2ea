//! Naming isolated characters, and learning the writer while doing so.
//!
//! ```
//! use inkstyle::recognition::{Adapter, Choices, Profile, Recognizer, Training};
//! use inkstyle::synthetic::Population;
//!
//! let corpus = Population { writers: 8, classes: Some("abc".into()), words: 0, ..Population::default() }.corpus();
//! let recognizer = Recognizer::train(&corpus.samples[1..], &Training::default(), &inkstyle::Silent)?;
//!
//! let mut adapter = Adapter::new(&recognizer, Profile::default());
//! let answer = adapter.recognize(&corpus.samples[0], &Choices::default())?;
//! assert_eq!(&*answer.candidates[0].label, "a");
//! adapter.learn(&corpus.samples[0], "a");
//! # Ok::<(), inkstyle::Error>(())
//! ```

mod adapter;
mod answer;
mod distortion;
mod ensemble;
mod examples;
mod few;
mod network;
mod numeric;
mod paper;
mod predictor;
mod profile;
mod recognizer;
mod round;
mod trace;
mod views;

pub use adapter::Adapter;
pub use answer::{Answer, Candidate, Choices};
pub use predictor::StylePredictor;
pub use profile::Profile;
pub(crate) use recognizer::labelled_classes;
pub use recognizer::{Recognizer, Training};
pub(crate) use round::Round;
