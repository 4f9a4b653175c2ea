//! Columns that are not read, but are all that tells one repetition from the next.

use xxhash_rust::xxh3::xxh3_64;

use super::columns::{Columns, is_marked};
use super::row::Row;
use crate::attributes::plain_name;

/// What a column of repetitions is often called, besides the names that are read as the sample.
const USUAL_NAMES: [&str; 8] = ["block", "run", "round", "repeat", "take", "phase", "condition", "instance"];

/// The unread columns that may still turn out to be such.
pub struct Repetitions(Vec<Suspect>);

struct Suspect {
    column: usize,
    has_usual_name: bool,
    /// For each sample, a hash of its last cell.
    last: Vec<u64>,
    /// The line at which it first changed within a sample.
    changed: Option<u32>,
}

impl Repetitions {
    pub fn new(header: &[String], columns: &Columns) -> Self {
        let suspect = |column: usize| {
            let has_usual_name =
                plain_name(&header[column]).split('_').next().is_some_and(|word| USUAL_NAMES.contains(&word));
            Suspect { column, has_usual_name, last: Vec::new(), changed: None }
        };
        Self((0..header.len()).filter(|&at| !columns.is_used(at) && !is_marked(&header[at])).map(suspect).collect())
    }

    /// Takes the next row of a sample. A column that changes where the ink does not start again is cleared of suspicion:
    /// it holds something of the point or the stroke.
    pub fn observe(&mut self, row: &impl Row, line: u32, sample: usize, starts_again: impl Fn() -> bool) {
        self.0.retain_mut(|suspect| {
            let text =
                || Some(row.cell(suspect.column)).filter(|cell| !cell.is_empty()).map(|cell| xxh3_64(cell.as_bytes()));
            let Some(value) = row.number(suspect.column).map(f64::to_bits).or_else(text) else { return true };
            suspect.last.resize(suspect.last.len().max(sample + 1), value);
            if std::mem::replace(&mut suspect.last[sample], value) == value {
                return true;
            }
            suspect.changed.get_or_insert(line);
            suspect.has_usual_name || starts_again()
        });
    }

    /// The column that separates repetitions, and the line of the second.
    pub fn found(&self) -> Option<(usize, u32)> {
        self.0.iter().find_map(|suspect| Some((suspect.column, suspect.changed?)))
    }
}
