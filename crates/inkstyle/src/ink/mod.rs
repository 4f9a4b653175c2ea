//! Pen data in memory: samples, writers and the corpus, and the shapes made from them.

mod copies;
mod corpus;
mod sample;
mod shape;

pub(crate) use copies::first_of_its_ink;
pub use corpus::{Attributes, Corpus, Gap};
pub use sample::{Bounds, Channel, Hover, Kind, Sample, Stroke};
pub use shape::Shape;
