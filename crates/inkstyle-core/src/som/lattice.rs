use serde::{Deserialize, Serialize};

/// How the units of a map tile the sheet.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Topology {
    /// Six neighbours; odd rows are shifted half a unit to the right.
    #[default]
    Hexagonal,
    /// Four neighbours.
    Rectangular,
}

/// The sheet of a map. Units are numbered row by row, and neighbours are at distance 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lattice {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The tiling.
    pub topology: Topology,
}

impl Lattice {
    /// A hexagonal sheet.
    pub fn hexagonal(rows: usize, columns: usize) -> Self {
        Self { rows, columns, topology: Topology::Hexagonal }
    }

    /// The number of units.
    pub fn units(&self) -> usize {
        self.rows.saturating_mul(self.columns)
    }

    /// A unit's row and column.
    pub fn cell(&self, unit: usize) -> (usize, usize) {
        (unit / self.columns, unit % self.columns)
    }

    /// A unit's x and y on the sheet.
    pub fn position(&self, unit: usize) -> [f64; 2] {
        let (row, column) = self.cell(unit);
        [column as f64 + self.shift(row), row as f64 * self.row_spacing()]
    }

    pub(super) fn shift(&self, row: usize) -> f64 {
        if self.topology == Topology::Hexagonal && row % 2 == 1 { 0.5 } else { 0.0 }
    }

    pub(super) fn row_spacing(&self) -> f64 {
        if self.topology == Topology::Hexagonal { 0.75_f64.sqrt() } else { 1.0 }
    }

    /// The squared distance between two units on the sheet.
    pub fn squared_distance(&self, a: usize, b: usize) -> f64 {
        let ([ax, ay], [bx, by]) = (self.position(a), self.position(b));
        (ax - bx).powi(2) + (ay - by).powi(2)
    }

    /// Whether two different units touch.
    pub fn are_neighbours(&self, a: usize, b: usize) -> bool {
        a != b && self.squared_distance(a, b) < 1.01
    }

    /// The units that touch `unit`, in order.
    pub fn neighbours(&self, unit: usize) -> impl Iterator<Item = usize> {
        let (row, column) = self.cell(unit);
        let around = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
        around(row, self.rows)
            .flat_map(move |row| around(column, self.columns).map(move |column| row * self.columns + column))
            .filter(move |&other| self.are_neighbours(unit, other))
    }
}
