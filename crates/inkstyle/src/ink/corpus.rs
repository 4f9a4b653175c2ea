use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::base::{Error, Problem, Result};

/// What is known of a writer, by lower-case name: `sex`, `hand`, `age`, `country`, `style`, `source` and any other.
pub type Attributes = BTreeMap<String, String>;

/// Samples in the order read, with what is known of their writers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Corpus {
    /// The samples.
    pub samples: Vec<Sample>,
    /// The attributes of the writers who have any.
    pub attributes: BTreeMap<Arc<str>, Attributes>,
    /// The files and samples that were left out, and why.
    pub skipped: Vec<Problem>,
    /// What the user should know about the reading: assumptions made and oddities met.
    pub warnings: Vec<String>,
    /// Where the skipped samples stood, in order. A file that was skipped whole has no entry.
    pub gaps: Vec<Gap>,
    /// A path pattern for files that name no writer, if their names seem to hold more than a writer's id.
    pub suggested_pattern: Option<String>,
}

/// The place of a skipped sample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    /// The index of the sample that follows; the sample count if none does.
    pub before: usize,
    /// Its id, if its file gave one.
    pub id: Option<String>,
}

impl Corpus {
    /// The samples that `keep` picks, by writer, each writer's in the order read.
    pub fn by_writer(&self, keep: impl Fn(&Sample) -> bool) -> BTreeMap<&Arc<str>, Vec<&Sample>> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for sample in self.samples.iter().filter(|sample| keep(sample)) {
            groups.entry(&sample.writer).or_default().push(sample);
        }
        groups
    }

    /// Every sample of the input in order: its index in `samples`, or the gap that it left.
    pub fn input_order(&self) -> impl Iterator<Item = Result<usize, &Gap>> {
        let (mut gaps, mut indices) = (self.gaps.iter().peekable(), (0..self.samples.len()).peekable());
        std::iter::from_fn(move || {
            let gap = gaps.next_if(|gap| indices.peek().is_none_or(|&index| gap.before <= index));
            gap.map(Err).or_else(|| indices.next().map(Ok))
        })
    }

    /// Fails if the writers' ids are file names that seem to hold more than a writer, so that one person has several.
    pub fn check_writers(&self) -> Result<()> {
        self.suggested_pattern.as_ref().map_or(Ok(()), |pattern| {
            Err(Error::TooLittleData(format!(
                "the files name no writers, and their names do not look like one writer each; pass --path-pattern \
                 '{pattern}', or --path-pattern '{{writer}}.*' if each name is a writer"
            )))
        })
    }

    /// The ids of all writers, sorted.
    pub fn writers(&self) -> Vec<Arc<str>> {
        self.by_writer(|_| true).into_keys().cloned().collect()
    }
}
