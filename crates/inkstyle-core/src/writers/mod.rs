//! Who wrote this? Enrolling writers, naming them, and weighing the evidence.
//!
//! Each way of describing ink is a `Description`. The `Scorer` adds up their scores, and one calibration turns that
//! sum into a likelihood ratio. Everything is learnt from the user's own gallery; `docs/writers.md` gives the method.

mod calibration;
mod compare;
mod descriptions;
mod enrolment;
mod explanation;
mod folds;
mod gallery;
mod identify;
mod motion;
mod pairs;
mod record;
mod scorer;
#[cfg(test)]
mod tests;

pub use compare::Comparison;
pub(crate) use enrolment::FEW_WORDS;
pub use explanation::{Clue, Excerpt, Explanation};
pub use folds::Calibration;
pub use gallery::{Gallery, Holdings};
pub use identify::{Evidence, IdenticalInk, Identification, Verdict, WriterCandidate};
pub use pairs::{WriterPair, WriterPairs};
pub use scorer::GallerySettings;
