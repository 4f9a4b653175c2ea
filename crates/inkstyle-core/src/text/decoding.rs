//! From a network's CTC scores to texts, by prefix beam search.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Lexicon;
use super::language::{History, Language, after};
use crate::math::log_add;

const IMPOSSIBLE: f32 = -1e9;
/// The prefixes that are kept, with a language model and with a lexicon.
const BEAM: [usize; 2] = [12, 48];
/// A sign whose log probability in a frame is below this is not tried there, unless a lexicon asks for it.
const UNLIKELY: f32 = -7.0;
/// A prefix this far behind the best is dropped.
const HOPELESS: [f32; 2] = [12.0, 30.0];

/// How much the language model counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Balance {
    pub language: f32,
    /// What each sign gains, since the language model's every step is a loss.
    pub bonus: f32,
}

/// What may be written.
#[derive(Clone, Copy)]
pub(super) enum Guide<'a> {
    Language(&'a Language, Balance),
    /// With the reader's alphabet, whose first sign has the number 1.
    Lexicon(&'a Lexicon, &'a [char]),
}

/// A text, as the numbers of its signs.
#[derive(Clone)]
pub(super) struct Hypothesis {
    pub signs: Vec<u16>,
    /// The log probability that the network gives it.
    pub by_ink: f32,
    /// The same with the guide's part.
    pub score: f32,
}

struct Prefix {
    parent: usize,
    sign: u16,
    /// The language model's history, or the lexicon's node.
    state: History,
    by_guide: f32,
}

/// The likeliest texts first. Each row of `log_probabilities` has the blank and then each sign.
pub(super) fn decode(log_probabilities: &[f32], width: usize, guide: Guide<'_>) -> Vec<Hypothesis> {
    let mode = usize::from(matches!(guide, Guide::Lexicon(..)));
    let mut prefixes = vec![Prefix { parent: 0, sign: 0, state: 0, by_guide: 0.0 }];
    let mut children: HashMap<(usize, u16), usize> = HashMap::new();
    // For each prefix, the log probabilities of its paths that end in a blank and in its last sign.
    let (mut beam, mut next, mut options) = (vec![(0, [0.0, IMPOSSIBLE])], Vec::new(), Vec::new());
    for row in log_probabilities.chunks_exact(width) {
        if mode == 0 {
            options = (1..width).filter(|&sign| row[sign] > UNLIKELY).map(|sign| (sign as u16, 0)).collect();
        }
        for &(at, [blank, inked]) in &beam {
            let (either, last, state) = (log_add(blank, inked), prefixes[at].sign, prefixes[at].state);
            next.push((at, [either + row[0], if last == 0 { IMPOSSIBLE } else { inked + row[usize::from(last)] }]));
            if let Guide::Lexicon(lexicon, alphabet) = guide {
                options = lexicon.next(state as usize, alphabet).map(|(sign, node)| (sign, node as History)).collect();
            }
            for &(sign, node) in &options {
                let child = *children.entry((at, sign)).or_insert_with(|| {
                    let (state, gain) = match guide {
                        Guide::Language(language, balance) => (
                            after(state, sign),
                            balance.language * language.log_probability(state, sign) + balance.bonus,
                        ),
                        // Each further word must earn its place, or any ink could be spelt in short ones.
                        Guide::Lexicon(..) => (node, if node == 0 { -4.0 } else { 0.0 }),
                    };
                    prefixes.push(Prefix { parent: at, sign, state, by_guide: prefixes[at].by_guide + gain });
                    prefixes.len() - 1
                });
                next.push((child, [IMPOSSIBLE, if sign == last { blank } else { either } + row[usize::from(sign)]]));
            }
        }
        next.sort_by_key(|&(at, _)| at);
        let merged = next.chunk_by(|a, b| a.0 == b.0).map(|same| {
            let ends =
                same.iter().fold([IMPOSSIBLE; 2], |sum, (_, ends)| [0, 1].map(|end| log_add(sum[end], ends[end])));
            (log_add(ends[0], ends[1]) + prefixes[same[0].0].by_guide, same[0].0, ends)
        });
        let mut ranked = Vec::from_iter(merged);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        beam = ranked
            .iter()
            .take(BEAM[mode])
            .filter(|entry| entry.0 > ranked[0].0 - HOPELESS[mode])
            .map(|&(_, at, ends)| (at, ends))
            .collect();
        next.clear();
    }
    let finish = |(at, [blank, inked]): (usize, [f32; 2])| {
        let ending = match guide {
            Guide::Language(language, balance) => balance.language * language.log_probability(prefixes[at].state, 0),
            Guide::Lexicon(lexicon, _) => lexicon.ends_word(prefixes[at].state as usize).then_some(0.0)?,
        };
        let mut signs = Vec::from_iter(
            std::iter::successors(Some(at), |&at| Some(prefixes[at].parent))
                .take_while(|&at| at > 0)
                .map(|at| prefixes[at].sign),
        );
        signs.reverse();
        Some(Hypothesis {
            signs,
            by_ink: log_add(blank, inked),
            score: log_add(blank, inked) + prefixes[at].by_guide + ending,
        })
    };
    let mut found = Vec::from_iter(beam.into_iter().filter_map(finish));
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    found
}
