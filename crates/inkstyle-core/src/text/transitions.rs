//! The recogniser of Schomaker et al. (1994): a word is a sequence of cells of the stroke alphabet, and each letter is a
//! probabilistic network of the strokes that make it. The paper gives no details, so those here are ours.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;

use super::decoding::Hypothesis;
use super::lines::strokes_in_lines;
use super::signs::spelling;
use super::{Cutter, Lexicon, owner};
use crate::base::{Progress, Result, grouped};
use crate::ink::Sample;
use crate::math::{add_scaled, dot};
use crate::strokes::{Alphabet, Histogram, Step};

/// A letter cut into more strokes than this is taken for a bad cut.
const MOST_STROKES: usize = 9;
/// The strokes' worth of the alphabet's overall use that each state starts with.
const PRIOR_STROKES: f32 = 3.0;
/// A letter whose strokes are this much less likely than any strokes, as a natural log, is not looked at further.
const UNLIKELY: f32 = -7.0;
/// The log odds of a stroke that belongs to no letter, of a letter with no stroke of its own, and of a further word.
const STRAY_STROKE: f32 = -6.0;
const MISSING_LETTER: f32 = -8.0;
const NEXT_WORD: f32 = -7.0;
/// The prefixes of the lexicon that are kept at each stroke.
const BEAM: usize = 150;
/// A style group is this share of the writers: those whose strokes are most like the new writer's.
const GROUP: f32 = 0.25;

/// The letters' networks, with what they are made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Written", try_from = "Written")]
pub(super) struct Transitions {
    written: Arc<Written>,
    /// In the order of the signs.
    networks: Arc<[Path]>,
}

/// The strokes of the letters that each training writer wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Written {
    strokes: Alphabet,
    hands: Vec<Hand>,
}

impl From<Transitions> for Written {
    fn from(transitions: Transitions) -> Self {
        Arc::unwrap_or_clone(transitions.written)
    }
}

impl TryFrom<Written> for Transitions {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let is_letter = |(_, codes): &(u16, Vec<u16>)| {
            (1..=MOST_STROKES).contains(&codes.len())
                && codes.iter().all(|&code| usize::from(code) < 2 * Alphabet::CELLS)
        };
        let is_hand =
            |hand: &Hand| hand.histogram.counts.len() == Alphabet::CELLS && hand.letters.iter().all(is_letter);
        written.strokes.check()?;
        if written.hands.iter().all(is_hand) {
            Ok(Self::of(written))
        } else {
            Err("its letters do not fit its strokes".into())
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hand {
    histogram: Histogram,
    /// The number of each letter's sign, and its strokes as twice the cell, plus one after a lift of the pen.
    letters: Vec<(u16, Vec<u16>)>,
}

/// One way through a letter's network: the letter written in so many strokes.
#[derive(Debug)]
struct Path {
    sign: u16,
    log_share: f32,
    /// For each of its strokes and each code, the log of how much likelier the code is here than anywhere.
    states: Vec<Vec<f32>>,
}

fn code(step: &Step) -> u16 {
    2 * step.cell + u16::from(step.follows_lift)
}

/// Dots, bars and accents come in no fixed order, so they are left out.
fn body(strokes: &Alphabet, text: &Sample) -> Vec<Step> {
    let runs = strokes_in_lines(&text.ink);
    strokes.steps(text).into_iter().filter(|step| !runs[step.source[0]].is_mark).collect()
}

impl Transitions {
    pub fn learn(
        texts: &[&Sample],
        cutter: &Cutter,
        alphabet: &[char],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let writers = Vec::from_iter(grouped(texts.iter().map(|&text| (&text.writer, text))).into_values());
        let pieces = Vec::from_iter(
            writers.iter().map(|own| Vec::from_iter(own.iter().flat_map(|text| crate::ink::layout::words(text)))),
        );
        let words = Vec::from_iter(pieces.iter().map(|own| Vec::from_iter(own.iter().map(AsRef::as_ref))));
        let strokes = Alphabet::train(&words, true, seed, progress)?;
        let cuts = cutter.cut(writers.iter().flatten().copied(), progress)?;
        let letters_of = |(text, cut): (&&Sample, &super::Cut)| {
            let letters = cut.as_deref().unwrap_or_default();
            let owned = grouped(
                body(&strokes, text).iter().filter_map(|step| Some((owner(letters, step.source)?, code(step)))),
            );
            let numbered = |(letter, codes): (usize, Vec<u16>)| {
                let sign = alphabet.binary_search(spelling(&letters[letter].label).first()?).ok()?;
                (codes.len() <= MOST_STROKES).then_some((sign as u16 + 1, codes))
            };
            Vec::from_iter(owned.into_iter().filter_map(numbered))
        };
        let mut rest = &cuts[..];
        let hand = |own: &Vec<&Sample>| Hand {
            histogram: strokes.histogram(own),
            letters: own
                .par_iter()
                .zip(rest.split_off(..own.len()).unwrap_or_default())
                .flat_map_iter(letters_of)
                .collect(),
        };
        let hands = writers.iter().map(hand).collect();
        Ok(Self::of(Written { strokes, hands }))
    }

    /// With the letters of one writer's style group alone, and everyone's for the signs that the group never wrote.
    pub fn narrowed(&self, texts: &[&Sample]) -> Self {
        let own = self.written.strokes.histogram(texts).style_vector();
        let mut hands =
            Vec::from_iter(self.written.hands.iter().map(|hand| (dot(&own, &hand.histogram.style_vector()), hand)));
        hands.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (group, others) = hands.split_at((GROUP * hands.len() as f32).ceil() as usize);
        let known = BTreeSet::from_iter(group.iter().flat_map(|(_, hand)| &hand.letters).map(|letter| letter.0));
        let rest = others.iter().map(|(_, hand)| Hand {
            histogram: hand.histogram.clone(),
            letters: hand.letters.iter().filter(|letter| !known.contains(&letter.0)).cloned().collect(),
        });
        let hands = group.iter().map(|(_, hand)| Hand::clone(hand)).chain(rest).collect();
        Self::of(Written { strokes: self.written.strokes.clone(), hands })
    }

    fn of(written: Written) -> Self {
        let (letters, confusions) =
            (Vec::from_iter(written.hands.iter().flat_map(|hand| &hand.letters)), written.strokes.confusions());
        // The alphabet has more cells than a rare letter has strokes, so each stroke also counts for the cells near it.
        let smoothed = |codes: &mut dyn Iterator<Item = u16>| {
            let (mut counts, mut cells) = (vec![0.0; 2 * Alphabet::CELLS], vec![0.0; 2 * Alphabet::CELLS]);
            codes.for_each(|code| counts[usize::from(code)] += 1.0);
            for (code, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0.0) {
                add_scaled(
                    &mut cells[code % 2 * Alphabet::CELLS..][..Alphabet::CELLS],
                    count,
                    confusions.row(code / 2),
                );
            }
            Vec::from_iter((0..counts.len()).map(|code| cells[code % 2 * Alphabet::CELLS + code / 2]))
        };
        let overall = smoothed(&mut letters.iter().flat_map(|letter| letter.1.iter().copied()));
        let total = overall.iter().map(|count| count + 1.0).sum::<f32>();
        let by_sign = grouped(letters.iter().map(|letter| (letter.0, ())));
        let path = |((sign, length), own): ((u16, usize), Vec<&Vec<u16>>)| {
            let state = |at: usize| {
                let odds = |(count, overall): (f32, &f32)| {
                    (count * total / (overall + 1.0) + PRIOR_STROKES) / (own.len() as f32 + PRIOR_STROKES)
                };
                smoothed(&mut own.iter().map(|codes| codes[at]))
                    .into_iter()
                    .zip(&overall)
                    .map(odds)
                    .map(f32::ln)
                    .collect()
            };
            Path {
                sign,
                log_share: (own.len() as f32 / by_sign[&sign].len() as f32).ln(),
                states: (0..length).map(state).collect(),
            }
        };
        let networks =
            grouped(letters.iter().map(|(sign, codes)| ((*sign, codes.len()), codes))).into_iter().map(path).collect();
        Self { written: written.into(), networks }
    }

    /// For each stroke, the letters that may start there: each one's sign, its number of strokes and its log odds.
    fn interpretations(&self, codes: &[u16]) -> Vec<Vec<(u16, usize, f32)>> {
        let from = |start: usize| {
            let odds = |path: &Path| {
                let mut states = path.states.iter().zip(codes.get(start..start + path.states.len())?);
                let add = |sum: f32, (state, &code): (&Vec<f32>, &u16)| {
                    Some(sum + state[usize::from(code)]).filter(|&sum| sum > UNLIKELY)
                };
                Some((path.sign, path.states.len(), states.try_fold(path.log_share, add)?))
            };
            self.networks.iter().filter_map(odds).collect()
        };
        (0..codes.len()).map(from).collect()
    }

    /// The likeliest texts of a lexicon first, by Viterbi's search. Each `by_ink` is against the best string of any letters.
    pub fn read(&self, text: &Sample, lexicon: &Lexicon, alphabet: &[char]) -> Vec<Hypothesis> {
        let codes = Vec::from_iter(body(&self.written.strokes, text).iter().map(code));
        let letters = self.interpretations(&codes);
        // Each prefix is its parent and its last sign. Each stroke has the best score and prefix at each node of the lexicon.
        let (mut prefixes, mut beams) = (vec![(0, 0)], vec![BTreeMap::<usize, (f32, usize)>::new(); codes.len() + 1]);
        let (mut free, mut found) = (vec![f32::MIN; codes.len() + 1], Vec::new());
        (free[0], beams[0]) = (0.0, [(0, (0.0, 0))].into());
        for at in 0..=codes.len() {
            let mut beam = Vec::from_iter(
                std::mem::take(&mut beams[at]).into_iter().map(|(node, (score, prefix))| (score, node, prefix)),
            );
            beam.sort_by(|a, b| b.0.total_cmp(&a.0));
            beam.truncate(BEAM);
            let floor = beam.first().map_or(0.0, |best| best.0) + 3.0 * UNLIKELY;
            let starting = letters.get(at).map_or(&[][..], Vec::as_slice);
            for (length, odds) in starting
                .iter()
                .map(|&(_, length, odds)| (length, odds))
                .chain((at < codes.len()).then_some((1, STRAY_STROKE)))
            {
                free[at + length] = free[at + length].max(free[at] + odds);
            }
            while let Some((score, node, prefix)) = beam.pop() {
                let mut reach = |end: usize, node: usize, score: f32, prefix: usize| {
                    let best = beams[end].entry(node).or_insert((score, prefix));
                    *best = if score > best.0 { (score, prefix) } else { *best };
                };
                if at < codes.len() {
                    reach(at + 1, node, score + STRAY_STROKE, prefix);
                } else if lexicon.ends_word(node) {
                    found.push((score, prefix));
                }
                for (sign, child) in lexicon.next(node, alphabet) {
                    prefixes.push((prefix, sign));
                    let own = &starting[starting.partition_point(|letter| letter.0 < sign)..];
                    for &(_, length, odds) in own.iter().take_while(|letter| letter.0 == sign) {
                        reach(at + length, child, score + odds, prefixes.len() - 1);
                    }
                    let unwritten = match alphabet[usize::from(sign) - 1] {
                        ' ' if codes.get(at).is_some_and(|code| code % 2 == 1) => NEXT_WORD,
                        ' ' => continue,
                        accent if is_combining_mark(accent) => -0.5,
                        _ => MISSING_LETTER,
                    };
                    beam.extend((score + unwritten > floor).then_some((score + unwritten, child, prefixes.len() - 1)));
                }
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let spelt = |(score, prefix): (f32, usize)| {
            let back = std::iter::successors(Some(prefix), |&at| Some(prefixes[at].0)).take_while(|&at| at > 0);
            let signs = Vec::from_iter(back.map(|at| prefixes[at].1)).into_iter().rev().collect();
            Hypothesis { signs, by_ink: score - free[codes.len()], score }
        };
        let mut texts = Vec::<Hypothesis>::new();
        for text in found.into_iter().take(BEAM / 5).map(spelt) {
            texts.extend(texts.iter().all(|other| other.signs != text.signs).then_some(text));
        }
        texts
    }
}
