//! One row of a table, whether it is separated text or lies in columns in memory.

use std::borrow::Cow;

use csv::StringRecord;

use super::cell::plain_text;
use super::{PointColumn, PointTable};

pub trait Row {
    /// A cell as it stands; empty past the row's end.
    fn cell(&self, column: usize) -> Cow<'_, str>;

    /// The number in a cell that is no text, and so needs no parsing.
    fn number(&self, _column: usize) -> Option<f64> {
        None
    }

    /// The name or label that the text of a cell stands for.
    fn name<'a>(&self, cell: &'a str) -> &'a str {
        cell
    }
}

impl Row for StringRecord {
    #[inline]
    fn cell(&self, column: usize) -> Cow<'_, str> {
        self.get(column).unwrap_or("").into()
    }

    fn name<'a>(&self, cell: &'a str) -> &'a str {
        plain_text(cell)
    }
}

/// A table in memory, and the index of a row.
pub struct FrameRow<'a>(pub &'a PointTable, pub usize);

impl Row for FrameRow<'_> {
    fn cell(&self, column: usize) -> Cow<'_, str> {
        match &self.0.0[column].1 {
            PointColumn::Texts(texts, rows) => texts.get(rows[self.1] as usize).map_or("", String::as_str).into(),
            PointColumn::Numbers(values) if values[self.1].is_nan() => "".into(),
            PointColumn::Numbers(values) => values[self.1].to_string().into(),
        }
    }

    fn number(&self, column: usize) -> Option<f64> {
        let PointColumn::Numbers(values) = &self.0.0[column].1 else { return None };
        Some(values[self.1]).filter(|value| value.is_finite())
    }
}
