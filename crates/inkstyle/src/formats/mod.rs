//! Ink files into and out of a [`Corpus`](crate::ink::Corpus). Nothing else reads ink files.
//!
//! Each reader turns one file into drafts; `assemble` then gives them ids, writers and kinds.

mod assemble;
mod attributes;
mod batches;
mod detect;
mod discover;
mod draft;
mod iam;
mod inkml;
mod inventory;
mod json;
mod kind;
mod limits;
mod names;
mod options;
mod output;
mod path_pattern;
mod points;
mod read;
mod runs;
mod selection;
mod source;
mod svc;
mod table;
mod time;
mod uji;
mod unipen;
mod xml;

pub use batches::{Batch, HeldInk, Outline, join_outlines};
pub use discover::would_read;
pub use inventory::Inventory;
pub use json::write_json_lines;
pub use names::composed;
pub use options::{Assignment, OnError, ReadOptions, YAxis};
pub use output::OutputFormat;
pub use path_pattern::PathPattern;
pub use read::{from_samples, read, read_apart, read_bytes};
pub use selection::read_ids;
pub(crate) use table::spreadsheet_text;
pub use table::{PointColumn, PointTable};
