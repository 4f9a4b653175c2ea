//! "If I know how you write a, what do I know about your d?" (the paper's section 1).

use crate::math::{Cholesky, Covariance, Matrix, add_scaled, dot};

const MOST_FACTORS: usize = 40;
/// Keeps a prototype that hardly anyone uses from saying much.
const LEAST_VARIANCE: f32 = 0.01;

/// Completes a writer's style vector from the classes that they have written, by a factor model of a population.
#[derive(Clone, Debug)]
pub struct StylePredictor {
    means: Vec<f32>,
    /// The prototypes by the factors, each of which has variance 1 among writers.
    loadings: Matrix,
    /// Each component's whole variance, not only what the factors leave: those of a class err together.
    noises: Vec<f32>,
}

impl StylePredictor {
    /// From the population's style vectors, one writer a row, with NaN for what is missing.
    pub fn new(population: &Matrix) -> Self {
        let (means, writers) = (population.column_means(), population.rows());
        let (mut known, mut squares) = (vec![0.0_f32; means.len()], vec![0.0_f32; means.len()]);
        let centred = Matrix::from_fn(writers, means.len(), |writer, column| {
            let deviation = Some(population[(writer, column)] - means[column]).filter(|value| value.is_finite());
            known[column] += f32::from(deviation.is_some());
            squares[column] += deviation.map_or(0.0, |value| value * value);
            deviation.unwrap_or(0.0)
        });
        let mut loadings = principal_loadings(&centred);
        for (column, known) in known.iter().enumerate() {
            // The gaps were filled with the mean, and add nothing to the scatter.
            let scale = known.max(1.0).sqrt().recip();
            loadings.row_mut(column).iter_mut().for_each(|loading| *loading *= scale);
        }
        let noise = |(squares, known): (&f32, &f32)| squares / known.max(1.0) + LEAST_VARIANCE;
        Self { noises: squares.iter().zip(&known).map(noise).collect(), means, loadings }
    }

    /// The population's mean style vector: the prediction when nothing is known.
    pub fn means(&self) -> &[f32] {
        &self.means
    }

    /// `partial` with each NaN replaced by its expected value, between 0 and 1. A short row's end counts as missing.
    pub fn complete(&self, partial: &[f32]) -> Vec<f32> {
        let known = |column: usize| partial.get(column).copied().filter(|value| value.is_finite());
        let factors = self.loadings.columns();
        let mut precision = Matrix::from_fn(factors, factors, |a, b| f32::from(a == b));
        let mut evidence = Matrix::filled(1, factors, 0.0);
        for (column, value) in (0..self.means.len()).filter_map(|column| Some((column, known(column)?))) {
            let (loadings, weight) = (self.loadings.row(column), self.noises[column].recip());
            add_scaled(evidence.values_mut(), weight * (value - self.means[column]), loadings);
            (0..factors).for_each(|factor| add_scaled(precision.row_mut(factor), weight * loadings[factor], loadings));
        }
        let writer = Cholesky::solve(&precision, evidence);
        let expected = |column| (self.means[column] + dot(self.loadings.row(column), writer.values())).clamp(0.0, 1.0);
        (0..self.means.len()).map(|column| known(column).unwrap_or_else(|| expected(column))).collect()
    }
}

/// The columns by the leading principal axes, each scaled by the root of the scatter that stands out from the last
/// one's, which is taken for chance.
fn principal_loadings(centred: &Matrix) -> Matrix {
    let factors = Some(MOST_FACTORS.min(centred.rows() / 2).min(centred.columns())).filter(|&factors| factors >= 2);
    let Some(factors) = factors else { return Matrix::filled(centred.columns(), 0, 0.0) };
    let axes = Covariance::of(centred).principal_axes(factors);
    let variances: Vec<f32> = axes.iter_rows().map(|axis| dot(axis, axis)).collect();
    let scale = |variance: f32| (centred.rows() as f32 * (1.0 - variances[factors - 1] / variance).max(0.0)).sqrt();
    Matrix::from_fn(centred.columns(), factors, |column, factor| axes[(factor, column)] * scale(variances[factor]))
}
