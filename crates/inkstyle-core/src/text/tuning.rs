//! What a reader learns from the writers who were held out: its error, the weight of the language, and how sure it may be.

use rayon::prelude::*;

use super::Reader;
use super::decoding::{Balance, Hypothesis};
use super::frames::{Script, Variant};
use super::reader::{Calibration, Method, scores};
use super::signs::edit_distance;
use crate::base::spread;
use crate::ink::Sample;
use crate::nn::Activity;

/// The most held-out signs that are read.
const MOST_SIGNS_TRIED: usize = 8000;
/// Fewer samples would calibrate by chance.
const FEWEST_TO_CALIBRATE: usize = 50;

impl Reader {
    /// Measures the error on `held_out` samples, whose labels the reader must not know, and calibrates on them. A
    /// `thorough` tuning also looks for a better balance.
    pub(super) fn tune(&mut self, held_out: &[&Sample], thorough: bool) {
        let label = |sample: &Sample| {
            self.text(&sample.label.as_deref().and_then(|label| self.numbers(label)).unwrap_or_default())
        };
        let signs: usize = held_out.iter().map(|sample| label(sample).chars().count()).sum();
        if signs == 0 {
            return;
        }
        let tried = spread(held_out, (held_out.len() * MOST_SIGNS_TRIED / signs).max(1));
        let truths = Vec::from_iter(tried.iter().map(|sample| label(sample)));
        let errors = |found: &[Vec<Hypothesis>]| {
            let best = found.iter().map(|found| found.first().map_or(String::new(), |best| self.text(&best.signs)));
            Vec::from_iter(best.zip(&truths).map(|(best, truth)| edit_distance(&best, truth)))
        };
        let (balance, found) = match &self.method {
            Method::Paper(_) => (
                self.balance,
                tried
                    .par_chunks(8)
                    .flat_map_iter(|some| self.hypotheses(some, None, &mut Activity::default()))
                    .collect(),
            ),
            Method::Network(network) => {
                let of_sample = |activity: &mut Activity, sample: &&Sample| {
                    scores(network, [(&Script::of(&sample.ink), &Variant::PLAIN)].into_iter(), activity).concat()
                };
                let scores: Vec<Vec<f32>> = tried.par_iter().map_init(Activity::default, of_sample).collect();
                let trial = |balance: Balance| {
                    let reader = Self { balance, ..self.clone() };
                    (balance, scores.par_iter().map(|scores| reader.decoded(scores, None)).collect::<Vec<_>>())
                };
                let grid = [0.2, 0.4, 0.6, 0.9]
                    .into_iter()
                    .flat_map(|language| [1.0, 2.0, 3.0].map(|times| Balance { language, bonus: times * language }));
                // Too few signs would choose by chance.
                let others = grid.filter(|_| thorough && signs >= MOST_SIGNS_TRIED / 8).map(trial);
                let total = |trial: &(Balance, Vec<Vec<Hypothesis>>)| errors(&trial.1).into_iter().sum::<usize>();
                others.fold(trial(self.balance), |best, other| if total(&other) < total(&best) { other } else { best })
            }
        };
        let errors = errors(&found);
        let cost = |calibration: &Calibration| {
            let surprise = |(found, &errors): (&Vec<Hypothesis>, &usize)| {
                let best = calibration.probabilities(found).first()?.clamp(1e-3, 1.0 - 1e-3);
                Some(-if errors == 0 { best } else { 1.0 - best }.ln())
            };
            found.iter().zip(&errors).filter_map(surprise).sum::<f32>()
        };
        let grid = [0.8, 1.0, 1.3, 1.7, 2.2, 3.0, 4.5]
            .into_iter()
            .flat_map(|temperature| [0.02, 0.05, 0.1, 0.2, 0.4].map(|doubt| Calibration { temperature, doubt }));
        let best = grid.filter(|_| tried.len() >= FEWEST_TO_CALIBRATE).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        let error = errors.iter().sum::<usize>() as f32
            / truths.iter().map(|truth| truth.chars().count()).sum::<usize>().max(1) as f32;
        (self.balance, self.calibration, self.error) = (balance, best.unwrap_or(self.calibration), Some(error));
    }
}
