//! What a gallery's scores are worth, measured on its own held-out words.
//!
//! Those words are put to their fold as trial queries. Their scores against their own writer (target trials) and
//! against others (non-target trials) give the likelihood ratio. The queries of writers whom the fold lacks show how
//! far a stranger's best candidate can stand out, which a match must exceed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::descriptions::StretchScores;
use super::enrolment::Enrolment;
use super::folds::{Calibration, Fold};
use crate::ink::Kind;
use crate::math::{RatioCurve, Trial, mean_and_deviation, median};

/// With fewer held-out words the curve's four weights would be mostly chance, and there are no ratios.
const FEWEST_WORDS: usize = 15;
/// The numbers of words in the trial queries: evenly spaced in the logarithm, which is what the curve goes by.
const QUERY_SIZES: [usize; 7] = [1, 2, 3, 5, 8, 13, 20];
/// Non-target trials for each query. Target trials are the scarce ones, so more would add only time.
const OTHER_WRITERS: usize = 8;
/// What is left of a writer's own score on a good, a middling and a bad day. Trials from one sitting cannot show
/// this, and without it a writer's ink from another day would count against them. Characters need no such
/// allowance: a held-out one often lacks its writer's own example of the class, and understates already.
const SCORE_LEFT_ON_OTHER_DAYS: [f64; 3] = [1.0, 0.8, 0.6];
/// In writing sizes of up and down movement. Less ink than this, about one plain letter, never gets a match.
const LEAST_AMOUNT: f64 = 2.5;

/// The calibration for queries of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Calibrated {
    pub kind: Kind,
    pub calibration: Calibration,
    pub curve: RatioCurve,
    /// By rising amount of ink: the amount, and the [`lead`] that few strangers reach with it.
    thresholds: Vec<(f64, f64)>,
}

/// What the trial queries gave.
#[derive(Default)]
struct Trials {
    scores: Vec<Trial>,
    /// The target trials that share no ink: those of one word.
    single_words: usize,
    /// By the size of the query: the amount of ink and the lead of each stranger's query.
    strangers: BTreeMap<usize, Vec<(f64, f64)>>,
}

impl Trials {
    /// Asks windows of each size up to `longest` from a fold's held-out words of one kind.
    fn add_fold(
        &mut self,
        enrolment: &Enrolment<'_>,
        (fold, scores): &(&Fold, StretchScores),
        kind: Kind,
        longest: usize,
        days: &[f64],
    ) {
        let enrolled: Vec<usize> = (0..fold.members.len()).filter(|&writer| !fold.members[writer].is_empty()).collect();
        let (mut others, mut first_word) = (enrolled.iter().cycle(), 0);
        for asked in &fold.asked {
            for size in QUERY_SIZES.into_iter().filter(|&size| asked.kind == kind && size <= longest) {
                // Windows that overlap by more than two thirds would repeat each other.
                for (start, query) in (first_word..).zip(asked.words.windows(size)).step_by(size.div_ceil(3)) {
                    let (scores, amount) = (scores(start..start + size), enrolment.amount(query));
                    let score_of = |writer: &usize| f64::from(scores[*writer]);
                    let non_targets = others.by_ref().take(OTHER_WRITERS).filter(|&&writer| writer != asked.writer);
                    self.scores.extend(non_targets.map(|writer| Trial {
                        score: score_of(writer),
                        amount,
                        same: false,
                    }));
                    if fold.members[asked.writer].is_empty() {
                        self.strangers
                            .entry(size)
                            .or_default()
                            .push((amount, lead(enrolled.iter().map(score_of).collect())));
                    } else {
                        self.scores.push(Trial {
                            score: days[start % days.len()] * score_of(&asked.writer),
                            amount,
                            same: true,
                        });
                        self.single_words += usize::from(size == 1);
                    }
                }
            }
            first_word += asked.words.len();
        }
    }
}

impl Calibrated {
    /// `None` if the folds hold too little of this kind of ink.
    pub fn fit(
        (kind, calibration): (Kind, Calibration),
        enrolment: &Enrolment<'_>,
        folds: &[(&Fold, StretchScores)],
    ) -> Option<Self> {
        // Longer queries would come from a few prolific writers alone.
        let of_members =
            folds.iter().flat_map(|(fold, _)| fold.asked.iter().filter(|a| !fold.members[a.writer].is_empty()));
        let longest = median(of_members.filter(|asked| asked.kind == kind).map(|asked| asked.words.len()))?;
        let is_from_one_day = (kind, calibration) == (Kind::Text, Calibration::SameSession);
        let (mut trials, days) =
            (Trials::default(), if is_from_one_day { &SCORE_LEFT_ON_OTHER_DAYS[..] } else { &[1.0] });
        folds.iter().for_each(|fold| trials.add_fold(enrolment, fold, kind, longest, days));
        let are_enough = trials.single_words >= FEWEST_WORDS && !trials.strangers.is_empty();
        let curve = RatioCurve::fit(&trials.scores, trials.single_words).filter(|_| are_enough)?;
        let thresholds = trials.strangers.values().map(|leads| threshold(leads, enrolment.members.len())).collect();
        Some(Self { kind, calibration, curve, thresholds })
    }

    /// Whether a query has enough ink for a match: at least half as much as the smallest trials had.
    pub fn is_enough(&self, amount: f64) -> bool {
        amount >= LEAST_AMOUNT.max(self.curve.least_amount() / 2.0)
    }

    /// Whether a stranger would seldom give one writer such a lead over the others.
    pub fn is_beyond_strangers(&self, scores: Vec<f64>, amount: f64) -> bool {
        let after = self.thresholds.partition_point(|&(known, _)| known < amount);
        let threshold = match (after.checked_sub(1).map(|before| self.thresholds[before]), self.thresholds.get(after)) {
            (Some((less, low)), Some(&(more, high))) => low + (high - low) * (amount / less).ln() / (more / less).ln(),
            (Some((_, nearest)), None) | (None, Some(&(_, nearest))) => nearest,
            (None, None) => f64::INFINITY,
        };
        lead(scores) > threshold
    }
}

/// The best score over the root of the others' standard deviation, a mild form of test normalisation (T-norm). Ink
/// from another day scores lower with everyone, which the deviation allows for; its root, because a few writers show
/// it poorly.
fn lead(mut scores: Vec<f64>) -> f64 {
    scores.sort_by(f64::total_cmp);
    let best = scores.pop().unwrap_or(0.0);
    best / mean_and_deviation(scores.into_iter()).1.max(1e-6).sqrt()
}

/// From strangers' amounts and leads: their mean amount, and a lead above most of theirs.
fn threshold(strangers: &[(f64, f64)], writers: usize) -> (f64, f64) {
    let (amount, _) = mean_and_deviation(strangers.iter().map(|stranger| stranger.0));
    let (mean, deviation) = mean_and_deviation(strangers.iter().map(|stranger| stranger.1));
    // Standard deviations above the mean: 1.3, which a tenth of a normal distribution passes, up to 8 writers; 1.9,
    // which 3% pass, from 22 on. The more writers there are, the likelier it is that one writes much as a stranger does.
    let deviations = (0.62 * (writers as f64).ln()).clamp(1.3, 1.9);
    (amount, mean + deviations * deviation)
}
