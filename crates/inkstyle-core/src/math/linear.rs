//! Vectors, solving, and linear discriminants. Every factorisation runs on one thread, so none depends on the thread count.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::linalg::solvers::{Llt, Solve};
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};

use super::matrix::{Matrix, settle_registers};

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

/// The Cholesky factor of a positive definite matrix.
pub(crate) struct Cholesky(Llt<f32>);

impl Cholesky {
    /// From the matrix's lower triangle; `None` if it is not positive definite.
    fn of(system: MatRef<'_, f32>) -> Option<Self> {
        system.llt(Side::Lower).ok().map(Self)
    }

    /// Multiplies each row by the matrix's inverse.
    fn solve_rows(&self, rows: &mut Matrix) {
        let (size, count) = (rows.columns(), rows.rows());
        self.0.solve_in_place(MatMut::from_column_major_slice_mut(rows.values_mut(), size, count));
        settle_registers();
    }

    /// The solution of `system` for each row of `sides`; zeros if it is not positive definite.
    pub fn solve(system: &Matrix, mut sides: Matrix) -> Matrix {
        match Self::of(system.view()) {
            Some(factor) => factor.solve_rows(&mut sides),
            None => sides.values_mut().fill(0.0),
        }
        sides
    }
}

/// The covariance of some deviations, with a sphere added so that it can be inverted.
pub(crate) struct Scatter {
    /// Of the covariance, or of the deviations' dot products if those are fewer. `None` stands for the unit sphere.
    factor: Option<Cholesky>,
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
        let mut products = gram(if is_few { deviations.view() } else { deviations.view().transpose() });
        (0..products.nrows()).for_each(|i| products[(i, i)] += sphere);
        Self { factor: Cholesky::of(products.as_ref()), few_deviations: is_few.then_some(deviations), count, sphere }
    }

    /// The unit sphere, under which distances are Euclidean.
    pub fn sphere() -> Self {
        Self { factor: None, few_deviations: None, count: 1.0, sphere: 1.0 }
    }

    /// Each row times the inverse covariance: its dot product with another row is theirs after whitening.
    pub fn solve(&self, rows: &Matrix) -> Matrix {
        let mut solved = rows.clone();
        let Some(factor) = &self.factor else { return solved };
        let mut scale = self.count;
        match &self.few_deviations {
            None => factor.solve_rows(&mut solved),
            Some(deviations) => {
                // Woodbury's identity.
                let mut overlaps = rows.dot_rows(deviations);
                factor.solve_rows(&mut overlaps);
                add_scaled(solved.values_mut(), -1.0, overlaps.transposed().dot_columns(deviations).values());
                scale /= self.sphere;
            }
        }
        solved.values_mut().iter_mut().for_each(|value| *value *= scale);
        solved
    }

    /// Visits each row of `from` with its squared Mahalanobis distances to the rows of `to`, never holding them all.
    pub fn squared_distances(&self, from: &Matrix, to: &Matrix, mut visit: impl FnMut(usize, &[f32])) {
        const ROWS_TOGETHER: usize = 384;
        let squares = |rows: &Matrix, solved: &Matrix| -> Vec<f32> {
            rows.iter_rows().zip(solved.iter_rows()).map(|(row, solved)| dot(row, solved)).collect()
        };
        let solved = self.solve(from);
        let (from_squares, to_squares) = (squares(from, &solved), squares(to, &self.solve(to)));
        for band in Vec::from_iter(0..from.rows()).chunks(ROWS_TOGETHER) {
            let mut dots = solved.select_rows(band).dot_rows(to);
            for (place, &row) in band.iter().enumerate() {
                let pairs = dots.row_mut(place).iter_mut().zip(&to_squares);
                pairs.for_each(|(dot, square)| *dot = (from_squares[row] + square - 2.0 * *dot).max(0.0));
                visit(row, dots.row(place));
            }
        }
    }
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
}
