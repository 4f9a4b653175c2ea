//! Finding the header of the ink in separated text, which may have titles above it or be no ink at all.

use inkstyle_core::base::{Message, Setting};

use super::columns::Columns;
use super::grid::Grid;
use crate::Assignment;
use crate::attributes::plain_name;
use crate::fault::{Fault, quoted};
use crate::points::number;

/// So many rows with numbers under no header are ink that lacks one, and not prose.
const HEADLESS_ROWS: usize = 10;

/// Every line that could be the header, with what its cells would mean.
fn readings<'a>(text: &'a str, chosen: &[Assignment]) -> impl Iterator<Item = (Grid<'a>, Columns)> {
    Grid::candidates(text).map(|grid| {
        let columns = Columns::of(&grid.header, chosen);
        (grid, columns)
    })
}

/// The first header with x and y that numbers follow: a title may mention x and y too. Failing that, the first whose
/// cells are not merely the words of a sentence.
fn with_x_and_y<'a>(text: &'a str, chosen: &[Assignment]) -> Option<(Grid<'a>, Columns)> {
    let tables = || readings(text, chosen).filter(|(_, columns)| missing_axis(columns).is_none());
    tables().find(starts_with_numbers).or_else(|| tables().find(|(grid, _)| grid.separator != b' '))
}

fn missing_axis(columns: &Columns) -> Option<&'static str> {
    ["x", "y"].into_iter().find(|axis| columns.get(axis).is_none())
}

fn starts_with_numbers((grid, columns): &(Grid, Columns)) -> bool {
    let row = grid.first_row();
    ["x", "y"].iter().any(|axis| columns.get(axis).and_then(|at| number(&row.get(at)?.replace(',', "."))).is_some())
}

/// Whether the start of a file is a table of ink, or is meant as one and deserves a message about what it lacks.
pub fn recognises(head: &str, is_spreadsheet: bool, chosen: &[Assignment]) -> bool {
    let has_some_columns = |(grid, columns): (Grid, Columns)| {
        let starts_a_header = |axis| grid.header.iter().any(|cell| plain_name(cell).split('_').next() == Some(axis));
        let known = ["x", "y", "stroke", "pen", "pressure"].iter().filter(|field| columns.get(field).is_some());
        grid.separator != b' ' && (known.count() > 1 || starts_a_header("x") && starts_a_header("y"))
    };
    let has_numbers = |line: &&str| line.split([',', ';', '\t']).filter_map(|cell| number(cell.trim())).count() > 1;
    let is_headless = || head.lines().take(HEADLESS_ROWS).filter(has_numbers).count() == HEADLESS_ROWS;
    with_x_and_y(head, chosen).is_some_and(|table| is_spreadsheet || starts_with_numbers(&table))
        || is_spreadsheet && (readings(head, chosen).any(has_some_columns) || is_headless())
}

/// The header of the ink, or else the line that comes nearest to being it.
pub fn find<'a>(text: &'a str, chosen: &[Assignment]) -> Result<(Grid<'a>, Columns), Fault> {
    let unlikeliness = |(grid, columns): &(Grid, Columns)| (std::cmp::Reverse(columns.count()), grid.separator == b' ');
    let nearest =
        || readings(text, chosen).filter(|(_, columns)| missing_axis(columns).is_some()).min_by_key(unlikeliness);
    let no_header = || Fault::new(0, "the table has no header; expected a row that names at least x and y");
    with_x_and_y(text, chosen).or_else(nearest).ok_or_else(no_header)
}

/// Fails if the header lacks x or y, or could be read in two ways.
pub fn check_header(header: &[String], columns: &Columns) -> Result<(), Message> {
    let lacks = |axis| {
        let found = Message::new(format!("there is no {axis} column among {}", quoted(&header.join(", "))));
        found.remedy(Setting::Columns, format!("{axis}=HEADER"), "to name it")
    };
    columns.doubt.clone().or_else(|| missing_axis(columns).map(lacks)).map_or(Ok(()), Err)
}
