//! Text and numbers in a spreadsheet's cells.

use crate::fault::{Fault, quoted};
use crate::points::number;

/// `text` as a CSV cell that no spreadsheet runs as a formula: behind an apostrophe, if it could be taken for one.
/// The table reader takes that apostrophe off again.
pub fn spreadsheet_cell(text: &str) -> String {
    if needs_guard(text) { csv_cell(&format!("'{text}")) } else { csv_cell(text) }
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
    /// For point and comma: the first number in which it could mark thousands.
    doubtful: [Option<(u32, String)>; 2],
    /// A whole number just below a thousand was met, as among thousands it would be.
    hundreds: bool,
}

impl Numbers {
    #[inline]
    pub fn parse(&mut self, cell: &str, line: u32) -> Option<f64> {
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
                None => self.hundreds |= digits.len() == 3,
                Some(at @ 1..=3) if digits.len() == at + 4 && digits[0] != b'0' => {
                    self.doubtful[mark].get_or_insert_with(|| (line, cell.into()));
                }
                Some(_) => self.decimal[mark] = true,
            }
        }
        Some(value)
    }

    /// Fails if a mark that was read as decimal may have marked thousands.
    pub fn check(&self, separator: u8) -> Result<(), Fault> {
        let in_doubt = [
            separator != b',' && (self.decimal[1] || self.hundreds),
            separator != b';' || self.decimal[0] || self.hundreds,
        ];
        match (0..2).filter(|&mark| in_doubt[mark] && !self.decimal[mark]).find_map(|mark| self.doubtful[mark].as_ref())
        {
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
