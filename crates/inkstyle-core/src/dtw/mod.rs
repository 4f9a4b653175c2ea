//! Vuori's dissimilarity D between two shapes, by dynamic time warping.
//!
//! Strokes are matched in writing order with their ends tied. The path minimises the sum of squared distances
//! between matched points; among equal sums it is the shortest. D is that sum over the path's length, averaged over
//! the strokes. Shapes with different stroke counts are infinitely far apart.

mod kernel;
mod matrix;
mod plain;
mod search;
mod targets;
#[cfg(test)]
mod tests;

pub use matrix::{all_pairs, check_size, cross};
pub use plain::distance;
pub use search::{Found, Order};
pub use targets::{Targets, Vectors};
