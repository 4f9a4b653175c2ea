//! The methods of [inkstyle](https://docs.rs/inkstyle), with every intermediate result.
//!
//! It knows no file system and no front end, prints nothing, and reports through [`Progress`]. A module imports only
//! from those listed before it in `docs/architecture.md`.

pub mod allographs;
pub mod audit;
pub mod base;
pub mod dtw;
pub mod evaluation;
pub mod ink;
pub mod math;
pub mod measures;
pub mod nn;
pub mod recognition;
pub mod som;
pub mod strokes;
pub mod study;
pub mod synthetic;
pub mod text;
pub mod writers;

pub use base::{Error, Progress, Result, Silent};
