//! Self-organizing maps in SOM Toolbox's conventions, for any numeric data with NaN for missing values.

mod batch;

mod lattice;
mod map;
mod search;
mod sequential;
mod settings;
mod smoothing;
mod start;
#[cfg(test)]
mod tests;
mod tracking;
mod train;

pub use lattice::{Lattice, Topology};
pub(crate) use map::is_known;
pub use map::{Map, Quality};
pub use search::Metric;
pub(crate) use search::most_alike;
pub use settings::{MapSettings, Neighbourhood, Start, Updates, phases};
