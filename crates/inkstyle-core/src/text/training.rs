//! Learning to read from labelled words or lines.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::decoding::Balance;
use super::frames::{CHANNELS, MOST_FRAMES, Script, Variant};
use super::reader::{Calibration, MARGIN, Method};
use super::signs::spelling;
use super::transitions::Transitions;
use super::{Cutter, Reader};
use crate::base::{Error, Message, Progress, Random, Result, Setting, grouped, seeded};
use crate::ink::{Ink, Kind, Sample, Samples};
use crate::nn::{Frames, LayerPlan, Lessons, Network, Readout, Recipe, Trainer, loss};
use crate::recognition::Training;

const WIDTH: usize = 128;
/// The first two halve the frames, to about three a letter; the others see four letters to each side.
const FIRST_LAYERS: [LayerPlan; 2] = [
    LayerPlan { window: 5, stride: 1, padding: 2, channels: 64 },
    LayerPlan { window: 4, stride: 2, padding: 1, channels: WIDTH },
];
const RESIDUAL_WINDOWS: [usize; 8] = [3, 5, 3, 5, 3, 5, 3, 5];
/// The frames in one step of descent.
pub(super) const BATCH: usize = 4000;
/// A reader sees this many frames times the root of those in its data, and no sample more often than the second number.
const FRAMES_A_ROOT: f32 = 36_000.0;
const MOST_PASSES: f32 = 120.0;
/// Refining a reader takes this share of the passes.
const REFINING_SHARE: f32 = 0.3;
/// Weights that have learnt something already move at this share of the usual learning rate.
const GENTLE_RATE: f32 = 0.3;
/// Training stops this often to try the held-out writers.
const CHECKS: usize = 10;
/// A label counts for the language as often as it occurs, up to this.
const MOST_REPEATS: usize = 100;
/// One writer in so many is held out.
const HELD_OUT: usize = 20;

/// How a reader is trained.
pub struct ReaderTraining<'a> {
    /// The effort, the seed, and whether to train the 1994 paper's recogniser in place of a network.
    pub training: Training,
    /// A reader to refine, in place of starting anew.
    pub start: Option<&'a Reader>,
    /// Without a `start`, a reader whose weights take the place of random ones. Its signs and its language are not kept.
    pub pretrained: Option<&'a Reader>,
    /// Is given the best reader so far, several times during the training.
    pub keep: Option<Keeper<'a>>,
}

type Keeper<'a> = &'a mut dyn FnMut(&Reader) -> Result<()>;

impl From<Training> for ReaderTraining<'_> {
    fn from(training: Training) -> Self {
        Self { training, start: None, pretrained: None, keep: None }
    }
}

/// Some ink, and the numbers of its signs.
pub(super) type Example = (Script, Vec<u16>);

pub(super) struct Examples<'a> {
    pub examples: &'a [Example],
    pub signs: usize,
}

impl<'a> Lessons for Examples<'a> {
    type Target = &'a [u16];

    fn present(&self, samples: &[usize], done: f32, random: &mut Random, input: &mut Frames) -> Vec<&'a [u16]> {
        *input = Frames::default();
        // Towards the end, the ink comes more as it was written.
        let strength = f64::from((4.0 * (1.0 - done)).clamp(0.5, 1.0));
        let show = |&sample: &usize| {
            let (script, signs) = &self.examples[sample];
            script.add_to(input, &Variant::random(strength, random).hurried(random), MARGIN);
            signs.as_slice()
        };
        samples.iter().map(show).collect()
    }

    fn correct(&self, scores: &mut [f32], signs: &[u16]) {
        loss::ctc(scores, 1 + self.signs, signs);
    }
}

pub(super) fn frames_in(examples: &[Example]) -> usize {
    examples.iter().map(|(script, _)| script.length() + 2 * MARGIN).sum()
}

impl Reader {
    /// Learns from the labelled text among `samples`. A few writers are held out, to weigh the language model and to
    /// calibrate the probabilities.
    pub fn train<'a>(samples: impl Samples<'a>, how: ReaderTraining<'_>, progress: &dyn Progress) -> Result<Self> {
        let ReaderTraining { training, start, pretrained, mut keep } = how;
        training.check()?;
        if start.is_some_and(|start| training.paper || matches!(start.method, Method::Paper(_))) {
            return Err(Error::Settings(
                "the paper's recogniser cannot be refined; train it anew on all the text".into(),
            ));
        }
        let is_taught = |sample: &&Sample| {
            sample.kind == Kind::Text && sample.label.as_deref().is_some_and(|label| !label.trim().is_empty())
        };
        let is_short = |sample: &&Sample| Script::of(&sample.ink).length() < MOST_FRAMES / 8;
        let texts: Vec<&Sample> = samples.listed().into_par_iter().filter(is_taught).filter(is_short).collect();
        if texts.is_empty() {
            let found = Message::new("there is no labelled text of a line or less to learn from");
            return Err(Error::TooLittleData(found.remedy(Setting::Kind, "text", "if the samples are words")));
        }
        let (mut random, seed, [taught, held_out]) = (seeded(training.seed, "reader"), training.seed, split(&texts));
        let alphabet = alphabet_of(&texts, start)?;
        let earlier = start.or(pretrained).and_then(|earlier| earlier.network_for(&alphabet));
        let rate = if earlier.is_some() { GENTLE_RATE } else { 1.0 };
        let network = earlier.unwrap_or_else(|| new_network(alphabet.len(), &mut random));
        let reader = Self::untrained(alphabet, network.clone(), start);
        let mut reader =
            Self { cutter: reader.cutter.clone().refined(&texts, seed, progress)?, ..reader }.knowing(&taught);
        let mut finish = |reader: &Self| {
            let whole = reader.clone().knowing(&held_out);
            keep.iter_mut().try_for_each(|keep| keep(&whole)).map(|()| whole)
        };
        if training.paper {
            reader.method =
                Method::Paper(Transitions::learn(&taught, &reader.cutter, &reader.alphabet, seed, progress)?);
            reader.tune(&held_out, true);
            return finish(&reader);
        }

        let examples: Vec<Example> =
            taught.par_iter().filter_map(|text| reader.example(&text.ink, text.label.as_deref()?)).collect();
        let (frames, share) = (frames_in(&examples), if start.is_some() { REFINING_SHARE } else { 1.0 });
        let passes = training.effort * share * (FRAMES_A_ROOT / (frames as f32).sqrt()).min(MOST_PASSES);
        let recipe = Recipe {
            items: (passes * examples.len() as f32).ceil() as usize,
            batch: (BATCH.min(frames / 8) * examples.len() / frames).max(4),
            dropout: 0.15,
            muon_rate: 0.03 * rate,
            adam_rate: 0.005 * rate,
        };
        let lessons = Examples { examples: &examples, signs: reader.alphabet.len() };
        let (mut trainer, mut best) = (Trainer::new(network, &lessons, recipe, random), None::<Self>);
        progress.begin("Learning to read", recipe.items as u64);
        for check in 1..=CHECKS {
            trainer.train_until(check as f32 / CHECKS as f32, &vec![1.0; examples.len()], progress)?;
            reader.method = Method::Network(trainer.network.clone());
            reader.tune(&held_out, check == CHECKS);
            // The last is calmer than any before it, so it takes more than chance to pass it over.
            let margin = if check == CHECKS { 1.2 } else { 1.0 };
            if best.as_ref().is_none_or(|best| reader.error <= best.error.map(|error| margin * error)) {
                best = Some(finish(&reader)?);
            }
        }
        Ok(best.unwrap_or(reader))
    }

    /// With all that `start` knows of the language and of cutting.
    fn untrained(alphabet: Vec<char>, network: Network, start: Option<&Self>) -> Self {
        let method = Method::Network(network);
        if let Some(start) = start {
            let mut reader = Self { alphabet, method, error: None, ..start.clone() };
            reader.texts = start.texts.iter().filter_map(|signs| reader.numbers(&start.text(signs))).collect();
            return reader;
        }
        Self {
            alphabet,
            method,
            texts: Default::default(),
            balance: Balance { language: 0.4, bonus: 0.8 },
            calibration: Calibration { temperature: 1.5, doubt: 0.1 },
            cutter: Cutter::built_in(),
            error: None,
            derived: Default::default(),
        }
    }

    /// Its network, if it has one, with a score for each sign of another `alphabet`.
    fn network_for(&self, alphabet: &[char]) -> Option<Network> {
        let Method::Network(network) = &self.method else { return None };
        let (mut network, blank) = (network.clone(), Some(0));
        let own_scores = alphabet.iter().map(|sign| self.alphabet.binary_search(sign).ok().map(|at| at + 1));
        network.arrange_scores(&Vec::from_iter([blank].into_iter().chain(own_scores)));
        Some(network)
    }

    /// With the labels of some more `samples` in its language.
    fn knowing(self, samples: &[&Sample]) -> Self {
        self.knowing_labels(samples.iter().filter_map(|sample| sample.label.as_deref()))
    }

    pub(super) fn knowing_labels<'a>(self, labels: impl Iterator<Item = &'a str>) -> Self {
        let mut texts =
            Vec::from_iter(labels.filter_map(|label| self.numbers(label)).chain(self.texts.iter().cloned()));
        texts.sort_unstable();
        Self {
            texts: texts.chunk_by(|a, b| a == b).flat_map(|same| same.iter().take(MOST_REPEATS)).cloned().collect(),
            derived: Default::default(),
            ..self
        }
    }

    /// `None` if the label has a sign that the alphabet lacks, or the ink is more than a line.
    pub(super) fn example(&self, ink: &Ink, label: &str) -> Option<Example> {
        Some((Script::of(ink), self.numbers(label)?)).filter(|(script, _)| script.length() < MOST_FRAMES / 8)
    }
}

/// The signs of the labels and those of `start`, sorted.
fn alphabet_of(texts: &[&Sample], start: Option<&Reader>) -> Result<Vec<char>> {
    let signs = texts.iter().flat_map(|sample| spelling(sample.label.as_deref().unwrap_or_default()));
    let alphabet = BTreeSet::from_iter(signs.chain(start.into_iter().flat_map(|start| start.alphabet.clone())));
    if alphabet.len() > 10_000 {
        return Err(Error::Limit("the labels have more different signs than the limit of 10,000".into()));
    }
    Ok(Vec::from_iter(alphabet))
}

fn new_network(signs: usize, random: &mut Random) -> Network {
    let residual = RESIDUAL_WINDOWS.map(|window| LayerPlan { window, stride: 1, padding: window / 2, channels: WIDTH });
    Network::new(&[&FIRST_LAYERS[..], &residual].concat(), true, [CHANNELS, 1 + signs], Readout::EachFrame, random)
}

/// The samples to learn from, and those that are held out: whole writers, if there are enough.
fn split<'a>(texts: &[&'a Sample]) -> [Vec<&'a Sample>; 2] {
    let mut groups = Vec::from_iter(grouped(texts.iter().map(|&sample| (&sample.writer, sample))).into_values());
    if groups.len() < HELD_OUT {
        groups = texts.iter().map(|&sample| vec![sample]).collect();
    }
    [false, true].map(|is_held_out| {
        let own = groups.iter().enumerate().filter(|(at, _)| (at % HELD_OUT == HELD_OUT / 2) == is_held_out);
        own.flat_map(|(_, group)| group.iter().copied()).collect()
    })
}
