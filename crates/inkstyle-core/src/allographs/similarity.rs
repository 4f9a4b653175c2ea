//! From dissimilarity to similarity (the paper's section 2.3).

use serde::{Deserialize, Serialize};

/// Fewer distances than this cannot show the shape of their distribution.
const FEWEST_TO_FIT: usize = 20;
/// About the median D of handwritten characters to their best prototype, for when there is nothing to fit to.
const USUAL_DISTANCE: f64 = 0.008;
const USUAL_EXPONENT: f64 = 2.0;

/// S = exp(-alpha D^exponent).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Similarity {
    /// The scale.
    pub alpha: f64,
    /// The power of D; the paper prints 0.5.
    pub exponent: f64,
    /// False if the distances were too few, and a usual scale was taken.
    pub is_fitted: bool,
    /// The Kolmogorov-Smirnov distance from even of the similarities that it was fitted to, if there were any.
    pub evenness_ks: Option<f64>,
}

impl Similarity {
    /// Chooses the parameters so that S is evenly distributed over `best_distances`, which must be positive.
    ///
    /// S is even when it equals 1 - F(D). With the exponent given, alpha is the paper's least-squares line through
    /// -ln(1 - F) against D^exponent. Otherwise both come from the line through ln(-ln(1 - F)) against ln D, without
    /// the outer tenths, where slips and wrong labels lie.
    pub fn fit(mut best_distances: Vec<f32>, exponent: Option<f64>) -> Self {
        best_distances.sort_unstable_by(f32::total_cmp);
        let count = best_distances.len();
        let hazard = |rank: usize| -(1.0 - (rank as f64 + 0.5) / count as f64).ln();
        let points = best_distances.iter().enumerate().map(|(rank, &distance)| (f64::from(distance), hazard(rank)));
        let (alpha, exponent) = match exponent {
            _ if count < FEWEST_TO_FIT => {
                let exponent = exponent.unwrap_or(USUAL_EXPONENT);
                (std::f64::consts::LN_2 / USUAL_DISTANCE.powf(exponent), exponent)
            }
            Some(exponent) => {
                let sums =
                    points.map(|(d, y)| (d.powf(exponent), y)).fold((0.0, 0.0), |s, (x, y)| (s.0 + x * y, s.1 + x * x));
                (sums.0 / sums.1, exponent)
            }
            None => {
                let logs: Vec<_> =
                    points.skip(count / 10).take(count * 8 / 10).map(|(d, y)| (d.ln(), y.ln())).collect();
                let mean = |term: &dyn Fn(&(f64, f64)) -> f64| logs.iter().map(term).sum::<f64>() / logs.len() as f64;
                let (x, y) = (mean(&|p| p.0), mean(&|p| p.1));
                let slope =
                    (mean(&|p| (p.0 - x) * (p.1 - y)) / mean(&|p| (p.0 - x).powi(2)).max(1e-12)).clamp(0.5, 4.0);
                ((y - slope * x).exp(), slope)
            }
        };
        let fitted = Self { alpha, exponent, is_fitted: count >= FEWEST_TO_FIT, evenness_ks: None };
        let departure = |(rank, &distance): (usize, &f32)| {
            let below = (1.0 - f64::from(fitted.of(distance))) * count as f64;
            (below - rank as f64).abs().max((rank as f64 + 1.0 - below).abs()) / count as f64
        };
        Self { evenness_ks: best_distances.iter().enumerate().map(departure).reduce(f64::max), ..fitted }
    }

    /// S for a D; 0 for an infinite one.
    pub fn of(&self, distance: f32) -> f32 {
        let power = self.alpha * f64::from(distance.powf(self.exponent as f32));
        // Subnormal numbers would slow every later product.
        if power < 20.0 { (-power as f32).exp() } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quantiles(alpha: f64, exponent: f64) -> Vec<f32> {
        (0..1000).map(|rank| (-((f64::from(rank) + 0.5) / 1000.0).ln() / alpha).powf(exponent.recip()) as f32).collect()
    }

    #[test]
    fn the_parameters_of_an_exact_distribution_are_recovered() {
        for (alpha, exponent, given) in [(900.0, 1.8, None), (7.0, 0.5, Some(0.5))] {
            let fitted = Similarity::fit(quantiles(alpha, exponent), given);
            assert!((fitted.alpha / alpha - 1.0).abs() < 1e-3 && (fitted.exponent - exponent).abs() < 1e-3);
            assert!(fitted.evenness_ks.unwrap() < 0.002);
            assert_eq!((fitted.of(0.0), fitted.of(f32::INFINITY)), (1.0, 0.0));
        }
        assert!(Similarity::fit(quantiles(900.0, 1.8), Some(0.5)).evenness_ks.unwrap() > 0.2);
    }

    #[test]
    fn few_or_equal_distances_give_a_finite_similarity() {
        for distances in [vec![], vec![0.01], vec![0.01; 100]] {
            let similarity = Similarity::fit(distances, None).of(0.01);
            assert!(similarity > 0.0 && similarity < 1.0);
        }
    }
}
