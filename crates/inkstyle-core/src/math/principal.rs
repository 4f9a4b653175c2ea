//! Principal axes.

use faer::{Mat, Side};
use rand::RngExt;

use super::{Matrix, normalise};
use crate::base::seeded;

/// Lanczos steps: ample for the greatest few eigenvalues, and exact up to this many components.
const FEWEST_STEPS: usize = 48;
/// Further down the spectrum the eigenvalues lie closer together, and take more steps to tell apart.
const STEPS_AN_AXIS: usize = 3;

/// A covariance matrix, in whichever form is cheaper to multiply by.
pub(crate) enum Covariance<'a> {
    /// The matrix itself. It can be indefinite, if each entry was found from other rows.
    Whole(Matrix),
    /// Centred rows, for which two thin products do the work of the whole matrix.
    OfRows(&'a Matrix),
}

impl<'a> Covariance<'a> {
    /// Of centred rows with nothing missing.
    pub fn of(centred: &'a Matrix) -> Self {
        if centred.rows() < 4 * centred.columns() {
            return Self::OfRows(centred);
        }
        let mut products = centred.dot_columns(centred);
        products.values_mut().iter_mut().for_each(|value| *value /= centred.rows() as f32);
        Self::Whole(products)
    }

    /// The eigenvectors of the `count` greatest eigenvalues, one a row, one standard deviation long and with their
    /// greatest entry positive. By Lanczos's method: power iteration would find the greatest magnitude.
    pub fn principal_axes(&self, count: usize) -> Matrix {
        let size = match self {
            Self::Whole(covariances) => covariances.columns(),
            Self::OfRows(data) => data.columns(),
        };
        let times_covariances = |row: &Matrix| match self {
            Self::Whole(covariances) => (covariances.dot_rows(row), 1.0),
            Self::OfRows(data) => (data.dot_rows(row).dot_columns(data), data.rows() as f64),
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| x * y).sum::<f64>();
        let mut random = seeded(0, "principal directions");
        let (mut basis, mut images): (Vec<Vec<f64>>, Vec<Vec<f64>>) = Default::default();
        let mut next = vec![0.0; size];
        while basis.len() < size.min(FEWEST_STEPS.max(STEPS_AN_AXIS * count)) {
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
        let axis = |rank: usize| {
            let (Some(eigen), Some(index)) = (&eigen, basis.len().checked_sub(rank)) else { return vec![0.0; size] };
            let entry =
                |component: usize| basis.iter().zip(eigen.U().col(index).iter()).map(|(v, w)| v[component] * w).sum();
            let direction: Vec<f64> = (0..size).map(entry).collect();
            let greatest = direction.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
            let scale = eigen.S()[index].max(0.0).sqrt().copysign(greatest);
            direction.iter().map(|x| (x * scale) as f32).collect()
        };
        Matrix::from_rows(size, (1..=count).map(axis))
    }
}

/// The coordinates of `rows` along the first `count` principal axes of `data`. Nothing may be missing.
pub(crate) fn principal_coordinates(data: &Matrix, rows: &Matrix, count: usize) -> Matrix {
    let (mut centred, means) = (data.clone(), data.column_means());
    centred.add_to_rows(-1.0, &means);
    let mut axes = Covariance::of(&centred).principal_axes(count);
    (0..count).for_each(|axis| normalise(axes.row_mut(axis)));
    let mut coordinates = rows.dot_rows(&axes);
    coordinates.add_to_rows(-1.0, Matrix::new(1, means.len(), means).dot_rows(&axes).values());
    coordinates
}

/// All principal axes of centred rows, one a row, each divided by its standard deviation to the power `strength`:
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
    fn full_whitening_evens_the_variances() {
        let rows = Matrix::from_rows(2, [[3.0, 3.0], [-3.0, -3.0], [2.0, -2.0], [-2.0, 2.0]]);
        let white = rows.dot_rows(&whitening_axes(&rows, 1.0));
        let products = white.dot_columns(&white);
        for (found, expected) in products.values().iter().zip([4.0, 0.0, 0.0, 4.0]) {
            assert!((found - expected).abs() < 0.15, "{products:?}");
        }
    }
}
