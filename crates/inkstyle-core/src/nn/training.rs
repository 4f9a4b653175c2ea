//! The training loop: batches, the schedule of learning rates, and steps of descent.

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::convolution::Gradient;
use super::optimiser::{Adam, Muon};
use super::{Activity, Frames, Network};
use crate::base::{Progress, Random, Result, seeded};
use crate::math::add_scaled;

/// A batch is always split this many ways, so that its sums do not depend on the thread count.
const SHARDS: usize = 4;

/// The learning rates rise over these first steps, and then fall to 0 in a straight line.
const WARM_UP_STEPS: f32 = 20.0;

/// How a network is trained.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The items that it is shown in all.
    pub items: usize,
    /// The items in one step of descent; rounded down to a multiple of 4.
    pub batch: usize,
    /// The share of an embedding that is hidden from the scores, so that no score leans on one feature.
    pub dropout: f32,
    /// The greatest learning rate of the convolutions' weights.
    pub muon_rate: f32,
    /// That of the biases and the linear layer.
    pub adam_rate: f32,
}

/// What a network is to learn.
pub trait Lessons: Sync {
    /// The right answer for one item.
    type Target;

    /// Puts fresh variants of some samples into `input`. `done` is the share of the training that is over.
    fn present(&self, samples: &[usize], done: f32, random: &mut Random, input: &mut Frames) -> Vec<Self::Target>;

    /// Turns one item's rows of scores into the gradient of its [loss](super::loss).
    fn correct(&self, scores: &mut [f32], target: Self::Target);
}

/// A network in training, which can be stopped to be looked at.
pub struct Trainer<'a, L> {
    /// The network as it is now.
    pub network: Network,
    lessons: &'a L,
    random: Random,
    shards: Vec<Shard>,
    recipe: Recipe,
    /// For each convolution's weights and biases.
    optimisers: Vec<(Muon, Adam)>,
    /// The same for the linear layer.
    last_optimisers: (Adam, Adam),
    steps: usize,
    steps_done: usize,
}

struct Shard {
    random: Random,
    activity: Activity,
    gradients: Vec<Gradient>,
    /// The factor that dropout put on each value of the embeddings.
    kept: Vec<f32>,
}

impl<'a, L: Lessons> Trainer<'a, L> {
    /// Starts from the network's weights as they are.
    pub fn new(network: Network, lessons: &'a L, recipe: Recipe, mut random: Random) -> Self {
        let shard = |_| Shard {
            random: seeded(random.random(), "shard"),
            activity: Activity::default(),
            gradients: vec![Gradient::default(); network.layers.len() + 1],
            kept: Vec::new(),
        };
        let recipe = Recipe { batch: SHARDS * (recipe.batch / SHARDS).max(1), ..recipe };
        Self {
            shards: (0..SHARDS).map(shard).collect(),
            optimisers: network.layers.iter().map(|_| Default::default()).collect(),
            last_optimisers: Default::default(),
            steps: recipe.items.div_ceil(recipe.batch),
            steps_done: 0,
            recipe,
            network,
            lessons,
            random,
        }
    }

    /// Trains until `share` of the items are seen, one [`Progress`] step an item. `frequencies` says how often each
    /// sample comes up in an epoch; one at least must be 1 or more.
    pub fn train_until(&mut self, share: f32, frequencies: &[f32], progress: &dyn Progress) -> Result<()> {
        let (batch_size, mut queue) = (self.recipe.batch, Vec::new());
        while (self.steps_done as f32) < share * self.steps as f32 {
            while queue.len() < batch_size {
                for (sample, frequency) in frequencies.iter().enumerate() {
                    queue.extend(std::iter::repeat_n(sample, (frequency + self.random.random::<f32>()) as usize));
                }
                queue.shuffle(&mut self.random);
            }
            let (batch, done) = (queue.split_off(queue.len() - batch_size), self.steps_done as f32 / self.steps as f32);
            let shards = self.shards.par_iter_mut().zip(batch.par_chunks(batch_size / SHARDS));
            let (network, lessons, dropout) = (&self.network, self.lessons, self.recipe.dropout);
            shards.for_each(|(shard, samples)| shard.find_gradients(network, lessons, samples, done, dropout));
            self.steps_done += 1;
            self.descend((1.0 - done).min(self.steps_done as f32 / WARM_UP_STEPS));
            progress.step(batch_size as u64)?;
        }
        Ok(())
    }

    /// Steps against the shards' summed gradients, at `pace` times the full rates.
    fn descend(&mut self, pace: f32) {
        let [total, others @ ..] = &mut self.shards[..] else { return };
        for (layer, term) in others.iter().flat_map(|other| other.gradients.iter().enumerate()) {
            add_scaled(&mut total.gradients[layer].weights, 1.0, &term.weights);
            add_scaled(&mut total.gradients[layer].biases, 1.0, &term.biases);
        }
        let (muon_rate, adam_rate) = (self.recipe.muon_rate * pace, self.recipe.adam_rate * pace);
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
    fn find_gradients(
        &mut self,
        network: &Network,
        lessons: &impl Lessons,
        samples: &[usize],
        done: f32,
        dropout: f32,
    ) {
        let Self { random, activity, gradients, kept } = self;
        let targets = lessons.present(samples, done, random, &mut activity.input);
        network.embed(activity);
        kept.clear();
        for value in &mut activity.embeddings {
            let factor = f32::from(random.random::<f32>() >= dropout) / (1.0 - dropout);
            *value *= factor;
            kept.push(factor);
        }
        network.score(activity);
        let mut start = 0;
        for (target, rows) in targets.into_iter().zip(&activity.rows) {
            let end = start + rows * network.biases.len();
            lessons.correct(&mut activity.scores[start..end], target);
            start = end;
        }
        network.backward(activity, kept, gradients);
    }
}
