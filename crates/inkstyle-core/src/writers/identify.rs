//! Ranking the enrolled writers for a query.

use std::sync::Arc;

use serde::Serialize;

use super::enrolment::{Word, amount, main_kind};
use super::folds::Calibration;
use super::gallery::Gallery;
use super::matching::{OWN_VARIATION, Threshold};
use super::record::Record;
use super::same_text::SameText;
use crate::ink::{Kind, Sample, Samples};

/// Between these distances from a writer, the greatest ratio falls from its bound to 1, however high the score. About
/// one in twenty of a writer's own queries passes the first, and hardly any the second.
const FAR_FROM_A_WRITER: [f64; 2] = [0.7 * OWN_VARIATION, 1.5 * OWN_VARIATION];

/// A weight of evidence for one writer against another person like those in the gallery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// The log10 likelihood ratio; `None` if the gallery is too small to calibrate.
    pub log10_lr: Option<f64>,
    /// The ratio was cut off at n² or 1/n², the most that a population of n writers can show.
    pub at_bound: bool,
}

impl Evidence {
    fn bound(writers: usize) -> f64 {
        2.0 * (writers.max(1) as f64).log10()
    }

    pub(super) fn bounded(log10_lr: Option<f64>, writers: usize) -> Self {
        let bound = Self::bound(writers);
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
    /// The query lies within the best candidate's own variation, and scores better than strangers do.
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
    /// The query is unlike the gallery's ink, so it supports nothing and every ratio is 1.
    #[strum(to_string = "unlike the gallery's ink")]
    OutsidePopulation,
    /// The best candidate has repeated one text, and the query is too far from those specimens. No ratio is above 1.
    #[strum(to_string = "outside the nearest writer's own variation")]
    OutsideVariation,
    /// All of the query is a copy of the gallery's ink, so it supports nothing and every ratio is 1.
    #[strum(to_string = "a copy of the gallery's ink")]
    Copy,
}

/// How near the best candidate came to a match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Margin {
    /// Their score as a share of their usual one, less a part of the next writer's and of the query's distance from
    /// their ink: about 1 for their own ink, and about 0 for a stranger's.
    pub found: f64,
    /// What a match takes.
    #[serde(flatten)]
    pub threshold: Threshold,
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
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identification {
    /// Every enrolled writer, best first.
    pub candidates: Vec<WriterCandidate>,
    /// Whether the first is named.
    pub verdict: Verdict,
    /// What the ratios were calibrated on.
    pub calibration: Calibration,
    /// The number of words and characters that were weighed.
    pub words: usize,
    /// The query's samples that are in the gallery already. They are not weighed.
    pub identical: Vec<IdenticalInk>,
    /// `None` if the verdict did not come to that.
    pub margin: Option<Margin>,
    /// The closer look, if the query repeats a text of the best candidate's.
    pub same_text: Option<SameText>,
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
        let (copies, new): (Vec<&Record>, Vec<_>) =
            records.iter().partition(|record| self.copies_of(record).next().is_some());
        let original = |&record: &&Record| {
            self.copies_of(record).map(|(writer, copy)| IdenticalInk::new(record, copy, &writer.id)).collect::<Vec<_>>()
        };
        let mut identical: Vec<IdenticalInk> = copies.iter().flat_map(original).collect();
        identical.dedup();
        // Copies alone still get a ranking, which says whose ink they copy.
        let is_copy = !copies.is_empty() && !new.iter().any(|record| record.fingerprint().is_some());
        let words = Word::all_of(if is_copy { copies } else { new });
        Identification { identical, ..self.answer(&words, self.scorer.scores(&words, self.writers.len()), is_copy) }
    }

    /// The answers for consecutive stretches of each size, with each word scored once. Enrolled ink is passed over.
    pub(crate) fn identify_stretches(&self, samples: &[&Sample], sizes: &[usize]) -> Vec<Identification> {
        let records = records_of(samples);
        let words = Word::all_of(records.iter().filter(|record| self.copies_of(record).next().is_none()));
        let scores = self.scorer.stretch_scores(&words, self.writers.len());
        let stretches = sizes.iter().flat_map(|&size| (0..words.len() / size).map(move |n| n * size..(n + 1) * size));
        stretches.map(|stretch| self.answer(&words[stretch.clone()], scores(stretch), false)).collect()
    }

    fn answer(&self, words: &[Word<'_>], scores: Vec<f32>, is_copy: bool) -> Identification {
        let mut ranking: Vec<(usize, f64)> = scores.into_iter().map(f64::from).enumerate().collect();
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (amount, calibrated) = (amount(words), self.calibrated(main_kind(words)));
        let mut answer = Identification {
            candidates: Vec::new(),
            verdict: if is_copy { Verdict::Copy } else { Verdict::Uncalibrated },
            calibration: calibrated.map_or(Calibration::None, |(calibrated, _)| calibrated.calibration),
            words: words.len(),
            identical: Vec::new(),
            margin: None,
            same_text: None,
        };
        let ratio = |score: f64| calibrated.map(|(calibrated, _)| calibrated.curve.log10_ratio(score, amount));
        let mut allowed = if is_copy { 0.0..=0.0 } else { f64::MIN..=f64::MAX };
        if let Some((calibrated, matching)) = calibrated.filter(|_| !is_copy) {
            let (best, place) = (ranking[0].0, matching.place(words));
            let text = self.repeated_texts.get(best).and_then(Option::as_ref).filter(|_| matching.kind == Kind::Text);
            let same_text = text.and_then(|text| text.measure(&self.writers[best].records, words));
            // Specimens of the very text show a writer's variation better than their global features do.
            let distance = same_text.map_or_else(|| matching.distance(&place, best), |_| 1.0);
            let margin = Margin { found: matching.margin(&ranking, distance), threshold: matching.threshold(amount) };
            let is_like_the_writer = same_text.map_or(distance <= OWN_VARIATION, |text| text.is_within_variation());
            let is_clear = margin.found > margin.threshold.needed && ratio(ranking[0].1) > Some(0.0);
            answer.verdict = match (is_like_the_writer, is_clear) {
                _ if !calibrated.is_enough(amount) => Verdict::TooLittleInk,
                (true, true) => Verdict::Match,
                (false, true) if same_text.is_some() => Verdict::OutsideVariation,
                (false, _) if matching.variation.foreignness(&place) > 1.0 => Verdict::OutsidePopulation,
                _ => Verdict::NotEnrolled,
            };
            if answer.verdict == Verdict::OutsidePopulation {
                allowed = 0.0..=0.0;
            } else if same_text.is_some() && !is_like_the_writer {
                allowed = f64::MIN..=0.0;
            } else if distance > FAR_FROM_A_WRITER[0] {
                let [near, far] = FAR_FROM_A_WRITER;
                allowed = f64::MIN
                    ..=Evidence::bound(self.writers.len()) * ((far / distance).ln() / (far / near).ln()).max(0.0);
            }
            if !matches!(answer.verdict, Verdict::TooLittleInk | Verdict::OutsidePopulation) {
                (answer.margin, answer.same_text) = (Some(margin), same_text);
            }
        }
        let candidate = |&(writer, score): &(usize, f64)| {
            let ratio = ratio(score).map(|ratio| ratio.clamp(*allowed.start(), *allowed.end()));
            let evidence = Evidence::bounded(ratio, self.writers.len());
            WriterCandidate { writer: self.writers[writer].id.clone(), evidence, score }
        };
        Identification { candidates: ranking.iter().map(candidate).collect(), ..answer }
    }
}

impl IdenticalInk {
    pub(super) fn new(record: &Record, copy: &Record, writer: &Arc<str>) -> Self {
        Self { sample: record.sample.clone(), same_as: copy.sample.clone(), writer: writer.clone() }
    }
}
