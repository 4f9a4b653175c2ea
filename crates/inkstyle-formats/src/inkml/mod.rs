//! InkML, as the standard has it and as corpora and Office write it.

mod annotations;
mod context;
mod ids;
mod ink;
mod quirks;
mod read;
mod trace;
mod transform;
mod write;

pub use read::read;
pub use write::{can_hold, write};
