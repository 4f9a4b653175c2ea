//! Whitening and linear discriminants. Every factorisation runs on one thread, so none depends on the thread count.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};

use crate::base::{Matrix, settle_registers};

/// The dot product, in an order that vectorises.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(x, y)| x * y).sum::<f32>()
}

/// Adds `scale` times `values` to `sum`.
pub(crate) fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// Gives a vector length 1, unless it is zero.
pub(crate) fn normalise(vector: &mut [f32]) {
    let scale = dot(vector, vector).sqrt().max(1e-12).recip();
    vector.iter_mut().for_each(|value| *value *= scale);
}

/// The weighted mean of the rows in each set of (row, weight); zero for an empty set.
pub(crate) fn weighted_means(rows: &Matrix, sets: &[Vec<(usize, f32)>]) -> Matrix {
    let mut means = Matrix::filled(sets.len(), rows.columns(), 0.0);
    for (index, set) in sets.iter().enumerate() {
        let total = set.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
        set.iter().for_each(|&(row, weight)| add_scaled(means.row_mut(index), weight / total, rows.row(row)));
    }
    means
}

/// The lower triangle of the dot products of the rows.
fn gram(rows: MatRef<'_, f32>) -> Mat<f32> {
    let (mut gram, whole) = (Mat::zeros(rows.nrows(), rows.nrows()), BlockStructure::Rectangular);
    let lower = BlockStructure::TriangularLower;
    matmul(&mut gram, lower, Accum::Replace, rows, whole, rows.transpose(), whole, 1.0, Par::Seq);
    settle_registers();
    gram
}

/// The covariance of some deviations, with a sphere added so that it can be inverted.
pub(crate) struct Scatter {
    /// The Cholesky factor of the covariance, or of the deviations' dot products if those are fewer.
    factor: Mat<f32>,
    /// In the second case, the deviations.
    few_deviations: Option<Matrix>,
    /// The number of deviations.
    count: f32,
    /// What was added to the diagonal of the summed products.
    sphere: f32,
}

impl Scatter {
    /// The sphere's variance is `ridge` (above 0) times the mean variance of a column.
    pub fn new(deviations: Matrix, ridge: f32) -> Self {
        let count = deviations.rows().max(1) as f32;
        let total: f32 = deviations.iter_rows().map(|row| dot(row, row)).sum();
        let sphere = if total > 1e-9 { ridge * total / deviations.columns() as f32 } else { count };
        let is_few = deviations.rows() < deviations.columns();
        let mut factor = gram(if is_few { deviations.view() } else { deviations.view().transpose() });
        let size = factor.nrows();
        (0..size).for_each(|i| factor[(i, i)] += sphere);
        let mut memory = MemBuffer::new(cholesky_in_place_scratch::<f32>(size, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut memory);
        if cholesky_in_place(factor.as_mut(), Default::default(), Par::Seq, stack, Default::default()).is_err() {
            return Self::sphere(deviations.columns());
        }
        Self { factor, few_deviations: is_few.then_some(deviations), count, sphere }
    }

    /// The unit sphere, under which distances are Euclidean.
    pub fn sphere(columns: usize) -> Self {
        Self { factor: Mat::new(), few_deviations: Some(Matrix::filled(0, columns, 0.0)), count: 1.0, sphere: 1.0 }
    }

    /// Each row times the inverse covariance: its dot product with another row is theirs after whitening.
    pub fn solve(&self, rows: &Matrix) -> Matrix {
        let mut solved = rows.clone();
        let mut scale = self.count;
        match &self.few_deviations {
            None => self.solve_factor(&mut solved),
            Some(deviations) => {
                // Woodbury's identity.
                let mut overlaps = rows.dot_rows(deviations);
                self.solve_factor(&mut overlaps);
                add_scaled(solved.values_mut(), -1.0, overlaps.transposed().dot_columns(deviations).values());
                scale /= self.sphere;
            }
        }
        solved.values_mut().iter_mut().for_each(|value| *value *= scale);
        solved
    }

    fn solve_factor(&self, rows: &mut Matrix) {
        let (size, count) = (rows.columns(), rows.rows());
        let mut columns = MatMut::from_column_major_slice_mut(rows.values_mut(), size, count);
        solve_lower_triangular_in_place(self.factor.as_ref(), columns.as_mut(), Par::Seq);
        solve_upper_triangular_in_place(self.factor.transpose(), columns, Par::Seq);
    }

    /// The squared Mahalanobis distance from each row of `from` to each row of `to`.
    pub fn squared_distances(&self, from: &Matrix, to: &Matrix) -> Matrix {
        let squares = |rows: &Matrix, solved: &Matrix| -> Vec<f32> {
            rows.iter_rows().zip(solved.iter_rows()).map(|(row, solved)| dot(row, solved)).collect()
        };
        let solved = self.solve(from);
        let (from_squares, to_squares) = (squares(from, &solved), squares(to, &self.solve(to)));
        let dots = solved.dot_rows(to);
        Matrix::from_fn(from.rows(), to.rows(), |a, b| (from_squares[a] + to_squares[b] - 2.0 * dots[(a, b)]).max(0.0))
    }
}

/// The principal axes of centred rows, one a row, each divided by its standard deviation to the power `strength`:
/// 1 whitens fully.
pub(crate) fn whitening_axes(centred: &Matrix, strength: f32) -> Matrix {
    /// This share of the mean variance is added to each, so that rounding noise is not blown up.
    const FLOOR: f64 = 0.02;
    let (size, products) = (centred.columns(), centred.dot_columns(centred));
    let covariance = Mat::from_fn(size, size, |i, j| f64::from(products[(i, j)]) / centred.rows().max(1) as f64);
    let floor = (FLOOR * (0..size).map(|i| covariance[(i, i)]).sum::<f64>() / size as f64).max(1e-6);
    let Ok(eigen) = covariance.self_adjoint_eigen(Side::Lower) else {
        return Matrix::from_fn(size, size, |i, j| f32::from(i == j));
    };
    let scale = |axis: usize| (eigen.S()[axis].max(0.0) + floor).powf(-f64::from(strength) / 2.0);
    Matrix::from_fn(size, size, |axis, i| (eigen.U()[(i, axis)] * scale(axis)) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solving_undoes_the_covariance_with_many_deviations_and_with_few() {
        for count in [0, 3, 20] {
            let deviations = Matrix::from_fn(count, 6, |row, i| ((row * 5 + i * i * 3 + row * i) % 7) as f32 - 3.0);
            let mut covariance = deviations.dot_columns(&deviations);
            let sphere = if count == 0 { 1.0 } else { 0.5 * (0..6).map(|i| covariance[(i, i)]).sum::<f32>() / 6.0 };
            (0..6).for_each(|i| covariance[(i, i)] += sphere);
            let product = Scatter::new(deviations, 0.5).solve(&covariance);
            for (i, j) in (0..6).flat_map(|i| (0..6).map(move |j| (i, j))) {
                assert!((product[(i, j)] / count.max(1) as f32 - f32::from(i == j)).abs() < 1e-5, "{count} deviations");
            }
        }
    }

    #[test]
    fn full_whitening_evens_the_variances() {
        let rows = Matrix::from_rows(2, [[3.0, 3.0], [-3.0, -3.0], [2.0, -2.0], [-2.0, 2.0]]);
        let white = rows.dot_rows(&whitening_axes(&rows, 1.0));
        let products = white.dot_columns(&white);
        for (found, expected) in products.values().iter().zip([4.0, 0.0, 0.0, 4.0]) {
            assert!((found - expected).abs() < 0.15, "{products:?}");
        }
    }
}
