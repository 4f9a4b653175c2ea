//! Two sets of words against each other, neither enrolled. A third of the population's words show how words vary;
//! the rest, in two halves a writer, show what a similarity is worth.

use std::sync::Arc;

use super::aspects::Aspect;
use super::calibration::{Calibration, FEWEST_WRITERS};
use super::encoded::{Contents, Encoded};
use super::enrolment::{Enrolment, Members, gather};
use super::gallery::GallerySettings;
use super::identify::Evidence;
use super::{folds, histograms};
use crate::base::{Matrix, Progress, Result, run_jobs, spread};
use crate::ink::Sample;
use crate::stats::{RatioCurve, Trial, add_scaled, dot, mean_and_deviation};

/// Words taken from each writer of a population.
pub(super) const MOST_WORDS: usize = 60;
/// Trials of different writers for each set.
const RIVALS: usize = 100;
const RIDGE: f32 = 0.6;

/// Whose words are weighed in the end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subjects {
    /// The population's own writers. The whitening may then weigh down what they have in common.
    Insiders,
    /// Others. It must know nothing of the writers, or the population's trials would not hold for them.
    Outsiders,
}

/// Some words from one half of one writer.
#[derive(Clone)]
pub(super) struct Portion {
    pub writer: usize,
    pub half: usize,
    pub words: Vec<usize>,
}

/// Each writer's words that are not in the background, of those that `keep` picks, as two halves or none.
pub(super) fn halves(enrolment: &Enrolment<'_>, keep: impl Fn(usize) -> bool) -> (Calibration, Vec<Portion>) {
    let rest = |words: &Vec<usize>| {
        words.chunks(3).flat_map(|three| three.iter().take(2)).copied().filter(|&w| keep(w)).collect()
    };
    let (calibration, parts) = folds::parts(enrolment, &enrolment.members.iter().map(rest).collect(), 2);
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
    if settings.paper {
        return histograms::similarities(enrolment, &sets, settings.seed, progress);
    }
    progress.begin("Comparing the writers", Aspect::ALL.len() as u64);
    let background: Members =
        enrolment.members.iter().map(|own| own.iter().skip(2).step_by(3).copied().collect()).collect();
    let (contents, mut sums) = (Contents::of(enrolment), Matrix::filled(left.len(), right.len(), 0.0));
    let cosines = |encoded: Encoded<'_>| {
        let words = encoded.centred_on(&enrolment.members);
        let (scatter, _) = words.scatter(&background, if subjects == Subjects::Insiders { 0.3 } else { 1.0 }, RIDGE);
        // Scaled to length 1 after whitening, so that the dot product is a cosine.
        let [(_, left), (right, _)] = sets.each_ref().map(|sets| {
            let mut means = words.means(sets);
            let mut solved = scatter.solve(&means);
            for row in 0..means.rows() {
                let scale = dot(means.row(row), solved.row(row)).max(1e-9).sqrt().recip();
                means.row_mut(row).iter_mut().chain(solved.row_mut(row)).for_each(|value| *value *= scale);
            }
            (means, solved)
        });
        (encoded.aspect.pair_weight(), left.dot_rows(&right))
    };
    let compare = |aspect| Ok(Encoded::learn(aspect, enrolment, &contents, settings.seed)?.map(cosines));
    run_jobs(&Aspect::ALL, enrolment.is_small(), progress, compare, |found| {
        found.into_iter().for_each(|(weight, cosines)| add_scaled(sums.values_mut(), weight, cosines.values()));
    })?;
    Ok(sums)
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
    pub fn of(samples: &[&Sample], settings: GallerySettings, progress: &dyn Progress) -> Result<Self> {
        let all = gather(Vec::new(), samples);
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
