//! "If I know how you write a, what do I know about your d?"

use std::collections::BTreeMap;

use serde::Serialize;

use super::population::{KNOWN_CLASSES, KnownStyles};
use crate::base::seeded;
use crate::evaluation::tally::Tally;
use crate::ink::Sample;
use crate::math::Estimate;

/// The random choices of known classes for each writer.
const DRAWS: usize = 5;

/// How well a writer's other classes are predicted from some.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prediction {
    /// The classes known.
    pub known_classes: usize,
    /// The writers who wrote more classes than that.
    pub writers: usize,
    /// The share of the population mean's squared error that the prediction removes.
    pub explained: Estimate,
    /// How often the prototype predicted highest in a class is the writer's highest.
    pub favourite_found: Estimate,
    /// The same for the population's mean.
    pub favourite_found_by_mean: Estimate,
}

#[derive(Default)]
pub(super) struct Trials(BTreeMap<usize, [Tally; 4]>);

impl Trials {
    pub fn add(&mut self, population: &KnownStyles, test: &[&Sample], seed: u64) {
        let (vectors, means) = (population.style_vectors(test), population.predictor.means());
        let mut random = seeded(seed, "known classes");
        let writers = vectors.writers.iter().zip(vectors.similarities.iter_rows());
        for (writer, truth) in writers.flat_map(|writer| [writer; DRAWS]) {
            let written = population.written(truth, &mut random);
            for count in KNOWN_CLASSES.into_iter().filter(|&count| count < written.len()) {
                let estimate = population.estimate(truth, &written[..count]);
                let [gains, errors, found, found_by_mean] = self.0.entry(count).or_default();
                let others = written[count..].iter().cloned().flatten();
                let error = |guess: &[f32]| others.clone().map(|at| (guess[at] - truth[at]).powi(2)).sum::<f32>();
                gains.add(writer, error(means) - error(&estimate));
                errors.add(writer, error(means));
                for span in &written[count..] {
                    let favourite = |vector: &[f32]| span.clone().min_by(|&a, &b| vector[b].total_cmp(&vector[a]));
                    // A writer who is unlike every prototype has no favourite.
                    if let Some(own) = favourite(truth).filter(|&own| truth[own] > 0.0) {
                        found.add(writer, favourite(&estimate) == Some(own));
                        found_by_mean.add(writer, favourite(means) == Some(own));
                    }
                }
            }
        }
    }

    pub fn rows(&self) -> Vec<Prediction> {
        let row = |(&known_classes, [gains, errors, found, found_by_mean]): (_, &[Tally; 4])| {
            let (Estimate { value, low, high }, whole) = (gains.mean()?, errors.mean()?.value.max(1e-12));
            Some(Prediction {
                known_classes,
                writers: gains.writers(),
                explained: Estimate { value: value / whole, low: low / whole, high: high / whole },
                favourite_found: found.rate()?,
                favourite_found_by_mean: found_by_mean.rate()?,
            })
        };
        self.0.iter().filter_map(row).collect()
    }
}
