//! Where files come from.

mod disk;
mod memory;
mod source;

pub use disk::Disk;
pub use memory::NamedBytes;
pub use source::{InputFile, Source, discover};
