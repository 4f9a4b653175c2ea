use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Ink, Sample};
use crate::base::{Error, Message, Problem, Result, grouped};

/// What is known of a writer, by lower-case name: `sex`, `hand`, `age`, `country`, `style`, `source` and any other.
pub type Attributes = BTreeMap<String, String>;

/// Samples in the order read, with what is known of their writers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Corpus<I = Ink> {
    /// The samples.
    pub samples: Vec<Sample<I>>,
    /// The attributes of the writers who have any.
    pub attributes: BTreeMap<Arc<str>, Attributes>,
    /// The files and samples that were left out, and why.
    pub skipped: Vec<Problem>,
    /// The files in folders that do not look like data, and so were not read.
    #[serde(default)]
    pub passed_over: Vec<Problem>,
    /// The writers whom the table of attributes lacks, if there is such a table.
    #[serde(default)]
    pub without_attributes: Vec<Arc<str>>,
    /// What the user should know about the reading: assumptions made and oddities met.
    pub warnings: Vec<Message>,
    /// Where the skipped samples stood, in order. A file that was skipped whole has no entry.
    pub gaps: Vec<Gap>,
    /// The parts of the files' names, if those were taken for the writers but seem to hold more than that.
    #[serde(default)]
    pub doubtful_writers: Option<Message>,
    /// Whether the writers' ids are pseudonyms that [`anonymize`](crate::study::anonymize) gave.
    #[serde(default)]
    pub anonymized: bool,
}

impl<I> Default for Corpus<I> {
    fn default() -> Self {
        let (
            samples,
            attributes,
            skipped,
            passed_over,
            without_attributes,
            warnings,
            gaps,
            doubtful_writers,
            anonymized,
        ) = Default::default();
        Self {
            samples,
            attributes,
            skipped,
            passed_over,
            without_attributes,
            warnings,
            gaps,
            doubtful_writers,
            anonymized,
        }
    }
}

impl FromIterator<Sample> for Corpus {
    fn from_iter<T: IntoIterator<Item = Sample>>(samples: T) -> Self {
        Self { samples: samples.into_iter().collect(), ..Self::default() }
    }
}

impl<'a> IntoIterator for &'a Corpus {
    type Item = &'a Sample;
    type IntoIter = std::slice::Iter<'a, Sample>;

    fn into_iter(self) -> Self::IntoIter {
        self.samples.iter()
    }
}

/// The place of a skipped sample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    /// The index of the sample that follows; the sample count if none does.
    pub before: usize,
    /// Its id, if its file gave one.
    pub id: Option<String>,
}

impl<I> Corpus<I> {
    /// The samples that `keep` picks, by writer, each writer's in the order read.
    pub fn by_writer(&self, keep: impl Fn(&Sample<I>) -> bool) -> BTreeMap<&Arc<str>, Vec<&Sample<I>>> {
        grouped(self.samples.iter().filter(|sample| keep(sample)).map(|sample| (&sample.writer, sample)))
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
        self.doubtful_writers.clone().map_or(Ok(()), |doubt| Err(Error::TooLittleData(doubt)))
    }

    /// The ids of all writers, sorted.
    pub fn writers(&self) -> Vec<Arc<str>> {
        self.by_writer(|_| true).into_keys().cloned().collect()
    }
}
