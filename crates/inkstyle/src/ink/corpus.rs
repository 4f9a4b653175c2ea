use std::collections::BTreeMap;
use std::sync::Arc;

use super::Sample;
use crate::base::Problem;

/// What is known of a writer, by lower-case name: `sex`, `hand`, `age`, `country`, `style`, `source` and any other.
pub type Attributes = BTreeMap<String, String>;

/// Samples in the order read, with what is known of their writers.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// The samples.
    pub samples: Vec<Sample>,
    /// The attributes of the writers who have any.
    pub attributes: BTreeMap<Arc<str>, Attributes>,
    /// The files and samples that were left out, and why.
    pub skipped: Vec<Problem>,
    /// What the user should know about the reading: assumptions made and oddities met.
    pub warnings: Vec<String>,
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

    /// The ids of all writers, sorted.
    pub fn writers(&self) -> Vec<Arc<str>> {
        self.by_writer(|_| true).into_keys().cloned().collect()
    }
}
