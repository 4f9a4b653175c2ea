//! Arithmetic that the recognisers share.

use faer::Side;
use faer::linalg::solvers::Solve;

use crate::base::{Matrix, settle_registers};

/// A class further below the best counts as this far below; its share would be a slow subnormal number.
const LEAST_SCORE: f32 = -40.0;

/// Turns scores into probabilities, and gives the log of the sum that it divided by.
pub(super) fn softmax(scores: &mut [f32]) -> f32 {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).max(LEAST_SCORE).exp());
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|share| *share /= total);
    best + total.ln()
}

/// Turns scores into log probabilities.
pub(super) fn log_softmax(scores: &mut [f32]) {
    let total = softmax(&mut scores.to_vec());
    scores.iter_mut().for_each(|score| *score -= total);
}

/// The solution for each row of `sides`, given the lower triangle of a positive definite matrix; zeros if it is not.
pub(super) fn solve(system: &Matrix, sides: &Matrix) -> Matrix {
    let solved = system.view().llt(Side::Lower).ok().map(|factor| factor.solve(sides.view().transpose()));
    settle_registers();
    Matrix::from_fn(sides.rows(), sides.columns(), |side, at| solved.as_ref().map_or(0.0, |solved| solved[(at, side)]))
}
