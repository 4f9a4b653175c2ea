//! How well characters of unseen writers are recognised, by the default and by the paper's prototypes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::Validation;
use super::tally::Tally;
use crate::base::{Progress, Result, Round};
use crate::ink::splits::Fold;
use crate::ink::{Sample, Samples};
use crate::math::Estimate;
use crate::recognition::{Answer, Choices, Recognizer};

const CONFUSIONS_KEPT: usize = 10;

/// One method's results over all folds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// `default` or `paper`.
    pub method: &'static str,
    /// The characters tested.
    pub samples: usize,
    /// Those whose first candidate is wrong.
    pub error: Estimate,
    /// The error that the probabilities promise; it is near the true one if they are calibrated.
    pub expected_error: f64,
    /// Those whose label is not among the first three candidates.
    pub top3_error: Estimate,
    /// Those taken for "none of these".
    pub rejected: Estimate,
    /// The commonest mistakes.
    pub confusions: Vec<Confusion>,
}

/// One kind of mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Confusion {
    /// The true class.
    pub label: Arc<str>,
    /// The class answered.
    pub answer: Arc<str>,
    /// How often.
    pub count: usize,
}

/// Cross-validates both recognisers on the labelled characters among `samples`.
pub fn evaluate<'a>(
    samples: impl Samples<'a>,
    validation: &Validation,
    progress: &dyn Progress,
) -> Result<Vec<Accuracy>> {
    let (folds, choices) = (validation.split(samples)?, Choices { top: 3, classes: None });
    let mut results = Vec::new();
    for (method, training) in validation.methods() {
        let mut answered = Vec::new();
        for (index, Fold { train, test }) in folds.iter().enumerate() {
            let round = Round { progress, index, of: folds.len() };
            let recognizer = Recognizer::train(train, &training, &round)?;
            answered.extend(test.iter().copied().zip(recognizer.recognize_all(test, &choices, &round)?));
        }
        results.extend(Accuracy::of(method, &answered));
    }
    Ok(results)
}

impl Accuracy {
    fn of(method: &'static str, answered: &[(&Sample, Answer)]) -> Option<Self> {
        let share = |happened: &dyn Fn(&Sample, &Answer) -> bool| {
            let mut tally = Tally::default();
            answered.iter().for_each(|(sample, answer)| tally.add(&sample.writer, happened(sample, answer)));
            tally.rate()
        };
        let confidence =
            answered.iter().filter_map(|(_, answer)| answer.candidates.first()).map(|best| f64::from(best.probability));
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        let pairs = answered.iter().filter_map(|(sample, answer)| sample.class().zip(answer.label()));
        pairs.filter(|(label, answer)| label != answer).for_each(|pair| *counts.entry(pair).or_default() += 1);
        let mut confusions: Vec<Confusion> = (counts.into_iter())
            .map(|((label, answer), count)| Confusion { label: label.clone(), answer: answer.clone(), count })
            .collect();
        confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.count));
        confusions.truncate(CONFUSIONS_KEPT);
        Some(Self {
            method,
            samples: answered.len(),
            error: share(&|sample, answer| sample.class() != answer.label())?,
            expected_error: 1.0 - confidence.sum::<f64>() / answered.len() as f64,
            top3_error: share(&|sample, answer| {
                answer.candidates.iter().all(|found| sample.class() != Some(&found.label))
            })?,
            rejected: share(&|_, answer| answer.none > 0.5)?,
            confusions,
        })
    }
}
