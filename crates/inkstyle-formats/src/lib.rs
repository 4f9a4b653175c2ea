//! Named bytes to a [`Corpus`](inkstyle_core::ink::Corpus), and back. Nothing else reads ink files.
//!
//! A [`Source`] gives the files. Each reader turns one file into drafts; `complete` checks them and fills in what the
//! file left open, and `assemble` settles what only all files together can tell.

mod apps;
mod assemble;
mod assumptions;
mod attributes;
mod batches;
mod complete;
mod conditions;
mod contents;
mod detect;
mod draft;
mod fault;
mod iam;
mod inkml;
mod json;
mod kind;
mod limits;
mod name_parts;
mod names;
mod options;
mod orientation;
mod output;
mod path_pattern;
mod points;
mod read;
mod runs;
mod selection;
mod sources;

mod svc;
mod table;
mod time;
mod uji;
mod unipen;
mod unread;
mod xml;

pub use batches::{Batch, Outline, join_outlines};
pub use draft::composed;
pub use options::{Assignment, OnError, ReadOptions, Rotation, YAxis};
pub use output::OutputFormat;
pub use path_pattern::PathPattern;
pub use read::{files_read, from_samples, from_table, read, read_apart, read_bytes, read_from, read_strokes};
pub use selection::read_ids;
pub use sources::{Disk, InputFile, NamedBytes, Source};
pub use table::{PointColumn, PointTable, byte_order_mark, spreadsheet_cell};
