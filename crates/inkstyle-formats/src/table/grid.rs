//! Separated text as rows of cells, under a header that may have titles above it.

use std::borrow::Cow;

use csv::StringRecord;

use crate::contents::LineCounter;
use crate::fault::Fault;

/// How far down a header is looked for.
const TITLE_LINES: usize = 100;

pub struct Grid<'a> {
    pub header: Vec<String>,
    pub header_line: u32,
    pub separator: u8,
    /// The text after the header.
    body: &'a str,
}

impl<'a> Grid<'a> {
    /// Every way to take one of the first lines for a header of two or more cells, from the top.
    pub fn candidates(text: &'a str) -> impl Iterator<Item = Self> {
        let mut end = 0;
        text.split_inclusive('\n').zip(1..).take(TITLE_LINES).flat_map(move |(line, header_line)| {
            end += line.len();
            // Headers have words in them, and are not endless.
            let may_be_header = line.len() < 1 << 16 && line.contains(char::is_alphabetic);
            let separators =
                b"\t;,| ".iter().filter(move |&&separator| may_be_header && line.as_bytes().contains(&separator));
            separators.filter_map(move |&separator| {
                let header = cells(line.trim_start_matches('#'), separator);
                (header.len() > 1).then(|| Self { header, header_line, separator, body: &text[end..] })
            })
        })
    }

    /// The cells of the first row that has any.
    pub fn first_row(&self) -> Vec<String> {
        let length = self.body.split_inclusive('\n').take(TITLE_LINES).map(str::len).sum();
        let start = evenly_separated(&self.body[..length], self.separator);
        let mut rows = reader(&start, self.separator).into_records().flatten();
        let row = rows.find(|row| row.as_slice().contains(char::is_alphanumeric));
        row.iter().flatten().map(|cell| cell.trim().into()).collect()
    }

    /// Visits each row that is not empty, with its line, but not a last row of totals.
    pub fn rows(&self, mut visit: impl FnMut(&StringRecord, u32) -> Result<(), Fault>) -> Result<(), Fault> {
        let body = evenly_separated(self.body, self.separator);
        let (mut reader, mut row, mut lines) =
            (reader(&body, self.separator), StringRecord::new(), LineCounter::new(&body));
        let mut above = StringRecord::new();
        while reader.read_record(&mut row).map_err(|cause| Fault::new(0, cause.to_string()))? {
            // The reader's own position lies before the empty lines that it passed.
            let start = row.position().map_or(0, |position| position.byte() as usize);
            let empty = body.as_bytes()[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            let is_last = || !body.as_bytes()[reader.position().byte() as usize..].iter().any(u8::is_ascii_digit);
            let is_summary = row.get(0).is_some_and(names_a_summary) && row.get(0) != above.get(0) && is_last();
            if !is_summary && !row.as_slice().trim_start().is_empty() {
                visit(&row, self.header_line + lines.line_at(start + empty))?;
                std::mem::swap(&mut row, &mut above);
            }
        }
        Ok(())
    }
}

fn names_a_summary(cell: &str) -> bool {
    ["total", "totals", "total:", "grand total", "sum", "mean", "average"]
        .iter()
        .any(|name| cell.eq_ignore_ascii_case(name))
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let row = reader(&evenly_separated(line, separator), separator).into_records().next();
    row.iter().flatten().flatten().map(|cell| cell.trim().into()).collect()
}

/// Columns that are lined up with spaces get one space between them.
fn evenly_separated(text: &str, separator: u8) -> Cow<'_, str> {
    match separator {
        b' ' => text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect(),
        _ => text.into(),
    }
}
