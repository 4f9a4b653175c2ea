//! Cross-validation inside a gallery. Each fold leaves out a fifth of the writers, who are then strangers, and a
//! stretch or a sitting of everyone else.

use super::calibration::{Calibration, FEWEST_WRITERS};
use super::enrolment::{Enrolment, Members};
use crate::base::spread;
use crate::ink::Kind;

const FOLDS: usize = 5;
/// More would only take longer.
const MOST_WRITERS_ASKED: usize = 150;
const MOST_WORDS_ASKED: usize = 20;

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

/// The folds, and the calibration that they give each kind of ink. No folds if they give none.
pub(super) fn plan(enrolment: &Enrolment<'_>) -> (Vec<Fold>, Vec<(Kind, Calibration)>) {
    let writers = enrolment.members.len();
    let mut folds: Vec<Fold> =
        (0..FOLDS).map(|_| Fold { members: vec![Vec::new(); writers], asked: Vec::new() }).collect();
    let mut calibrations = Vec::new();
    for kind in [Kind::Text, Kind::Character] {
        let own: Members = enrolment.members.iter().map(|words| enrolment.of_kind(words, kind)).collect();
        let (calibration, parts) = parts(enrolment, &own, FOLDS - 1);
        calibrations.extend((calibration != Calibration::None).then_some((kind, calibration)));
        // Numbered with the writers who have parts first, so that each fold gets its share of them.
        let mut order: Vec<usize> = (0..writers).collect();
        order.sort_by_key(|&writer| parts[writer].is_empty());
        let asked = spread(&order[..order.partition_point(|&writer| !parts[writer].is_empty())], MOST_WRITERS_ASKED);
        for (writer, (own, parts)) in own.iter().zip(&parts).enumerate() {
            for (number, fold) in folds.iter_mut().enumerate() {
                let held_out = match part_in(number, writer, kind, calibration) {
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

/// Which of a writer's parts a fold holds out; `None` if it holds out the whole writer.
fn part_in(fold: usize, writer: usize, kind: Kind, calibration: Calibration) -> Option<usize> {
    let as_stranger = writer % FOLDS;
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
    let sittings = |words: &Vec<usize>| {
        let sessions = enrolment.by_session(words);
        let part = |part: usize| {
            let mut words: Vec<usize> = sessions.iter().skip(part).step_by(most).flatten().copied().collect();
            words.sort_unstable();
            words
        };
        (0..sessions.len().min(most)).map(part).collect()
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

/// `words` in at most `most` consecutive stretches of even length, none empty.
pub(super) fn stretches(words: &[usize], most: usize) -> Members {
    let count = words.len().min(most);
    (0..count).map(|part| words[part * words.len() / count..(part + 1) * words.len() / count].to_vec()).collect()
}
