//! Who wrote this? Enrolling writers, naming them, and weighing the evidence.
//!
//! Everything is learnt from the user's own gallery; `docs/writers.md` gives the method and its limits.

mod allographs;
mod aspects;
mod calibration;
mod codebook;
mod compact;
mod compare;
mod digest;
mod encoded;
mod enrolment;
mod explanation;
mod folds;
mod gallery;
mod histograms;
mod identify;
mod pairs;
mod record;
mod templates;
#[cfg(test)]
mod tests;
mod trace;
mod variants;

pub use calibration::Calibration;
pub use compare::Comparison;
pub use digest::{digest, ink_digest};
pub(crate) use enrolment::FEW_WORDS;
pub use explanation::{Clue, Excerpt, Explanation};
pub use gallery::{Gallery, GallerySettings};
pub use identify::{Candidate, Evidence, IdenticalInk, Identification, Verdict};
pub use pairs::{WriterPair, WriterPairs};
