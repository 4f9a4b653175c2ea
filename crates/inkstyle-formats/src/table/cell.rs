//! Text and numbers in a spreadsheet's cells.

use std::collections::BTreeMap;

use crate::fault::{Fault, quoted};
use crate::points::number;

/// `text` as a CSV cell that no spreadsheet runs as a formula: behind an apostrophe, if it could be taken for one.
/// The table reader takes that apostrophe off again.
pub fn spreadsheet_cell(text: &str) -> String {
    if needs_guard(text) { csv_cell(&format!("'{text}")) } else { csv_cell(text) }
}

/// What a CSV file starts with: the mark that makes Excel read UTF-8, unless all of the file is ASCII.
pub fn byte_order_mark(is_ascii: bool) -> &'static str {
    if is_ascii { "" } else { "\u{feff}" }
}

/// Quoted also around the other separators, at which a spreadsheet in another locale would start a new cell.
pub fn csv_cell(text: &str) -> String {
    if !text.contains([',', ';', '\t', '"', '\n', '\r']) {
        return text.into();
    }
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).buffer_capacity(64).from_writer(Vec::new());
    let line = writer.write_record([text]).ok().and_then(|()| writer.into_inner().ok()).unwrap_or_default();
    String::from_utf8_lossy(line.trim_ascii_end()).into()
}

/// Text that only looks guarded is guarded too, so that undoing it is exact.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || bare.trim() != bare
}

/// A cell as its author meant it: without padding, or what keeps a spreadsheet from reading it as a number or formula.
pub fn plain_text(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(guarded) if needs_guard(guarded) => guarded,
        _ => cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell.trim()),
    }
}

/// How spreadsheets, pandas and R spell a missing number.
pub fn is_missing(cell: &str) -> bool {
    ["", "na", "nan", "n/a", "#n/a", "null", "none", "-"].iter().any(|spelling| cell.eq_ignore_ascii_case(spelling))
}

/// The same for a name, where `none`, `na` and `-` may well be meant.
pub fn is_missing_name(cell: &str) -> bool {
    ["NA", "NaN", "nan", "NULL", "N/A", "#N/A", "<NA>"].contains(&cell)
}

/// Reads numbers with a decimal point or comma, and finds out whether `1,234` could have meant a thousand.
#[derive(Default)]
pub struct Numbers {
    /// For point and comma: whether it was surely a decimal mark somewhere.
    decimal: [bool; 2],
    /// For each quantity, and for point and comma: the first number in which it could mark thousands.
    doubtful: BTreeMap<(usize, usize), (u32, String)>,
    /// The quantities with a whole number just below a thousand, as there would be among thousands; a bit for each.
    hundreds: u128,
}

impl Numbers {
    #[inline]
    pub fn parse(&mut self, cell: &str, quantity: usize, line: u32) -> Option<f64> {
        let (value, comma) = match number(cell) {
            Some(value) => (value, false),
            None => (
                number(&cell.replace(',', ".").replace('\u{2212}', "-").replace(['\u{a0}', '\u{202f}'], ""))?,
                cell.contains(','),
            ),
        };
        let mark = usize::from(comma);
        if !self.decimal[mark] {
            let digits = cell.trim_start_matches(['-', '+']).as_bytes();
            match digits.iter().position(|byte| matches!(byte, b'.' | b',')) {
                None => self.hundreds |= u128::from(digits.len() == 3) << quantity,
                Some(at @ 1..=3) if digits.len() == at + 4 && digits[0] != b'0' => {
                    self.doubtful.entry((quantity, mark)).or_insert_with(|| (line, cell.into()));
                }
                Some(_) => self.decimal[mark] = true,
            }
        }
        Some(value)
    }

    /// Fails if a mark that was read as decimal may have marked thousands.
    pub fn check(&self, separator: u8) -> Result<(), Fault> {
        let is_in_doubt = |&(quantity, mark): &(usize, usize)| {
            let has_hundreds = self.hundreds >> quantity & 1 == 1;
            let could_mark_thousands = [
                separator != b',' && (self.decimal[1] || has_hundreds),
                separator != b';' || self.decimal[0] || has_hundreds,
            ];
            could_mark_thousands[mark] && !self.decimal[mark]
        };
        match self.doubtful.iter().filter(|(key, _)| is_in_doubt(key)).map(|(_, first)| first).min() {
            Some((line, cell)) => Err(Fault::new(
                *line,
                format!(
                    "{} could have a decimal mark or a thousands separator; save the table without thousands \
                     separators, with commas between cells and decimal points",
                    quoted(cell)
                ),
            )),
            None => Ok(()),
        }
    }
}
