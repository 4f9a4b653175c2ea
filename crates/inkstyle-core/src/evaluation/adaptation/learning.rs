//! Each unseen writer confirms one label after another.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::Serialize;

use crate::base::{Progress, Result, seeded};
use crate::evaluation::tally::Tally;
use crate::ink::Sample;
use crate::math::Estimate;
use crate::recognition::{Choices, Recognizer};

const WRONG_LABELS: f64 = 0.05;

/// The errors on samples whose writer had shown their class so often before.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Learning {
    /// `default` or `paper`.
    pub method: &'static str,
    /// 0, 1, or 2 for twice or more.
    pub shown: usize,
    /// The characters tested.
    pub samples: usize,
    /// Without adapting.
    pub error: Estimate,
    /// With adapting.
    pub adapted_error: Estimate,
    /// With adapting, when 5% of the labels confirmed are wrong.
    pub misled_error: Estimate,
}

#[derive(Default)]
pub(super) struct Trials(BTreeMap<(&'static str, usize), [Tally; 3]>);

impl Trials {
    pub fn add(
        &mut self,
        method: &'static str,
        recognizer: &Recognizer,
        test: &[&Sample],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (choices, mut random) = (Choices { top: 1, classes: None }, seeded(seed, "wrong labels"));
        let misleading = |&sample: &&Sample| {
            let mut copy = sample.clone();
            if random.random_bool(WRONG_LABELS) {
                let others: Vec<_> =
                    recognizer.labels().iter().filter(|&label| sample.class() != Some(label)).collect();
                copy.label = others.choose(&mut random).map(|&label| label.clone());
            }
            copy
        };
        let answers = [
            recognizer.recognize_all(test, &choices, progress)?,
            recognizer.follow_writers(test, &choices, progress)?,
            recognizer.follow_writers(&test.iter().map(misleading).collect::<Vec<_>>(), &choices, progress)?,
        ];
        let mut shown: BTreeMap<_, usize> = BTreeMap::new();
        for (index, sample) in test.iter().enumerate() {
            let shown = shown.entry((&sample.writer, &sample.label)).or_default();
            for (tally, answers) in self.0.entry((method, (*shown).min(2))).or_default().iter_mut().zip(&answers) {
                tally.add(&sample.writer, answers[index].label() != sample.class());
            }
            *shown += 1;
        }
        Ok(())
    }

    pub fn rows(&self) -> Vec<Learning> {
        let row = |(&(method, shown), tallies): (_, &[Tally; 3])| {
            let [error, adapted_error, misled_error] = [tallies[0].rate()?, tallies[1].rate()?, tallies[2].rate()?];
            Some(Learning { method, shown, samples: tallies[0].observations(), error, adapted_error, misled_error })
        };
        self.0.iter().filter_map(row).collect()
    }
}
