//! Losses. Each takes a network's scores for one item, and leaves the loss's gradient in their place.

use crate::math::{log_add, softmax};

/// Cross-entropy with label smoothing: the share `smoothing` of the target is spread over all classes, which keeps the
/// scores of items that are learnt from growing without end.
pub fn smoothed_cross_entropy(scores: &mut [f32], class: usize, smoothing: f32) {
    softmax(scores);
    let each = smoothing / scores.len() as f32;
    scores.iter_mut().for_each(|slope| *slope -= each);
    scores[class] -= 1.0 - smoothing;
}

/// Cross-entropy, where the share `wrong_labels` of the labels is taken to be wrong: an item that contradicts all the
/// others pulls less.
pub fn robust_cross_entropy(scores: &mut [f32], class: usize, wrong_labels: f32) {
    softmax(scores);
    let label_is_right = scores[class] / (scores[class] + wrong_labels / scores.len() as f32);
    scores[class] -= 1.0;
    scores.iter_mut().for_each(|slope| *slope *= label_is_right);
}

const IMPOSSIBLE: f32 = -1e9;

/// The paths of connectionist temporal classification through some signs, which count from 1: a state for each sign,
/// and one for the blank before, between and after them.
struct Paths {
    states: Vec<usize>,
    /// For each frame and state, the log probability of its sign, and that of all paths that lead there.
    emissions: Vec<f32>,
    before: Vec<f32>,
}

impl Paths {
    /// `None` if there are too few rows for the signs.
    fn through(log_probabilities: &[f32], width: usize, signs: &[u16]) -> Option<Self> {
        let (frames, count) = (log_probabilities.len() / width, 2 * signs.len() + 1);
        if frames < signs.len().max(1) + signs.windows(2).filter(|pair| pair[0] == pair[1]).count() {
            return None;
        }
        let states =
            Vec::from_iter((0..count).map(|state| if state % 2 == 1 { usize::from(signs[state / 2]) } else { 0 }));
        let mut emissions = Vec::with_capacity(frames * count);
        log_probabilities.chunks_exact(width).for_each(|row| emissions.extend(states.iter().map(|&sign| row[sign])));
        let mut before = vec![IMPOSSIBLE; frames * count];
        before[..count.min(2)].copy_from_slice(&emissions[..count.min(2)]);
        for at in count..frames * count {
            let from = |back: usize, is_open: bool| if is_open { before[at - count - back] } else { IMPOSSIBLE };
            before[at] = log_add(log_add(from(0, true), from(1, at % count > 0)), from(2, skips(&states, at % count)))
                + emissions[at];
        }
        Some(Self { states, emissions, before })
    }
}

/// Whether a state may follow the sign before it with no blank between.
fn skips(states: &[usize], state: usize) -> bool {
    (3..states.len()).contains(&state) && states[state] != states[state - 2]
}

/// The log probability of some signs under CTC, given rows of log probabilities: the blank, and then each sign.
pub fn ctc_log_probability(log_probabilities: &[f32], width: usize, signs: &[u16]) -> f32 {
    let ends =
        |Paths { states, before, .. }| before.into_iter().rev().take(states.len().min(2)).fold(IMPOSSIBLE, log_add);
    Paths::through(log_probabilities, width, signs).map_or(IMPOSSIBLE, ends)
}

/// Connectionist temporal classification. Each row of `scores` has the blank and then each sign, and `signs` count
/// from 1. Too few rows for the signs teach nothing.
pub fn ctc(scores: &mut [f32], width: usize, signs: &[u16]) {
    let mut logs = scores.to_vec();
    for (row, logs) in scores.chunks_exact_mut(width).zip(logs.chunks_exact_mut(width)) {
        let total = softmax(row);
        logs.iter_mut().for_each(|log| *log -= total);
    }
    let Some(Paths { states, emissions, mut before }) = Paths::through(&logs, width, signs) else {
        return scores.fill(0.0);
    };
    let count = states.len();
    let mut after = Vec::from_iter((0..count).map(|state| if state + 2 >= count { 0.0 } else { IMPOSSIBLE }));
    for (frame, row) in scores.chunks_exact_mut(width).enumerate().rev() {
        let shares = &mut before[frame * count..][..count];
        shares.iter_mut().zip(&after).for_each(|(share, after)| *share += after);
        softmax(shares);
        states.iter().zip(shares).for_each(|(&sign, share)| row[sign] -= *share);
        after.iter_mut().zip(&emissions[frame * count..]).for_each(|(after, emission)| *after += emission);
        for state in 0..count {
            let to = |ahead: usize, is_open: bool| if is_open { after[state + ahead] } else { IMPOSSIBLE };
            after[state] = log_add(log_add(to(0, true), to(1, state + 1 < count)), to(2, skips(&states, state + 2)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ctc_gradient_is_that_of_the_sum_over_all_paths() {
        let scores = Vec::from_iter((0..15_u8).map(|at| f32::from(at * 7 % 5) / 2.0));
        let mut probabilities = scores.clone();
        probabilities.chunks_mut(3).for_each(|row| _ = softmax(row));
        for signs in [&[1, 2][..], &[2, 2], &[1, 2, 1]] {
            let (mut shares, mut total) = ([0.0; 15], 0.0);
            for code in 0..243_usize {
                let path = [1, 3, 9, 27, 81].map(|place| code / place % 3);
                if path
                    .chunk_by(|a, b| a == b)
                    .map(|run| run[0] as u16)
                    .filter(|&sign| sign > 0)
                    .eq(signs.iter().copied())
                {
                    let chance: f32 = (0..5).map(|frame| probabilities[3 * frame + path[frame]]).product();
                    (0..5).for_each(|frame| shares[3 * frame + path[frame]] += chance);
                    total += chance;
                }
            }
            let logs = Vec::from_iter(probabilities.iter().map(|probability| probability.ln()));
            assert!((ctc_log_probability(&logs, 3, signs) - f32::ln(total)).abs() < 1e-3);
            let mut gradient = scores.clone();
            ctc(&mut gradient, 3, signs);
            assert!(
                (0..15).all(|at| (gradient[at] - (probabilities[at] - shares[at] / total)).abs() < 1e-3),
                "{signs:?}"
            );
        }
    }
}
