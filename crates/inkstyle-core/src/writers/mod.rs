//! Who wrote this? Enrolling writers, naming them, and weighing the evidence.
//!
//! Each way of describing ink is a `Description`. The `Scorer` adds up their scores, and one calibration turns that
//! sum into a likelihood ratio. Everything is learnt from the user's own gallery; `docs/writers.md` gives the method.

mod calibration;
mod compare;
mod descriptions;
mod enrolment;
mod explanation;
mod features;
mod folds;
mod gallery;
mod identify;
mod matching;
mod motion;
mod pairs;
mod record;
mod same_text;
mod scorer;
mod settings;
#[cfg(test)]
mod tests;
mod variation;

pub use compare::{Comparison, Withheld};
pub(crate) use enrolment::FEW_WORDS;
pub use explanation::{Clue, Clues, Excerpt, Explanation};
pub use folds::Calibration;
pub use gallery::{Changes, Gallery, Holdings};
pub use identify::{Evidence, IdenticalInk, Identification, Margin, Verdict, WriterCandidate};
pub use matching::Threshold;
pub use pairs::{WriterPair, WriterPairs};
pub use same_text::SameText;
pub use settings::GallerySettings;
