//! Pen data in memory, and all that is done to it before a method sees it.

mod copies;
mod corpus;
pub(crate) mod distortion;
mod filter;
mod fingerprint;
pub(crate) mod geometry;
mod heading;
mod inventory;
mod kind;
pub(crate) mod layout;
mod pen_path;
mod recording;
mod sample;
mod shape;
pub(crate) mod splits;
mod timing;
mod trajectory;

pub(crate) use copies::{Copies, first_of_its_ink};
pub use corpus::{Attributes, Corpus, Gap};
pub use fingerprint::{Fingerprint, Fingerprinted};
pub use geometry::Bounds;
pub use heading::{Heading, Sideways};
pub use inventory::Inventory;
pub use kind::Kind;
pub(crate) use pen_path::{PathPoint, PenPath, length};
pub use recording::{Channel, Hover, Ink, Recording, Stroke};
pub use sample::{LetterPlace, Parent, Sample, Samples, Span};
pub use shape::Shape;
pub use splits::SplitBy;
pub use trajectory::{LengthUnit, Smoothing, Track, Trajectory};
