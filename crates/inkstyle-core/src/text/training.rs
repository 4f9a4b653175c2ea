//! Learning to read from labelled words or lines, and fitting a reader to one writer without labels.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::decoding::{Balance, Guide, Hypothesis, decode};
use super::frames::{CHANNELS, MOST_FRAMES, Script, Variant};
use super::language::Language;
use super::reader::{Calibration, MARGIN};
use super::signs::{edit_distance, spelling};
use super::{Cutter, Reader, Reading, ReadingChoices};
use crate::base::{Error, Message, Progress, Random, Result, Setting, Unseen, grouped, seeded, spread};
use crate::ink::{Kind, Sample, Samples};
use crate::nn::{Activity, Frames, LayerPlan, Lessons, Network, Readout, Recipe, Trainer, loss};
use crate::recognition::Training;

const WIDTH: usize = 128;
/// The first two halve the frames, to about three a letter; the others see four letters to each side.
const FIRST_LAYERS: [LayerPlan; 2] = [
    LayerPlan { window: 5, stride: 1, padding: 2, channels: 64 },
    LayerPlan { window: 4, stride: 2, padding: 1, channels: WIDTH },
];
const RESIDUAL_WINDOWS: [usize; 8] = [3, 5, 3, 5, 3, 5, 3, 5];
/// The frames in one step of descent.
const BATCH: usize = 4000;
/// A reader sees this many frames times the root of those in its data, and no sample more often than the second number.
const FRAMES_A_ROOT: f32 = 36_000.0;
const MOST_PASSES: f32 = 120.0;
/// Training stops this often to try the held-out writers.
const CHECKS: usize = 10;
/// One writer in so many is held out, and so many of their signs are read at most.
const HELD_OUT: usize = 20;
const MOST_SIGNS_TRIED: usize = 8000;

/// How a reader is trained.
pub struct ReaderTraining<'a> {
    /// The effort and the seed.
    pub training: Training,
    /// A reader to refine, in place of starting anew.
    pub start: Option<&'a Reader>,
    /// Is given the best reader so far, several times during the training.
    pub keep: Option<Keeper<'a>>,
}

type Keeper<'a> = &'a mut dyn FnMut(&Reader) -> Result<()>;

impl From<Training> for ReaderTraining<'_> {
    fn from(training: Training) -> Self {
        Self { training, start: None, keep: None }
    }
}

/// Some ink, and the numbers of its signs.
type Example = (Script, Vec<u16>);

struct Examples<'a> {
    examples: &'a [Example],
    signs: usize,
    distortion: f64,
}

impl<'a> Lessons for Examples<'a> {
    type Target = &'a [u16];

    fn present(&self, samples: &[usize], done: f32, random: &mut Random, input: &mut Frames) -> Vec<&'a [u16]> {
        *input = Frames::default();
        // Towards the end, the ink comes more as it was written.
        let strength = self.distortion * f64::from((4.0 * (1.0 - done)).clamp(0.5, 1.0));
        let show = |&sample: &usize| {
            let (script, signs) = &self.examples[sample];
            script.add_to(input, &Variant::random(strength, random), MARGIN);
            signs.as_slice()
        };
        samples.iter().map(show).collect()
    }

    fn correct(&self, scores: &mut [f32], signs: &[u16]) {
        loss::ctc(scores, 1 + self.signs, signs);
    }
}

fn frames_in(examples: &[Example]) -> usize {
    examples.iter().map(|(script, _)| script.length() + 2 * MARGIN).sum()
}

impl Reader {
    /// Learns from the labelled text among `samples`. A few writers are held out, to weigh the language model and to
    /// calibrate the probabilities.
    pub fn train<'a>(samples: impl Samples<'a>, how: ReaderTraining<'_>, progress: &dyn Progress) -> Result<Self> {
        let ReaderTraining { training, start, mut keep } = how;
        training.check()?;
        let has_label = |sample: &&Sample| sample.label.as_deref().is_some_and(|label| !label.trim().is_empty());
        let texts =
            Vec::from_iter(samples.listed().into_iter().filter(|sample| sample.kind == Kind::Text).filter(has_label));
        let (mut random, seed) = (seeded(training.seed, "reader"), training.seed);
        let mut reader = Self::untrained(&texts, start, &mut random)?;
        let [taught, held_out] = reader.split(&texts);
        if taught.is_empty() {
            let found = Message::new("there is no labelled text of a line or less to learn from");
            return Err(Error::TooLittleData(found.remedy(Setting::Kind, "text", "if the samples are words")));
        }
        reader.cutter = reader.cutter.refined(&texts, seed, progress)?;
        let earlier = reader.texts.to_vec();
        let distinct = |examples: &[&[Example]]| {
            BTreeSet::from_iter(examples.iter().copied().flatten().map(|(_, signs)| signs).chain(&earlier).cloned())
        };
        let unseen = Language::learn(distinct(&[&taught]).iter(), reader.alphabet.len());
        reader.texts = distinct(&[&taught, &held_out]).into_iter().collect();

        let (frames, gentleness) = (frames_in(&taught), if start.is_some() { 0.3 } else { 1.0 });
        let passes = training.effort * gentleness * (FRAMES_A_ROOT / (frames as f32).sqrt()).min(MOST_PASSES);
        let batch = (BATCH.min(frames / 8) * taught.len() / frames).max(4);
        let recipe = Recipe {
            items: (passes * taught.len() as f32).ceil() as usize,
            batch,
            dropout: 0.15,
            muon_rate: 0.03 * gentleness,
            adam_rate: 0.005 * gentleness,
        };
        let lessons = Examples { examples: &taught, signs: reader.alphabet.len(), distortion: 1.0 };
        let (mut trainer, mut best) = (Trainer::new(reader.network.clone(), &lessons, recipe, random), None::<Self>);
        progress.begin("Learning to read", recipe.items as u64);
        for check in 1..=CHECKS {
            trainer.train_until(check as f32 / CHECKS as f32, &vec![1.0; taught.len()], progress)?;
            reader.network = trainer.network.clone();
            reader.tune(&held_out, &unseen, check == CHECKS);
            // The last is calmer than any before it, so it takes more than chance to pass it over.
            let margin = if check == CHECKS { 1.2 } else { 1.0 };
            if best.as_ref().is_none_or(|best| reader.error <= best.error.map(|error| margin * error)) {
                keep.iter_mut().try_for_each(|keep| keep(&reader))?;
                best = Some(reader.clone());
            }
        }
        Ok(best.unwrap_or(reader))
    }

    /// With the alphabet of `texts`, and all that `start` knows.
    fn untrained(texts: &[&Sample], start: Option<&Self>, random: &mut Random) -> Result<Self> {
        let signs = texts.iter().flat_map(|sample| spelling(sample.label.as_deref().unwrap_or_default()));
        let alphabet = Vec::from_iter(BTreeSet::from_iter(
            signs.chain(start.into_iter().flat_map(|start| start.alphabet.clone())),
        ));
        if alphabet.len() > 10_000 {
            return Err(Error::Limit("the labels have more different signs than the limit of 10,000".into()));
        }
        let Some(start) = start else {
            let residual =
                RESIDUAL_WINDOWS.map(|window| LayerPlan { window, stride: 1, padding: window / 2, channels: WIDTH });
            let network = Network::new(
                &[&FIRST_LAYERS[..], &residual].concat(),
                true,
                [CHANNELS, 1 + alphabet.len()],
                Readout::EachFrame,
                random,
            );
            let (balance, calibration) =
                (Balance { language: 0.4, bonus: 0.8 }, Calibration { temperature: 1.5, doubt: 0.1 });
            let (texts, error, language) = Default::default();
            return Ok(Self {
                alphabet,
                network,
                texts,
                balance,
                calibration,
                cutter: Cutter::built_in(),
                error,
                language,
            });
        };
        let mut reader = Self { alphabet, language: Default::default(), ..start.clone() };
        let earlier = reader.alphabet.iter().map(|sign| start.alphabet.binary_search(sign).ok().map(|at| at + 1));
        reader.network.arrange_scores(&Vec::from_iter([Some(0)].into_iter().chain(earlier)));
        let is_whole =
            |signs: &&Vec<u16>| signs.iter().all(|&sign| (1..=start.alphabet.len()).contains(&usize::from(sign)));
        reader.texts =
            start.texts.iter().filter(is_whole).filter_map(|signs| reader.numbers(&start.text(signs))).collect();
        Ok(reader)
    }

    /// The examples to learn from, and those that are held out: whole writers, if there are enough.
    fn split(&self, texts: &[&Sample]) -> [Vec<Example>; 2] {
        let mut groups = Vec::from_iter(grouped(texts.iter().map(|&sample| (&sample.writer, sample))).into_values());
        if groups.len() < HELD_OUT {
            groups = texts.iter().map(|&sample| vec![sample]).collect();
        }
        let example = |sample: &&Sample| {
            Some((Script::of(&sample.ink), self.numbers(sample.label.as_deref()?)?))
                .filter(|(script, _)| script.length() < MOST_FRAMES / 8)
        };
        [false, true].map(|is_held_out| {
            let own = groups.iter().enumerate().filter(|(at, _)| (at % HELD_OUT == HELD_OUT / 2) == is_held_out);
            Vec::from_iter(own.flat_map(|(_, group)| group.iter().copied())).par_iter().filter_map(example).collect()
        })
    }

    /// Measures the error on `held_out` examples, whose labels `language` has not seen. Only the `last` time does it
    /// look for a better balance.
    fn tune(&mut self, held_out: &[Example], language: &Language, last: bool) {
        let signs: usize = held_out.iter().map(|(_, signs)| signs.len()).sum();
        let tried = spread(&Vec::from_iter(held_out), held_out.len() * MOST_SIGNS_TRIED / signs.max(1));
        let scripts = Vec::from_iter(tried.iter().map(|(script, _)| script));
        let scores: Vec<Vec<f32>> =
            scripts.par_chunks(8).flat_map_iter(|some| self.scores(some, &mut Activity::default())).collect();
        let truths = Vec::from_iter(tried.iter().map(|(_, signs)| self.text(signs)));
        let trial = |balance: Balance| {
            let found: Vec<Vec<Hypothesis>> = scores
                .par_iter()
                .map(|scores| decode(scores, 1 + self.alphabet.len(), Guide::Language(language, balance)))
                .collect();
            (
                Vec::from_iter(
                    found.iter().zip(&truths).map(|(found, truth)| edit_distance(&self.text(&found[0].signs), truth)),
                ),
                balance,
                found,
            )
        };
        let grid = [0.2, 0.4, 0.6, 0.9]
            .into_iter()
            .flat_map(|language| [1.0, 2.0, 3.0].map(|times| Balance { language, bonus: times * language }));
        // Too few signs would choose by chance.
        let others = grid.filter(|_| last && signs >= MOST_SIGNS_TRIED / 8);
        let best =
            [self.balance].into_iter().chain(others).map(trial).min_by_key(|(errors, ..)| errors.iter().sum::<usize>());
        let Some((errors, balance, found)) = best.filter(|_| !tried.is_empty()) else { return };
        let cost = |calibration: &Calibration| {
            let surprise = |(found, &errors): (&Vec<Hypothesis>, &usize)| {
                let best = calibration.probabilities(found)[0].clamp(1e-3, 1.0 - 1e-3);
                -if errors == 0 { best } else { 1.0 - best }.ln()
            };
            found.iter().zip(&errors).map(surprise).sum::<f32>()
        };
        let grid = [0.8, 1.0, 1.3, 1.7, 2.2, 3.0]
            .into_iter()
            .flat_map(|temperature| [0.02, 0.05, 0.1, 0.2, 0.4].map(|doubt| Calibration { temperature, doubt }));
        let calibration =
            grid.filter(|_| tried.len() >= 50).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(self.calibration);
        let error = errors.iter().sum::<usize>() as f32
            / truths.iter().map(|truth| truth.chars().count()).sum::<usize>() as f32;
        (self.balance, self.calibration, self.error) = (balance, calibration, Some(error));
    }

    /// Reads each writer's samples twice: the reader first trains on its own surer readings of them, and so learns their
    /// forms from the words in which the language leaves no doubt. Labels are not looked at.
    pub fn transcribe_adapting<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &ReadingChoices,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>> {
        /// The passes over a writer's ink, and the least probability of a sign in a reading that is learnt from.
        const PASSES: usize = 6;
        const SURE_SIGN: f32 = 0.9;
        let samples = samples.listed();
        let mut readings = self.transcribe(&samples, choices, progress)?;
        progress.begin("Adapting to each writer", samples.len() as u64);
        for (writer, own) in grouped(samples.iter().map(|sample| &sample.writer).zip(0..)) {
            let sure = |&at: &usize| {
                let best = readings[at]
                    .first()
                    .filter(|best| best.probability >= SURE_SIGN.powi(best.label.chars().count() as i32))?;
                Some((Script::of(&samples[at].ink), self.numbers(&best.label)?))
            };
            let examples = Vec::from_iter(own.iter().filter_map(sure));
            if examples.len() >= 4 {
                let batch = (BATCH / 4 * examples.len() / frames_in(&examples)).clamp(4, examples.len());
                let recipe =
                    Recipe { items: PASSES * examples.len(), batch, dropout: 0.15, muon_rate: 0.008, adam_rate: 0.001 };
                let lessons = Examples { examples: &examples, signs: self.alphabet.len(), distortion: 1.0 };
                let mut trainer = Trainer::new(
                    self.network.clone(),
                    &lessons,
                    recipe,
                    seeded(seed, &format!("adapting to {writer}")),
                );
                trainer.train_until(1.0, &vec![1.0; examples.len()], &Unseen(progress))?;
                let adapted = Self { network: trainer.network, ..self.clone() };
                let again = adapted.transcribe(own.iter().map(|&at| samples[at]), choices, &Unseen(progress))?;
                own.iter().zip(again).for_each(|(&at, reading)| readings[at] = reading);
            }
            progress.step(own.len() as u64)?;
        }
        Ok(readings)
    }
}
