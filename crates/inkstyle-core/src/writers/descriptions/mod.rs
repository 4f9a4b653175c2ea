//! The ways of describing a hand.

mod allographs;
mod aspects;
mod codebook;
mod compact;
mod description;
mod encoded;
mod encoder;
mod frames;
mod histograms;
mod templates;

pub use allographs::{Allographs, Form, form};
pub use aspects::{AT_REST, PACE, step};
pub use description::{Description, StretchScores, Subjects};
pub use encoder::Encoder;
pub use histograms::Histograms;
pub use templates::Templates;
