//! Finding the header of the ink in separated text, which may have titles above it or be no ink at all.

use std::collections::BTreeSet;

use inkstyle_core::base::{Message, Setting};

use super::columns::{ATTRIBUTES, Columns};
use super::grid::Grid;
use crate::Assignment;
use crate::attributes::plain_name;
use crate::fault::{Fault, quoted};
use crate::points::number;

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
    let has_number =
        |row: &Vec<String>, axis| columns.get(axis).and_then(|at| number(&row.get(at)?.replace(',', "."))).is_some();
    // A row of units or a note may come first, but another header shows this one to be a title.
    grid.first_rows(2)
        .iter()
        .skip_while(|row| {
            !row.concat().contains(|sign: char| sign.is_ascii_digit()) && missing_axis(&Columns::of(row, &[])).is_some()
        })
        .take(1)
        .any(|row| has_number(row, "x") || has_number(row, "y"))
}

/// Whether the start of a file is a table of ink, or is meant as one and deserves a message about what it lacks.
pub fn recognises(head: &str, is_spreadsheet: bool, chosen: &[Assignment]) -> bool {
    let has_some_columns = |(grid, columns): (Grid, Columns)| {
        let starts_a_header = |axis| grid.header.iter().any(|cell| plain_name(cell).split('_').next() == Some(axis));
        let known = ["x", "y", "stroke", "pen", "pressure"].iter().filter(|field| columns.get(field).is_some());
        grid.separator != b' ' && (known.count() > 1 || starts_a_header("x") && starts_a_header("y"))
    };

    with_x_and_y(head, chosen).is_some_and(|table| is_spreadsheet || starts_with_numbers(&table))
        || is_spreadsheet && !lists_people(head) && readings(head, chosen).any(has_some_columns)
}

/// Whether the start of a file is a table with one row for each writer: it has ids that never repeat, under a header
/// that says so or beside what only people have. With both, an id may have a row for each of a few sittings.
pub fn lists_people(head: &str) -> bool {
    readings(head, &[]).filter(|(grid, _)| grid.separator != b' ').take(4).any(|(grid, columns)| {
        let mut rows = grid.first_rows(50);
        let is_personal = ATTRIBUTES.iter().any(|field| columns.get(field).is_some());
        let rows_an_id = if is_personal && columns.get("writer").is_some() { 4 } else { 1 };
        rows.dedup_by(|next, last| rows_an_id > 1 && next == last);
        let never_repeats =
            |at: usize| rows.iter().map(|row| row.get(at)).collect::<BTreeSet<_>>().len() * rows_an_id >= rows.len();
        let is_named =
            rows.iter().all(|row| row.first().is_some_and(|cell| number(cell).is_none() && !cell.contains(':')));
        columns.get("writer").or((is_personal || is_named).then_some(0)).is_some_and(never_repeats)
    })
}

/// Why a table that is not recognised cannot be read.
pub fn what_is_lacking(head: &str) -> Fault {
    let lacking = find(head, &[]).and_then(|(grid, columns)| {
        check_header(&grid.header, &columns).map_err(|why| Fault::new(grid.header_line, why))
    });
    lacking.err().unwrap_or_else(|| Fault::new(0, "the table has no row with numbers for x and y"))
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
