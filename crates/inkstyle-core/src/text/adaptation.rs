//! Fitting a reader to one writer: by their unlabelled ink, and by the labels that they confirm.

use rayon::prelude::*;

use super::frames::{MOST_FRAMES, Script, Variant};
use super::reader::{Calibration, Method, scores};
use super::training::{BATCH, Example, Examples, frames_in};
use super::{Reader, Reading, ReadingChoices};
use crate::base::{Progress, Result, Unseen, grouped, seeded, spread};
use crate::ink::{Sample, Samples};
use crate::nn::{Activity, Network, Recipe, Trainer, loss};
use crate::recognition::Profile;

/// The passes over a writer's ink, and the least probability of a sign in a reading that is learnt from.
const PASSES: usize = 6;
const SURE_SIGN: f32 = 0.87;
/// The versions of a sample that a close reading looks at, and how far they stray from it.
const VARIANTS: usize = 4;
const STRAYING: f64 = 0.5;

/// The samples that are answered before the first labels are learnt; each later batch is as large as all before it.
const FIRST_BATCH: usize = 8;
/// More of a writer's samples would teach nothing new.
const MOST_TAUGHT: usize = 1000;

impl Reader {
    /// Reads each writer's samples with a reader that has adapted to them; see [`follow`](Self::follow).
    pub fn transcribe_adapting<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &ReadingChoices,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>> {
        let samples = samples.listed();
        progress.begin("Reading and adapting", samples.len() as u64);
        let follow = |(_, own): (_, Vec<usize>)| {
            let readings = self.follow(own.iter().map(|&at| samples[at]), choices, seed, &Unseen(progress))?;
            progress.step(own.len() as u64).map(|()| Vec::from_iter(own.into_iter().zip(readings)))
        };
        let writers = grouped(samples.iter().map(|sample| &sample.writer).zip(0..));
        let mut readings = writers.into_par_iter().map(follow).collect::<Result<Vec<_>>>()?.concat();
        readings.sort_by_key(|&(at, _)| at);
        Ok(readings.into_iter().map(|(_, reading)| reading).collect())
    }

    /// Reads one writer's samples. It first trains on its own surer readings of all their ink, and so learns their forms
    /// from the words in which the language leaves no doubt. A label is learnt only after its sample has been answered.
    /// The paper's recogniser narrows itself to the writer's style group instead.
    pub fn follow<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &ReadingChoices,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Reading>> {
        let samples = samples.listed();
        let network = match &self.method {
            Method::Network(network) => network,
            Method::Paper(transitions) => {
                return Self { method: Method::Paper(transitions.narrowed(&samples)), ..self.clone() }
                    .transcribe(&samples, choices, progress);
            }
        };
        let taught = spread(&samples, MOST_TAUGHT);
        let sure = |(sample, reading): (&&Sample, Reading)| {
            let best =
                reading.first().filter(|best| best.probability >= SURE_SIGN.powi(best.label.chars().count() as i32))?;
            self.example(&sample.ink, &best.label)
        };
        let guesses =
            Vec::from_iter(taught.iter().zip(self.read_closely(network, &taught, choices, seed)).filter_map(sure));
        let mut network = self.practised(network.clone(), &guesses, seed, progress)?;
        // Having learnt from its own readings, the network is surer of them than it should be.
        let calibration = Calibration { temperature: 2.0 * self.calibration.temperature, ..self.calibration };
        let humble = Self { calibration, ..self.clone() };
        let (mut readings, has_labels) = (Vec::new(), samples.iter().any(|sample| sample.label.is_some()));
        while readings.len() < samples.len() {
            let (answered, rest) = samples.split_at(readings.len());
            let known = answered.iter().filter_map(|sample| self.example(&sample.ink, sample.label.as_deref()?));
            network = self.practised(network, &Vec::from_iter(known), seed, progress)?;
            let batch =
                if has_labels && answered.len() < MOST_TAUGHT { answered.len().max(FIRST_BATCH) } else { rest.len() };
            readings.extend(humble.read_closely(&network, &rest[..batch.min(rest.len())], choices, seed));
        }
        Ok(readings)
    }

    /// The reader after it has learnt the hand and the words of the texts in a profile.
    pub fn adapted(&self, profile: &Profile, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let mut reader = self.clone().knowing_labels(profile.texts().map(|(label, _)| label));
        if let Method::Network(network) = &self.method {
            let known = Vec::from_iter(profile.texts().filter_map(|(label, ink)| self.example(ink, label)));
            reader.method = Method::Network(self.practised(network.clone(), &known, seed, progress)?);
        }
        Ok(reader)
    }

    fn practised(&self, network: Network, examples: &[Example], seed: u64, progress: &dyn Progress) -> Result<Network> {
        if examples.is_empty() {
            return Ok(network);
        }
        let batch = (BATCH / 4 * examples.len() / frames_in(examples)).min(examples.len()).max(4);
        let items = PASSES * examples.len();
        let recipe = Recipe { items, batch, dropout: 0.15, muon_rate: 0.008, adam_rate: 0.001 };
        let lessons = Examples { examples, signs: self.alphabet.len() };
        let mut trainer = Trainer::new(network, &lessons, recipe, seeded(seed, "adapting"));
        progress.begin("Learning the hand", items as u64);
        trainer.train_until(1.0, &vec![1.0; examples.len()], progress)?;
        Ok(trainer.network)
    }

    /// Reads each sample as written and in a few other slants and sizes, and scores each text that any of them finds on all.
    fn read_closely(
        &self,
        network: &Network,
        samples: &[&Sample],
        choices: &ReadingChoices,
        seed: u64,
    ) -> Vec<Reading> {
        let mut random = seeded(seed, "variants");
        let others = (1..VARIANTS).map(|_| Variant::random(STRAYING, &mut random));
        let variants = Vec::from_iter([Variant::PLAIN].into_iter().chain(others));
        let read = |activity: &mut Activity, sample: &&Sample| {
            let script = Script::of(&sample.ink);
            if 3 * script.length() / 2 > MOST_FRAMES {
                return self
                    .reading(&self.hypotheses(&[sample], choices.lexicon.as_ref(), activity).concat(), choices.top);
            }
            let scores = scores(network, variants.iter().map(|variant| (&script, variant)), activity);
            let mut found = Vec::from_iter(scores.iter().flat_map(|scores| {
                self.decoded(scores, choices.lexicon.as_ref()).into_iter().take(choices.top.max(5))
            }));
            found.sort_by(|a, b| a.signs.cmp(&b.signs));
            found.dedup_by(|a, b| a.signs == b.signs);
            for text in &mut found {
                let each =
                    scores.iter().map(|scores| loss::ctc_log_probability(scores, 1 + self.alphabet.len(), &text.signs));
                let by_ink = each.sum::<f32>() / scores.len() as f32;
                (text.score, text.by_ink) = (text.score - text.by_ink + by_ink, by_ink);
            }
            found.sort_by(|a, b| b.score.total_cmp(&a.score));
            self.reading(&found, choices.top)
        };
        samples.par_iter().map_init(Activity::default, read).collect()
    }
}
