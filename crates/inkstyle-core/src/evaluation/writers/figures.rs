//! From the answers to queries to rates with intervals.

use serde::Serialize;

use crate::math::{Estimate, ratio_cost};
use crate::writers::{Calibration, Identification};

/// Other writers' scores kept from each answer, evenly spread over the ranking.
const RIVALS: usize = 100;

/// One method's results for queries of one size. Rates are shares of 1; intervals come from resampling writers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// `default` or `paper`.
    pub method: &'static str,
    /// The words or characters in a query.
    pub size: usize,
    /// The number of queries put to the gallery of all writers.
    pub queries: usize,
    /// The writer is ranked first.
    pub top1: Estimate,
    /// The writer is among the first five.
    pub top5: Estimate,
    /// The equal error rate of accepting the writer and rejecting the others.
    pub eer: Estimate,
    /// The cost of the likelihood ratios: 0 is perfect, 1 says nothing. `None` without ratios.
    pub cllr: Option<Estimate>,
    /// With a quarter of the writers left out, an enrolled writer's query is matched to them.
    pub enrolled_matched: Option<Estimate>,
    /// And a stranger's query is matched to someone.
    pub strangers_matched: Option<Estimate>,
    /// What the ratios were calibrated on.
    pub calibration: Calibration,
}

/// What is kept of one answer.
#[derive(Clone)]
pub(super) struct QueryResult {
    size: usize,
    calibration: Calibration,
    outcome: Outcome,
}

#[derive(Clone)]
enum Outcome {
    Closed(Ranking),
    /// Whether it was matched to its writer.
    Enrolled(bool),
    /// Whether it was matched to anyone.
    Stranger(bool),
}

#[derive(Clone)]
struct Ranking {
    rank: usize,
    score: f64,
    rivals: Vec<f64>,
    cost: Option<f64>,
}

impl QueryResult {
    pub fn new(answer: &Identification, truth: &str, open: bool) -> Self {
        let outcome = match answer.candidates.iter().position(|candidate| &*candidate.writer == truth) {
            None => Outcome::Stranger(answer.matched().is_some()),
            Some(rank) if open => Outcome::Enrolled(rank == 0 && answer.matched().is_some()),
            Some(rank) => {
                let mut others = answer.candidates.clone();
                let own = others.remove(rank);
                let wrong: Option<f64> =
                    others.iter().map(|other| Some(ratio_cost(other.evidence.log10_lr?, false))).sum();
                let cost =
                    |(right, wrong): (f64, f64)| ratio_cost(right, true).midpoint(wrong / others.len().max(1) as f64);
                let step = others.len().div_ceil(RIVALS).max(1);
                let rivals = others.iter().skip(step / 2).step_by(step).map(|other| other.score).collect();
                Outcome::Closed(Ranking {
                    rank,
                    score: own.score,
                    rivals,
                    cost: own.evidence.log10_lr.zip(wrong).map(cost),
                })
            }
        };
        Self { size: answer.words, calibration: answer.calibration, outcome }
    }

    fn ranking(&self) -> Option<&Ranking> {
        if let Outcome::Closed(ranking) = &self.outcome { Some(ranking) } else { None }
    }
}

impl Ranking {
    /// Whether the writer is rejected, and the share of the others who are accepted.
    fn errors(&self, threshold: f64) -> [f64; 2] {
        let accepted = self.rivals.partition_point(|&score| score >= threshold);
        [f64::from(self.score < threshold), accepted as f64 / self.rivals.len().max(1) as f64]
    }
}

impl Figures {
    /// Takes the answers by writer. `None` if no query had this size.
    pub(super) fn of(answers: &[Vec<QueryResult>], size: usize, paper: bool, seed: u64) -> Option<Self> {
        let by_writer = |value: &dyn Fn(&QueryResult) -> Option<f64>| -> Vec<Vec<f64>> {
            answers
                .iter()
                .map(|own| own.iter().filter(|answer| answer.size == size).filter_map(value).collect())
                .collect()
        };
        let rate =
            |value: &dyn Fn(&Ranking) -> f64| Estimate::rate(&by_writer(&|answer| answer.ranking().map(value)), seed);
        let matched = |of_strangers: bool| {
            let value = |answer: &QueryResult| match answer.outcome {
                _ if answer.calibration == Calibration::None => None,
                Outcome::Stranger(matched) if of_strangers => Some(f64::from(matched)),
                Outcome::Enrolled(matched) if !of_strangers => Some(f64::from(matched)),
                _ => None,
            };
            Estimate::rate(&by_writer(&value), seed)
        };
        let closed: Vec<&QueryResult> =
            answers.iter().flatten().filter(|a| a.size == size && a.ranking().is_some()).collect();
        let threshold =
            equal_error_threshold(&closed.iter().filter_map(|answer| answer.ranking()).collect::<Vec<_>>())?;
        Some(Self {
            method: if paper { "paper" } else { "default" },
            size,
            queries: closed.len(),
            top1: rate(&|ranking| f64::from(ranking.rank == 0))?,
            top5: rate(&|ranking| f64::from(ranking.rank < 5))?,
            eer: rate(&|ranking| ranking.errors(threshold).iter().sum::<f64>() / 2.0)?,
            cllr: Estimate::mean(&by_writer(&|answer| answer.ranking()?.cost), seed),
            enrolled_matched: matched(false),
            strangers_matched: matched(true),
            calibration: closed[0].calibration,
        })
    }
}

/// The lowest of the writers' own scores at which no more others are accepted than writers are rejected.
fn equal_error_threshold(rankings: &[&Ranking]) -> Option<f64> {
    let mut scores: Vec<f64> = rankings.iter().map(|ranking| ranking.score).collect();
    scores.sort_by(f64::total_cmp);
    let too_low = |&threshold: &f64| {
        rankings.iter().map(|ranking| ranking.errors(threshold)).map(|[miss, alarms]| alarms - miss).sum::<f64>() > 0.0
    };
    scores.get(scores.partition_point(too_low)).or(scores.last()).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::writers::{Evidence, Verdict, WriterCandidate};

    #[test]
    fn figures_match_a_case_worked_out_on_paper() {
        let answer = |order: [(&str, f64); 2]| {
            let candidate = |(writer, score): (&str, f64)| WriterCandidate {
                writer: writer.into(),
                evidence: Evidence { log10_lr: Some(score), at_bound: false },
                score,
            };
            let (candidates, calibration) = (order.map(candidate).to_vec(), Calibration::SameSession);
            let answer = Identification {
                candidates,
                verdict: Verdict::Match,
                calibration,
                words: 1,
                identical: Vec::new(),
                margin: None,
                same_text: None,
            };
            [("a", false), ("a", true), ("stranger", true)]
                .map(|(truth, open)| QueryResult::new(&answer, truth, open))
                .to_vec()
        };
        let (right, wrong) = (answer([("a", 1.0), ("b", -1.0)]), answer([("b", 1.0), ("a", -1.0)]));
        let figures = Figures::of(&[right.clone(), right.clone(), right, wrong], 1, false, 0).unwrap();
        assert_eq!((figures.queries, figures.top1.value, figures.top5.value, figures.eer.value), (4, 0.75, 1.0, 0.25));
        assert!((figures.cllr.unwrap().value - (3.0 * 1.1_f64.log2() + 11_f64.log2()) / 4.0).abs() < 1e-12);
        assert_eq!([figures.enrolled_matched, figures.strangers_matched].map(|rate| rate.unwrap().value), [0.75, 1.0]);
    }
}
