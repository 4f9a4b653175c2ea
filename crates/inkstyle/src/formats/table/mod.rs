//! Tables with one point a row.

mod cell;

pub use cell::spreadsheet_text;
