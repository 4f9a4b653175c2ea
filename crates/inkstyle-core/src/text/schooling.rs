//! Training the network that cuts letters: on synthetic writing whose cuts are known, and on real words by its own
//! alignments.

use super::alignment::{self, Wanted};
use super::cutter::{Cutter, Labelled};
use super::frames::{CHANNELS, Place, Script, Variant};
use super::signs::signs;
use crate::base::{Progress, Random, Result, seeded};
use crate::nn::{Frames, LayerPlan, Lessons, Network, Readout, Recipe, Trainer};
use crate::synthetic::spelling::{self, Spelt};

/// Together they see two letters to each side.
const LAYERS: [LayerPlan; 7] = [LayerPlan { window: 5, stride: 1, padding: 2, channels: 64 }; 7];
/// The frames in one step of descent, and those of a synthetic phrase.
const BATCH: usize = 1600;
const FRAMES_A_PHRASE: usize = 55;
/// Refining shows each word at most so often, and at most so many frames in all: about ten seconds on two cores.
const MOST_PASSES: usize = 12;
const MOST_FRAMES: usize = 1_200_000;
/// The share of synthetic phrases among real words. They keep the cuts from drifting along the ligatures.
const SYNTHETIC_SHARE: f32 = 0.2;

struct School<'a> {
    cutter: &'a Cutter,
    /// The samples past these are synthetic, and new each time.
    real: &'a [&'a Labelled],
}

struct Lesson {
    places: Vec<Place>,
    letters: Vec<Wanted>,
    /// Each frame's share in each letter, if that is known.
    shares: Option<Vec<f32>>,
}

impl Lessons for School<'_> {
    type Target = Lesson;

    fn present(&self, samples: &[usize], _: f32, random: &mut Random, input: &mut Frames) -> Vec<Lesson> {
        *input = Frames::default();
        let lesson = |&sample: &usize| {
            if let Some(word) = self.real.get(sample) {
                let places = word.script.add_to(input, &Variant::random(0.8, random), 0);
                return Lesson { places, letters: self.cutter.wanted(&word.signs), shares: None };
            }
            let Spelt { label, ink, owners } = spelling::phrase(spelling::label(random), random);
            let places = Script::of(&ink).add_to(input, &Variant::random(1.0, random), 0);
            // Sign by sign, since a backslash here is a sign of its own and escapes nothing.
            let signs = label.char_indices().flat_map(|(at, _)| signs(&label[at..=at]));
            let letters = self.cutter.wanted(&Vec::from_iter(signs));
            let (mut shares, mut host) = (vec![0.0; places.len() * letters.len()], 0);
            for (place, shares) in places.iter().zip(shares.chunks_exact_mut(letters.len())) {
                let owner = owners[place.stroke][place.points[0].midpoint(place.points[1]).round() as usize];
                host = if place.is_mark { host } else { owner.max(host) };
                shares[host] = 1.0;
            }
            Lesson { places, letters, shares: Some(shares) }
        };
        samples.iter().map(lesson).collect()
    }

    fn correct(&self, scores: &mut [f32], Lesson { places, letters, shares }: Lesson) {
        alignment::make_probabilities(scores, 1 + self.cutter.classes.len());
        match shares.or_else(|| alignment::posteriors(scores, &places, &letters)) {
            Some(shares) => alignment::correct(scores, &shares, &letters),
            None => scores.fill(0.0),
        }
    }
}

impl Cutter {
    pub(super) fn untrained(random: &mut Random) -> Self {
        let classes = spelling::signs();
        Self {
            network: Network::new(&LAYERS, true, [CHANNELS, 1 + classes.len()], Readout::EachFrame, random),
            classes,
        }
    }

    /// Trains on so many synthetic phrases, and nothing else. The built-in cutter was made so.
    pub fn from_synthetic_writing(phrases: usize, progress: &dyn Progress) -> Result<Self> {
        let mut random = seeded(0, "synthetic cutter");
        let recipe =
            Recipe { items: phrases, batch: BATCH / FRAMES_A_PHRASE, dropout: 0.1, muon_rate: 0.03, adam_rate: 0.006 };
        Self::untrained(&mut random).trained(&[], recipe, random, progress)
    }

    /// The same cutter after some training on its own alignments of `words`. It must have their classes.
    pub(super) fn practised(self, words: &[&Labelled], seed: u64, progress: &dyn Progress) -> Result<Self> {
        let frames: usize = words.iter().map(|word| word.script.length()).sum();
        let each = ((1.0 - SYNTHETIC_SHARE) * (frames / words.len()) as f32 + SYNTHETIC_SHARE * FRAMES_A_PHRASE as f32)
            as usize;
        let items = (MOST_PASSES * frames).min(MOST_FRAMES) / each;
        let recipe = Recipe { items, batch: BATCH / 2 / each, dropout: 0.1, muon_rate: 0.015, adam_rate: 0.004 };
        let random = seeded(seed, "refining the cutter");
        self.trained(words, recipe, random, progress)
    }

    fn trained(self, real: &[&Labelled], recipe: Recipe, random: Random, progress: &dyn Progress) -> Result<Self> {
        let school = School { cutter: &self, real };
        let mut frequencies = vec![1.0; real.len() + 1];
        frequencies[real.len()] = (real.len() as f32 * SYNTHETIC_SHARE / (1.0 - SYNTHETIC_SHARE)).max(1.0);
        let mut trainer = Trainer::new(self.network.clone(), &school, recipe, random);
        progress.begin("Learning the letters", recipe.items as u64);
        trainer.train_until(1.0, &frequencies, progress)?;
        Ok(Self { network: trainer.network, classes: self.classes.clone() })
    }
}
