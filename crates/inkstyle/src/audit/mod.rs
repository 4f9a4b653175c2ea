//! What is wrong in a corpus: bad labels and segments, ink stored twice, and one person under several ids.
//!
//! Vuori removed 3,174 bad samples by hand. An audit finds the candidates, and changes nothing.

mod copies;
mod labels;
mod list;
mod people;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::copies::Copies;
pub use self::list::{Applied, apply, is_unedited_list, list};
use crate::base::{Progress, Result, counted};
use crate::ink::Sample;
use crate::recognition::Training;

/// One thing to look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "finding", rename_all = "snake_case")]
pub enum Finding {
    /// A character that does not look like its label.
    Label {
        /// The sample.
        id: String,
        /// The label that it has.
        label: Arc<str>,
        /// The class that it looks like; `None` if it looks like no one character, as a bad segment does.
        #[serde(deserialize_with = "Option::deserialize")]
        likely: Option<Arc<str>>,
        /// The probability that the label or the segment is wrong.
        #[serde(default)]
        probability: f32,
    },
    /// A sample with the very coordinates of another.
    Duplicate {
        /// The sample that can go.
        id: String,
        /// The first sample with this ink, or the first with the label that the ink looks like.
        of: String,
    },
    /// Writers' ids that probably belong to one person.
    SameWriter {
        /// The first of the ids, which a merge keeps.
        id: Arc<str>,
        /// The other ids.
        others: Vec<Arc<str>>,
        /// How many of their samples repeat ink of another of them.
        #[serde(default)]
        shared_inks: usize,
        /// Where they share no ink, the weight of their hands' likeness.
        log10_lr: Option<f64>,
        /// The probability that they are one person.
        #[serde(default)]
        probability: f32,
    },
}

impl Finding {
    /// How likely the finding is to be right.
    pub fn probability(&self) -> f32 {
        match *self {
            Self::Label { probability, .. } | Self::SameWriter { probability, .. } => probability,
            Self::Duplicate { .. } => 1.0,
        }
    }

    /// Why it is listed, in a few words.
    pub fn reason(&self) -> String {
        match self {
            Self::Label { label, likely: Some(likely), .. } => format!("is labelled {label}, looks like {likely}"),
            Self::Label { label, .. } => format!("is labelled {label}, looks like no one character"),
            Self::Duplicate { of, .. } => format!("repeats {of}"),
            Self::SameWriter { log10_lr: Some(ratio), .. } => format!("write alike: log10 likelihood ratio {ratio:.1}"),
            Self::SameWriter { shared_inks, .. } => format!("share the ink of {}", counted(*shared_inks, "sample")),
        }
    }
}

/// The outcome of an audit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audit {
    /// Most certain first.
    pub findings: Vec<Finding>,
    /// The samples searched for copies.
    pub samples: usize,
    /// The characters whose labels were judged: copies, and classes of one or two samples, are not.
    pub labels_checked: usize,
    /// The writers whose hands were compared.
    pub writers_compared: usize,
}

impl Audit {
    /// Judges labels by recognisers trained as `training` says, though more briefly.
    pub fn run(samples: &[Sample], training: &Training, progress: &dyn Progress) -> Result<Self> {
        training.check()?;
        let mut copies = Copies::find(samples);
        let distinct = copies.distinct();
        let (mut suspects, labels_checked) = labels::suspects(&distinct, training, progress)?;
        let (alike, writers_compared) = people::alike(&copies, training.seed, progress)?;
        copies.settle(&mut suspects);
        let mut findings: Vec<Finding> = copies.findings().chain(suspects).chain(alike).collect();
        findings.sort_by(|a, b| b.probability().total_cmp(&a.probability()));
        Ok(Self { findings, samples: samples.len(), labels_checked, writers_compared })
    }

    /// What was looked at, as a sentence: an empty list means little if nothing could be checked.
    pub fn scope(&self) -> String {
        let (labels, writers) = (counted(self.labels_checked, "label"), counted(self.writers_compared, "writer"));
        format!("Checked {labels}, compared {writers} and searched {} for copies.", counted(self.samples, "sample"))
    }
}
