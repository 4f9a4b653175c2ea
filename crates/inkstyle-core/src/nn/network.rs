//! Convolutions, then scores for each frame or for each whole item.

use serde::{Deserialize, Serialize};

use super::convolution::{Convolution, Frames, Gradient, LayerPlan, Pass, affine};
use crate::base::Random;
use crate::math::{Matrix, add_scaled, multiply, rows_of};

/// What gets a row of scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Readout {
    /// Each item, from the mean of the last layer's frames.
    #[default]
    EachItem,
    /// Each frame of the last layer.
    EachFrame,
}

/// A stack of convolutions with a linear layer on top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub(super) layers: Vec<Convolution>,
    /// An embedding's values by the scores.
    pub(super) weights: Matrix,
    pub(super) biases: Vec<f32>,
    #[serde(default)]
    readout: Readout,
}

/// The values of a batch at every stage, kept for the way back and to spare allocations. It serves networks of one shape.
#[derive(Default)]
pub struct Activity {
    /// The batch, which the caller fills.
    pub input: Frames,
    passes: Vec<Pass>,
    /// What the convolutions make of each item or frame.
    pub embeddings: Vec<f32>,
    /// A row of scores for each embedding.
    pub scores: Vec<f32>,
    /// How many of those rows each item has.
    pub rows: Vec<usize>,
    slopes: Vec<f32>,
    spare: Vec<f32>,
}

impl Network {
    /// A network with random weights, over frames of `channels` values. `plans` must not be empty.
    pub fn new(
        plans: &[LayerPlan],
        is_sequence: bool,
        [mut channels, scores]: [usize; 2],
        readout: Readout,
        random: &mut Random,
    ) -> Self {
        let layer = |plan: &LayerPlan| {
            Convolution::new(*plan, is_sequence, std::mem::replace(&mut channels, plan.channels), random)
        };
        let layers = plans.iter().map(layer).collect();
        Self { layers, weights: Matrix::filled(channels, scores, 0.0), biases: vec![0.0; scores], readout }
    }

    /// Whether the parts of a network from a file agree, and give one row of `scores` for an input of this size.
    pub fn classifies(&self, [rows, columns, channels]: [usize; 3], scores: usize) -> bool {
        let through = |(size, channels), layer: &Convolution| {
            layer
                .fits(channels)
                .then(|| (layer.output_size(size), layer.biases.len()))
                .filter(|(size, _)| !size.contains(&0))
        };
        let end = self.layers.iter().try_fold(([rows, columns], channels), through);
        !self.layers.is_empty()
            && self.readout == Readout::EachItem
            && end.is_some_and(|(_, width)| width == self.width())
            && [self.weights.columns(), self.biases.len()] == [scores; 2]
    }

    /// How many frames of a sequence give one row of `scores`, if the parts of a network from a file agree and give
    /// such rows for any sequence.
    pub fn frames_a_row(&self, channels: usize, scores: usize) -> Option<usize> {
        let through = |(stride, channels): (usize, usize), layer: &Convolution| {
            Some((stride * layer.even_stride().filter(|_| layer.fits(channels))?, layer.biases.len()))
                .filter(|&(stride, _)| stride <= 4)
        };
        let (stride, width) = self.layers.iter().try_fold((1, channels), through)?;
        (!self.layers.is_empty()
            && self.readout == Readout::EachFrame
            && width == self.width()
            && [self.weights.columns(), self.biases.len()] == [scores; 2])
            .then_some(stride)
    }

    /// Every weight and bias, in one fixed order.
    pub fn parameters_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let layers =
            self.layers.iter_mut().flat_map(|layer| layer.weights.values_mut().iter_mut().chain(&mut layer.biases));
        layers.chain(self.weights.values_mut()).chain(&mut self.biases)
    }

    /// Makes the scores those with the given numbers; `None` is a new one, which starts at 0.
    pub fn arrange_scores(&mut self, earlier: &[Option<usize>]) {
        let arranged = |row: &[f32]| Vec::from_iter(earlier.iter().map(|score| score.map_or(0.0, |score| row[score])));
        self.weights = Matrix::from_rows(earlier.len(), self.weights.iter_rows().map(arranged));
        self.biases = arranged(&self.biases);
    }

    /// The number of values in an embedding.
    pub fn width(&self) -> usize {
        self.weights.rows()
    }

    /// Multiplies every score.
    pub fn sharpen(&mut self, factor: f32) {
        self.weights.values_mut().iter_mut().chain(&mut self.biases).for_each(|value| *value *= factor);
    }

    /// Drops the scores past those that `kept` covers, centres the kept ones on their mean, and makes the others 0.
    pub fn keep_scores(&mut self, kept: &[bool]) {
        let count = kept.iter().filter(|&&kept| kept).count().max(1) as f32;
        let centred = |row: &[f32]| {
            let mean = row.iter().zip(kept).filter(|(_, kept)| **kept).map(|(value, _)| value).sum::<f32>() / count;
            Vec::from_iter(row.iter().zip(kept).map(|(value, &kept)| if kept { value - mean } else { 0.0 }))
        };
        self.weights = Matrix::from_rows(kept.len(), self.weights.iter_rows().map(centred));
        self.biases = centred(&self.biases);
    }

    /// The same weights with another readout.
    pub fn with_readout(self, readout: Readout) -> Self {
        Self { readout, ..self }
    }

    /// Finds the embeddings and scores of the activity's input.
    pub fn forward(&self, activity: &mut Activity) {
        self.embed(activity);
        self.score(activity);
    }

    pub(super) fn embed(&self, Activity { input, passes, embeddings, rows, .. }: &mut Activity) {
        passes.resize_with(self.layers.len(), Pass::default);
        let mut frames = &*input;
        for (layer, pass) in self.layers.iter().zip(passes) {
            layer.forward(frames, pass);
            frames = &pass.output;
        }
        *rows = frames.sizes.iter().map(|[rows, columns]| rows * columns).collect();
        if self.readout == Readout::EachFrame {
            return embeddings.clone_from(&frames.values);
        }
        embeddings.clear();
        embeddings.resize(rows.len() * self.width(), 0.0);
        let mut each_frame = frames.values.chunks_exact(self.width());
        for (embedding, count) in embeddings.chunks_exact_mut(self.width()).zip(rows) {
            each_frame.by_ref().take(*count).for_each(|frame| add_scaled(embedding, 1.0, frame));
            embedding.iter_mut().for_each(|sum| *sum /= (*count).max(1) as f32);
            *count = 1;
        }
    }

    pub(super) fn score(&self, activity: &mut Activity) {
        affine(&activity.embeddings, &self.weights, &self.biases, &mut activity.scores);
    }

    /// Finds each layer's gradient, and last that of the linear layer, from the gradient that has taken the scores'
    /// place. `kept` has the factors that dropout put on the embeddings.
    pub(super) fn backward(&self, activity: &mut Activity, kept: &[f32], gradients: &mut [Gradient]) {
        let Activity { passes, embeddings, scores, slopes, spare, .. } = activity;
        gradients[self.layers.len()].set(embeddings, scores, &self.weights);
        multiply(rows_of(scores, self.biases.len()), self.weights.view().transpose(), spare);
        spare.iter_mut().zip(kept).for_each(|(slope, kept)| *slope *= kept);
        if self.readout == Readout::EachFrame {
            std::mem::swap(slopes, spare);
        } else {
            slopes.clear();
            for (embedding, [rows, columns]) in
                spare.chunks_exact(self.width()).zip(&passes[passes.len() - 1].output.sizes)
            {
                (0..rows * columns)
                    .for_each(|_| slopes.extend(embedding.iter().map(|slope| slope / (rows * columns) as f32)));
            }
        }
        for (index, layer) in self.layers.iter().enumerate().rev() {
            layer.find_gradient(&mut passes[index], slopes, &mut gradients[index]);
            if index > 0 {
                layer.pass_back(&passes[index], slopes, spare);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::base::seeded;
    use crate::math::dot;

    #[test]
    fn every_layers_gradient_matches_finite_differences_for_items_of_unequal_size() {
        let plans = [[4, 2, 1, 12], [3, 1, 1, 12], [3, 2, 0, 16]];
        let plans = plans.map(|[window, stride, padding, channels]| LayerPlan { window, stride, padding, channels });
        for (readout, sizes, rows) in
            [(Readout::EachItem, vec![[12, 12], [8, 14]], [1, 1]), (Readout::EachFrame, vec![[1, 31], [1, 12]], [7, 2])]
        {
            let mut random = seeded(0, "gradient");
            let mut network = Network::new(&plans, sizes[0][0] == 1, [3, 5], readout, &mut random);
            network.weights.values_mut().iter_mut().for_each(|weight| *weight = random.random_range(-1.0..1.0));
            let count = sizes.iter().map(|[rows, columns]| 3 * rows * columns).sum();
            let input = Frames { values: (0..count).map(|_| random.random_range(-1.0..1.0)).collect(), sizes };
            let run = |network: &Network| {
                let mut activity = Activity { input: input.clone(), ..Activity::default() };
                network.forward(&mut activity);
                activity
            };
            // The loss is the sum of the scores, so its gradient is 1 throughout.
            let (mut activity, mut gradients) = (run(&network), vec![Gradient::default(); plans.len() + 1]);
            assert_eq!(activity.rows, rows);
            activity.scores.fill(1.0);
            network.backward(&mut activity, &[], &mut gradients);
            for (layer, Gradient { weights, .. }) in gradients[..plans.len()].iter().enumerate() {
                let size = dot(weights, weights).sqrt();
                let loss = |step: f32| {
                    let mut moved = network.clone();
                    add_scaled(moved.layers[layer].weights.values_mut(), step / size, weights);
                    run(&moved).scores.iter().sum::<f32>()
                };
                let slope = (loss(0.004) - loss(-0.004)) / 0.008;
                assert!((slope / size - 1.0).abs() < 0.01, "{readout:?}, layer {layer}: {slope} against {size}");
            }
        }
    }
}
