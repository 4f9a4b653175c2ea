//! Vuori 2002: from labelled characters to prototypes of their styles, and to each writer's style vector.
//!
//! Classes are independent until [`Similarity::fit`], and again after it, so they can be worked on anywhere.

mod candidates;
pub mod clustering;
mod correlations;
mod prototypes;
mod selection;
mod similarity;
mod style_vectors;

pub use candidates::{Candidate, Curve, Offer};
pub use correlations::{Correlation, Related};
pub use prototypes::{Class, ClassPrototypes, Example, Prototype, Selection, select_prototypes};
pub use similarity::Similarity;
pub use style_vectors::{ClassScores, StyleVectors};
