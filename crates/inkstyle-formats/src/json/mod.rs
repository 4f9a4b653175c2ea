//! JSON Lines: inkstyle's own samples, and QuickDraw's drawings.

mod read;
mod values;
mod write;

pub use read::{read, recognises};
pub use write::write_json_lines;
