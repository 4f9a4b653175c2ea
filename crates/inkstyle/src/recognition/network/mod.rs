//! A small convolutional network over one view of a character.

mod layer;
mod optimiser;
mod training;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::layer::{Layer, Pass, Slide, add, multiply, rows_of};
pub(super) use self::training::{Lessons, Trainer};
use super::trace::Trace;
use super::views::View;
use crate::base::{Matrix, Random};

/// Convolutions, the mean over the places that remain, and one score for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Network {
    view: View,
    layers: Vec<Layer>,
    /// The embedding's values by the classes.
    weights: Matrix,
    biases: Vec<f32>,
}

/// The values of a batch at every stage, kept for the way back and to spare allocations.
#[derive(Default)]
pub(super) struct Activity {
    input: Vec<f32>,
    passes: Vec<Pass>,
    /// What the last layer makes of each sample.
    pub embeddings: Vec<f32>,
    pub scores: Vec<f32>,
}

impl Network {
    /// A network with random weights.
    pub fn new(view: View, classes: usize, random: &mut Random) -> Self {
        // Each layer's window, stride, padding and channels.
        let plan: &[[usize; 4]] = match view {
            View::Path { .. } => {
                &[[4, 2, 1, 48], [3, 2, 1, 80], [3, 1, 1, 80], [3, 2, 1, 112], [3, 1, 1, 112], [1, 1, 0, 160]]
            }
            View::Picture { side } => &[[4, 2, 0, 32], [3, 2, 1, 64], [3, 1, 0, 96], [side / 4 - 2, 1, 0, 160]],
        };
        let mut size = view.size();
        let layer = |&[window, stride, padding, outputs]: &[usize; 4]| {
            let slide = |input| match input {
                1 => Slide { input, window: 1, stride: 1, padding: 0 },
                _ => Slide { input, window, stride, padding },
            };
            let (rows, columns) = (slide(size[0]), slide(size[1]));
            let inputs = rows.window * columns.window * size[2];
            let reach = (4.0 / inputs as f32).sqrt();
            let weights = Matrix::from_fn(inputs, outputs, |_, _| random.random_range(-reach..reach));
            let layer = Layer { rows, columns, weights, biases: vec![0.0; outputs] };
            size = layer.output();
            layer
        };
        let layers = plan.iter().map(layer).collect();
        Self { view, layers, weights: Matrix::filled(size[2], classes, 0.0), biases: vec![0.0; classes] }
    }

    /// Whether the parts agree with each other and with the number of classes.
    pub fn fits(&self, classes: usize) -> bool {
        let mut layers = self.layers.iter();
        let end = layers.try_fold(self.view.size(), |size, layer| layer.fits(size).then(|| layer.output()));
        self.view.is_drawable()
            && !self.layers.is_empty()
            && end.is_some_and(|[.., width]| width == self.weights.rows())
            && [self.weights.columns(), self.biases.len()] == [classes; 2]
    }

    /// The number of values in an embedding.
    pub fn width(&self) -> usize {
        self.weights.rows()
    }

    /// Multiplies every score.
    pub fn sharpen(&mut self, factor: f32) {
        self.weights.values_mut().iter_mut().chain(&mut self.biases).for_each(|value| *value *= factor);
    }

    /// The places that the last layer leaves.
    fn places(&self) -> usize {
        self.layers.last().map_or(1, |layer| layer.rows.output() * layer.columns.output())
    }

    /// Leaves the embeddings and scores of `traces` in `activity`, which must serve this network alone.
    pub fn forward(&self, traces: &[Trace], activity: &mut Activity) {
        self.embed(traces, activity);
        self.score(activity);
    }

    fn embed(&self, traces: &[Trace], Activity { input, passes, embeddings, .. }: &mut Activity) {
        input.resize(traces.len() * self.view.values(), 0.0);
        for (trace, values) in traces.iter().zip(input.chunks_exact_mut(self.view.values())) {
            self.view.draw(trace, values);
        }
        passes.resize_with(self.layers.len(), Pass::default);
        let mut values = &*input;
        for (layer, pass) in self.layers.iter().zip(passes) {
            layer.forward(values, pass);
            values = &pass.output;
        }
        let (width, places) = (self.weights.rows(), self.places());
        embeddings.clear();
        embeddings.resize(traces.len() * width, 0.0);
        for (embedding, values) in embeddings.chunks_exact_mut(width).zip(values.chunks_exact(places * width)) {
            values.chunks_exact(width).for_each(|place| add(embedding, place));
            embedding.iter_mut().for_each(|sum| *sum /= places as f32);
        }
    }

    fn score(&self, Activity { embeddings, scores, .. }: &mut Activity) {
        multiply(rows_of(embeddings, self.width()), rows_of(self.weights.values(), self.biases.len()), scores);
        scores.chunks_exact_mut(self.biases.len()).for_each(|scores| add(scores, &self.biases));
    }
}
