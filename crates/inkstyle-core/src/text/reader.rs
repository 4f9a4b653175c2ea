//! Reading words and lines.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::decoding::{Balance, Guide, Hypothesis, decode};
use super::frames::{CHANNELS, MOST_FRAMES, Script, Variant};
use super::language::Language;
use super::signs::spelling;
use super::{Cutter, Lexicon};
use crate::base::{Progress, Result};
use crate::ink::{Sample, Samples};
use crate::math::{log_softmax, softmax};
use crate::nn::{Activity, Network};

/// Empty frames at each end give a short word room for all its signs.
pub(super) const MARGIN: usize = 2;
/// Samples that go through the network together.
const READ_TOGETHER: usize = 8;

/// Reads text by any writer, with an open vocabulary. It holds the labels that it learnt from, but none of the ink.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reader {
    /// Sorted; accents are signs of their own.
    pub(super) alphabet: Vec<char>,
    /// For each frame, CTC's blank and then each sign.
    pub(super) network: Network,
    /// The distinct training labels, from which the language model is made.
    pub(super) texts: Arc<[Vec<u16>]>,
    pub(super) balance: Balance,
    pub(super) calibration: Calibration,
    pub(super) cutter: Cutter,
    /// The share of characters misread on the writers who were held out, if any were.
    pub(super) error: Option<f32>,
    #[serde(skip)]
    pub(super) language: Arc<OnceLock<Language>>,
}

/// From scores to probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Calibration {
    pub temperature: f32,
    /// The power of the best text's probability by the ink alone, which says how likely the truth is among the texts.
    pub doubt: f32,
}

impl Calibration {
    pub fn probabilities(self, found: &[Hypothesis]) -> Vec<f32> {
        let mut shares = Vec::from_iter(found.iter().map(|text| text.score / self.temperature));
        softmax(&mut shares);
        shares.into_iter().map(|share| share * (self.doubt * found[0].by_ink.min(0.0)).exp()).collect()
    }
}

/// What to read for.
#[derive(Clone, Debug)]
pub struct ReadingChoices {
    /// The most candidates for a sample.
    pub top: usize,
    /// The only words that may occur; without it, any text may.
    pub lexicon: Option<Lexicon>,
}

impl Default for ReadingChoices {
    fn default() -> Self {
        Self { top: 5, lexicon: None }
    }
}

/// A text that some ink may say.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextCandidate {
    /// The text.
    pub label: String,
    /// The probability that all of it is right.
    pub probability: f32,
}

/// What a sample may say, likeliest first. It is empty if the ink is too long, or fits no word of the lexicon.
pub type Reading = Vec<TextCandidate>;

impl Reader {
    /// Reads each sample. Its label and its writer are not looked at.
    pub fn transcribe<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &ReadingChoices,
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>> {
        let samples = samples.listed();
        progress.begin("Reading", samples.len() as u64);
        let read = |activity: &mut Activity, some: &[&Sample]| {
            let scripts = Vec::from_iter(some.iter().map(|sample| Script::of(&sample.ink)));
            let scores = self.scores(&Vec::from_iter(&scripts), activity);
            let readings = scripts.iter().zip(scores).map(|(script, scores)| {
                if script.length() > MOST_FRAMES { Vec::new() } else { self.reading(&scores, choices) }
            });
            progress.step(some.len() as u64).map(|()| Vec::from_iter(readings))
        };
        Ok(samples.par_chunks(READ_TOGETHER).map_init(Activity::default, read).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The cutter that was refined on the training text.
    pub fn cutter(&self) -> &Cutter {
        &self.cutter
    }

    /// The share of characters that it misread on the writers who were held out from its training, if any were.
    pub fn held_out_error(&self) -> Option<f32> {
        self.error
    }

    /// Checks a reader from a file, so that no use of it can panic.
    pub fn check(&self) -> Result<(), String> {
        let numbers =
            [self.balance.language, self.balance.bonus, self.calibration.doubt, self.calibration.temperature.recip()];
        let is_whole = self.network.frames_a_row(CHANNELS, 1 + self.alphabet.len()).is_some()
            && self.alphabet.len() < usize::from(u16::MAX)
            && self.cutter.is_whole()
            && numbers.iter().all(|number| number.is_finite());
        if is_whole { Ok(()) } else { Err("its networks do not fit its alphabet".into()) }
    }

    /// Each script's rows of log probabilities.
    pub(super) fn scores(&self, scripts: &[&Script], activity: &mut Activity) -> Vec<Vec<f32>> {
        activity.input = Default::default();
        scripts.iter().for_each(|script| _ = script.add_to(&mut activity.input, &Variant::PLAIN, MARGIN));
        self.network.forward(activity);
        let width = 1 + self.alphabet.len();
        activity.scores.chunks_exact_mut(width).for_each(log_softmax);
        let mut rest = &activity.scores[..];
        activity.rows.iter().map(|rows| rest.split_off(..rows * width).unwrap_or_default().to_vec()).collect()
    }

    pub(super) fn reading(&self, scores: &[f32], choices: &ReadingChoices) -> Reading {
        let language = || self.language.get_or_init(|| Language::learn(self.texts.iter(), self.alphabet.len()));
        let guide = choices.lexicon.as_ref().map_or_else(
            || Guide::Language(language(), self.balance),
            |lexicon| Guide::Lexicon(lexicon, &self.alphabet),
        );
        let (found, mut candidates) = (decode(scores, 1 + self.alphabet.len(), guide), Reading::new());
        for (text, probability) in found.iter().zip(self.calibration.probabilities(&found)) {
            let label = self.text(&text.signs);
            match candidates.iter_mut().find(|other| other.label == label) {
                Some(same) => same.probability += probability,
                None => candidates.push(TextCandidate { label, probability }),
            }
        }
        candidates.retain(|candidate| !candidate.label.is_empty());
        candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        candidates.truncate(choices.top);
        candidates
    }

    pub(super) fn text(&self, signs: &[u16]) -> String {
        let text = String::from_iter(signs.iter().map(|&sign| self.alphabet[usize::from(sign) - 1]).nfc());
        Vec::from_iter(text.split_whitespace()).join(" ")
    }

    /// `None` if the label has a sign that the alphabet lacks.
    pub(super) fn numbers(&self, label: &str) -> Option<Vec<u16>> {
        spelling(label).iter().map(|sign| Some(self.alphabet.binary_search(sign).ok()? as u16 + 1)).collect()
    }
}
