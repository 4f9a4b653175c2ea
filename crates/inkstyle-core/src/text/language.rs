//! A character n-gram model with interpolated Kneser-Ney smoothing.

use std::collections::HashMap;

/// A history is the last few signs, each in so many bits; signs with higher numbers share one.
const BITS: u32 = 10;
const LONGEST_HISTORY: u32 = 6;
const DISCOUNT: f32 = 0.8;

/// The signs so far, the last in the lowest bits. Signs count from 1, and a text ends with 0.
pub(super) type History = u64;

#[derive(Clone, Debug, Default)]
pub(super) struct Language {
    /// For each length of history and each history, the signs that follow it and their counts.
    followers: Vec<HashMap<History, Vec<(u16, f32)>>>,
    signs: usize,
}

fn last(history: History, length: u32) -> History {
    history & ((1 << (BITS * length)) - 1)
}

pub(super) fn after(history: History, sign: u16) -> History {
    last(history << BITS | History::from(sign).min((1 << BITS) - 1), LONGEST_HISTORY)
}

impl Language {
    pub fn learn<'a>(texts: impl Iterator<Item = &'a Vec<u16>>, signs: usize) -> Self {
        let mut grams = Vec::new();
        for text in texts {
            text.iter().chain([&0]).fold(0, |history, &sign| {
                grams.push((history, sign));
                after(history, sign)
            });
        }
        // A shorter history counts the longer ones that it continues, and not how often it occurs.
        let mut followers = Vec::new();
        for length in (0..=LONGEST_HISTORY).rev() {
            grams.iter_mut().for_each(|gram| gram.0 = last(gram.0, length));
            grams.sort_unstable();
            let counts = |own: &[(History, u16)]| {
                own.chunk_by(|a, b| a == b).map(|same| (same[0].1, same.len() as f32)).collect()
            };
            followers.insert(0, grams.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, counts(own))).collect());
            grams.dedup();
        }
        Self { followers, signs }
    }

    pub fn log_probability(&self, history: History, sign: u16) -> f32 {
        let known =
            self.followers.iter().zip(0..).map_while(|(followers, length)| followers.get(&last(history, length)));
        let refine = |shorter: f32, followers: &Vec<(u16, f32)>| {
            let (own, all) = followers.iter().fold((0.0, 0.0), |(own, all), &(other, count)| {
                (if other == sign { count - DISCOUNT } else { own }, all + count)
            });
            (own + DISCOUNT * followers.len() as f32 * shorter) / all
        };
        known.fold(1.0 / (self.signs + 1) as f32, refine).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probabilities_add_up_to_one_and_favour_what_was_seen() {
        let language = Language::learn([vec![1, 2, 3], vec![1, 2, 1, 2, 3]].iter(), 4);
        for history in [0, after(after(0, 1), 2), after(0, 4)] {
            assert!(
                ((0..=4).map(|sign| language.log_probability(history, sign).exp()).sum::<f32>() - 1.0).abs() < 1e-5
            );
        }
        assert!(language.log_probability(after(0, 1), 2) > 0.5_f32.ln());
    }
}
