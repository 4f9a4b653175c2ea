//! Vuori 2002: from labelled characters to prototypes of their styles, and to each writer's style vector.
//!
//! Given each other's [`Specimens`], classes are independent until [`Similarity::fit`], and again after it, so they can
//! be worked on anywhere.

mod candidates;
mod class;
mod cleaning;
pub mod clustering;
mod correlations;
mod group;
mod prototypes;
mod selection;
mod similarity;
mod style_vectors;

pub use candidates::{Curve, Offer, PrototypeCandidate};
pub use class::{Class, Example};
pub use cleaning::{Flaw, SetAside, Specimens, set_aside};
pub use clustering::Algorithm;
pub use correlations::{Correlation, Correlations};
pub use prototypes::{ClassPrototypes, select_prototypes};
pub use selection::{Prototype, Selection};
pub use similarity::Similarity;
pub use style_vectors::{ClassScores, StyleVectors};
