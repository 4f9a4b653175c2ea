//! A learnt encoder: small convolutional networks that name the writer of a third of a second of ink.
//!
//! There is one network for each fold. It first trains without the fold's held-out ink and scores it, so that the
//! calibration rests on ink that the network has never seen. It then trains on all the ink, and the networks' scores
//! are averaged.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::description::{Description, StretchScores, averaged};
use super::frames::{CHANNELS, Crop};
use crate::base::{Progress, Random, Result, seeded, spread};
use crate::math::{Matrix, add_scaled, mean_and_deviation};
use crate::nn::{Activity, Frames, LayerPlan, Lessons, Network, Readout, Recipe, Trainer, loss};
use crate::writers::enrolment::{Enrolment, Members, Word};
use crate::writers::folds::Fold;
use crate::writers::motion::Pen;
use crate::writers::settings::GallerySettings;

/// Together they see 140 ms. Deeper networks learnt the words rather than the hand.
const LAYERS: [LayerPlan; 3] = [
    LayerPlan { window: 8, stride: 2, padding: 3, channels: 64 },
    LayerPlan { window: 4, stride: 2, padding: 1, channels: 96 },
    LayerPlan { window: 1, stride: 1, padding: 0, channels: 256 },
];
/// The frames in a training crop.
const CROP: usize = 32;
/// A network sees this many crops times the root of the ticks in the gallery: 60 writers of 20 words take under a
/// minute, and ten times the ink three times as long.
const CROPS_A_ROOT_TICK: f32 = 760.0;
/// More passes over a small gallery gain nothing.
const MOST_EPOCHS: f32 = 80.0;
/// The share of its training that a network has had when it scores its fold.
const CALIBRATED_AT: f32 = 0.55;
/// How much more often the fold's held-out words come up from then on.
const CATCHING_UP: f32 = 2.0;
/// The crops of background ink for each of the gallery's, where there is enough of it.
const BACKGROUND_SHARE: f32 = 0.5;
const LABEL_SMOOTHING: f32 = 0.15;
/// Words on which the spread of a network's scores is measured.
const MEASURED_WORDS: usize = 200;

/// Its scores for other writers than a word's own have a standard deviation of 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    /// Each gives its share of the score.
    networks: Vec<Network>,
}

/// Random crops of words, each to be told by its writer.
struct Crops<'a> {
    enrolment: &'a Enrolment<'a>,
    /// The enrolled words, and then the background's.
    points: Vec<&'a [Pen]>,
    /// For each of those; the background's writers are numbered after the enrolled ones.
    writers: Vec<usize>,
    /// How often each comes up in an epoch.
    frequencies: Vec<f32>,
}

impl Lessons for Crops<'_> {
    type Target = usize;

    fn present(&self, words: &[usize], _: f32, random: &mut Random, input: &mut Frames) -> Vec<usize> {
        input.sizes = vec![[1, CROP]; words.len()];
        input.values.clear();
        for points in words.iter().map(|&word| self.points[word]) {
            Crop::random(points, CROP, random).draw(points, &mut input.values);
        }
        words.iter().map(|&word| self.writers[word]).collect()
    }

    fn correct(&self, scores: &mut [f32], writer: usize) {
        loss::smoothed_cross_entropy(scores, writer, LABEL_SMOOTHING);
    }
}

impl<'a> Crops<'a> {
    fn of(enrolment: &'a Enrolment<'a>, background: &'a [Vec<Word<'a>>]) -> Self {
        let enrolled =
            enrolment.members.iter().map(|own| Vec::from_iter(own.iter().map(|&word| &enrolment.words[word])));
        let by_writer: Vec<_> = enrolled.chain(background.iter().map(Vec::from_iter)).collect();
        let (known, others) = (enrolment.members.len(), enrolment.background.len());
        let mut crops = Self { enrolment, points: Vec::new(), writers: Vec::new(), frequencies: Vec::new() };
        for (writer, words) in by_writer.iter().enumerate() {
            let points: Vec<&[Pen]> = words.par_iter().map(|word| word.unsmoothed()).collect();
            // Every writer comes up equally often, and a long word more often than a short one.
            let weights = points.iter().map(|word| (word.len() as f32).powf(0.75));
            let share = if writer < known { 1.0 } else { (BACKGROUND_SHARE * known as f32 / others as f32).min(1.0) };
            let scale = 64.0 * share / weights.clone().sum::<f32>();
            crops.frequencies.extend(weights.map(|weight| weight * scale));
            crops.writers.extend(points.iter().map(|_| writer));
            crops.points.extend(points);
        }
        crops
    }

    /// How many crops each network sees.
    fn count(&self, effort: f32) -> usize {
        let known = self.writers.partition_point(|&writer| writer < self.enrolment.members.len());
        let ticks = self.points[..known].iter().map(|word| word.len()).sum::<usize>() as f32;
        let with_background = self.frequencies.iter().sum::<f32>() / self.frequencies[..known].iter().sum::<f32>();
        (effort * with_background * (CROPS_A_ROOT_TICK * ticks.sqrt()).min(MOST_EPOCHS * ticks / CROP as f32)) as usize
    }

    /// Trains on so many crops. Enrolled words that are not among `members` come up `others` times as often as usual.
    fn train(
        &self,
        network: Network,
        items: usize,
        (members, others): (&Members, f32),
        random: Random,
        progress: &dyn Progress,
    ) -> Result<Network> {
        let mut frequencies = self.frequencies.clone();
        for (all, kept) in self.enrolment.members.iter().zip(members) {
            all.iter().filter(|word| !kept.contains(word)).for_each(|&word| frequencies[word] *= others);
        }
        let recipe = Recipe { items, batch: 128, dropout: 0.1, muon_rate: 0.07, adam_rate: 0.02 };
        let mut trainer = Trainer::new(network, self, recipe, random);
        trainer.train_until(1.0, &frequencies, progress)?;
        Ok(trainer.network)
    }

    /// The networks as an encoder of `members`, with scores that are centred on them and have the usual spread.
    fn encoder(&self, mut networks: Vec<Network>, members: &Members) -> Encoder {
        let is_member: Vec<bool> = members.iter().map(|own| !own.is_empty()).collect();
        networks.iter_mut().for_each(|network| network.keep_scores(&is_member));
        let mut encoder = Encoder { networks };
        let of_others = |&word: &usize| {
            let scores = encoder.score(self.points[word], members.len()).into_iter().enumerate();
            Vec::from_iter(
                scores
                    .filter(|&(writer, _)| is_member[writer] && writer != self.writers[word])
                    .map(|(_, s)| f64::from(s)),
            )
        };
        let scores: Vec<f64> = spread(&members.concat(), MEASURED_WORDS).par_iter().flat_map_iter(of_others).collect();
        encoder.scale((mean_and_deviation(scores.into_iter()).1.max(1e-6) as f32).recip());
        encoder
    }
}

impl Description for Encoder {
    fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        settings: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)> {
        let background: Vec<_> = enrolment.background.iter().map(|writer| Word::all_of(&writer.records)).collect();
        let crops = Crops::of(enrolment, &background);
        let (count, writers) = (crops.count(settings.effort), enrolment.members.len());
        let early = (CALIBRATED_AT * count as f32) as usize;
        progress.begin("Training the encoder", (folds.len() * count) as u64);
        let of_fold = |(number, fold): (usize, &Fold)| {
            let random = |stage: &str| seeded(settings.seed, &format!("encoder {number} {stage}"));
            let sizes = [CHANNELS, writers + enrolment.background.len()];
            let untrained = Network::new(&LAYERS, true, sizes, Readout::EachItem, &mut random("start"));
            let network = crops.train(untrained, early, (&fold.members, 0.0), random("fold"), progress)?;
            let (encoder, asked) = (crops.encoder(vec![network.clone()], &fold.members), fold.asked_words());
            let scores: Vec<_> = asked.par_iter().map(|&word| encoder.score(crops.points[word], writers)).collect();
            let scores = averaged(Matrix::from_rows(writers, scores), asked.iter().map(|&word| &enrolment.words[word]));
            Ok((crops.train(network, count - early, (&fold.members, CATCHING_UP), random("all"), progress)?, scores))
        };
        let (networks, scores) = folds.par_iter().with_max_len(1).enumerate().map(of_fold).collect::<Result<_>>()?;
        Ok((crops.encoder(networks, &enrolment.members), scores))
    }

    fn stretch_scores(&self, words: &[Word<'_>], writers: usize) -> StretchScores {
        let scores: Vec<_> = words.par_iter().map(|word| self.score(word.unsmoothed(), writers)).collect();
        averaged(Matrix::from_rows(writers, scores), words)
    }

    /// A word's score is the mean of its frames' scores, so each span has its own part of it.
    fn losses(&self, word: &Word<'_>, spans: &[RangeInclusive<usize>], writer: usize) -> Option<Vec<f32>> {
        let (points, mut losses) = (word.unsmoothed(), vec![0.0; spans.len()]);
        let crop = Crop::whole(points, CROP);
        for network in &self.networks {
            let mut activity = shown(points);
            network.clone().with_readout(Readout::EachFrame).forward(&mut activity);
            let (frames, stride) = (activity.rows[0], crop.frames as f32 / activity.rows[0] as f32);
            for (frame, scores) in activity.scores.chunks_exact(activity.scores.len() / frames).enumerate() {
                let tick = (crop.tick((frame as f32 + 0.5) * stride).max(0.0) as usize).min(points.len() - 1);
                let span = spans.iter().position(|span| span.contains(&tick));
                span.into_iter().for_each(|span| losses[span] += scores[writer] / frames as f32);
            }
        }
        Some(losses)
    }

    fn fits(&self, writers: usize) -> bool {
        self.networks.iter().all(|network| network.classifies([1, CROP, CHANNELS], writers))
    }
}

impl Encoder {
    /// Multiplies every score.
    pub fn scale(&mut self, factor: f32) {
        self.networks.iter_mut().for_each(|network| network.sharpen(factor));
    }

    fn score(&self, points: &[Pen], writers: usize) -> Vec<f32> {
        let mut scores = vec![0.0; writers];
        let mut activity = shown(points);
        for network in &self.networks {
            network.forward(&mut activity);
            add_scaled(&mut scores, 1.0, &activity.scores);
        }
        scores
    }
}

/// A whole word as a network's input.
fn shown(points: &[Pen]) -> Activity {
    let (crop, mut activity) = (Crop::whole(points, CROP), Activity::default());
    activity.input.sizes = vec![[1, crop.frames]];
    crop.draw(points, &mut activity.input.values);
    activity
}
