//! From scores to probabilities.

use fearless_simd::{Level, dispatch};

use super::dot;
use crate::math::Matrix;

/// A score further below the best counts as this far below; its share would be a slow subnormal number.
const LEAST_SCORE: f32 = -40.0;

/// Turns scores into probabilities, and gives the log of the sum that it divided by.
#[inline(always)]
pub(crate) fn softmax(scores: &mut [f32]) -> f32 {
    let best = fold_lanes(scores, f32::MIN, |a, b| if b > a { b } else { a });
    scores.iter_mut().for_each(|score| *score = exp_of_negative(*score - best));
    let total = fold_lanes(scores, 0.0, |a, b| a + b);
    let scale = total.recip();
    scores.iter_mut().for_each(|share| *share *= scale);
    best + total.ln()
}

/// The logarithm of the sum of two numbers that are given as logarithms.
#[inline]
pub(crate) fn log_add(a: f32, b: f32) -> f32 {
    let (greater, behind) = (a.max(b), -(a - b).abs());
    if behind < -15.0 { greater } else { greater + (1.0 + exp_of_negative(behind)).ln() }
}

/// Turns scores into log probabilities.
pub(crate) fn log_softmax(scores: &mut [f32]) {
    let total = softmax(&mut scores.to_vec());
    scores.iter_mut().for_each(|score| *score -= total);
}

/// Each row's share in each cell, for cells that are Gaussians of one `variance` and equal weight.
pub(crate) fn soft_shares(rows: &Matrix, cells: &Matrix, variance: f32) -> Matrix {
    let halved_squares: Vec<f32> = cells.iter_rows().map(|cell| dot(cell, cell) / 2.0).collect();
    let (mut shares, sharpness) = (rows.dot_rows(cells), variance.recip());
    dispatch!(Level::new(), _simd => for row in shares.values_mut().chunks_exact_mut(cells.rows().max(1)) {
        row.iter_mut().zip(&halved_squares).for_each(|(value, square)| *value = (*value - square) * sharpness);
        softmax(row);
    });
    shares
}

/// Sixteen running results let the compiler use vectors without changing the result between machines.
#[inline(always)]
fn fold_lanes(values: &[f32], start: f32, join: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    let (chunks, rest) = values.as_chunks::<16>();
    let mut lanes = [start; 16];
    for chunk in chunks {
        lanes = std::array::from_fn(|lane| join(lanes[lane], chunk[lane]));
    }
    let eight: [f32; 8] = std::array::from_fn(|lane| join(lanes[lane], lanes[lane + 8]));
    let four: [f32; 4] = std::array::from_fn(|lane| join(eight[lane], eight[lane + 4]));
    rest.iter().copied().fold(join(join(four[0], four[2]), join(four[1], four[3])), join)
}

/// Right to five digits, down to [`LEAST_SCORE`]. Unlike `exp`, it vectorises.
#[inline(always)]
fn exp_of_negative(x: f32) -> f32 {
    /// Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = if x > LEAST_SCORE { x } else { LEAST_SCORE } * std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    // The polynomial of degree 4 that is nearest to 2^rest between -1/2 and 1/2.
    let fraction = 1.0 + rest * (0.693_124_2 + rest * (0.240_241 + rest * (0.055_906_4 + rest * 0.009_582_85)));
    f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_match_the_definition() {
        let cells = Matrix::from_fn(37, 1, |cell, _| (cell * 7 % 37) as f32 * 0.15);
        let density = |cell: f32| (-(cell - 1.0).powi(2) / (2.0 * 0.7)).exp();
        let total: f32 = cells.column(0).map(density).sum();
        let shares = soft_shares(&Matrix::filled(1, 1, 1.0), &cells, 0.7);
        for (share, cell) in shares.values().iter().zip(cells.column(0)) {
            assert!((share * total / density(cell) - 1.0).abs() < 1e-5);
        }
    }
}
