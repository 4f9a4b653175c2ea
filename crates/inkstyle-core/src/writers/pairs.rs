//! Two sets of words against each other, neither enrolled. A third of the population's words show how words vary;
//! the rest, in two halves a writer, show what a similarity is worth.

use std::sync::Arc;

use super::descriptions::Subjects;
use super::enrolment::{Enrolment, Members, gather};
use super::folds::{self, Calibration, FEWEST_WRITERS};
use super::identify::Evidence;
use super::scorer::Scorer;
use super::settings::GallerySettings;
use crate::base::{Progress, Result, spread};
use crate::ink::Samples;
use crate::math::{Matrix, RatioCurve, Trial, mean_and_deviation};

/// Words taken from each writer of a population.
pub(super) const MOST_WORDS: usize = 60;
/// Trials of different writers for each set.
const RIVALS: usize = 100;

/// Some words from one half of one writer.
#[derive(Clone)]
pub(super) struct Portion {
    pub writer: usize,
    pub half: usize,
    pub words: Vec<usize>,
}

/// Each writer's words that are tried, of those that `keep` picks, as two halves or none.
pub(super) fn halves(enrolment: &Enrolment<'_>, keep: impl Fn(usize) -> bool) -> (Calibration, Vec<Portion>) {
    let mut words = enrolment.tried();
    words.iter_mut().for_each(|own| own.retain(|&word| keep(word)));
    let (calibration, parts) = folds::parts(enrolment, &words, 2);
    let portions = |(writer, halves): (usize, Members)| {
        (0..).zip(halves).map(move |(half, words)| Portion { writer, half, words })
    };
    (calibration, parts.into_iter().enumerate().flat_map(portions).collect())
}

/// The similarity of each of `left` to each of `right`.
pub(super) fn similarities(
    enrolment: &Enrolment<'_>,
    [left, right]: [&[Portion]; 2],
    subjects: Subjects,
    settings: GallerySettings,
    progress: &dyn Progress,
) -> Result<Matrix> {
    let sets = [left, right].map(|side| side.iter().map(|portion| portion.words.clone()).collect::<Members>());
    Scorer::similarities(enrolment, &sets, subjects, settings, progress)
}

/// Calibrates on the pairs from opposite halves, and gives the mean similarity of two writers. The portions are the
/// first rows and columns of `similarities`.
pub(super) fn calibrate(
    enrolment: &Enrolment<'_>,
    [left, right]: [&[Portion]; 2],
    similarities: &Matrix,
) -> Option<(RatioCurve, f64)> {
    let (mut trials, mut writers) = (Vec::new(), std::collections::BTreeSet::new());
    // Odd, so that it falls on both halves.
    let stride = (right.len() / RIVALS) | 1;
    for (row, a) in left.iter().enumerate() {
        for (column, b) in right.iter().enumerate().filter(|(_, b)| a.half != b.half) {
            let same = a.writer == b.writer;
            if same || (a.writer + b.writer).is_multiple_of(stride) {
                let amount = enrolment.amount(&a.words).min(enrolment.amount(&b.words));
                trials.push(Trial { score: similarities[(row, column)].into(), amount, same });
                writers.extend(same.then_some(a.writer));
            }
        }
    }
    let (different, _) = mean_and_deviation(trials.iter().filter(|trial| !trial.same).map(|trial| trial.score));
    Some((RatioCurve::fit(&trials, 2 * writers.len())?, different)).filter(|_| writers.len() >= FEWEST_WRITERS)
}

/// Two writers of a corpus, weighed for being one person.
#[derive(Clone, Debug, PartialEq)]
pub struct WriterPair {
    /// Their ids, in order.
    pub writers: [Arc<str>; 2],
    /// For one person against two.
    pub evidence: Evidence,
    /// Their similarity over the similarity of each to themselves: near 1 for one person, near 0 for two.
    pub likeness: f64,
}

/// Every pair of a corpus's writers, weighed for being one person.
#[derive(Clone, Debug)]
pub struct WriterPairs {
    /// What the ratios were calibrated on.
    pub calibration: Calibration,
    /// The writers who have two halves, with the lesser amount of ink of the two.
    writers: Vec<(Arc<str>, f64)>,
    /// Each one's first half against each one's second: writers who copy one text are not alike for that.
    similarities: Matrix,
    curve: Option<RatioCurve>,
}

impl WriterPairs {
    /// Writers with one word are left out, and with fewer than five others there are no pairs.
    pub fn of<'a>(samples: impl Samples<'a>, settings: GallerySettings, progress: &dyn Progress) -> Result<Self> {
        let all = gather(Vec::new(), &samples.listed());
        let records: Vec<_> = all.iter().map(|writer| spread(&writer.records, MOST_WORDS)).collect();
        let enrolment = Enrolment::of(records.iter().map(Vec::as_slice));
        let (calibration, portions) = halves(&enrolment, |_| true);
        let (first, second): (Vec<_>, Vec<_>) = portions.into_iter().partition(|portion| portion.half == 0);
        let writer = |(a, b): (&Portion, &Portion)| {
            (all[a.writer].id.clone(), enrolment.amount(&a.words).min(enrolment.amount(&b.words)))
        };
        let similarities = match first.is_empty() {
            true => Matrix::default(),
            false => similarities(&enrolment, [&first, &second], Subjects::Insiders, settings, progress)?,
        };
        let curve = calibrate(&enrolment, [&first, &second], &similarities).map(|(curve, _)| curve);
        Ok(Self { calibration, writers: first.iter().zip(&second).map(writer).collect(), similarities, curve })
    }

    /// The pairs, by their first writer and then their second.
    pub fn iter(&self) -> impl Iterator<Item = WriterPair> {
        let count = self.writers.len();
        (0..count).flat_map(move |a| (a + 1..count).map(move |b| self.pair(a, b)))
    }

    fn pair(&self, a: usize, b: usize) -> WriterPair {
        let at = |a, b| f64::from(self.similarities[(a, b)]);
        let (score, own) = (at(a, b).midpoint(at(b, a)), at(a, a).midpoint(at(b, b)));
        let amount = self.writers[a].1.min(self.writers[b].1);
        WriterPair {
            writers: [a, b].map(|writer| self.writers[writer].0.clone()),
            evidence: Evidence::bounded(
                self.curve.as_ref().map(|curve| curve.log10_ratio(score, amount)),
                self.writers.len(),
            ),
            likeness: if own > 0.0 { score / own } else { 0.0 },
        }
    }
}
