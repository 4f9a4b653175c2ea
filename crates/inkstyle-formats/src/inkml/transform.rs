//! A canvas transform: from a trace's coordinates to the page's.

use super::ids::Ids;
use crate::points::{Layout, number};
use crate::xml::Element;

/// For the page's x and y: the factors on the trace's x and y, and an offset.
#[derive(Clone, Copy, PartialEq)]
pub struct Affine([[f64; 3]; 2]);

impl Affine {
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);

    /// `None` unless the transform is a plain matrix, for x and y or for all channels, or says nothing.
    pub fn of<'e>(transform: &'e Element<'e>, layout: &Layout, ids: &Ids<'e>) -> Option<Self> {
        let Some(mapping) = transform.child("mapping") else { return Some(Self::IDENTITY) };
        let mapping = ids.follow(mapping, "mappingRef").ok()?.unwrap_or(mapping);
        if mapping.attribute("type").is_none_or(|kind| kind == "identity" || kind == "unknown") {
            return Some(Self::IDENTITY);
        }
        let text = &mapping.child("affine").filter(|_| mapping.child("bind").is_none())?.text;
        let rows = text.split(',').filter(|row| !row.trim().is_empty());
        let rows: Vec<Vec<f64>> =
            rows.map(|row| row.split_whitespace().map(number).collect()).collect::<Option<_>>()?;
        let [x, y] = if rows.len() == 2 { [0, 1] } else { [layout.x, layout.y] };
        let is_whole = [2, layout.width].contains(&rows.len()) && rows.iter().all(|row| row.len() == rows.len() + 1);
        is_whole.then(|| Self([x, y].map(|row| [x, y, rows.len()].map(|column| rows[row][column]))))
    }

    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.0.map(|[from_x, from_y, offset]| from_x * x + from_y * y + offset)
    }

    /// Whether it reverses x (0) or y (1).
    pub fn reverses(&self, axis: usize) -> bool {
        self.0[axis][axis] < 0.0
    }

    /// The page's units a millimetre, given the trace's.
    pub fn resolution(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        self.0.map(|[from_x, from_y, _]| (from_x * x).hypot(from_y * y))
    }
}
