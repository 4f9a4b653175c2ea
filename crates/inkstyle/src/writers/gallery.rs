//! Known writers: their ink, what was learnt from it, and what its scores are worth.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::calibration::{Calibrated, Calibration};
use super::enrolment::{Enrolment, Writer, gather};
use super::folds;
use super::histograms::Histograms;
use super::record::Record;
use super::templates::Templates;
use crate::base::{Error, Progress, Result, Saved, SavedFault, SavedKind};
use crate::ink::{Kind, Sample};

/// What a user may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GallerySettings {
    /// Compare plain stroke histograms, as the 1994 paper does. Far less accurate.
    pub paper: bool,
    /// Seeds every random choice.
    pub seed: u64,
}

/// Enrolled writers. It holds their ink, and is as private as that ink.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gallery {
    pub(super) settings: GallerySettings,
    /// By id.
    pub(super) writers: Vec<Writer>,
    pub(super) method: Method,
    pub(super) calibrations: Vec<Calibrated>,
    /// For each fingerprint, the writers and words that have it.
    #[serde(skip)]
    fingerprints: OnceLock<HashMap<u64, Vec<(usize, usize)>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Method {
    Templates(Templates),
    Histograms(Histograms),
}

impl Gallery {
    /// Learns the writers of `samples`, which may be text, characters or both. Fails if there are none.
    pub fn enroll(samples: &[&Sample], settings: GallerySettings, progress: &dyn Progress) -> Result<Self> {
        Self::learn(gather(Vec::new(), samples), settings, true, progress)
    }

    /// The gallery without the writers `remove`, and then with the samples `add`. All is learnt anew, so the result
    /// is what enrolling the remaining ink would give, and nothing of a removed writer is left in it.
    ///
    /// Fails if a writer to remove is not enrolled, or if no writer would be left.
    pub fn changed(&self, remove: &[&str], add: &[&Sample], progress: &dyn Progress) -> Result<Self> {
        remove.iter().try_for_each(|id| self.number_of(id).map(drop))?;
        let kept = self.writers.iter().filter(|writer| !remove.contains(&&*writer.id)).cloned().collect();
        Self::learn(gather(kept, add), self.settings, true, progress)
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
        let (method, calibrations) = {
            let enrolment = Enrolment::of(writers.iter().map(|writer| writer.records.as_slice()));
            let enrolment = if settings.paper { enrolment } else { enrolment.augmented(settings.seed) };
            let (folds, kinds) = if calibrate { folds::plan(&enrolment) } else { Default::default() };
            let (method, scores) = if settings.paper {
                Histograms::learn(&enrolment, &folds, settings.seed, progress)
                    .map(|(m, s)| (Method::Histograms(m), s))?
            } else {
                Templates::learn(&enrolment, &folds, settings.seed, progress).map(|(m, s)| (Method::Templates(m), s))?
            };
            let folds: Vec<_> = folds.iter().zip(scores).collect();
            (method, kinds.into_iter().filter_map(|kind| Calibrated::fit(kind, &enrolment, &folds)).collect())
        };
        Ok(Self { settings, writers, method, calibrations, fingerprints: OnceLock::new() })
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

    /// The gallery that saving to `path` would replace; `None` if there is none, or only a damaged one. Fails if it
    /// cannot be opened for another reason, such as being from a newer version.
    pub fn replaced_at(path: &Path) -> Result<Option<Self>> {
        match Self::load(path) {
            Err(Error::Saved { fault: SavedFault::Truncated | SavedFault::Altered, .. }) => Ok(None),
            Err(_) if !path.exists() => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    /// The writers who would lose ink, or be lost, if a gallery of `samples` took this one's place.
    pub fn writers_with_more_than(&self, samples: &[&Sample]) -> Vec<&Arc<str>> {
        self.writers_lost_to(&gather(Vec::new(), samples))
    }

    /// The writers of `earlier` who would lose ink, or be lost, if this gallery took its place.
    pub fn writers_lost_from<'a>(&self, earlier: &'a Self) -> Vec<&'a Arc<str>> {
        earlier.writers_lost_to(&self.writers)
    }

    fn writers_lost_to(&self, new: &[Writer]) -> Vec<&Arc<str>> {
        let prints: HashSet<_> =
            new.iter().flat_map(|writer| &writer.records).filter_map(Record::fingerprint).collect();
        let loses = |writer: &&Writer| {
            new.binary_search_by(|other| other.id.cmp(&writer.id)).is_err()
                || writer.records.iter().filter_map(Record::fingerprint).any(|print| !prints.contains(&print))
        };
        self.writers.iter().filter(loses).map(|writer| &writer.id).collect()
    }

    pub(super) fn calibrated(&self, kind: Kind) -> Option<&Calibrated> {
        self.calibrations.iter().find(|calibrated| calibrated.kind == kind)
    }

    pub(super) fn number_of(&self, id: &str) -> Result<usize> {
        let missing = || Error::TooLittleData(format!("the gallery has no writer \"{id}\""));
        self.writers.iter().position(|writer| &*writer.id == id).ok_or_else(missing)
    }

    /// The enrolled words with the same ink, and their writers.
    pub(super) fn copies_of(&self, record: &Record) -> impl Iterator<Item = (&Writer, &Record)> {
        let owners = record.fingerprint().and_then(|print| self.fingerprints().get(&print)).into_iter().flatten();
        owners.map(|&(writer, word)| (&self.writers[writer], &self.writers[writer].records[word]))
    }

    fn fingerprints(&self) -> &HashMap<u64, Vec<(usize, usize)>> {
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
}

impl Saved for Gallery {
    const KIND: SavedKind = SavedKind::Gallery;
    const VERSION: u16 = 1;

    fn check(&self) -> Result<(), String> {
        let has_ink = |writer: &Writer| !writer.records.is_empty() && writer.records.iter().all(Record::is_sound);
        let fits = match &self.method {
            Method::Templates(templates) => templates.fits(self.writers.len()),
            Method::Histograms(histograms) => histograms.fits(self.writers.len()),
        };
        match (!self.writers.is_empty() && self.writers.iter().all(has_ink), fits) {
            (false, _) => Err("a writer's ink is not whole".into()),
            (_, false) => Err("what was learnt does not fit the writers".into()),
            _ => Ok(()),
        }
    }
}
