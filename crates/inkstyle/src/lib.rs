//! Handwriting style analysis for pen data.
//!
//! Data flows one way: a module imports only from those listed before it in `docs/architecture.md`.
//! The library prints nothing, and reports progress and cancellation through [`Progress`].

pub mod allographs;
pub mod audit;
pub mod base;
pub mod dtw;
pub mod evaluation;
pub mod formats;
pub mod ink;
pub mod recognition;
pub mod som;
pub mod stats;
pub mod strokes;
pub mod study;
pub mod synthetic;
pub mod writers;

pub use base::{Error, Progress, Result, Silent};
