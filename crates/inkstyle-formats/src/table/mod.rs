//! Tables as spreadsheets and pandas save them: ink with one point a row, and writers' attributes.

mod cell;
mod columns;
mod find;
mod frame;
mod gather;
mod grid;
mod order;
mod read;
mod repetitions;
mod row;
mod workbook;
mod write;
mod writers;

pub use cell::{byte_order_mark, spreadsheet_cell};
pub use columns::check_choices;
pub use find::{lists_people, recognises, what_is_lacking};
pub use frame::{PointColumn, PointTable};
pub use read::{read, read_frame, read_workbook};
pub use workbook::{is_old_workbook, is_workbook};
pub use write::write;
pub use writers::add_writers_table;
