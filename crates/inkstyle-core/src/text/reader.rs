//! Reading words and lines.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::decoding::{Balance, Guide, Hypothesis, decode};
use super::frames::{CHANNELS, MOST_FRAMES, Script, Variant};
use super::language::Language;
use super::signs::spelling;
use super::transitions::Transitions;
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
    pub(super) method: Method,
    /// The training labels, from which the language model is made.
    pub(super) texts: Arc<[Vec<u16>]>,
    pub(super) balance: Balance,
    pub(super) calibration: Calibration,
    pub(super) cutter: Cutter,
    /// The share of characters misread on the writers who were held out, if any were.
    pub(super) error: Option<f32>,
    /// What is made from `texts` when it is first needed.
    #[serde(skip)]
    pub(super) derived: Arc<(OnceLock<Language>, OnceLock<Option<Lexicon>>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Method {
    /// It gives, for each frame, CTC's blank and then each sign.
    Network(Network),
    Paper(Transitions),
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
    /// The only words that may occur. Without it, any text may, or for the paper's method the words that it learnt from.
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
            let found = self.hypotheses(some, choices.lexicon.as_ref(), activity);
            progress
                .step(some.len() as u64)
                .map(|()| Vec::from_iter(found.iter().map(|found| self.reading(found, choices.top))))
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
        let fits = match &self.method {
            Method::Network(network) => network.frames_a_row(CHANNELS, 1 + self.alphabet.len()).is_some(),
            Method::Paper(_) => true,
        };
        let is_whole = fits
            && self.texts.iter().flatten().all(|&sign| (1..=self.alphabet.len()).contains(&usize::from(sign)))
            && self.alphabet.len() < usize::from(u16::MAX)
            && self.cutter.is_whole()
            && numbers.iter().all(|number| number.is_finite());
        if is_whole { Ok(()) } else { Err("its networks do not fit its alphabet".into()) }
    }

    /// The likeliest texts of each sample.
    pub(super) fn hypotheses(
        &self,
        samples: &[&Sample],
        lexicon: Option<&Lexicon>,
        activity: &mut Activity,
    ) -> Vec<Vec<Hypothesis>> {
        let scripts = Vec::from_iter(samples.iter().map(|sample| Script::of(&sample.ink)));
        let fits = scripts.iter().map(|script| script.length() <= MOST_FRAMES);
        match &self.method {
            Method::Network(network) => {
                let scores = scores(network, scripts.iter().map(|script| (script, &Variant::PLAIN)), activity);
                fits.zip(scores)
                    .map(|(fits, scores)| if fits { self.decoded(&scores, lexicon) } else { Vec::new() })
                    .collect()
            }
            Method::Paper(transitions) => {
                let own = || {
                    let texts = Vec::from_iter(self.texts.iter().map(|signs| self.text(signs)));
                    Lexicon::new(texts.iter().flat_map(|text| text.split(' '))).ok()
                };
                let lexicon = lexicon.or_else(|| self.derived.1.get_or_init(own).as_ref());
                let read = |(fits, sample): (bool, &&Sample)| {
                    Some(transitions.read(sample, lexicon.filter(|_| fits)?, &self.alphabet))
                };
                fits.zip(samples).map(read).map(Option::unwrap_or_default).collect()
            }
        }
    }

    /// The likeliest texts, given a network's [`scores`].
    pub(super) fn decoded(&self, scores: &[f32], lexicon: Option<&Lexicon>) -> Vec<Hypothesis> {
        let language = || self.derived.0.get_or_init(|| Language::learn(self.texts.iter(), self.alphabet.len()));
        let guide = lexicon.map_or_else(
            || Guide::Language(language(), self.balance),
            |lexicon| Guide::Lexicon(lexicon, &self.alphabet),
        );
        decode(scores, 1 + self.alphabet.len(), guide)
    }

    pub(super) fn reading(&self, found: &[Hypothesis], top: usize) -> Reading {
        let mut candidates = Reading::new();
        for (text, probability) in found.iter().zip(self.calibration.probabilities(found)) {
            let label = self.text(&text.signs);
            match candidates.iter_mut().find(|other| other.label == label) {
                Some(same) => same.probability += probability,
                None => candidates.push(TextCandidate { label, probability }),
            }
        }
        candidates.retain(|candidate| !candidate.label.is_empty());
        candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        candidates.truncate(top);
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

/// The rows of log probabilities of each script, as it is in its variant.
pub(super) fn scores<'a>(
    network: &Network,
    scripts: impl Iterator<Item = (&'a Script, &'a Variant)>,
    activity: &mut Activity,
) -> Vec<Vec<f32>> {
    activity.input = Default::default();
    scripts.for_each(|(script, variant)| _ = script.add_to(&mut activity.input, variant, MARGIN));
    network.forward(activity);
    let width = activity.scores.len() / activity.rows.iter().sum::<usize>();
    activity.scores.chunks_exact_mut(width).for_each(log_softmax);
    let mut rest = &activity.scores[..];
    activity.rows.iter().map(|rows| rest.split_off(..rows * width).unwrap_or_default().to_vec()).collect()
}
