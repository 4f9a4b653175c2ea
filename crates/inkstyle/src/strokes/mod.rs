//! Schomaker, Abbink and Selen 1994: from unsegmented words to a stroke alphabet and a tree of writers.
//!
//! [`StrokeAnalysis::run`] is the whole paper. Here a *stroke* is the movement between two minima of pen speed, and
//! a *run* is what [`ink::Stroke`](crate::ink::Stroke) holds: the ink from pen-down to pen-up.

mod alphabet;
mod analysis;
mod features;
mod filter;
pub(crate) mod geometry;
mod halves;
pub(crate) mod motion;
pub(crate) mod segmentation;
#[cfg(test)]
pub(crate) mod tests;
mod timing;
mod tree;
pub(crate) mod words;
mod writer;

pub(crate) use alphabet::Spelling;
pub use alphabet::{Alphabet, CellShape, Histogram};
pub use analysis::{StrokeAnalysis, StrokeSettings};
pub use halves::{Half, OddEvenTest, SplitBy, Untested};
pub use segmentation::{PenStroke, SegmentedWord};
pub use tree::{Dendrogram, Leaf, Merge};
pub use writer::{WriterPart, WriterStrokes, WriterText};
