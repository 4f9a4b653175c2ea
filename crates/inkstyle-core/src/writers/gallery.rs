//! Known writers: their ink, what was learnt from it, and what its scores are worth.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::calibration::Calibrated;
use super::enrolment::{Enrolment, Writer, gather};
use super::folds::{self, Calibration};
use super::record::Record;
use super::scorer::{GallerySettings, Scorer};
use crate::base::{Error, Progress, Result};
use crate::ink::{Fingerprint, Kind, Samples};

/// Enrolled writers. It holds their ink, and is as private as that ink.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gallery {
    pub(super) settings: GallerySettings,
    /// By id.
    pub(super) writers: Vec<Writer>,
    #[serde(rename = "method")]
    pub(super) scorer: Scorer,
    pub(super) calibrations: Vec<Calibrated>,
    /// For each fingerprint, the writers and words that have it.
    #[serde(skip)]
    fingerprints: OnceLock<HashMap<Fingerprint, Vec<(usize, usize)>>>,
}

/// Which writers and which inks a gallery holds, or would hold.
#[derive(Clone, Debug)]
pub struct Holdings {
    writers: HashSet<Arc<str>>,
    inks: HashSet<Fingerprint>,
}

impl Holdings {
    /// What a gallery of these samples would hold.
    pub fn of<'a>(samples: impl Samples<'a>) -> Self {
        Self::of_writers(&gather(Vec::new(), &samples.listed()))
    }

    fn of_writers(writers: &[Writer]) -> Self {
        let inks = writers.iter().flat_map(|writer| &writer.records).filter_map(Record::fingerprint).collect();
        Self { writers: writers.iter().map(|writer| writer.id.clone()).collect(), inks }
    }
}

impl Gallery {
    /// Learns the writers of `samples`, which may be text, characters or both. Fails if there are none.
    pub fn enroll<'a>(samples: impl Samples<'a>, settings: GallerySettings, progress: &dyn Progress) -> Result<Self> {
        Self::learn(gather(Vec::new(), &samples.listed()), settings, true, progress)
    }

    /// The gallery without the writers `remove`, and then with the samples `add`. All is learnt anew, so the result
    /// is what enrolling the remaining ink would give, and nothing of a removed writer is left in it.
    ///
    /// Fails if a writer to remove is not enrolled, or if no writer would be left.
    pub fn changed<'a>(&self, remove: &[&str], add: impl Samples<'a>, progress: &dyn Progress) -> Result<Self> {
        remove.iter().try_for_each(|id| self.number_of(id).map(drop))?;
        let kept = self.writers.iter().filter(|writer| !remove.contains(&&*writer.id)).cloned().collect();
        Self::learn(gather(kept, &add.listed()), self.settings, true, progress)
    }

    pub(super) fn learn(
        writers: Vec<Writer>,
        settings: GallerySettings,
        calibrate: bool,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if writers.is_empty() || writers.iter().any(|writer| writer.records.is_empty()) {
            return Err(Error::TooLittleData("a gallery needs at least one writer, with some ink".into()));
        }
        let (scorer, calibrations) = {
            let enrolment = Enrolment::of(writers.iter().map(|writer| writer.records.as_slice()));
            let enrolment = if settings.paper { enrolment } else { enrolment.augmented(settings.seed) };
            let (folds, kinds) = if calibrate { folds::plan(&enrolment) } else { Default::default() };
            let (scorer, scores) = Scorer::learn(&enrolment, &folds, settings, progress)?;
            let folds: Vec<_> = folds.iter().zip(scores).collect();
            (scorer, kinds.into_iter().filter_map(|kind| Calibrated::fit(kind, &enrolment, &folds)).collect())
        };
        Ok(Self { settings, writers, scorer, calibrations, fingerprints: OnceLock::new() })
    }

    /// What it was enrolled with.
    pub fn settings(&self) -> GallerySettings {
        self.settings
    }

    /// The writers' ids, sorted.
    pub fn writers(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.writers.iter().map(|writer| &writer.id)
    }

    /// The number of distinct words or characters enrolled.
    pub fn count(&self, kind: Kind) -> usize {
        self.writers.iter().flat_map(|writer| &writer.records).filter(|record| record.kind == kind).count()
    }

    /// The calibration that queries of this kind get.
    pub fn calibration(&self, kind: Kind) -> Calibration {
        self.calibrated(kind).map_or(Calibration::None, |calibrated| calibrated.calibration)
    }

    /// The pairs of writers who have an ink in common, sorted.
    pub fn writers_sharing_ink(&self) -> Vec<[&Arc<str>; 2]> {
        let neighbours = self.fingerprints().values().flat_map(|owners| owners.windows(2));
        let pairs: std::collections::BTreeSet<_> = neighbours.map(|pair| [pair[0].0, pair[1].0]).collect();
        pairs.into_iter().map(|pair| pair.map(|writer| &self.writers[writer].id)).collect()
    }

    /// Its writers and inks.
    pub fn holdings(&self) -> Holdings {
        Holdings::of_writers(&self.writers)
    }

    /// The writers who would lose ink, or be lost, if a gallery with other holdings took this one's place.
    pub fn writers_lost_to(&self, other: &Holdings) -> Vec<&Arc<str>> {
        let loses = |Writer { id, records }: &&Writer| {
            !other.writers.contains(id)
                || records.iter().filter_map(Record::fingerprint).any(|ink| !other.inks.contains(&ink))
        };
        self.writers.iter().filter(loses).map(|writer| &writer.id).collect()
    }

    pub(super) fn calibrated(&self, kind: Kind) -> Option<&Calibrated> {
        self.calibrations.iter().find(|calibrated| calibrated.kind == kind)
    }

    pub(super) fn number_of(&self, id: &str) -> Result<usize> {
        let missing = || Error::TooLittleData(format!("the gallery has no writer \"{id}\"").into());
        self.writers.iter().position(|writer| &*writer.id == id).ok_or_else(missing)
    }

    /// The enrolled words with the same ink, and their writers.
    pub(super) fn copies_of(&self, record: &Record) -> impl Iterator<Item = (&Writer, &Record)> {
        let owners = record.fingerprint().and_then(|print| self.fingerprints().get(&print)).into_iter().flatten();
        owners.map(|&(writer, word)| (&self.writers[writer], &self.writers[writer].records[word]))
    }

    fn fingerprints(&self) -> &HashMap<Fingerprint, Vec<(usize, usize)>> {
        self.fingerprints.get_or_init(|| {
            let mut owners = HashMap::<_, Vec<_>>::new();
            for (number, writer) in self.writers.iter().enumerate() {
                for (word, print) in writer.records.iter().enumerate().filter_map(|(i, r)| Some((i, r.fingerprint()?)))
                {
                    owners.entry(print).or_default().push((number, word));
                }
            }
            owners
        })
    }

    /// Checks a gallery from a file, so that no use of it can panic.
    pub fn check(&self) -> Result<(), String> {
        let has_ink = |writer: &Writer| !writer.records.is_empty() && writer.records.iter().all(Record::is_sound);
        let fits = self.scorer.descriptions().iter().all(|description| description.fits(self.writers.len()));
        match (!self.writers.is_empty() && self.writers.iter().all(has_ink), fits) {
            (false, _) => Err("a writer's ink is not whole".into()),
            (_, false) => Err("what was learnt does not fit the writers".into()),
            _ => Ok(()),
        }
    }
}
