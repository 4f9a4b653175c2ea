//! A study's writers, and what its analyses need to know of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Census, Settings, Trait};
use crate::base::{Error, Result, some_of};
use crate::ink::{Copies, Corpus, Fingerprinted};

pub(super) struct Cohort {
    pub census: Census,
    pub traits: Vec<Trait>,
    /// The ids that share much of their ink with a lower id, and so are no further person.
    pub second_ids: BTreeSet<Arc<str>>,
}

impl Cohort {
    /// Fails if there is no writer, or no such attribute as the settings adjust for.
    pub fn of<I: Fingerprinted + Sync>(corpus: &Corpus<I>, settings: &Settings) -> Result<Self> {
        let census = Census::of(&corpus.samples);
        if census.writers.is_empty() {
            return Err(Error::TooLittleData("there are no samples to analyse".into()));
        }
        let mut copies = Copies::among(corpus.samples.iter().filter(|sample| sample.class().is_some()).collect());
        copies.untie_misfiled();
        let second_ids = census.writers.iter().filter(|&id| copies.person(id) != id).cloned().collect();
        let cohort = Self { traits: Trait::all(&census, &corpus.attributes), census, second_ids };
        let Some(name) = &settings.adjust_for else { return Ok(cohort) };
        let why = match cohort.values(name, &cohort.census.writers) {
            Some(values) if BTreeSet::from_iter(values.iter().flatten()).len() > 1 => return Ok(cohort),
            Some(_) => "it needs two values that two writers each have".into(),
            None if cohort.traits.is_empty() => "the writers have no attributes".into(),
            None => format!(
                "the attributes are {}",
                some_of(&Vec::from_iter(cohort.traits.iter().map(|known| &known.name)))
            ),
        };
        Err(Error::Settings(format!("the maps cannot be adjusted for {name:?}: {why}").into()))
    }

    /// Some writers' values of an attribute; `None` for a writer who has none, or one that is theirs alone among these.
    pub fn values(&self, attribute: &str, writers: &[Arc<str>]) -> Option<Vec<Option<usize>>> {
        let known = self.traits.iter().find(|known| known.is_named(attribute))?;
        let values = Vec::from_iter(writers.iter().map(|writer| known.of_writer[self.census.number(writer)]));
        let mut holders = vec![0; known.values.len()];
        values.iter().flatten().for_each(|&value| holders[value] += 1);
        Some(values.into_iter().map(|value| value.filter(|&value| holders[value] > 1)).collect())
    }

    /// Some writers' data sources, with one number for all that are unknown.
    pub fn sources(&self, writers: &[Arc<str>]) -> Vec<usize> {
        let sources = self.values(Trait::SOURCE, writers).unwrap_or_else(|| vec![None; writers.len()]);
        sources.into_iter().map(|source| source.unwrap_or(usize::MAX)).collect()
    }
}
