//! Tables as spreadsheets and pandas save them: ink with one point a row, and writers' attributes.

mod cell;
mod columns;
mod gather;
mod grid;
mod read;
mod workbook;
mod write;
mod writers;

pub use cell::spreadsheet_text;
pub use columns::check_choices;
pub use read::{read, read_workbook, recognises};
pub use workbook::is_workbook;
pub use write::{PointColumn, PointTable, write};
pub use writers::add_writers_table;
