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

    /// The cells of the first rows that have any, and are no notes.
    pub fn first_rows(&self, count: usize) -> Vec<Vec<String>> {
        let length = self.body.split_inclusive('\n').take(TITLE_LINES).map(str::len).sum();
        let start = evenly_separated(&self.body[..length], self.separator);
        let rows =
            self.reader(&start).into_records().flatten().filter(|row| row.as_slice().contains(char::is_alphanumeric));
        let rows = rows.skip_while(|row| self.is_note(row, true)).filter(|row| !self.is_note(row, false));
        rows.take(count).map(|row| row.iter().map(|cell| cell.trim().into()).collect()).collect()
    }

    /// Whether a row is a remark: one cell of words, which right under the header needs no comment sign.
    fn is_note(&self, row: &StringRecord, is_first: bool) -> bool {
        let first = row.get(0).unwrap_or_default().trim_start();
        let is_one_cell = || row.iter().skip(1).all(|cell| cell.trim().is_empty());
        match first.starts_with(['#', '!', '%']) || first.starts_with("//") {
            true => is_one_cell() || self.separator == b' ' && row.len() != self.header.len(),
            false => is_first && first.contains(char::is_alphabetic) && is_one_cell(),
        }
    }

    /// Programs that never quote write a label `"` as it is. Their lines all have as many cells as the header.
    fn reader<'t>(&self, body: &'t str) -> csv::Reader<&'t [u8]> {
        let rows =
            || body.lines().filter(|line| !line.trim().is_empty()).map(|line| line.split(char::from(self.separator)));
        let is_unclosed = |cell: &str| cell.starts_with('"') && cell.matches('"').count() % 2 == 1;
        let never_quotes = body.contains('"')
            && rows().all(|row| row.count() == self.header.len())
            && rows().flatten().any(is_unclosed);
        reader(body, self.separator, !never_quotes)
    }

    /// Visits each row that is not empty, with its line, but no note and no last row of totals.
    pub fn rows(&self, mut visit: impl FnMut(&StringRecord, u32) -> Result<(), Fault>) -> Result<(), Fault> {
        let body = evenly_separated(self.body, self.separator);
        let (mut reader, mut row, mut lines) = (self.reader(&body), StringRecord::new(), LineCounter::new(&body));
        let mut above = StringRecord::new();
        while reader.read_record(&mut row).map_err(|cause| Fault::new(0, cause.to_string()))? {
            // The reader's own position lies before the empty lines that it passed.
            let start = row.position().map_or(0, |position| position.byte() as usize);
            let empty = body.as_bytes()[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            let is_last = || !body.as_bytes()[reader.position().byte() as usize..].iter().any(u8::is_ascii_digit);
            let is_summary = row.get(0).is_some_and(names_a_summary) && row.get(0) != above.get(0) && is_last();
            if !is_summary && !self.is_note(&row, above.is_empty()) && !row.as_slice().trim_start().is_empty() {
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

fn reader(text: &str, separator: u8, has_quotes: bool) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .quoting(has_quotes)
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let row = reader(&evenly_separated(line, separator), separator, true).into_records().next();
    row.iter().flatten().flatten().map(|cell| cell.trim().into()).collect()
}

/// Columns that are lined up with spaces get one space between them.
fn evenly_separated(text: &str, separator: u8) -> Cow<'_, str> {
    match separator {
        b' ' => text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect(),
        _ => text.into(),
    }
}
