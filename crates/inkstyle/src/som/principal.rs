//! Principal directions of data with missing values.

use faer::{Mat, Side};
use rand::RngExt;
use rayon::prelude::*;

use super::Metric;
use super::search::Known;
use crate::base::{Matrix, seeded};

/// Lanczos steps: ample for the greatest few eigenvalues, and exact up to this many components.
const STEPS: usize = 48;

/// Each row's coordinates along the first `count` principal directions.
pub(crate) fn principal_coordinates(data: &Matrix, count: usize) -> Matrix {
    let known = Known::new(data, Metric::Euclidean);
    let unit = |direction: Vec<f32>| {
        let length = direction.iter().map(|x| x * x).sum::<f32>().sqrt().max(1e-20);
        direction.into_iter().map(|x| x / length).collect::<Vec<_>>()
    };
    known.values.dot_rows(&Matrix::from_rows(data.columns(), principal_directions(&known, count).into_iter().map(unit)))
}

/// Each over the rows that know both components; 0 for two that are never known together.
fn covariances(known: &Known) -> Matrix {
    let counts = known.patterns.dot_columns(&known.patterns);
    let mut covariances = known.values.dot_columns(&known.values);
    covariances.par_rows_mut().zip(&known.pattern_of).for_each(|(row, &pattern)| {
        row.iter_mut().zip(&known.pattern_of).for_each(|(value, &other)| *value /= counts[(pattern, other)].max(1.0));
    });
    covariances
}

/// The eigenvectors of the `count` greatest eigenvalues, one standard deviation long, with their greatest entry positive.
///
/// The matrix can be indefinite, so this is Lanczos's method: power iteration would find the greatest magnitude.
pub(super) fn principal_directions(known: &Known, count: usize) -> Vec<Vec<f32>> {
    let (data, size) = (&known.values, known.values.columns());
    // With nothing missing, two thin products do the work of the whole matrix.
    let is_thin = known.is_complete() && data.rows() < 4 * size;
    let covariances = (!is_thin).then(|| covariances(known));
    let times_covariances = |row: &Matrix| match &covariances {
        Some(covariances) => (covariances.dot_rows(row), 1.0),
        None => (data.dot_rows(row).dot_columns(data), data.rows() as f64),
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f64>();
    let mut random = seeded(0, "principal directions");
    let (mut basis, mut images): (Vec<Vec<f64>>, Vec<Vec<f64>>) = Default::default();
    let mut next = vec![0.0; size];
    while basis.len() < size.min(STEPS) {
        let before = dot(&next, &next).sqrt();
        // Twice, because one pass leaves rounding errors that grow.
        for vector in basis.iter().chain(&basis) {
            let overlap = dot(&next, vector);
            next.iter_mut().zip(vector).for_each(|(x, y)| *x -= overlap * y);
        }
        let length = dot(&next, &next).sqrt();
        if length <= 1e-9 * before {
            next.fill_with(|| random.random_range(-1.0..1.0));
            continue;
        }
        let vector: Vec<f64> = next.iter().map(|x| x / length).collect();
        let row = Matrix::new(1, size, vector.iter().map(|&x| x as f32).collect());
        let (image, divisor) = times_covariances(&row);
        next = image.values().iter().map(|&x| f64::from(x) / divisor).collect();
        basis.push(vector);
        images.push(next.clone());
    }
    let projected = Mat::from_fn(basis.len(), basis.len(), |i, j| dot(&basis[i], &images[j]));
    let eigen = projected.self_adjoint_eigen(Side::Lower).ok();
    (1..=count)
        .map(|rank| {
            let (Some(eigen), Some(index)) = (&eigen, basis.len().checked_sub(rank)) else { return vec![0.0; size] };
            let entry =
                |component: usize| basis.iter().zip(eigen.U().col(index).iter()).map(|(v, w)| v[component] * w).sum();
            let direction: Vec<f64> = (0..size).map(entry).collect();
            let greatest = direction.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
            let scale = eigen.S()[index].max(0.0).sqrt().copysign(greatest);
            direction.iter().map(|x| (x * scale) as f32).collect()
        })
        .collect()
}
