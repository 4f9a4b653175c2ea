//! What it takes to name the best candidate: a score near that writer's usual one, well ahead of the next writer's,
//! for ink that lies within that writer's own variation; and more of all this than strangers reach.

use serde::{Deserialize, Serialize};

use super::enrolment::{Enrolment, Word};
use super::folds::TrialQuery;
use super::variation::{Place, Variation};
use crate::base::grouped;
use crate::ink::Kind;
use crate::math::mean_and_deviation;

/// What the margin loses for the runner-up's score, and for the logarithm of the distance from the writer. These and
/// the least margin come from a logistic regression over galleries of 5 to 45 real writers.
const RUNNER_UP: f64 = 0.37;
const DISTANCE: f64 = 0.21;
/// It holds the false matches of a gallery that has too few strangers to try. The second term is over the square of the
/// number of writers: what was learnt from a handful tells them from each other, but less well from anyone else.
const LEAST_MARGIN: [f64; 2] = [0.45, 3.0];
/// About one in a hundred of a writer's own queries lies farther from them than this.
pub(super) const OWN_VARIATION: f64 = 3.5;

/// For queries of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Matching {
    pub kind: Kind,
    pub variation: Variation,
    /// The score that each writer's own ink usually gets.
    levels: Vec<f64>,
    /// By rising amount of ink.
    thresholds: Vec<(f64, Threshold)>,
}

/// What a match takes with some amount of ink.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    /// The least margin.
    pub needed: f64,
    /// The trial queries of about this size whose writers were left out of the gallery.
    pub stranger_trials: usize,
    /// How many of them reached it.
    pub strangers_reaching: usize,
}

impl Matching {
    pub fn fit(kind: Kind, enrolment: &Enrolment<'_>, trials: &[TrialQuery<'_>]) -> Self {
        let words_of = |words: &[usize]| Vec::from_iter(words.iter().map(|&word| &enrolment.words[word]));
        let writers: Vec<Vec<&Word<'_>>> =
            enrolment.members.iter().map(|own| words_of(&enrolment.of_kind(own, kind))).collect();
        let levels = levels(enrolment, trials);
        let mut matching = Self { kind, variation: Variation::learn(&writers), levels, thresholds: Vec::new() };
        let stranger = |trial: &TrialQuery<'_>| {
            let mut ranking: Vec<(usize, f64)> =
                trial.enrolled.iter().map(|&writer| (writer, trial.score(writer))).collect();
            ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
            let distance = matching.distance(&matching.variation.place(words_of(trial.words)), ranking[0].0);
            (trial.words.len(), (trial.amount, matching.margin(&ranking, distance)))
        };
        let by_size = grouped(trials.iter().filter(|trial| trial.is_stranger).map(stranger));
        matching.thresholds = by_size.values().map(|margins| threshold(margins, writers.len())).collect();
        matching
    }

    /// How far some ink lies from a writer's. That of characters is halved: a writer may have several forms of one.
    pub fn distance(&self, place: &Place, writer: usize) -> f64 {
        self.variation.distance_from(place, writer) * if self.kind == Kind::Character { 0.5 } else { 1.0 }
    }

    /// About 1 for a writer's own ink and about 0 for a stranger's. `ranking` has writers and scores, best first.
    pub fn margin(&self, ranking: &[(usize, f64)], distance: f64) -> f64 {
        let ((writer, best), next) = (ranking[0], ranking.get(1).map_or(0.0, |next| next.1));
        // Ink that is nearer than usual is no likelier to be the writer's.
        (best - RUNNER_UP * next) / self.levels[writer] - DISTANCE * distance.max(0.7).ln()
    }

    /// Between the amounts that were tried, the margin goes by the logarithm, and the counts are the nearer one's.
    pub fn threshold(&self, amount: f64) -> Threshold {
        let after = self.thresholds.partition_point(|&(known, _)| known < amount).min(self.thresholds.len() - 1);
        let ((less, low), (more, high)) = (self.thresholds[after.saturating_sub(1)], self.thresholds[after]);
        let share = if less < more { ((amount / less).ln() / (more / less).ln()).clamp(0.0, 1.0) } else { 1.0 };
        Threshold { needed: low.needed + share * (high.needed - low.needed), ..if share < 0.5 { low } else { high } }
    }

    pub fn place<'a>(&self, words: &'a [Word<'a>]) -> Place {
        let own: Vec<&Word<'_>> = words.iter().filter(|word| word.record.kind == self.kind).collect();
        self.variation.place(own)
    }

    pub fn fits(&self, writers: usize) -> bool {
        self.variation.fits(writers) && self.levels.len() == writers && !self.thresholds.is_empty()
    }
}

/// The geometric mean of each writer's score for their own held-out words, and of all writers': a few words show the
/// first poorly.
fn levels(enrolment: &Enrolment<'_>, trials: &[TrialQuery<'_>]) -> Vec<f64> {
    let mut sums = vec![[0.0; 2]; enrolment.members.len()];
    for trial in trials.iter().filter(|trial| !trial.is_stranger && trial.words.len() == 1) {
        let weight = f64::from(enrolment.words[trial.words[0]].weight());
        sums[trial.writer][0] += weight * trial.score(trial.writer);
        sums[trial.writer][1] += weight;
    }
    let [score, weight] = [0, 1].map(|part| sums.iter().map(|sum| sum[part]).sum::<f64>());
    let usual = (score / weight).max(1e-6);
    let level = |&[score, weight]: &[f64; 2]| if weight > 0.0 { (score / weight).max(0.2 * usual) } else { usual };
    sums.iter().map(|sum| (usual * level(sum)).sqrt()).collect()
}

/// From strangers' amounts and margins: their mean amount, and a margin above most of theirs.
fn threshold(strangers: &[(f64, f64)], writers: usize) -> (f64, Threshold) {
    let (amount, _) = mean_and_deviation(strangers.iter().map(|stranger| stranger.0));
    let (mean, deviation) = mean_and_deviation(strangers.iter().map(|stranger| stranger.1));
    // Standard deviations above the mean: 1.3 up to 8 writers, whose folds leave so few that strangers stand out more
    // than they will; 1.9, which 3% of a normal distribution pass, from 22 on.
    let deviations = (0.62 * (writers as f64).ln()).clamp(1.3, 1.9);
    let needed = (LEAST_MARGIN[0] + LEAST_MARGIN[1] / (writers as f64).powi(2)).max(mean + deviations * deviation);
    let strangers_reaching = strangers.iter().filter(|stranger| stranger.1 > needed).count();
    (amount, Threshold { needed, stranger_trials: strangers.len(), strangers_reaching })
}
