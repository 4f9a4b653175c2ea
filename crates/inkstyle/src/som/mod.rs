//! Self-organizing maps in SOM Toolbox's conventions, for any numeric data with NaN for missing values.

mod batch;
mod clusters;
mod lattice;
mod map;
mod search;
mod sequential;
mod settings;
mod start;
#[cfg(test)]
mod tests;

pub use clusters::MapClusters;
pub use lattice::{Lattice, Topology};
pub use map::{Map, Quality};
pub use search::Metric;
pub use settings::{MapSettings, Neighbourhood, Start, Training, phases};
