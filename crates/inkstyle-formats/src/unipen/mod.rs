//! UNIPEN, as it is really written.
//!
//! `document` expands includes into statements, `set` gathers them into numbered components and segments, `read` cuts
//! the samples, and `reconcile` settles what only all files together can tell.

mod document;
mod quirks;
mod read;
mod reconcile;
mod set;
mod write;

pub use document::recognises;
pub use read::read;
pub use reconcile::reconcile;
pub use set::ATTRIBUTES;
pub use write::{date, write};
