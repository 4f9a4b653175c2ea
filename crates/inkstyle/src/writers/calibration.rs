//! What a gallery's scores are worth, measured on its own held-out words.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::enrolment::Enrolment;
use super::folds::Fold;
use crate::ink::Kind;
use crate::stats::{RatioCurve, Trial, mean_and_deviation};

/// A gallery with fewer writers of at least two words gives no ratios.
pub(super) const FEWEST_WRITERS: usize = 5;
/// Nor does one with fewer held-out words.
const FEWEST_WORDS: usize = 15;
/// The numbers of words in the trial queries.
const SIZES: [usize; 7] = [1, 2, 3, 5, 8, 13, 20];
/// Other writers that each trial query is scored against.
const RIVALS: usize = 8;
/// What is left of a writer's own score on a good, a middling and a bad day. Trials from one sitting cannot show
/// this, and without it a writer's ink from another day would count against them. Characters need no
/// such allowance: a held-out one often lacks its writer's own example of the class, and understates already.
const DRIFTS: [f64; 3] = [1.0, 0.8, 0.6];
/// Less ink than this never gets a match: about one plain letter.
const LEAST_AMOUNT: f64 = 2.5;

/// What a likelihood ratio was calibrated on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Calibration {
    /// Ink from one sitting against ink from another.
    AcrossSessions,
    /// Ink from one sitting, or of unknown sittings. Writers vary more between days, so it can overstate.
    SameSession,
    /// The gallery has too little ink of this kind, and there is no ratio.
    None,
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AcrossSessions => "across-sessions",
            Self::SameSession => "same-session",
            Self::None => "none",
        })
    }
}

/// Gives the scores of all writers for any stretch of some list of words, such as [`Fold::asked_words`].
pub(super) type StretchScores = Box<dyn Fn(std::ops::Range<usize>) -> Vec<f32> + Send + Sync>;

/// The calibration for queries of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Calibrated {
    pub kind: Kind,
    pub calibration: Calibration,
    pub curve: RatioCurve,
    /// By rising amount of ink, the lead that few strangers reach.
    thresholds: Vec<(f64, f64)>,
}

impl Calibrated {
    pub fn fit(
        (kind, calibration): (Kind, Calibration),
        enrolment: &Enrolment<'_>,
        folds: &[(&Fold, StretchScores)],
    ) -> Option<Self> {
        let (mut trials, mut words, mut strangers) = (Vec::new(), 0, BTreeMap::<usize, Vec<(f64, f64)>>::new());
        let held_out =
            folds.iter().flat_map(|(fold, _)| fold.asked.iter().filter(|a| !fold.members[a.writer].is_empty()));
        let mut lengths: Vec<usize> =
            held_out.filter(|asked| asked.kind == kind).map(|asked| asked.words.len()).collect();
        lengths.sort_unstable();
        let longest = *lengths.get(lengths.len() / 2)?;
        for (fold, scores) in folds {
            let enrolled: Vec<usize> =
                (0..fold.members.len()).filter(|&writer| !fold.members[writer].is_empty()).collect();
            let (mut rivals, mut end) = (enrolled.iter().cycle(), 0);
            for asked in &fold.asked {
                end += asked.words.len();
                let is_stranger = fold.members[asked.writer].is_empty();
                for size in SIZES.into_iter().filter(|&size| asked.kind == kind && size <= longest) {
                    for (start, query) in
                        (end - asked.words.len()..).zip(asked.words.windows(size)).step_by(size.div_ceil(3))
                    {
                        let (scores, amount) = (scores(start..start + size), enrolment.amount(query));
                        let trial = |&writer: &usize| Trial {
                            score: scores[writer].into(),
                            amount,
                            same: writer == asked.writer,
                        };
                        trials.extend(rivals.by_ref().take(RIVALS).map(trial).filter(|trial| !trial.same));
                        if is_stranger {
                            let lead = lead(enrolled.iter().map(|&writer| scores[writer].into()).collect());
                            strangers.entry(size).or_default().push((amount, lead));
                        } else {
                            let drift = if (kind, calibration) == (Kind::Text, Calibration::SameSession) {
                                DRIFTS[start % DRIFTS.len()]
                            } else {
                                1.0
                            };
                            trials.push(Trial { score: drift * f64::from(scores[asked.writer]), amount, same: true });
                            words += usize::from(size == 1);
                        }
                    }
                }
            }
        }
        let curve = RatioCurve::fit(&trials, words).filter(|_| words >= FEWEST_WORDS && !strangers.is_empty())?;
        Some(Self {
            kind,
            calibration,
            curve,
            thresholds: strangers.values().map(|leads| threshold(leads, enrolment.members.len())).collect(),
        })
    }

    pub fn is_enough(&self, amount: f64) -> bool {
        amount >= LEAST_AMOUNT.max(self.curve.least_amount() / 2.0)
    }

    /// Whether a stranger would seldom give one writer such a lead over the others.
    pub fn is_beyond_strangers(&self, scores: Vec<f64>, amount: f64) -> bool {
        let after = self.thresholds.partition_point(|&(known, _)| known < amount);
        let threshold = match (after.checked_sub(1).map(|before| self.thresholds[before]), self.thresholds.get(after)) {
            (Some((a, low)), Some(&(b, high))) => low + (high - low) * (amount / a).ln() / (b / a).ln(),
            (Some((_, nearest)), None) | (None, Some(&(_, nearest))) => nearest,
            (None, None) => f64::INFINITY,
        };
        lead(scores) > threshold
    }
}

/// The best score over the root of the others' spread. Ink from another day scores lower with everyone, which the
/// spread allows for; its root, because a few writers show it poorly.
fn lead(mut scores: Vec<f64>) -> f64 {
    scores.sort_by(f64::total_cmp);
    let best = scores.pop().unwrap_or(0.0);
    best / mean_and_deviation(scores.into_iter()).1.max(1e-6).sqrt()
}

/// From strangers' (amount, lead): their mean amount, and a lead above most of theirs.
fn threshold(strangers: &[(f64, f64)], writers: usize) -> (f64, f64) {
    let (amount, _) = mean_and_deviation(strangers.iter().map(|stranger| stranger.0));
    let (mean, deviation) = mean_and_deviation(strangers.iter().map(|stranger| stranger.1));
    // The more writers there are, the likelier it is that one writes much as a stranger does.
    let strictness = (0.62 * (writers as f64).ln()).clamp(1.3, 1.9);
    (amount, mean + strictness * deviation)
}
