//! What is wrong in a corpus: bad labels and segments, ink stored twice, and one person under several ids.
//!
//! Vuori removed 3,174 bad samples by hand. An audit finds the candidates, and changes nothing.

mod apply;
mod copies;
mod finding;
mod labels;
mod people;

pub use self::apply::{Applied, apply};
pub use self::finding::Finding;
use crate::base::{Progress, Result, counted};
use crate::ink::{Copies, Samples};
use crate::recognition::Training;

/// The outcome of an audit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audit {
    /// Most certain first.
    pub findings: Vec<Finding>,
    /// The samples searched for copies.
    pub samples: usize,
    /// The samples whose labels were judged: copies, and classes of one or two samples, are not.
    pub labels_checked: usize,
    /// The writers whose hands were compared.
    pub writers_compared: usize,
}

impl Audit {
    /// Judges labels by recognisers trained as `training` says, though more briefly.
    pub fn run<'a>(samples: impl Samples<'a>, training: &Training, progress: &dyn Progress) -> Result<Self> {
        training.check()?;
        let mut copies = Copies::find(samples);
        copies.untie_misfiled();
        let distinct = copies.distinct();
        let (mut suspects, characters) = labels::suspects(&distinct, training, progress)?;
        let (misfits, texts) = labels::misfits(&distinct, training.seed, progress)?;
        let labels_checked = characters + texts;
        let (alike, writers_compared) = people::alike(&copies, training.seed, progress)?;
        let settled = copies::settle(&mut copies, &mut suspects);
        let mut findings: Vec<Finding> =
            copies::findings(&copies, &settled).into_iter().chain(suspects).chain(misfits).chain(alike).collect();
        findings.sort_by(|a, b| b.probability().total_cmp(&a.probability()));
        Ok(Self { findings, samples: copies.samples.len(), labels_checked, writers_compared })
    }

    /// Why no label was judged, if none was.
    pub fn labels_unchecked(&self) -> Option<&'static str> {
        (self.labels_checked == 0)
            .then_some("Labels were not checked: that takes two classes with three labelled characters each, or three labelled texts.")
    }

    /// Why no hands were compared, if none were.
    pub fn hands_unchecked(&self) -> Option<&'static str> {
        (self.writers_compared == 0).then_some(
            "Hands were not compared, as there are too few writers with enough ink; only shared ink was looked for.",
        )
    }

    /// What was looked at, as a sentence: an empty list means little if nothing could be checked.
    pub fn scope(&self) -> String {
        let (labels, writers) = (counted(self.labels_checked, "label"), counted(self.writers_compared, "writer"));
        format!("Checked {labels}, compared {writers} and searched {} for copies.", counted(self.samples, "sample"))
    }
}
