//! Whether two inks have one writer, with a gallery as the population.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::calibration::Calibration;
use super::enrolment::{Enrolment, Writer, main_kind};
use super::gallery::Gallery;
use super::identify::{Evidence, IdenticalInk, records_of};
use super::pairs::{MOST_WORDS, Portion, Subjects, calibrate, halves, similarities};
use super::record::Record;
use crate::base::{Progress, Result, spread};
use crate::ink::Sample;

/// Writers that a comparison learns from, evenly spread over the gallery.
const MOST_WRITERS: usize = 120;
/// Trial portions from each half of a writer.
const PORTIONS_A_HALF: usize = 3;

/// The answer for two inks. It is the same in either order.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// For one writer against two.
    pub evidence: Evidence,
    /// What the ratio was calibrated on.
    pub calibration: Calibration,
    /// The number of enrolled writers that stood for the population.
    pub population: usize,
    /// The enrolled writers who did not, since the samples name them or hold their ink.
    pub left_out: Vec<Arc<str>>,
    /// The number of words and characters on each side.
    pub words: [usize; 2],
    /// The second side's samples that are on the first side too.
    pub identical: Vec<IdenticalInk>,
}

impl Gallery {
    /// Weighs whether `a` and `b` have one writer. It learns anew from the population's ink, so that nothing of
    /// their own writers has a part in it, and calibrates for these two amounts of ink. Fails only if cancelled.
    pub fn compare(&self, a: &[&Sample], b: &[&Sample], progress: &dyn Progress) -> Result<Comparison> {
        let mut sides = [a, b].map(records_of);
        let (population, left_out) = self.population(a, b, &sides);
        let (words, identical) = (sides.each_ref().map(Vec::len), identical(a, &sides));
        // One order for both, so that even the rounding is the same.
        sides.sort_by_key(|records| records.iter().map(Record::fingerprint).collect::<Vec<_>>());
        let (ratio, calibration) = self.weigh(&population, &sides, progress)?.unzip();
        Ok(Comparison {
            evidence: Evidence::bounded(ratio, population.len()),
            calibration: calibration.unwrap_or(Calibration::None),
            population: population.len(),
            left_out,
            words,
            identical,
        })
    }

    /// The writers to learn from, and the ids of those who may not be.
    pub(super) fn population(
        &self,
        a: &[&Sample],
        b: &[&Sample],
        sides: &[Vec<Record>; 2],
    ) -> (Vec<Writer>, Vec<Arc<str>>) {
        let copied = sides.iter().flatten().flat_map(|record| self.copies_of(record)).map(|(writer, _)| &writer.id);
        let own: BTreeSet<&Arc<str>> = a.iter().chain(b).map(|sample| &sample.writer).chain(copied).collect();
        let (left_out, others): (Vec<&Writer>, Vec<_>) =
            self.writers.iter().partition(|writer| own.contains(&writer.id));
        let shortened =
            |writer: &Writer| Writer { id: writer.id.clone(), records: spread(&writer.records, MOST_WORDS) };
        let population = spread(&others, MOST_WRITERS).into_iter().map(shortened).collect();
        (population, left_out.into_iter().map(|writer| writer.id.clone()).collect())
    }

    fn weigh(
        &self,
        population: &[Writer],
        sides: &[Vec<Record>; 2],
        progress: &dyn Progress,
    ) -> Result<Option<(f64, Calibration)>> {
        let everyone = population.iter().map(|writer| &writer.records).chain(sides);
        let mut enrolment = Enrolment::of(everyone.map(Vec::as_slice));
        let own_words = enrolment.members.split_off(population.len());
        let (Some(a), Some(b)) = (Side::new(&enrolment, &own_words[0]), Side::new(&enrolment, &own_words[1])) else {
            return Ok(None);
        };
        let scores =
            similarities(&enrolment, [&a.portions, &b.portions], Subjects::Outsiders, self.settings, progress)?;
        let own = |side: &Side| side.trials..side.portions.len();
        let pairs: Vec<f64> =
            own(&a).flat_map(|row| scores.row(row)[own(&b)].iter().map(|&score| score.into())).collect();
        let score = pairs.iter().sum::<f64>() / pairs.len() as f64;
        let curve = calibrate(&enrolment, [&a.portions[..a.trials], &b.portions[..b.trials]], &scores);
        let calibration = if a.calibration == b.calibration { a.calibration } else { Calibration::SameSession };
        // Two writers of the population lie a little opposite about its centre, and two from outside as much alike.
        let as_insiders = |different: f64| score + 2.0 * different.min(0.0);
        Ok(curve
            .map(|(curve, different)| (curve.log10_ratio(as_insiders(different), a.amount.min(b.amount)), calibration)))
    }
}

/// One of the two inks, and portions of the population that are like it in kind and amount.
struct Side {
    /// The population's, then its own.
    portions: Vec<Portion>,
    /// How many are the population's.
    trials: usize,
    /// The ink in one of its own portions.
    amount: f64,
    calibration: Calibration,
}

impl Side {
    /// More ink than the population's halves hold is cut into portions, whose similarities are averaged.
    fn new(enrolment: &Enrolment<'_>, words: &[usize]) -> Option<Self> {
        let kind = main_kind(words.iter().map(|&word| &enrolment.words[word]));
        let (calibration, halves) = halves(enrolment, |word| enrolment.words[word].record.kind == kind);
        let mut lengths: Vec<usize> = halves.iter().map(|half| half.words.len()).collect();
        lengths.sort_unstable();
        let longest = *lengths.get(lengths.len() / 2).filter(|_| !words.is_empty())?;
        let usual =
            halves.iter().map(|half| enrolment.amount(&half.words)).sum::<f64>() / lengths.iter().sum::<usize>() as f64;
        let in_usual_words = (enrolment.amount(words) / usual.max(1e-9)).round() as usize;
        let (size, count) = (in_usual_words.clamp(1, longest), (in_usual_words / longest).clamp(1, words.len()));
        let mut portions = Vec::new();
        for half in &halves {
            let windows: Vec<&[usize]> =
                half.words.windows(size.min(half.words.len())).step_by(size.div_ceil(2)).collect();
            portions.extend(
                spread(&windows, PORTIONS_A_HALF).into_iter().map(|words| Portion { words: words.to_vec(), ..*half }),
            );
        }
        let trials = portions.len();
        portions.extend(super::folds::stretches(words, count).into_iter().map(|words| Portion {
            writer: 0,
            half: 0,
            words,
        }));
        Some(Self { portions, trials, amount: enrolment.amount(words) / count as f64, calibration })
    }
}

fn identical(a: &[&Sample], [first, second]: &[Vec<Record>; 2]) -> Vec<IdenticalInk> {
    let known: HashMap<u64, &Record> =
        first.iter().filter_map(|record| Some((record.fingerprint()?, record))).collect();
    let copy = |record: &Record| {
        let original = known.get(&record.fingerprint()?)?;
        Some(IdenticalInk::new(record, original, &a.iter().find(|sample| sample.id == original.sample)?.writer))
    };
    let mut copies: Vec<_> = second.iter().filter_map(copy).collect();
    copies.dedup();
    copies
}
