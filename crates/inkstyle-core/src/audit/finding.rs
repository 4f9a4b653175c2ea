use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::counted;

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
    /// A text whose ink does not fit its label.
    Transcription {
        /// The sample.
        id: String,
        /// The label that it has.
        label: Arc<str>,
    },
    /// A sample with the ink of another, perhaps moved or scaled.
    Duplicate {
        /// The sample that can go.
        id: String,
        /// The first sample with this ink, or the first with the label that the ink looks like.
        of: String,
        /// Whether the two have different labels.
        #[serde(default)]
        labels_differ: bool,
        /// Whether the two have different writers' ids.
        #[serde(default)]
        writers_differ: bool,
        /// Whether they differ in a way that the audit cannot settle, so that either may be the one to keep.
        #[serde(default)]
        undecided: bool,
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
            // It has no probability of its own: a careless hand fits its label as badly as a wrong label does.
            Self::Transcription { .. } => 0.5,
        }
    }

    /// Whether it counts unless the curator objects. A merge never does, nor a finding that is more likely wrong than
    /// right.
    pub fn is_proposed(&self) -> bool {
        match *self {
            Self::Label { probability, .. } => probability >= 0.5,
            Self::Duplicate { undecided, .. } => !undecided,
            Self::SameWriter { .. } | Self::Transcription { .. } => false,
        }
    }

    /// The id of the sample that it is about, unless it is about writers.
    pub fn sample(&self) -> Option<&str> {
        match self {
            Self::Label { id, .. } | Self::Transcription { id, .. } | Self::Duplicate { id, .. } => Some(id),
            Self::SameWriter { .. } => None,
        }
    }

    /// Why it is listed, in a few words.
    pub fn reason(&self) -> String {
        match self {
            Self::Label { label, likely: Some(likely), .. } => format!("is labelled {label}, looks like {likely}"),
            Self::Label { label, .. } => format!("is labelled {label}, looks like no one character"),
            Self::Transcription { label, .. } => format!("does not fit its transcription “{label}”"),
            Self::Duplicate { of, labels_differ, writers_differ, .. } => match (labels_differ, writers_differ) {
                (false, false) => format!("repeats {of}"),
                (true, false) => format!("repeats {of}, which has another label"),
                (false, true) => format!("repeats {of}, which has another writer"),
                (true, true) => format!("repeats {of}, which has another label and writer"),
            },
            Self::SameWriter { log10_lr: Some(ratio), .. } => format!("write alike: log10 likelihood ratio {ratio:.1}"),
            Self::SameWriter { shared_inks, .. } => format!("share the ink of {}", counted(*shared_inks, "sample")),
        }
    }
}
