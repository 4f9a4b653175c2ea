//! Naming isolated characters, and learning the writer while doing so.

mod adapter;
mod answer;
mod classifier;
mod ensemble;
mod examples;
mod few;
mod memory;
mod paper;
mod predictor;
mod profile;
mod recognizer;
mod views;

pub use adapter::Adapter;
pub use answer::{Answer, Choices, ClassCandidate};
pub(crate) use classifier::WRONG_LABELS;
pub use predictor::StylePredictor;
pub use profile::Profile;
pub(crate) use recognizer::labelled_classes;
pub use recognizer::{Recognizer, Training};
