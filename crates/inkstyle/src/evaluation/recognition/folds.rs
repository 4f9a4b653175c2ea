//! Parts of a corpus that have no person and no ink in common.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use crate::audit::Copies;
use crate::base::{Error, Result, counted, seeded};
use crate::ink::Sample;
use crate::recognition::{Training, labelled_classes};
use crate::strokes::SplitBy;

/// How recognisers are cross-validated.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    /// The number of parts, each tested by a recogniser trained on the rest; fewer if the data has fewer.
    pub folds: usize,
    /// The field that the parts follow, in place of the writer.
    pub split_by: Option<SplitBy>,
    /// The effort and the seed; both methods are trained, whatever `paper` says.
    pub training: Training,
}

impl Default for Validation {
    fn default() -> Self {
        Self { folds: 4, split_by: None, training: Training::default() }
    }
}

pub(in crate::evaluation) struct Fold<'a> {
    pub train: Vec<&'a Sample>,
    /// In a seeded random order.
    pub test: Vec<&'a Sample>,
}

impl Validation {
    /// The methods' names and how each is trained.
    pub(in crate::evaluation) fn methods(&self) -> [(&'static str, Training); 2] {
        [("default", false), ("paper", true)].map(|(name, paper)| (name, Training { paper, ..self.training.clone() }))
    }

    /// Ink that is stored twice counts once, and ids that share ink stay together.
    pub(in crate::evaluation) fn split<'a>(&self, samples: &'a [Sample]) -> Result<Vec<Fold<'a>>> {
        self.training.check()?;
        if self.folds < 2 {
            return Err(Error::Settings(format!("cross-validation needs at least 2 folds, not {}", self.folds)));
        }
        let field = self.split_by.map_or("writer", |field| if field == SplitBy::Session { "session" } else { "task" });
        let (copies, mut units) = (Copies::find(samples), BTreeMap::<_, Vec<&Sample>>::new());
        for sample in labelled_classes(copies.distinct())?.into_iter().flat_map(|class| class.samples) {
            let unit = self.split_by.map_or(Some(copies.person(&sample.writer)), |field| field.of(sample));
            let lacking = || Error::TooLittleData(format!("the sample {:?} has no {field} to split by", sample.id));
            units.entry(unit.ok_or_else(lacking)?).or_default().push(sample);
        }
        if units.len() < 2 {
            return Err(Error::TooLittleData(format!(
                "the characters are of {}, and testing on unseen ones needs two; try another --split-by",
                counted(units.len(), field)
            )));
        }
        let (mut random, mut units): (_, Vec<_>) = (seeded(self.training.seed, "folds"), units.into_values().collect());
        units.shuffle(&mut random);
        units.sort_by_key(|unit| std::cmp::Reverse(unit.len()));
        let mut parts: Vec<Vec<&Sample>> = vec![Vec::new(); self.folds.min(units.len())];
        for unit in units {
            parts.iter_mut().min_by_key(|part| part.len()).into_iter().for_each(|smallest| smallest.extend(&unit));
        }
        parts.iter_mut().for_each(|part| part.shuffle(&mut random));
        let fold =
            |at: usize| Fold { train: [&parts[..at], &parts[at + 1..]].concat().concat(), test: parts[at].clone() };
        Ok((0..parts.len()).map(fold).collect())
    }
}
