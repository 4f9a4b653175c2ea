//! The words and pages of `identify`, `compare` and `evaluate writers`.

mod case;
mod digest;
mod evaluation;
mod lines;
mod record;
mod statement;
mod strength;

pub use case::{Query, comparison, identification};
pub use digest::{digest, ink_digest};
pub use evaluation::{FigureTable, evaluation};
pub use lines::{ComparisonLine, IdentificationLine};
pub use record::{Record, Source};
pub use statement::{Statement, outcome, summary};
pub use strength::ratio;
