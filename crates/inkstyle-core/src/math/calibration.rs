//! From scores to likelihood ratios, and how good such ratios are.

use std::f64::consts::{LN_2, LN_10};

use faer::linalg::solvers::Solve;
use faer::{Mat, Side};
use serde::{Deserialize, Serialize};

use super::{mean_and_deviation, quantile};

const TERMS: usize = 4;

/// A score whose truth is known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    /// Higher speaks for one source.
    pub score: f64,
    /// How much material it rests on.
    pub amount: f64,
    pub same: bool,
}

/// A logistic regression whose slope and offset are linear in the logarithm of the amount of material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RatioCurve {
    /// The least and greatest amounts that the trials cover.
    amounts: [f64; 2],
    /// The mean and standard deviation of their scores.
    scores: [f64; 2],
    weights: [f64; TERMS],
}

impl RatioCurve {
    /// `independent` is the number of same-source trials that share no material. The fit behaves as if one more
    /// had gone wrong, so that a clean separation does not make the slope endless. `None` without both kinds of trial.
    pub fn fit(trials: &[Trial], independent: usize) -> Option<Self> {
        let mut amounts: Vec<f64> = trials.iter().filter(|trial| trial.same).map(|trial| trial.amount).collect();
        let same = amounts.len();
        if same == 0 || same == trials.len() {
            return None;
        }
        amounts.sort_by(f64::total_cmp);
        let least = quantile(&amounts, 0.02).max(1e-3);
        let (mean, deviation) = mean_and_deviation(trials.iter().map(|trial| trial.score));
        let amounts = [least, quantile(&amounts, 0.98).max(least)];
        let mut curve = Self { amounts, scores: [mean, deviation.max(1e-12)], weights: [0.0; TERMS] };
        let doubt = 1.0 / (independent + 2) as f64;
        let example = |trial: &Trial| match trial.same {
            true => (curve.terms(trial.score, trial.amount), 1.0 - doubt, 1.0 / same as f64),
            false => (curve.terms(trial.score, trial.amount), doubt, 1.0 / (trials.len() - same) as f64),
        };
        curve.weights = logistic_regression(&trials.iter().map(example).collect::<Vec<_>>());
        Some(curve)
    }

    /// Not bounded. Past the trials' greatest amount the ratio stops growing, since it was not tested on more; below
    /// their least, it fades to 1.
    pub fn log10_ratio(&self, score: f64, amount: f64) -> f64 {
        let ([score, _, _, level], [slope, more_slope, offset, more_offset]) =
            (self.terms(score, amount), self.weights);
        let fading = (amount / self.amounts[0]).min(1.0);
        fading * (score * (slope + more_slope * level).max(0.0) + offset + more_offset * level) / LN_10
    }

    /// The least amount that the trials cover.
    pub fn least_amount(&self) -> f64 {
        self.amounts[0]
    }

    fn terms(&self, score: f64, amount: f64) -> [f64; TERMS] {
        let [least, most] = self.amounts;
        let level = (amount.max(least).min(most) / (least * most).sqrt()).ln();
        let score = (score - self.scores[0]) / self.scores[1];
        [score, score * level, 1.0, level]
    }
}

/// Newton's method on examples of (terms, target probability, weight).
fn logistic_regression(examples: &[([f64; TERMS], f64, f64)]) -> [f64; TERMS] {
    /// Keeps terms that never vary at zero.
    const RIDGE: f64 = 1e-5;
    /// A longer step can overshoot.
    const LONGEST_STEP: f64 = 2.0;
    let mut weights = [0.0; TERMS];
    for _ in 0..50 {
        let mut gradient = weights.map(|weight| RIDGE * weight);
        let mut curvature = [[0.0; TERMS]; TERMS];
        for (terms, target, weight) in examples {
            let probability = 1.0 / (1.0 + (-terms.iter().zip(weights).map(|(x, w)| x * w).sum::<f64>()).exp());
            for i in 0..TERMS {
                gradient[i] += weight * (probability - target) * terms[i];
                (0..TERMS)
                    .for_each(|j| curvature[i][j] += weight * probability * (1.0 - probability) * terms[i] * terms[j]);
            }
        }
        let curvature = Mat::from_fn(TERMS, TERMS, |i, j| curvature[i][j] + RIDGE * f64::from(i == j));
        let Ok(factor) = curvature.llt(Side::Lower) else { break };
        let step = factor.solve(Mat::from_fn(TERMS, 1, |i, _| gradient[i]));
        let length = step.norm_l2();
        (0..TERMS).for_each(|i| weights[i] -= step[(i, 0)] / (length / LONGEST_STEP).max(1.0));
        if length < 1e-4 {
            break;
        }
    }
    weights
}

/// What one log10 likelihood ratio adds to Cllr: 0 if it is sure and right, 1 if it says nothing.
pub(crate) fn ratio_cost(log10_ratio: f64, same: bool) -> f64 {
    10_f64.powf(if same { -log10_ratio } else { log10_ratio }).ln_1p() / LN_2
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;

    use super::*;
    use crate::base::seeded;

    #[test]
    fn gaussian_scores_get_their_true_ratios_for_each_amount() {
        let mut random = seeded(0, "trials");
        let trial = |index: u32| {
            let (same, amount) = (index.is_multiple_of(5), if index.is_multiple_of(2) { 1.0 } else { 4.0_f64 });
            Trial { score: f64::from(same) + random.sample::<f64, _>(StandardNormal) / amount.sqrt(), amount, same }
        };
        let curve = RatioCurve::fit(&(0..40_000).map(trial).collect::<Vec<_>>(), 8000).unwrap();
        for (score, amount) in [(0.0, 1.0), (1.5, 1.0), (0.0, 4.0), (1.5, 4.0)] {
            assert!((curve.log10_ratio(score, amount) - amount * (score - 0.5) / LN_10).abs() < 0.06);
        }
        assert_eq!(curve.log10_ratio(1.5, 400.0), curve.log10_ratio(1.5, 4.0));
        assert_eq!(curve.log10_ratio(1.5, 0.0), 0.0);
    }

    #[test]
    fn a_clean_separation_gives_no_more_than_its_trials_can_show() {
        let trials = [true, false].map(|same| Trial { score: f64::from(same), amount: 1.0, same });
        assert!((RatioCurve::fit(&trials, 9).unwrap().log10_ratio(1.0, 1.0) - 1.0).abs() < 0.01);
        assert_eq!(RatioCurve::fit(&trials[..1], 1), None);
        assert_eq!(ratio_cost(0.0, true), 1.0);
    }
}
