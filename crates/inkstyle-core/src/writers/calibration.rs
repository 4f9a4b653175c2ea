//! What a gallery's scores are worth, measured on its own held-out words.
//!
//! Those words are put to their fold as trial queries. Their scores against their own writer (target trials) and
//! against others (non-target trials) give the likelihood ratio.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::folds::{Calibration, TrialQuery};
use crate::ink::Kind;
use crate::math::{RatioCurve, Trial};

/// With fewer held-out words the curve's four weights would be mostly chance, and there are no ratios.
const FEWEST_WORDS: usize = 15;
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
}

impl Calibrated {
    /// `None` if the folds hold too little of this kind of ink.
    pub fn fit(kind: Kind, calibration: Calibration, queries: &[TrialQuery<'_>]) -> Option<Self> {
        let is_from_one_day = (kind, calibration) == (Kind::Text, Calibration::SameSession);
        let (mut trials, days) = (Vec::new(), if is_from_one_day { &SCORE_LEFT_ON_OTHER_DAYS[..] } else { &[1.0] });
        for of_one_fold in queries.chunk_by(|a, b| Arc::ptr_eq(&a.enrolled, &b.enrolled)) {
            let mut others = of_one_fold[0].enrolled.iter().cycle();
            for query @ &TrialQuery { writer, amount, .. } in of_one_fold {
                let non_targets = others.by_ref().take(OTHER_WRITERS).filter(|&&other| other != writer);
                trials.extend(non_targets.map(|&other| Trial { score: query.score(other), amount, same: false }));
                let score = days[query.start % days.len()] * query.score(writer);
                trials.extend((!query.is_stranger).then_some(Trial { score, amount, same: true }));
            }
        }
        // Target trials of one word are the ones that share no ink.
        let independent = queries.iter().filter(|query| !query.is_stranger && query.words.len() == 1).count();
        let are_enough = independent >= FEWEST_WORDS && queries.iter().any(|query| query.is_stranger);
        Some(Self { kind, calibration, curve: RatioCurve::fit(&trials, independent).filter(|_| are_enough)? })
    }

    /// Whether a query has enough ink for a match: at least half as much as the smallest trials had.
    pub fn is_enough(&self, amount: f64) -> bool {
        amount >= LEAST_AMOUNT.max(self.curve.least_amount() / 2.0)
    }
}
