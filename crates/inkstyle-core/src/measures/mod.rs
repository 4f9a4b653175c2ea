//! Measures of the movement in physical units, and how groups of writers differ in them.

mod catalogue;
mod columns;
mod comparison;
mod crossings;
mod design;
mod facts;
mod movement;
mod outline;
mod replay;
mod series;
mod spectrum;
mod style;
mod timing;
mod units;

pub use catalogue::{MEASURES, Measure};
pub use columns::{COLUMNS, Column};
pub use comparison::{Difference, GroupComparison, Observation, Scale, Variable};
pub use design::Question;
pub use replay::Replay;
pub use units::{MeasureSettings, Measured, Per, measure};
pub(crate) use units::{averaged, measure_some};
