//! Measures of the movement in physical units, and how groups of writers differ in them.

mod catalogue;
mod comparison;
mod crossings;
mod design;
mod facts;
mod movement;
mod outline;
mod spectrum;
mod timing;
mod units;

pub use catalogue::{MEASURES, Measure};
pub use comparison::{Difference, GroupComparison, Observation, Scale, Variable};
pub use design::Question;
pub use units::{MeasureSettings, Measured, Per, measure};
pub(crate) use units::{averaged, measure_sample};
