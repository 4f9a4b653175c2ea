//! Who wrote this? Enrolling writers, naming them, and weighing the evidence.
//!
//! Everything is learnt from the user's own gallery; `docs/writers.md` gives the method and its limits.

mod allographs;
mod aspects;
mod calibration;
mod codebook;
mod compact;
mod enrolment;
mod folds;
mod gallery;
mod histograms;
mod identify;
mod record;
mod templates;
mod trace;

pub use calibration::Calibration;
pub use gallery::{Gallery, GallerySettings};
pub use identify::{Candidate, Evidence, IdenticalInk, Identification, Verdict};
