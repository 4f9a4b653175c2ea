//! Where the units are before training.

use rand::RngExt;

use super::search::Known;
use super::{Lattice, Metric};
use crate::base::Random;
use crate::math::Matrix;

pub(super) fn random(data: &Matrix, lattice: Lattice, random: &mut Random) -> Matrix {
    let range = |column| {
        let (low, high) = data.column(column).fold((f32::NAN, f32::NAN), |(low, high), x| (low.min(x), high.max(x)));
        if low.is_nan() { (0.0, 0.0) } else { (low, high - low) }
    };
    let ranges: Vec<(f32, f32)> = (0..data.columns()).map(range).collect();
    Matrix::from_fn(lattice.units(), data.columns(), |_, column| {
        ranges[column].0 + ranges[column].1 * random.random::<f32>()
    })
}

pub(super) fn linear(data: &Matrix, lattice: Lattice) -> Matrix {
    let known = Known::new(data, Metric::Euclidean);
    let axes = known.covariance().principal_axes(2);
    let directions = if lattice.rows == 1 { [1, 0] } else { [0, 1] }.map(|axis| axes.row(axis));
    let span = |index: usize, count: usize| if count > 1 { 2.0 * index as f32 / (count - 1) as f32 - 1.0 } else { 0.0 };
    Matrix::from_fn(lattice.units(), data.columns(), |unit, component| {
        let (row, column) = lattice.cell(unit);
        known.centre[component]
            + span(row, lattice.rows) * directions[0][component]
            + span(column, lattice.columns) * directions[1][component]
    })
}
