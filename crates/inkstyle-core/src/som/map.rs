use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::search::Known;
use super::{Lattice, Metric, Topology};
use crate::base::{Error, Result};
use crate::math::Matrix;

/// A trained map. Data given to it must have as many columns as its codebook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Map {
    lattice: Lattice,
    codebook: Matrix,
    metric: Metric,
}

#[derive(Deserialize)]
struct Parts {
    lattice: Lattice,
    codebook: Matrix,
    metric: Metric,
}

impl TryFrom<Parts> for Map {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self> {
        Self::new(parts.lattice, parts.codebook, parts.metric)
    }
}

/// How well a map stands for its data.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// The mean distance from a row to its best unit.
    pub quantization_error: f64,
    /// The share of rows whose two best units are not neighbours.
    pub topographic_error: f64,
}

impl Map {
    /// A map with the given units, one a row. Fails unless the codebook fits the lattice and is finite.
    pub fn new(lattice: Lattice, codebook: Matrix, metric: Metric) -> Result<Self> {
        let values = codebook.values();
        if values.is_empty() || codebook.rows() != lattice.units() || !values.iter().all(|value| value.is_finite()) {
            return Err(Error::Settings("a codebook needs one row of finite values for each unit".into()));
        }
        Ok(Self { lattice, codebook, metric })
    }

    /// The sheet.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The reference vectors, one unit a row. Each column is a component plane.
    pub fn codebook(&self) -> &Matrix {
        &self.codebook
    }

    /// How rows are compared with units.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// Each row's best unit, over the components that it knows, of which there must be one.
    pub(crate) fn winners(&self, data: &Matrix) -> Vec<usize> {
        self.best_units::<1>(data).into_flattened()
    }

    /// Each row's `N` best units, best first.
    pub fn best_units<const N: usize>(&self, data: &Matrix) -> Vec<[usize; N]> {
        // Centred on the map, so that a row's unit does not depend on the rows that come with it.
        let known = Known::about(data, self.metric, &self.codebook);
        let mut centred = self.codebook.clone();
        known.shift(&mut centred, -1.0);
        known.best_units(&centred, self.metric)
    }

    /// Each row's best unit; `None` for a row that knows no component.
    pub fn units(&self, data: &Matrix) -> Vec<Option<usize>> {
        self.winners(data).into_iter().zip(data.iter_rows()).map(|(unit, row)| is_known(row).then_some(unit)).collect()
    }

    /// The distance from each row to each unit; NaN for a row that knows no component.
    pub fn distances(&self, data: &Matrix) -> Result<Matrix> {
        let mut distances = Matrix::try_zeros(data.rows(), self.codebook.rows(), "distances")?;
        distances.par_rows_mut().enumerate().for_each(|(row, distances)| match data.row(row) {
            row if is_known(row) => {
                let pairs = distances.iter_mut().zip(self.codebook.iter_rows());
                pairs.for_each(|(distance, unit)| *distance = self.metric.between(row, unit));
            }
            _ => distances.fill(f32::NAN),
        });
        Ok(distances)
    }

    /// The rows, with their best unit's values where they have none.
    pub fn completed(&self, data: &Matrix) -> Matrix {
        let mut completed = data.clone();
        for (row, unit) in self.winners(data).into_iter().enumerate() {
            let pairs = completed.row_mut(row).iter_mut().zip(self.codebook.row(unit));
            pairs.filter(|(value, _)| value.is_nan()).for_each(|(value, &known)| *value = known);
        }
        completed
    }

    /// Both quality measures, over the rows that know anything.
    pub fn quality(&self, data: &Matrix) -> Quality {
        let (mut rows, mut distances, mut torn) = (0.0, 0.0, 0.0);
        for (row, [best, second]) in data.iter_rows().zip(self.best_units(data)) {
            if is_known(row) {
                rows += 1.0;
                distances += f64::from(self.metric.between(row, self.codebook.row(best)));
                torn += f64::from(best != second && !self.lattice.are_neighbours(best, second));
            }
        }
        let rows = f64::max(rows, 1.0);
        Quality { quantization_error: distances / rows, topographic_error: torn / rows }
    }

    /// (2 rows - 1) x (2 columns - 1) values: between two units their distance, on a unit the median of those around it.
    pub fn u_matrix(&self) -> Matrix {
        let (lattice, Lattice { rows, columns, .. }) = (self.lattice, self.lattice);
        let between = |a, b| Metric::Euclidean.between(self.codebook.row(a), self.codebook.row(b));
        let mut heights = Matrix::filled(2 * rows - 1, 2 * columns - 1, 0.0);
        for unit in 0..lattice.units() {
            let (row, column) = lattice.cell(unit);
            let mut around = Vec::new();
            for other in lattice.neighbours(unit) {
                let (other_row, other_column) = lattice.cell(other);
                around.push(between(unit, other));
                heights[(row + other_row, column + other_column)] = around[around.len() - 1];
            }
            around.sort_by(f32::total_cmp);
            if !around.is_empty() {
                heights[(2 * row, 2 * column)] = around[around.len() / 2].midpoint(around[(around.len() - 1) / 2]);
            }
            if lattice.topology == Topology::Rectangular && row + 1 < rows && column + 1 < columns {
                let diagonal = between(unit, unit + columns + 1).midpoint(between(unit + 1, unit + columns));
                heights[(2 * row + 1, 2 * column + 1)] = diagonal / std::f32::consts::SQRT_2;
            }
        }
        heights
    }

    /// Each component's greatest value on the map less its least.
    pub fn component_ranges(&self) -> Vec<f32> {
        let range = |component| {
            let plane = self.codebook.column(component);
            plane.clone().fold(f32::MIN, f32::max) - plane.fold(f32::MAX, f32::min)
        };
        (0..self.codebook.columns()).map(range).collect()
    }
}

/// Whether a row has any value that is not missing.
pub(crate) fn is_known(row: &[f32]) -> bool {
    row.iter().any(|value| !value.is_nan())
}
