//! How the recogniser sees a writer's ink: where it lies among their other characters, and what it is taken for.

use super::Recognizer;
use super::answer::Reading;
use super::profile::OwnPrototype;
use super::views::sketch;
use crate::ink::{Bounds, PenPath, Sample};
use crate::math::{dot, log_softmax, softmax};

/// Where a character lies among others.
#[derive(Clone, Debug)]
pub(super) struct Place {
    /// The recogniser's embedding, then a sketch that needs no learning.
    features: Vec<f32>,
    squared_length: f32,
    /// The logs of its width and height on the tablet, which within one hand tell c from C.
    pub size: [f32; 2],
}

impl Place {
    /// The kernel of the Gaussian process: from 1 for the same ink towards 0.
    pub fn likeness(&self, other: &Self) -> f32 {
        /// Puts two unlike characters, whose features are a squared distance of 3 or 4 apart, at about a fifth.
        const SHAPE_FALL: f32 = 0.8;
        /// On the squared differences of log width and log height. A writer's heights are far steadier.
        const SIZE_FALLS: [f32; 2] = [0.4, 5.0];
        /// Size alone leaves this much, since tablets change.
        const LEAST_BY_SIZE: f32 = 0.25;
        let shape = (self.squared_length + other.squared_length - 2.0 * dot(&self.features, &other.features)).max(0.0);
        let size: f32 = (0..2).map(|axis| SIZE_FALLS[axis] * (self.size[axis] - other.size[axis]).powi(2)).sum();
        (-(SHAPE_FALL * shape).sqrt()).exp() * (LEAST_BY_SIZE + (1.0 - LEAST_BY_SIZE) * (-size.min(20.0)).exp())
    }
}

/// A sample with the recogniser's view of it.
pub(super) struct Seen {
    pub path: PenPath,
    pub place: Place,
    /// Of each class, then of "none of these".
    pub log_probabilities: Vec<f32>,
}

/// The recogniser's view of one of the writer's prototypes.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    pub place: Place,
    /// The classes that the recogniser takes it for, with their shares: less its true class, that is the error here.
    pub expected: Vec<(usize, f32)>,
    /// The variance of its label, beside the kernel's 1.
    pub noise: f32,
}

impl Seen {
    /// Only the `allowed` classes need have the right probability.
    pub fn all(recognizer: &Recognizer, samples: &[&Sample], allowed: &[bool]) -> Vec<Self> {
        let (paths, readings) = recognizer.read_samples(samples, allowed);
        let seen = |((path, reading), sample): (_, &&Sample)| Self::new(path, reading, log_size(sample));
        paths.into_iter().zip(readings).zip(samples).map(seen).collect()
    }

    fn new(path: PenPath, Reading { mut scores, embedding }: Reading, size: [f32; 2]) -> Self {
        let features = [embedding, sketch(&path)].concat();
        log_softmax(&mut scores);
        Self {
            path,
            place: Place { squared_length: dot(&features, &features), features, size },
            log_probabilities: scores,
        }
    }

    /// `class` is the confirmed one, if the recogniser has it.
    pub fn remembered(self, class: Option<usize>) -> Memory {
        /// The power on the probabilities. Below 1, a near miss counts as part of an error.
        const SOFTENING: f32 = 0.4;
        /// They sum to this, so that even ink that was read right speaks a little for its class.
        const EXPECTED_TOTAL: f32 = 0.9;
        /// A smaller share would take time and change no answer.
        const LEAST_SHARE: f32 = 0.002;
        /// Of a label that the recogniser agrees with.
        const USUAL_NOISE: f32 = 0.13;
        /// A label that is this many nats improbable may be a slip, and has twice the noise.
        const ABSURD: f32 = 10.0;
        /// However absurd a label is, repeating it must still teach it.
        const MOST_SURPRISE: f32 = 1.5;
        let mut softened: Vec<f32> = self.log_probabilities.iter().map(|log| SOFTENING * log).collect();
        softmax(&mut softened);
        let expected =
            softened.iter().map(|share| EXPECTED_TOTAL * share).enumerate().filter(|&(_, share)| share > LEAST_SHARE);
        let surprise = class.map_or(0.0, |class| (-self.log_probabilities[class] / ABSURD).min(MOST_SURPRISE));
        Memory { place: self.place, expected: expected.collect(), noise: USUAL_NOISE * (1.0 + surprise * surprise) }
    }
}

impl Memory {
    pub fn all(recognizer: &Recognizer, prototypes: &[OwnPrototype]) -> Vec<Self> {
        let paths: Vec<PenPath> = prototypes.iter().map(|prototype| prototype.path.clone()).collect();
        let readings = recognizer.read_paths(&paths);
        let memory = |((path, reading), prototype): (_, &OwnPrototype)| {
            Seen::new(path, reading, prototype.size).remembered(recognizer.class_of(&prototype.label))
        };
        paths.into_iter().zip(readings).zip(prototypes).map(memory).collect()
    }
}

/// A share of the longer side is added to both, so that the width of a 1 is not all noise.
fn log_size(sample: &Sample) -> [f32; 2] {
    let bounds = Bounds::of(sample.ink.square_points());
    [bounds.width(), bounds.height()].map(|side| (side + 0.15 * bounds.longer_side()).max(1e-30).ln() as f32)
}
