//! Cross-validation inside a gallery. Each fold leaves out a fifth of the writers, who are then strangers, and a
//! stretch or a sitting of everyone else.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::descriptions::StretchScores;
use super::enrolment::{Enrolment, Members};
use crate::base::spread;
use crate::ink::Kind;
use crate::ink::splits::{dealt_by, stretches};
use crate::math::median;

/// A gallery with fewer writers of at least two words gives no ratios.
pub(super) const FEWEST_WRITERS: usize = 5;
const FOLDS: usize = 5;
/// More would only take longer.
const MOST_WRITERS_ASKED: usize = 150;
const MOST_WORDS_ASKED: usize = 20;

/// The numbers of words in the trial queries: evenly spaced in the logarithm, which is what the calibration goes by.
const QUERY_SIZES: [usize; 7] = [1, 2, 3, 5, 8, 13, 20];

/// What a likelihood ratio was calibrated on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Calibration {
    /// Ink from one sitting against ink from another.
    AcrossSessions,
    /// Ink from one sitting, or of unknown sittings. Writers vary more between days, so it can overstate.
    SameSession,
    /// The gallery has too little ink of this kind, and there is no ratio.
    None,
}

pub(super) struct Fold {
    /// What is learnt from; a stranger has no words.
    pub members: Members,
    pub asked: Vec<Asked>,
}

/// Held-out words of one writer and kind.
pub(super) struct Asked {
    pub writer: usize,
    pub kind: Kind,
    pub words: Vec<usize>,
}

impl Fold {
    /// All held-out words, in the order of `asked`.
    pub fn asked_words(&self) -> Vec<usize> {
        self.asked.iter().flat_map(|asked| &asked.words).copied().collect()
    }
}

/// Some held-out words of one writer, put to their fold.
pub(super) struct TrialQuery<'a> {
    pub writer: usize,
    /// Whether the fold lacks the writer.
    pub is_stranger: bool,
    /// The writers whom it has.
    pub enrolled: Arc<[usize]>,
    pub words: &'a [usize],
    pub amount: f64,
    /// The place of the first word among the fold's held-out words.
    pub start: usize,
    scores: Vec<f32>,
}

impl<'a> TrialQuery<'a> {
    /// Windows of each size from the folds' held-out words of one kind.
    pub fn all_of(kind: Kind, enrolment: &Enrolment<'_>, folds: &'a [Fold], scores: &[StretchScores]) -> Vec<Self> {
        // Longer queries would come from a few prolific writers alone.
        let of_members =
            folds.iter().flat_map(|fold| fold.asked.iter().filter(|asked| !fold.members[asked.writer].is_empty()));
        let longest = median(of_members.filter(|asked| asked.kind == kind).map(|asked| asked.words.len())).unwrap_or(0);
        let mut trials = Vec::new();
        for (fold, scores) in folds.iter().zip(scores) {
            let enrolled: Arc<[usize]> =
                (0..fold.members.len()).filter(|&writer| !fold.members[writer].is_empty()).collect();
            let mut first_word = 0;
            for asked in &fold.asked {
                let (writer, is_stranger) = (asked.writer, fold.members[asked.writer].is_empty());
                for size in QUERY_SIZES.into_iter().filter(|&size| asked.kind == kind && size <= longest) {
                    // Windows that overlap by more than two thirds would repeat each other.
                    for (start, words) in (first_word..).zip(asked.words.windows(size)).step_by(size.div_ceil(3)) {
                        let (enrolled, amount, scores) =
                            (enrolled.clone(), enrolment.amount(words), scores(start..start + size));
                        trials.push(Self { writer, is_stranger, enrolled, words, amount, start, scores });
                    }
                }
                first_word += asked.words.len();
            }
        }
        trials
    }

    pub fn score(&self, writer: usize) -> f64 {
        self.scores[writer].into()
    }
}

/// The folds, and the calibration that they give each kind of ink. No folds if they give none.
pub(super) fn plan(enrolment: &Enrolment<'_>) -> (Vec<Fold>, Vec<(Kind, Calibration)>) {
    let writers = enrolment.members.len();
    let mut folds: Vec<Fold> =
        (0..FOLDS).map(|_| Fold { members: vec![Vec::new(); writers], asked: Vec::new() }).collect();
    let mut calibrations = Vec::new();
    let kinds = [Kind::Text, Kind::Character].map(|kind| {
        let own: Members = enrolment.members.iter().map(|words| enrolment.of_kind(words, kind)).collect();
        (kind, parts(enrolment, &own, FOLDS - 1), own)
    });
    let ranks = ranks(writers, |writer| kinds.each_ref().map(|(_, (_, parts), _)| parts[writer].is_empty()));
    for (kind, (calibration, parts), own) in kinds {
        calibrations.extend((calibration != Calibration::None).then_some((kind, calibration)));
        let asked =
            spread(&Vec::from_iter((0..writers).filter(|&writer| !parts[writer].is_empty())), MOST_WRITERS_ASKED);
        for (writer, (own, parts)) in own.iter().zip(&parts).enumerate() {
            for (number, fold) in folds.iter_mut().enumerate() {
                let held_out = match part_in(number, ranks[writer], kind, calibration) {
                    None => own.as_slice(),
                    Some(part) => parts.get(part).map_or(&[][..], Vec::as_slice),
                };
                fold.members[writer].extend(own.iter().filter(|word| held_out.binary_search(word).is_err()));
                if !held_out.is_empty() && asked.contains(&writer) {
                    fold.asked.push(Asked {
                        writer,
                        kind,
                        words: held_out.iter().copied().take(MOST_WORDS_ASKED).collect(),
                    });
                }
            }
        }
    }
    folds.retain(|fold| !fold.asked.is_empty());
    (folds, calibrations)
}

/// Numbers the writers anew, those of one `group` in a row, so that dealing by these numbers gives each fold its
/// share of each group. One number serves both kinds of ink: a stranger must be missing from the gallery in both.
fn ranks<G: Ord>(writers: usize, group: impl Fn(usize) -> G) -> Vec<usize> {
    let (mut order, mut ranks) = (Vec::from_iter(0..writers), vec![0; writers]);
    order.sort_by_key(|&writer| group(writer));
    order.into_iter().enumerate().for_each(|(rank, writer)| ranks[writer] = rank);
    ranks
}

/// Which part of the writer with this rank a fold holds out; `None` if it holds out the whole writer.
fn part_in(fold: usize, rank: usize, kind: Kind, calibration: Calibration) -> Option<usize> {
    let as_stranger = rank % FOLDS;
    if fold == as_stranger {
        None
    } else if kind == Kind::Text && calibration == Calibration::SameSession {
        // Writers often copy one text. Holding out the same stretch of each keeps a query's words new to all.
        Some(if fold == FOLDS - 1 { as_stranger } else { fold })
    } else {
        Some((fold + FOLDS - 1 - as_stranger) % FOLDS)
    }
}

/// Each writer's words in 2 to `most` parts, each sorted, or in none: sittings if enough writers have several, and
/// otherwise consecutive stretches.
pub(super) fn parts(enrolment: &Enrolment<'_>, own: &Members, most: usize) -> (Calibration, Vec<Members>) {
    let sittings = |words: &[usize]| {
        dealt_by(words.iter().filter_map(|&word| Some((enrolment.words[word].record.session.as_ref()?, word))), most)
    };
    for calibration in [Calibration::AcrossSessions, Calibration::SameSession] {
        let split = |words: &Vec<usize>| -> Members {
            if calibration == Calibration::SameSession { stretches(words, most) } else { sittings(words) }
        };
        let parts: Vec<Members> =
            own.iter().map(split).map(|all| if all.len() < 2 { Vec::new() } else { all }).collect();
        if parts.iter().filter(|parts| !parts.is_empty()).count() >= FEWEST_WRITERS {
            return (calibration, parts);
        }
    }
    (Calibration::None, vec![Vec::new(); own.len()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::synthetic::Population;
    use crate::writers::enrolment::gather;

    #[test]
    fn every_fold_has_a_stranger_even_if_only_every_fifth_writer_has_enough_words() {
        let corpus = Population { writers: 25, words: 4, samples_per_class: 0, ..Population::default() }.corpus();
        let kept = corpus.samples.iter().enumerate().filter(|(at, _)| at % 4 == 0 || at % 20 < 4).map(|(_, word)| word);
        let writers = gather(Vec::new(), &Vec::from_iter(kept));
        let (folds, _) = plan(&Enrolment::of(writers.iter().map(|writer| writer.records.as_slice())));
        let strangers = |fold: &Fold| fold.asked.iter().filter(|asked| fold.members[asked.writer].is_empty()).count();
        assert_eq!(Vec::from_iter(folds.iter().map(strangers)), [1; FOLDS]);
    }
}
