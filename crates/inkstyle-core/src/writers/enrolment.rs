//! The words of all writers, made ready to learn from.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{FEATURES, features};
use super::motion::{Motion, Pen};
use super::record::Record;
use crate::base::{seeded, spread};
use crate::ink::distortion::on_another_day;
use crate::ink::{Ink, Kind, Sample};

/// With more words than this, variants would add more time than knowledge.
const PLENTY: usize = 4000;
/// Learning from so few words, variants included, does not keep two cores busy.
pub(crate) const FEW_WORDS: usize = 1000;

/// One writer's words in the order given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Writer {
    pub id: Arc<str>,
    pub records: Vec<Record>,
}

impl Writer {
    /// With at most so many words, evenly spread.
    pub fn shortened(&self, most: usize) -> Self {
        Self { id: self.id.clone(), records: spread(&self.records, most) }
    }
}

/// `writers` with more samples, by id. Ink that a writer has already is not added again: it would pass for proof
/// of a steady hand.
pub(super) fn gather(writers: Vec<Writer>, samples: &[&Sample]) -> Vec<Writer> {
    let mut all: BTreeMap<_, _> = writers.into_iter().map(|writer| (writer.id, writer.records)).collect();
    let records: Vec<Vec<Record>> = samples.par_iter().map(|sample| Record::all_of(sample)).collect();
    for (sample, records) in samples.iter().zip(records).filter(|(_, records)| !records.is_empty()) {
        all.entry(sample.writer.clone()).or_default().extend(records);
    }
    let distinct = |(id, mut records): (_, Vec<Record>)| {
        drop_copies(&mut records);
        Writer { id, records }
    };
    all.into_iter().map(distinct).collect()
}

pub(super) fn drop_copies(records: &mut Vec<Record>) {
    let mut seen = HashSet::new();
    records.retain(|record| record.fingerprint().is_none_or(|print| seen.insert(print)));
}

/// A word or a character.
pub(super) struct Word<'a> {
    pub record: &'a Record,
    pub motion: Motion,
    unsmoothed: OnceLock<Vec<Pen>>,
    features: OnceLock<[f32; FEATURES]>,
}

impl<'a> Word<'a> {
    pub fn all_of(records: impl IntoIterator<Item = &'a Record>) -> Vec<Self> {
        let records: Vec<&Record> = records.into_iter().collect();
        records.into_par_iter().with_min_len(8).map(|record| Self::new(record, &record.ink())).collect()
    }

    fn new(record: &'a Record, ink: &Ink) -> Self {
        Self { record, motion: Motion::of(ink), unsmoothed: OnceLock::new(), features: OnceLock::new() }
    }

    /// The motion's points with nearly all of the fastest movement left in.
    pub fn unsmoothed(&self) -> &[Pen] {
        self.unsmoothed.get_or_init(|| Motion::unsmoothed(&self.record.ink()).points)
    }

    pub fn features(&self) -> &[f32; FEATURES] {
        self.features.get_or_init(|| features(self.unsmoothed()))
    }

    /// Its weight in a mean: a long word says more than a short one, but not in proportion.
    pub fn weight(&self) -> f32 {
        (self.motion.amount + 1.0).powf(0.75)
    }
}

/// The amount of ink in some words.
pub(super) fn amount<'a>(words: impl IntoIterator<Item = &'a Word<'a>>) -> f64 {
    words.into_iter().map(|word| f64::from(word.motion.amount)).sum()
}

/// The kind that has more of the ink.
pub(super) fn main_kind<'a>(words: impl IntoIterator<Item = &'a Word<'a>> + Clone) -> Kind {
    let of =
        |kind: Kind| words.clone().into_iter().filter(|word| word.record.kind == kind).map(Word::weight).sum::<f32>();
    if of(Kind::Character) > of(Kind::Text) { Kind::Character } else { Kind::Text }
}

/// For each writer, some indices into [`Enrolment::words`].
pub(super) type Members = Vec<Vec<usize>>;

pub(super) struct Enrolment<'a> {
    /// The real words, then their variants.
    pub words: Vec<Word<'a>>,
    pub members: Members,
    /// Other writers, whose ink only helps to train the encoder.
    pub background: &'a [Writer],
    /// The number of real words.
    real: usize,
}

impl<'a> Enrolment<'a> {
    pub fn of(writers: impl IntoIterator<Item = &'a [Record]> + Clone) -> Self {
        let mut count = 0;
        let indices = |records: &[Record]| {
            count += records.len();
            (count - records.len()..count).collect()
        };
        let members = writers.clone().into_iter().map(indices).collect();
        Self { members, background: &[], words: Word::all_of(writers.into_iter().flatten()), real: count }
    }

    /// Adds a variant of every word, unless there are plenty of real ones.
    pub fn augmented(mut self, seed: u64) -> Self {
        let count = if self.real > PLENTY { 0 } else { self.real };
        let variant = |index: usize| {
            let record = self.words[index].record;
            let ink = on_another_day(&record.ink(), &mut seeded(seed, &format!("variant {index}")));
            Word::new(record, &ink)
        };
        let variants: Vec<Word<'a>> = (0..count).into_par_iter().map(variant).collect();
        self.words.extend(variants);
        self
    }

    /// One writer's real words.
    pub fn words_of(&self, writer: usize) -> &[Word<'a>] {
        let own = &self.members[writer];
        &self.words[own.first().copied().unwrap_or(0)..][..own.len()]
    }

    pub fn is_small(&self) -> bool {
        self.words.len() <= FEW_WORDS
    }

    /// Those of `words` that are of one kind.
    pub fn of_kind(&self, words: &[usize], kind: Kind) -> Vec<usize> {
        words.iter().copied().filter(|&word| self.words[word].record.kind == kind).collect()
    }

    /// Every third word of each writer. Comparisons learn from these how words vary, and are tried on the others.
    pub fn studied(&self) -> Members {
        self.members.iter().map(|own| own.iter().skip(2).step_by(3).copied().collect()).collect()
    }

    /// The words of each writer that are not in the [`studied`](Self::studied) third.
    pub fn tried(&self) -> Members {
        self.members.iter().map(|own| own.chunks(3).flat_map(|three| three.iter().take(2)).copied().collect()).collect()
    }

    pub fn amount(&self, words: &[usize]) -> f64 {
        amount(words.iter().map(|&word| &self.words[word]))
    }

    /// Each of `words`, followed by its variant.
    pub fn with_variants(&self, words: &[usize]) -> impl Iterator<Item = usize> {
        words.iter().flat_map(|&word| (word..self.words.len()).step_by(self.real))
    }
}
