//! Training on ever new distorted copies.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::layer::{Gradient, add, multiply, rows_of};
use super::optimiser::{Adam, Muon};
use super::{Activity, Network};
use crate::base::{Progress, Random, Result, seeded};
use crate::recognition::distortion::{distorted, non_character};
use crate::recognition::numeric::softmax;
use crate::recognition::trace::Trace;

/// A batch is always split this many ways, so that its sums do not depend on the thread count.
const SHARDS: usize = 4;
/// The share of the copies that are no character.
const NON_CHARACTERS: f64 = 0.02;
/// The share of the labels that is taken to be wrong.
const WRONG_LABELS: f32 = 0.02;
/// The share of an embedding that is hidden from the scores, so that no class leans on one feature.
const DROPOUT: f32 = 0.3;
const WARM_UP_STEPS: f32 = 20.0;

/// What a network is to learn. Its last class is "none of these".
pub(in crate::recognition) struct Lessons<'a> {
    pub traces: &'a [Trace],
    pub classes: &'a [usize],
    /// How many copies it sees in all.
    pub copies: usize,
}

/// A network in training, which can be stopped to be looked at.
pub(in crate::recognition) struct Trainer<'a> {
    pub network: Network,
    lessons: &'a Lessons<'a>,
    random: Random,
    shards: Vec<Shard>,
    shard_size: usize,
    /// For each layer's weights and biases.
    optimisers: Vec<(Muon, Adam)>,
    /// The same for the scores.
    last_optimisers: (Adam, Adam),
    steps_done: usize,
}

struct Shard {
    random: Random,
    activity: Activity,
    /// The layers', then the scores'.
    gradients: Vec<Gradient>,
    /// The factor on each value of the embeddings.
    kept: Vec<f32>,
    slopes: Vec<f32>,
    spare: Vec<f32>,
}

impl<'a> Trainer<'a> {
    pub fn new(network: Network, lessons: &'a Lessons<'a>, mut random: Random) -> Self {
        let shard = |_| Shard {
            random: seeded(random.random(), "shard"),
            activity: Activity::default(),
            gradients: vec![Gradient::default(); network.layers.len() + 1],
            kept: Vec::new(),
            slopes: Vec::new(),
            spare: Vec::new(),
        };
        Self {
            shards: (0..SHARDS).map(shard).collect(),
            shard_size: (lessons.copies / 3000).clamp(16, 48),
            optimisers: network.layers.iter().map(|_| Default::default()).collect(),
            last_optimisers: Default::default(),
            steps_done: 0,
            network,
            lessons,
            random,
        }
    }

    /// Trains until `share` of the copies are seen, one [`Progress`] step a copy. `frequencies` says how often each
    /// sample comes up in a round; one at least must be 1 or more.
    pub fn train_until(&mut self, share: f32, frequencies: &[f32], progress: &dyn Progress) -> Result<()> {
        let batch_size = SHARDS * self.shard_size;
        let steps = self.lessons.copies.div_ceil(batch_size);
        // The more often a sample is seen, the more its copies must differ.
        let rounds = self.lessons.copies as f32 / self.lessons.traces.len() as f32;
        let strength = (0.8 + 0.2 * rounds.ln()).clamp(1.1, 1.8);
        let mut queue: Vec<usize> = Vec::new();
        while (self.steps_done as f32) < share * steps as f32 {
            while queue.len() < batch_size {
                for (sample, frequency) in frequencies.iter().enumerate() {
                    queue.extend(std::iter::repeat_n(sample, (frequency + self.random.random::<f32>()) as usize));
                }
                queue.shuffle(&mut self.random);
            }
            let (batch, done) = (queue.split_off(queue.len() - batch_size), self.steps_done as f32 / steps as f32);
            self.shards.par_iter_mut().zip(batch.par_chunks(self.shard_size)).for_each(|(shard, samples)| {
                shard.study(&self.network, self.lessons, samples, strength * (1.0 - 0.5 * done * done));
            });
            self.steps_done += 1;
            self.descend((1.0 - done).min(self.steps_done as f32 / WARM_UP_STEPS));
            progress.step(batch_size as u64)?;
        }
        Ok(())
    }

    /// Steps against the shards' summed gradients, at `pace` times the full rates.
    fn descend(&mut self, pace: f32) {
        let [total, others @ ..] = &mut self.shards[..] else { return };
        for (sum, term) in others.iter().flat_map(|other| other.gradients.iter().enumerate()) {
            add(&mut total.gradients[sum].weights, &term.weights);
            add(&mut total.gradients[sum].biases, &term.biases);
        }
        let (muon_rate, adam_rate) = (0.05 * pace, 0.006 * pace);
        let Network { layers, weights, biases, .. } = &mut self.network;
        let parts = layers.par_iter_mut().zip(&mut self.optimisers).zip(&total.gradients);
        parts.for_each(|((layer, (muon, adam)), gradient)| {
            muon.step(&mut layer.weights, &gradient.weights, muon_rate, 0.05);
            adam.step(&mut layer.biases, &gradient.biases, adam_rate, 0.0);
        });
        let gradient = &total.gradients[layers.len()];
        self.last_optimisers.0.step(weights.values_mut(), &gradient.weights, adam_rate, 0.3);
        self.last_optimisers.1.step(biases, &gradient.biases, adam_rate, 0.0);
    }
}

impl Shard {
    /// Finds the gradients on distorted copies of `samples`.
    fn study(&mut self, network: &Network, lessons: &Lessons<'_>, samples: &[usize], strength: f32) {
        let (random, count) = (&mut self.random, network.biases.len());
        let copy = |&sample: &usize| match random.random_bool(NON_CHARACTERS) {
            true => (distorted(&non_character(lessons.traces, random), strength, random), count - 1),
            false => (distorted(&lessons.traces[sample], strength, random), lessons.classes[sample]),
        };
        let (traces, classes): (Vec<Trace>, Vec<usize>) = samples.iter().map(copy).unzip();
        network.embed(&traces, &mut self.activity);
        self.kept.clear();
        for value in &mut self.activity.embeddings {
            let kept = f32::from(random.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
            *value *= kept;
            self.kept.push(kept);
        }
        network.score(&mut self.activity);
        for (scores, class) in self.activity.scores.chunks_exact_mut(count).zip(classes) {
            softmax(scores);
            // The chance that the label is right: a sample that contradicts all the others pulls less.
            let trust = scores[class] / (scores[class] + WRONG_LABELS / count as f32);
            scores[class] -= 1.0;
            scores.iter_mut().for_each(|slope| *slope *= trust);
        }
        self.backward(network);
    }

    /// From the gradient of the scores, which has taken their place.
    fn backward(&mut self, network: &Network) {
        let Self { activity, gradients, kept, slopes, spare, .. } = self;
        let (count, width, places) = (network.biases.len(), network.weights.rows(), network.places());
        gradients[network.layers.len()].set(&activity.embeddings, &activity.scores, &network.weights);
        multiply(rows_of(&activity.scores, count), rows_of(network.weights.values(), count).transpose(), spare);
        spare.iter_mut().zip(&*kept).for_each(|(slope, kept)| *slope *= kept);
        slopes.clear();
        for embedding in spare.chunks_exact(width) {
            (0..places).for_each(|_| slopes.extend(embedding.iter().map(|slope| slope / places as f32)));
        }
        for (index, layer) in network.layers.iter().enumerate().rev() {
            layer.backward(&mut activity.passes[index], slopes, &mut gradients[index], index > 0, spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recognition::views::View;
    use crate::synthetic::Population;

    #[test]
    fn every_layers_gradient_matches_finite_differences() {
        let corpus = Population { writers: 1, classes: Some("gE".into()), words: 0, ..Population::default() }.corpus();
        let traces: Vec<Trace> = corpus.samples.iter().map(Trace::of).collect();
        let lessons = Lessons { traces: &traces, classes: &[], copies: 1 };
        for view in [View::Path { points: 32 }, View::Picture { side: 16 }, View::Picture { side: 24 }] {
            let mut random = seeded(0, "gradient");
            let mut network = Network::new(view, 3, &mut random);
            network.weights.values_mut().iter_mut().for_each(|weight| *weight = random.random_range(-1.0..1.0));
            assert!(network.fits(3));
            // The loss is the sum of the scores, so its gradient is 1 throughout.
            let mut shard = Trainer::new(network.clone(), &lessons, random).shards.remove(0);
            network.forward(&traces, &mut shard.activity);
            shard.activity.scores.fill(1.0);
            shard.backward(&network);
            for (layer, gradient) in shard.gradients[..network.layers.len()].iter().enumerate() {
                let size = crate::stats::dot(&gradient.weights, &gradient.weights).sqrt();
                let loss = |step: f32| {
                    let (mut moved, mut activity) = (network.clone(), Activity::default());
                    crate::stats::add_scaled(moved.layers[layer].weights.values_mut(), step / size, &gradient.weights);
                    moved.forward(&traces, &mut activity);
                    activity.scores.iter().sum::<f32>()
                };
                let slope = (loss(0.004) - loss(-0.004)) / 0.008;
                assert!((slope / size - 1.0).abs() < 0.01, "{view:?}, layer {layer}: {slope} against {size}");
            }
        }
    }
}
