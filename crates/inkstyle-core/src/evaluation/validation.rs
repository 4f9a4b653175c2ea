//! Parts of a corpus that have no person and no ink in common.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use crate::base::{Error, Message, Result, Setting, counted, seeded};
use crate::ink::splits::{Fold, balanced};
use crate::ink::{Copies, Sample, Samples, SplitBy};
use crate::recognition::{Training, labelled_classes};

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

impl Validation {
    /// The methods' names and how each is trained.
    pub(super) fn methods(&self) -> [(&'static str, Training); 2] {
        [("default", false), ("paper", true)].map(|(name, paper)| (name, Training { paper, ..self.training.clone() }))
    }

    /// Ink that is stored twice counts once, and ids that share ink stay together. A fold's test is in a seeded order.
    pub(super) fn split<'a>(&self, samples: impl Samples<'a>) -> Result<Vec<Fold<'a>>> {
        self.split_chosen(samples, |distinct| {
            Ok(labelled_classes(distinct)?.into_iter().flat_map(|class| class.samples).collect())
        })
    }

    /// The same for the samples that are `chosen` from the distinct ones.
    pub(super) fn split_chosen<'a>(
        &self,
        samples: impl Samples<'a>,
        chosen: impl FnOnce(Vec<&'a Sample>) -> Result<Vec<&'a Sample>>,
    ) -> Result<Vec<Fold<'a>>> {
        self.training.check()?;
        if self.folds < 2 {
            return Err(Error::Settings(format!("cross-validation needs at least 2 folds, not {}", self.folds).into()));
        }
        let field = self.split_by.map_or("writer".into(), |field| field.to_string());
        let (copies, mut units) = (Copies::find(samples), BTreeMap::<_, Vec<&Sample>>::new());
        for sample in chosen(copies.distinct())? {
            let unit = self.split_by.map_or(Some(copies.person(&sample.writer)), |field| field.of(sample));
            let lacking =
                || Error::TooLittleData(format!("the sample {:?} has no {field} to split by", sample.id).into());
            units.entry(unit.ok_or_else(lacking)?).or_default().push(sample);
        }
        if units.len() < 2 {
            let found =
                format!("the samples are of {}, and testing on unseen ones needs two", counted(units.len(), &field));
            return Err(Error::TooLittleData(Message::new(found).remedy(
                Setting::SplitBy,
                "FIELD",
                "to split by another",
            )));
        }
        let (mut random, mut units): (_, Vec<_>) = (seeded(self.training.seed, "folds"), units.into_values().collect());
        units.shuffle(&mut random);
        let mut parts = balanced(units, self.folds);
        parts.iter_mut().for_each(|part| part.shuffle(&mut random));
        Ok(Fold::each_of(&parts))
    }
}
