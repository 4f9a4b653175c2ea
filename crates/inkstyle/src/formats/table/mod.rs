//! Tables as spreadsheets and pandas save them: ink with one point a row, and writers' attributes.

mod cell;
mod columns;
mod frame;
mod gather;
mod grid;
mod order;
mod read;
mod workbook;
mod write;
mod writers;

pub use cell::spreadsheet_text;
pub use columns::check_choices;
pub use frame::{PointColumn, PointTable};
pub use read::{read, read_workbook, recognises};
pub use workbook::is_workbook;
pub use write::write;
pub use writers::add_writers_table;
