//! Schomaker, Abbink and Selen 1994: from unsegmented words to a stroke alphabet and a tree of writers.
//!
//! [`StrokeAnalysis::run`] is the whole paper. Its strokes are [`VelocityStroke`]s: the movements between two
//! minima of pen speed, of which one pen-down [`Stroke`](crate::ink::Stroke) has several.

mod alphabet;
mod analysis;
mod features;
mod halves;
pub(crate) mod segmentation;
mod settings;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod writer;

pub use alphabet::{Alphabet, CellShape, Histogram};
pub(crate) use alphabet::{Spelling, Step};
pub use analysis::StrokeAnalysis;
pub use halves::{Half, OddEvenTest, Untested, WriterStrokes};
pub use segmentation::{SegmentedWord, VelocityStroke};
pub use settings::StrokeSettings;
pub use tree::{Dendrogram, Leaf, Merge};
pub use writer::{WriterPart, WriterText};
