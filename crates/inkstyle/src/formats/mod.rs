//! Ink files into and out of a [`Corpus`](crate::ink::Corpus). Nothing else reads ink files.
//!
//! Each reader turns one file into drafts; `assemble` then gives them ids, writers and kinds.

mod assemble;
mod attributes;
mod detect;
mod discover;
mod draft;
mod inventory;
mod json;
mod kind;
mod limits;
mod options;
mod path_pattern;
mod points;
mod read;
mod selection;
mod source;
mod table;
mod unipen;

pub use discover::would_read;
pub use inventory::Inventory;
pub use json::write_json_lines;
pub use options::{Assignment, OnError, ReadOptions, YAxis};
pub use path_pattern::PathPattern;
pub use read::read;
pub use table::spreadsheet_text;
