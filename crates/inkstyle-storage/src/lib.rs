//! inkstyle's saved files, and writing that loses nothing.
//!
//! Every file is written whole or not at all. One rule, in `replace.rs`, says which existing files may give way.

mod container;
mod output;
mod replace;
mod results;
mod saved;
mod seal;
mod staging;

pub use container::{SavedFault, SavedKind};
pub use output::{Output, Revision};
pub use replace::{FileKind, check_is_no_input};
pub use results::ResultsFolder;
pub use saved::{Saved, check_keeps_ink, latin_reader};
pub use seal::Seal;
pub use staging::remove_unfinished_files;
