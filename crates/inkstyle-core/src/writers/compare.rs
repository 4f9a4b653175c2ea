//! Whether two inks have one writer, with a gallery as the population.
//!
//! It is a score-based likelihood ratio. The two inks get a similarity. So do many pairs from the population, cut to
//! the same kinds and amounts of ink, of which it is known whether they have one writer; they show what it is worth.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;

use super::descriptions::Subjects;
use super::enrolment::{Enrolment, Word, Writer, main_kind};
use super::folds::{Calibration, FEWEST_WRITERS};
use super::gallery::Gallery;
use super::identify::{Evidence, IdenticalInk, records_of};
use super::pairs::{MOST_WORDS, Portion, calibrate, halves, similarities};
use super::record::Record;
use super::same_text::{RepeatedText, SameText, is_one_text};
use super::variation::Variation;
use crate::base::{Progress, Result, spread};
use crate::ink::splits::stretches;
use crate::ink::{Kind, Sample, Samples};
use crate::math::median;

/// Writers that a comparison learns from, evenly spread over the gallery. The time grows with them, and this many
/// already allow ratios of up to 14,000.
const MOST_WRITERS: usize = 120;
/// Trial portions from each half of a writer: its start, middle and end. More would share most of their words.
const PORTIONS_A_HALF: usize = 3;

/// The words of each writer from which the population's variation is measured.
const WORDS_MEASURED: usize = 20;

/// What the log10 ratio loses where both inks have the same words. The population's trials set different words against
/// each other, and two real writers who copy one text get about this much more.
const ONE_TEXT: f64 = 1.0;

/// Why two inks get no ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Withheld {
    /// There is no population to hold them against.
    NoGallery,
    /// The gallery has too few other writers with their kind of ink.
    Uncalibrated,
    /// One of them has no ink but copies of the other's.
    Copy,
    /// One of them or both are unlike the gallery's ink.
    OutsidePopulation,
    /// One has specimens of a repeated text, and the other lies outside their variation.
    OutsideVariation,
    /// The gallery is one of signatures, and neither has specimens enough to tell its writer from an imitator.
    TooFewSpecimens,
}

/// The answer for two inks. It is the same in either order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// For one writer against two.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// Why there is no ratio.
    pub withheld: Option<Withheld>,
    /// For each side, whether it is unlike the population's ink.
    pub outside_population: [bool; 2],
    /// The closer look, if one side repeats a text.
    pub same_text: Option<SameText>,
    /// Whether the two seem to be the same words, for which the ratio was lowered tenfold.
    pub lowered_for_one_text: bool,
    /// What the ratio was calibrated on.
    pub calibration: Calibration,
    /// The number of enrolled writers that stood for the population.
    pub population: usize,
    /// The enrolled writers who did not, since the samples name them or hold their ink.
    pub left_out: Vec<Arc<str>>,
    /// The number of words and characters on each side.
    pub words: [usize; 2],
    /// The second side's samples that are on the first side too. They are weighed on neither.
    pub identical: Vec<IdenticalInk>,
}

impl Comparison {
    /// What can be said of two inks with no population.
    pub fn without_gallery<'a>(a: impl Samples<'a>, b: impl Samples<'a>) -> Self {
        Self::unweighed(&a.listed(), &b.listed()).0
    }

    /// Also gives each side's words, less those that both have.
    pub(super) fn unweighed(a: &[&Sample], b: &[&Sample]) -> (Self, [Vec<Record>; 2]) {
        let mut sides = [a, b].map(records_of);
        let (words, identical) = (sides.each_ref().map(Vec::len), identical(a, &sides));
        let inks = sides.each_ref().map(|side| BTreeSet::from_iter(side.iter().filter_map(Record::fingerprint)));
        let is_own =
            |record: &Record| !record.fingerprint().is_some_and(|ink| inks.iter().all(|side| side.contains(&ink)));
        sides.iter_mut().for_each(|side| side.retain(is_own));
        let is_copy = !identical.is_empty() && inks.iter().any(|side| inks.iter().all(|other| side.is_subset(other)));
        let comparison = Self {
            evidence: Evidence::default(),
            withheld: Some(if is_copy { Withheld::Copy } else { Withheld::NoGallery }),
            outside_population: [false; 2],
            same_text: if is_copy { None } else { closer_look(&sides) },
            lowered_for_one_text: false,
            calibration: Calibration::None,
            population: 0,
            left_out: Vec::new(),
            words,
            identical,
        };
        (comparison, sides)
    }
}

impl Gallery {
    /// Weighs whether `a` and `b` have one writer. It learns anew from the population's ink, so that nothing of
    /// their own writers has a part in it, and calibrates for these two amounts of ink. Fails only if cancelled.
    pub fn compare<'a>(&self, a: impl Samples<'a>, b: impl Samples<'a>, progress: &dyn Progress) -> Result<Comparison> {
        let (a, b) = (a.listed(), b.listed());
        let (mut comparison, mut sides) = Comparison::unweighed(&a, &b);
        let (population, left_out) = self.population(&[a, b].concat());
        (comparison.population, comparison.left_out) = (population.len(), left_out);
        if comparison.withheld == Some(Withheld::Copy) {
            return Ok(comparison);
        }
        let measured: Vec<Writer> = population.iter().map(|writer| writer.shortened(WORDS_MEASURED)).collect();
        let measured: Vec<Vec<Word<'_>>> = measured.iter().map(|writer| Word::all_of(&writer.records)).collect();
        comparison.outside_population = sides.each_ref().map(|side| is_outside(&measured, &Word::all_of(side)));
        let signers = self.repeated_texts.iter().flatten().filter(|text| text.is_most).count();
        comparison.withheld = match comparison.same_text {
            _ if comparison.outside_population.contains(&true) => Some(Withheld::OutsidePopulation),
            Some(text) if !text.is_within_variation() => Some(Withheld::OutsideVariation),
            None if 2 * signers > self.writers.len() => Some(Withheld::TooFewSpecimens),
            _ => None,
        };
        if comparison.withheld.is_none() {
            // One order for both, so that even the rounding is the same.
            sides.sort_by_key(|records| records.iter().map(Record::fingerprint).collect::<Vec<_>>());
            let (ratio, calibration) = self.weigh(&population, &sides, progress)?.unzip();
            comparison.lowered_for_one_text =
                ratio.is_some() && is_one_text(&Word::all_of(&sides[0]), &Word::all_of(&sides[1]));
            let lowered = ratio.map(|ratio| ratio - if comparison.lowered_for_one_text { ONE_TEXT } else { 0.0 });
            comparison.evidence = Evidence::bounded(lowered, population.len());
            comparison.calibration = calibration.unwrap_or(Calibration::None);
            comparison.withheld = ratio.is_none().then_some(Withheld::Uncalibrated);
        }
        Ok(comparison)
    }

    /// The writers to learn from, and the ids of those who may not be.
    pub(super) fn population(&self, samples: &[&Sample]) -> (Vec<Writer>, Vec<Arc<str>>) {
        let records = records_of(samples);
        let copied = records.iter().flat_map(|record| self.copies_of(record)).map(|(writer, _)| &writer.id);
        let own: BTreeSet<&Arc<str>> = samples.iter().map(|sample| &sample.writer).chain(copied).collect();
        let (left_out, others): (Vec<&Writer>, Vec<_>) =
            self.writers.iter().partition(|writer| own.contains(&writer.id));

        let population = spread(&others, MOST_WRITERS).into_iter().map(|writer| writer.shortened(MOST_WORDS)).collect();
        (population, left_out.into_iter().map(|writer| writer.id.clone()).collect())
    }

    /// The unbounded log10 ratio; `None` if the population cannot calibrate one.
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
        let both = [&a, &b].map(|side| [side.trials.as_slice(), &side.own].concat());
        let scores = similarities(&enrolment, [&both[0], &both[1]], Subjects::Outsiders, self.settings, progress)?;
        let of_the_two = scores.iter_rows().skip(a.trials.len()).flat_map(|row| &row[b.trials.len()..]);
        let score = of_the_two.map(|&score| f64::from(score)).sum::<f64>() / (a.own.len() * b.own.len()) as f64;
        let Some((curve, mean_of_two_writers)) = calibrate(&enrolment, [&a.trials, &b.trials], &scores) else {
            return Ok(None);
        };
        // The population's centre was found from its own writers, so two of them lie a little opposite about it. Two
        // from outside share its error, and lie as much alike. The two biases are less than twice the first, since
        // a part of it is the excess that every similarity loses.
        let as_if_inside = score + 1.5 * mean_of_two_writers.min(0.0);
        let calibration = if a.calibration == b.calibration { a.calibration } else { Calibration::SameSession };
        Ok(Some((curve.log10_ratio(as_if_inside, a.amount.min(b.amount)), calibration)))
    }
}

/// Whether some words are unlike the population's of their kind; not if it has too few of those to tell.
fn is_outside(population: &[Vec<Word<'_>>], words: &[Word<'_>]) -> bool {
    fn of_kind<'a>(words: &'a [Word<'a>], kind: Kind) -> Vec<&'a Word<'a>> {
        words.iter().filter(|word| word.record.kind == kind).collect()
    }
    let kind = main_kind(words);
    let writers: Vec<_> = population.iter().map(|own| of_kind(own, kind)).filter(|own| own.len() > 1).collect();
    writers.len() >= FEWEST_WRITERS && {
        let variation = Variation::learn(&writers);
        variation.foreignness(&variation.place(of_kind(words, kind))) > 1.0
    }
}

/// Each side against the other's specimens of a repeated text: the result that rests on more of them, or the farther.
fn closer_look([a, b]: &[Vec<Record>; 2]) -> Option<SameText> {
    let (words_of_a, words_of_b) = (Word::all_of(a), Word::all_of(b));
    let look = |(records, known, questioned): (&[Record], &[Word<'_>], &[Word<'_>])| {
        RepeatedText::among(known)?.measure(records, questioned)
    };
    let found =
        [(&a[..], &words_of_a[..], &words_of_b[..]), (b, &words_of_b, &words_of_a)].into_iter().filter_map(look);
    found.max_by(|a, b| a.specimens.cmp(&b.specimens).then(a.distance.total_cmp(&b.distance)))
}

/// One of the two inks, and portions of the population that are like it in kind and amount.
struct Side {
    trials: Vec<Portion>,
    /// More ink than the population's halves hold is cut into several portions, whose similarities are averaged.
    own: Vec<Portion>,
    /// The ink in one of its own portions.
    amount: f64,
    calibration: Calibration,
}

impl Side {
    /// `None` if there are no `words`, or the population has too little of their kind.
    fn new(enrolment: &Enrolment<'_>, words: &[usize]) -> Option<Self> {
        let kind = main_kind(words.iter().map(|&word| &enrolment.words[word]));
        let (calibration, halves) = halves(enrolment, |word| enrolment.words[word].record.kind == kind);
        let lengths = || halves.iter().map(|half| half.words.len());
        let usual_length = median(lengths()).filter(|_| !words.is_empty())?;
        // The ink is counted in words of the population, whose words may be longer or shorter than its own.
        let all_ink: f64 = halves.iter().map(|half| enrolment.amount(&half.words)).sum();
        let ink_a_word = all_ink / lengths().sum::<usize>() as f64;
        let length = (enrolment.amount(words) / ink_a_word.max(1e-9)).round() as usize;
        let (size, count) = (length.clamp(1, usual_length), (length / usual_length).clamp(1, words.len()));
        let portions_of = |half: &Portion| {
            let windows: Vec<&[usize]> =
                half.words.windows(size.min(half.words.len())).step_by(size.div_ceil(2)).collect();
            Vec::from_iter(
                spread(&windows, PORTIONS_A_HALF).iter().map(|words| Portion { words: words.to_vec(), ..*half }),
            )
        };
        Some(Self {
            trials: halves.iter().flat_map(portions_of).collect(),
            own: stretches(words, count).into_iter().map(|words| Portion { writer: 0, half: 0, words }).collect(),
            amount: enrolment.amount(words) / count as f64,
            calibration,
        })
    }
}

/// The samples of the second side whose ink the first side, `a`, has too.
fn identical(a: &[&Sample], [first, second]: &[Vec<Record>; 2]) -> Vec<IdenticalInk> {
    let known: HashMap<_, &Record> = first.iter().filter_map(|record| Some((record.fingerprint()?, record))).collect();
    let copy = |record: &Record| {
        let original = known.get(&record.fingerprint()?)?;
        Some(IdenticalInk::new(record, original, &a.iter().find(|sample| sample.id == original.sample)?.writer))
    };
    let mut copies: Vec<_> = second.iter().filter_map(copy).collect();
    copies.dedup();
    copies
}
