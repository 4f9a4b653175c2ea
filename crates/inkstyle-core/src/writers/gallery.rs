//! Known writers: their ink, what was learnt from it, and what its scores are worth.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::calibration::Calibrated;
use super::enrolment::{Enrolment, Writer, gather};
use super::folds::{self, Calibration, TrialQuery};
use super::matching::Matching;
use super::record::Record;
use super::same_text::RepeatedText;
use super::scorer::Scorer;
use super::settings::GallerySettings;
use crate::base::{Error, Progress, Result, Silent, spread};
use crate::ink::{Corpus, Fingerprint, Kind, Sample, Samples};
use crate::synthetic;

/// The most background writers that are kept, and words of each: the encoder's training could not show it more.
const MOST_BACKGROUND: [usize; 2] = [200, 60];

/// Enrolled writers. It holds their ink, and is as private as that ink.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gallery {
    pub(super) settings: GallerySettings,
    /// By id.
    pub(super) writers: Vec<Writer>,
    /// Others, whose ink helps to train the encoder.
    #[serde(default)]
    background: Vec<Writer>,
    /// The writers whose corpus called them synthetic.
    #[serde(default)]
    synthetic: BTreeSet<Arc<str>>,
    #[serde(rename = "method")]
    pub(super) scorer: Scorer,
    pub(super) calibrations: Vec<Calibrated>,
    /// One for each calibration.
    #[serde(default)]
    pub(super) matchings: Vec<Matching>,
    /// For each writer.
    #[serde(default)]
    pub(super) repeated_texts: Vec<Option<RepeatedText>>,
    /// For each fingerprint, the writers and words that have it. The background's writers come after the enrolled.
    #[serde(skip)]
    fingerprints: OnceLock<HashMap<Fingerprint, Vec<(usize, usize)>>>,
}

/// What is to change in a gallery.
#[derive(Clone, Debug, Default)]
pub struct Changes<'a> {
    /// The ids of writers to take out, whether enrolled or in the background.
    pub remove: Vec<&'a str>,
    /// Ink to enrol.
    pub add: Vec<&'a Sample>,
    /// Ink to add to the background.
    pub background: Vec<&'a Sample>,
    /// Another [`GallerySettings::effort`].
    pub effort: Option<f32>,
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

    /// Whether the writer's id, or any of their ink, is here.
    fn overlap(&self, Writer { id, records }: &Writer) -> bool {
        self.writers.contains(id) || records.iter().filter_map(Record::fingerprint).any(|ink| self.inks.contains(&ink))
    }
}

impl Gallery {
    /// Learns the writers of `samples`, which may be text, characters or both. Fails if there are none.
    pub fn enroll<'a>(samples: impl Samples<'a>, settings: GallerySettings, progress: &dyn Progress) -> Result<Self> {
        Self::enroll_with_background(samples, &[] as &[Sample], settings, progress)
    }

    /// The same, with other people's ink to help train the encoder. The gallery keeps some of it, but never names
    /// its writers. A background writer who has an enrolled writer's id or ink is left out.
    pub fn enroll_with_background<'a, 'b>(
        samples: impl Samples<'a>,
        background: impl Samples<'b>,
        settings: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::learn(gather(Vec::new(), &samples.listed()), gather(Vec::new(), &background.listed()), settings, progress)
    }

    /// The gallery after some changes; writers are removed first. All is learnt anew, so the result is what enrolling
    /// the remaining ink would give, and nothing of a removed writer is left in it.
    ///
    /// Fails if a writer to remove is not there, or if no writer would be left.
    pub fn changed(&self, changes: &Changes<'_>, progress: &dyn Progress) -> Result<Self> {
        let Changes { remove, add, background, effort } = changes;
        let is_background = |id: &&&str| self.background.iter().any(|writer| *writer.id == ***id);
        remove.iter().filter(|id| !is_background(id)).try_for_each(|id| self.number_of(id).map(drop))?;
        let kept =
            |writers: &[Writer]| writers.iter().filter(|writer| !remove.contains(&&*writer.id)).cloned().collect();
        let settings = GallerySettings { effort: effort.unwrap_or(self.settings.effort), ..self.settings };
        let gallery = Self::learn(
            gather(kept(&self.writers), add),
            gather(kept(&self.background), background),
            settings,
            progress,
        )?;
        Ok(Self {
            synthetic: self.synthetic.iter().filter(|id| !remove.contains(&&***id)).cloned().collect(),
            ..gallery
        })
    }

    pub(super) fn learn(
        writers: Vec<Writer>,
        mut background: Vec<Writer>,
        settings: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        settings.check()?;
        if writers.is_empty() || writers.iter().any(|writer| writer.records.is_empty()) {
            return Err(Error::TooLittleData("a gallery needs at least one writer, with some ink".into()));
        }
        if !background.is_empty() {
            // The networks would learn such ink before it is held out, and as another person's.
            let enrolled = Holdings::of_writers(&writers);
            background.retain(|writer| !enrolled.overlap(writer));
            background = spread(&background, MOST_BACKGROUND[0])
                .iter()
                .map(|writer| writer.shortened(MOST_BACKGROUND[1]))
                .collect();
        }
        let mut enrolment = Enrolment::of(writers.iter().map(|writer| writer.records.as_slice()));
        enrolment.background = &background;
        let enrolment = if settings.paper { enrolment } else { enrolment.augmented(settings.seed) };
        let (folds, kinds) = folds::plan(&enrolment);
        let (scorer, scores) = Scorer::learn(&enrolment, &folds, settings, progress)?;
        let calibrate = |(kind, calibration)| {
            let queries = TrialQuery::all_of(kind, &enrolment, &folds, &scores);
            Some((Calibrated::fit(kind, calibration, &queries)?, Matching::fit(kind, &enrolment, &queries)))
        };
        let (calibrations, matchings) = kinds.into_iter().filter_map(calibrate).unzip();
        let repeated_texts =
            (0..writers.len()).into_par_iter().map(|writer| RepeatedText::among(enrolment.words_of(writer))).collect();
        drop(enrolment);
        let (synthetic, fingerprints) = Default::default();
        Ok(Self {
            settings,
            writers,
            background,
            synthetic,
            scorer,
            calibrations,
            matchings,
            repeated_texts,
            fingerprints,
        })
    }

    /// Completes a gallery of format version 1, which keeps its scores and ratios, with what a match needs.
    pub fn completed(mut self) -> Result<Self> {
        for records in self.writers.iter_mut().map(|writer| &mut writer.records) {
            for at in 1..records.len() {
                records[at].continues = !records[at].sample.is_empty() && records[at].sample == records[at - 1].sample;
            }
        }
        let Self { matchings, repeated_texts, .. } =
            Self::learn(self.writers.clone(), Vec::new(), self.settings, &Silent)?;
        self.calibrations.retain(|calibrated| matchings.iter().any(|matching| matching.kind == calibrated.kind));
        Ok(Self { matchings, repeated_texts, ..self })
    }

    /// Notes which of its writers `corpus` calls synthetic, by their `source` attribute.
    pub fn note_sources(&mut self, corpus: &Corpus) {
        let is_synthetic = |id: &&Arc<str>| {
            corpus
                .attributes
                .get(*id)
                .and_then(|known| known.get("source"))
                .is_some_and(|source| source == synthetic::SOURCE)
        };
        self.synthetic.extend(self.writers.iter().map(|writer| &writer.id).filter(is_synthetic).cloned());
    }

    /// The number of its writers who are synthetic, by their ids or their source. Its ratios say nothing about people.
    pub fn synthetic_writers(&self) -> usize {
        self.writers().filter(|id| synthetic::is_writer(id) || self.synthetic.contains(*id)).count()
    }

    /// What it was enrolled with.
    pub fn settings(&self) -> GallerySettings {
        self.settings
    }

    /// The writers' ids, sorted.
    pub fn writers(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.writers.iter().map(|writer| &writer.id)
    }

    /// The ids of the background's writers, sorted.
    pub fn background_writers(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.background.iter().map(|writer| &writer.id)
    }

    /// The number of distinct words or characters enrolled.
    pub fn count(&self, kind: Kind) -> usize {
        self.writers.iter().flat_map(|writer| &writer.records).filter(|record| record.kind == kind).count()
    }

    /// The calibration that queries of this kind get.
    pub fn calibration(&self, kind: Kind) -> Calibration {
        self.calibrated(kind).map_or(Calibration::None, |(calibrated, _)| calibrated.calibration)
    }

    /// The pairs of writers who have an ink in common, sorted.
    pub fn writers_sharing_ink(&self) -> Vec<[&Arc<str>; 2]> {
        let neighbours = self.fingerprints().values().flat_map(|owners| owners.windows(2));
        let pairs: BTreeSet<_> = neighbours.map(|pair| [pair[0].0, pair[1].0]).collect();
        pairs.into_iter().map(|pair| pair.map(|writer| &self.anyone(writer).id)).collect()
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

    pub(super) fn calibrated(&self, kind: Kind) -> Option<(&Calibrated, &Matching)> {
        self.calibrations
            .iter()
            .find(|found| found.kind == kind)
            .zip(self.matchings.iter().find(|found| found.kind == kind))
    }

    pub(super) fn number_of(&self, id: &str) -> Result<usize> {
        let missing = || Error::TooLittleData(format!("the gallery has no writer \"{id}\"").into());
        self.writers.iter().position(|writer| &*writer.id == id).ok_or_else(missing)
    }

    /// The words with the same ink that it has learnt from, and their writers.
    pub(super) fn copies_of(&self, record: &Record) -> impl Iterator<Item = (&Writer, &Record)> {
        let owners = record.fingerprint().and_then(|print| self.fingerprints().get(&print)).into_iter().flatten();
        owners.map(|&(writer, word)| (self.anyone(writer), &self.anyone(writer).records[word]))
    }

    fn anyone(&self, number: usize) -> &Writer {
        self.writers.get(number).unwrap_or_else(|| &self.background[number - self.writers.len()])
    }

    fn fingerprints(&self) -> &HashMap<Fingerprint, Vec<(usize, usize)>> {
        self.fingerprints.get_or_init(|| {
            let mut owners = HashMap::<_, Vec<_>>::new();
            for (number, writer) in self.writers.iter().chain(&self.background).enumerate() {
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
        let count = self.writers.len();
        let has_ink = |writer: &Writer| !writer.records.is_empty() && writer.records.iter().all(Record::is_sound);
        let has_its_text =
            |(text, writer): (&Option<RepeatedText>, &Writer)| text.iter().all(|text| text.fits(writer.records.len()));
        let fits = self.scorer.descriptions().iter().all(|description| description.fits(count))
            && self.matchings.iter().all(|matching| matching.fits(count))
            && self.repeated_texts.iter().zip(&self.writers).all(has_its_text);
        match (count > 0 && self.writers.iter().chain(&self.background).all(has_ink), fits) {
            (false, _) => Err("a writer's ink is not whole".into()),
            (_, false) => Err("what was learnt does not fit the writers".into()),
            _ => Ok(()),
        }
    }
}
