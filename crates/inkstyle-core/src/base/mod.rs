//! What every other module stands on: errors, messages, progress, seeds and memory.

mod error;
mod groups;
mod jobs;
mod memory;
mod message;
mod progress;
mod random;
mod words;

pub use error::{Error, Location, Problem, Result};
pub(crate) use groups::Numbering;
pub use groups::{grouped, spread};
pub(crate) use jobs::run_jobs;
pub(crate) use memory::{gibibytes, zeros};
pub use message::{Message, Remedy, Setting, Wording};
pub use progress::{Progress, Silent};
pub(crate) use progress::{Round, Unseen};
pub(crate) use random::normal;
pub use random::{Random, seeded};
pub use words::{counted, some_of, with_commas};
