//! The ways of describing a hand.

mod allographs;
mod aspects;
mod codebook;
mod compact;
mod description;
mod encoded;
mod histograms;
mod templates;

pub use allographs::{Allographs, Form, form};
pub use description::{Description, StretchScores, Subjects};
pub use histograms::Histograms;
pub use templates::Templates;
