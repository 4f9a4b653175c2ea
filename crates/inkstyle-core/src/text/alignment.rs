//! Forced alignment: which frames belong to which letter of a label. It is a hidden Markov model with one state a letter,
//! whose emissions and transitions a network gives for each frame.

use super::frames::Place;
use crate::math::{log_add, softmax};

/// What a letter's class gets at least, so that an unknown form is still cut where letters seem to start.
const LEAST_CLASS: f32 = 0.004;
/// Neighbouring frames say much the same, so each one's class counts for only so much.
const CLASS_WEIGHT: f32 = 0.6;
/// The log odds against a word that starts within a stroke, and against a line that starts within a letter or a word.
const JOINED_WORDS: f32 = -8.0;
const BROKEN_LETTER: f32 = -12.0;
/// The log odds for a letter that starts at a lift of the pen, beyond what the network says.
const AT_A_LIFT: f32 = 1.0;
const IMPOSSIBLE: f32 = -1e9;

/// A letter to be found: the number of its class, and whether it starts a word.
pub(super) type Wanted = (usize, bool);

/// Turns each frame's scores into probabilities: first that a letter starts there, then that of each class.
pub(super) fn make_probabilities(scores: &mut [f32], width: usize) {
    for row in scores.chunks_exact_mut(width) {
        row[0] = 1.0 / (1.0 + (-row[0].clamp(-9.0, 9.0)).exp());
        softmax(&mut row[1..]);
    }
}

/// For each frame, the probability of each letter. `None` if there are too few frames.
pub(super) fn posteriors(probabilities: &[f32], places: &[Place], letters: &[Wanted]) -> Option<Vec<f32>> {
    let (count, frames) = (letters.len(), places.len());
    if count == 0 || places.iter().filter(|place| !place.is_mark).count() < count {
        return None;
    }
    let rows = Vec::from_iter(probabilities.chunks_exact(probabilities.len() / frames));
    let emission = |frame: usize, letter: usize| {
        if places[frame].is_mark { 0.0 } else { CLASS_WEIGHT * (rows[frame][1 + letters[letter].0] + LEAST_CLASS).ln() }
    };
    let emissions = Vec::from_iter((0..frames * count).map(|at| emission(at / count, at % count)));
    // Staying, starting a letter, and starting a word.
    let moves = |(row, place): (&&[f32], &Place)| match (row[0].ln(), (1.0 - row[0]).ln()) {
        _ if place.is_mark => [0.0, IMPOSSIBLE, IMPOSSIBLE],
        _ if place.starts_line => [BROKEN_LETTER, BROKEN_LETTER / 2.0, 0.0],
        (start, stay) if place.starts_stroke => [stay, start + AT_A_LIFT, start + AT_A_LIFT],
        (start, stay) => [stay, start, start + JOINED_WORDS],
    };
    let moves = Vec::from_iter(rows.iter().zip(places).map(moves));
    let entering = |frame: usize, letter: usize| moves[frame][1 + usize::from(letters[letter].1)];
    let mut all = vec![IMPOSSIBLE; frames * count];
    all[0] = 0.0;
    for (frame, letter) in (1..frames).flat_map(|frame| (0..count.min(frame + 1)).map(move |letter| (frame, letter))) {
        let before = (frame - 1) * count + letter;
        let entered = if letter == 0 { IMPOSSIBLE } else { all[before - 1] + entering(frame, letter) };
        all[before + count] = log_add(all[before] + moves[frame][0], entered) + emissions[before + count];
    }
    let mut after = vec![IMPOSSIBLE; count];
    after[count - 1] = 0.0;
    for frame in (0..frames).rev() {
        let row = &mut all[frame * count..][..count];
        row.iter_mut().zip(&after).for_each(|(before, after)| *before += after);
        softmax(row);
        let onward = |after: &[f32], letter: usize| after[letter] + emissions[frame * count + letter];
        for letter in 0..count {
            let entered =
                if letter + 1 == count { IMPOSSIBLE } else { onward(&after, letter + 1) + entering(frame, letter + 1) };
            after[letter] = log_add(onward(&after, letter) + moves[frame][0], entered);
        }
    }
    Some(all)
}

/// Turns probabilities into the gradient of the loss, given each frame's `shares` in the letters.
pub(super) fn correct(probabilities: &mut [f32], shares: &[f32], letters: &[Wanted]) {
    /// Finding where letters start matters more than naming them.
    const START_WEIGHT: f32 = 3.0;
    let (width, mut reached) = (probabilities.len() / (shares.len() / letters.len()), -1.0);
    for (row, shares) in probabilities.chunks_exact_mut(width).zip(shares.chunks_exact(letters.len())) {
        let letter: f32 = shares.iter().zip(0_u16..).map(|(share, letter)| share * f32::from(letter)).sum();
        row[0] = START_WEIGHT * (row[0] - (letter - std::mem::replace(&mut reached, letter)).clamp(0.0, 1.0));
        shares.iter().zip(letters).for_each(|(share, (class, _))| row[1 + class] -= share);
    }
}
