//! What every other module stands on: errors, progress, matrices, seeds and files.

mod error;
mod jobs;
mod matrix;
mod output;
mod progress;
mod random;
mod results;
mod saved;
mod spread;
mod words;

pub use error::{Error, Location, Problem, Result};
pub(crate) use jobs::run_jobs;
pub use matrix::Matrix;
pub(crate) use matrix::settle_registers;
pub use output::{OutputKind, not_ours, write_atomically};
pub use progress::{Progress, Silent};
pub use random::{Random, seeded};
pub use results::ResultsFolder;
pub use saved::{Revision, Saved, SavedFault, SavedKind};
pub use spread::spread;
pub use words::{counted, with_commas};
