//! Where files come from.

mod archive;
mod disk;
mod memory;
mod source;
mod unzipped;

pub use archive::{Archive, inside};
pub use disk::Disk;
pub use memory::NamedBytes;
pub use source::{InputFile, Source, discover};
pub use unzipped::Unzipped;
