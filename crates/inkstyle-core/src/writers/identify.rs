//! Ranking the enrolled writers for a query.

use std::sync::Arc;

use serde::Serialize;

use super::calibration::Calibrated;
use super::enrolment::{Word, amount, main_kind};
use super::folds::Calibration;
use super::gallery::Gallery;
use super::record::Record;
use crate::ink::{Sample, Samples};

/// A weight of evidence for one writer against another person like those in the gallery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// The log10 likelihood ratio; `None` if the gallery is too small to calibrate.
    pub log10_lr: Option<f64>,
    /// The ratio was cut off at n² or 1/n², the most that a population of n writers can show.
    pub at_bound: bool,
}

impl Evidence {
    pub(super) fn bounded(log10_lr: Option<f64>, writers: usize) -> Self {
        let bound = 2.0 * (writers.max(1) as f64).log10();
        Self {
            log10_lr: log10_lr.map(|lr| lr.clamp(-bound, bound)),
            at_bound: log10_lr.is_some_and(|lr| lr.abs() >= bound),
        }
    }
}

/// An enrolled writer, weighed against a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WriterCandidate {
    /// The writer's id.
    pub writer: Arc<str>,
    /// The weight of evidence.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// What the ranking goes by. It has no meaning outside this gallery.
    pub score: f64,
}

/// Whether the best candidate is named, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The best candidate scores better than strangers do.
    #[strum(to_string = "match")]
    Match,
    /// A stranger could well score as the best candidate does.
    #[strum(to_string = "probably not enrolled")]
    NotEnrolled,
    /// The query is too short to name anyone.
    #[strum(to_string = "too little ink")]
    TooLittleInk,
    /// The gallery is too small to calibrate for the query's kind of ink.
    #[strum(to_string = "too little ink of this kind in the gallery to calibrate")]
    Uncalibrated,
}

/// A sample that holds a copy of other ink, perhaps moved or scaled. No hand repeats itself exactly, so a copy is
/// no evidence of who writes like this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct IdenticalInk {
    /// The id of the questioned sample.
    pub sample: String,
    /// The id of the other sample.
    pub same_as: String,
    /// The other sample's writer.
    pub writer: Arc<str>,
}

/// The answer to one query.
#[derive(Clone, Debug, PartialEq)]
pub struct Identification {
    /// Every enrolled writer, best first.
    pub candidates: Vec<WriterCandidate>,
    /// Whether the first is named.
    pub verdict: Verdict,
    /// What the ratios were calibrated on.
    pub calibration: Calibration,
    /// The number of words and characters in the query.
    pub words: usize,
    /// The query's samples that are in the gallery already.
    pub identical: Vec<IdenticalInk>,
}

impl Identification {
    /// The writer, or `None` for "none of these".
    pub fn matched(&self) -> Option<&Arc<str>> {
        self.candidates.first().filter(|_| self.verdict == Verdict::Match).map(|best| &best.writer)
    }
}

/// The distinct words of some samples: a repeated one would pass for more ink.
pub(super) fn records_of(samples: &[&Sample]) -> Vec<Record> {
    let mut records: Vec<Record> = samples.iter().flat_map(|sample| Record::all_of(sample)).collect();
    super::enrolment::drop_copies(&mut records);
    records
}

impl Gallery {
    /// Ranks the writers for samples that all have one writer. Their `writer` field is not looked at.
    pub fn identify<'a>(&self, query: impl Samples<'a>) -> Identification {
        let records = records_of(&query.listed());
        let words = Word::all_of(&records);
        self.answer(&words, self.scorer.scores(&words, self.writers.len()))
    }

    /// The answers for consecutive stretches of each size, with each word scored once. Enrolled ink is passed over.
    pub(crate) fn identify_stretches(&self, samples: &[&Sample], sizes: &[usize]) -> Vec<Identification> {
        let records = records_of(samples);
        let words = Word::all_of(records.iter().filter(|record| self.copies_of(record).next().is_none()));
        let scores = self.scorer.stretch_scores(&words, self.writers.len());
        let stretches = sizes.iter().flat_map(|&size| (0..words.len() / size).map(move |n| n * size..(n + 1) * size));
        stretches.map(|stretch| self.answer(&words[stretch.clone()], scores(stretch))).collect()
    }

    fn answer(&self, words: &[Word<'_>], scores: Vec<f32>) -> Identification {
        let (amount, calibrated) = (amount(words), self.calibrated(main_kind(words)));
        let candidate = |(writer, score): (&Arc<str>, f32)| {
            let ratio = calibrated.map(|calibrated| calibrated.curve.log10_ratio(score.into(), amount));
            WriterCandidate {
                writer: writer.clone(),
                evidence: Evidence::bounded(ratio, self.writers.len()),
                score: score.into(),
            }
        };
        let mut candidates: Vec<WriterCandidate> = self.writers().zip(scores).map(candidate).collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let is_clear = |calibrated: &Calibrated| {
            let scores = candidates.iter().map(|candidate| candidate.score).collect();
            candidates[0].evidence.log10_lr > Some(0.0) && calibrated.is_beyond_strangers(scores, amount)
        };
        let verdict = match calibrated {
            None => Verdict::Uncalibrated,
            Some(calibrated) if !calibrated.is_enough(amount) => Verdict::TooLittleInk,
            Some(calibrated) if is_clear(calibrated) => Verdict::Match,
            Some(_) => Verdict::NotEnrolled,
        };
        let mut identical = Vec::new();
        for Word { record, .. } in words {
            identical.extend(self.copies_of(record).map(|(writer, copy)| IdenticalInk::new(record, copy, &writer.id)));
        }
        identical.dedup();
        let calibration = calibrated.map_or(Calibration::None, |calibrated| calibrated.calibration);
        Identification { candidates, verdict, calibration, words: words.len(), identical }
    }
}

impl IdenticalInk {
    pub(super) fn new(record: &Record, copy: &Record, writer: &Arc<str>) -> Self {
        Self { sample: record.sample.clone(), same_as: copy.sample.clone(), writer: writer.clone() }
    }
}
