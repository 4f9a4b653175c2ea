//! A network over one view of a character, and what it is trained on.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::views::View;
use crate::base::Random;
use crate::ink::PenPath;
use crate::ink::distortion::{distorted, non_character};
use crate::nn::{Activity, Frames, LayerPlan, Lessons, Network, Readout, loss};

/// The share of the copies that are no character.
const NON_CHARACTERS: f64 = 0.02;
/// The share of the labels that is taken to be wrong.
pub(crate) const WRONG_LABELS: f32 = 0.02;

/// Its last score is for "none of these".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Classifier {
    pub view: View,
    #[serde(flatten)]
    pub network: Network,
}

impl Classifier {
    pub fn untrained(view: View, classes: usize, random: &mut Random) -> Network {
        let plan = |[window, stride, padding, channels]: [usize; 4]| LayerPlan { window, stride, padding, channels };
        let plans: &[LayerPlan] = match view {
            View::Path { .. } => {
                &[[4, 2, 1, 48], [3, 2, 1, 80], [3, 1, 1, 80], [3, 2, 1, 112], [3, 1, 1, 112], [1, 1, 0, 160]].map(plan)
            }
            View::Picture { side } => {
                &[[4, 2, 0, 32], [3, 2, 1, 64], [3, 1, 0, 96], [side / 4 - 2, 1, 0, 160]].map(plan)
            }
        };
        let [rows, _, channels] = view.size();
        Network::new(plans, rows == 1, [channels, classes + 1], Readout::EachItem, random)
    }

    pub fn fits(&self, classes: usize) -> bool {
        self.view.is_drawable() && self.network.classifies(self.view.size(), classes + 1)
    }

    /// The embeddings and scores of some characters.
    pub fn read(&self, paths: &[PenPath]) -> Activity {
        let mut activity = Activity::default();
        draw(self.view, paths, &mut activity.input);
        self.network.forward(&mut activity);
        activity
    }
}

fn draw(view: View, paths: &[PenPath], input: &mut Frames) {
    let [rows, columns, _] = view.size();
    input.sizes = vec![[rows, columns]; paths.len()];
    input.values.resize(paths.len() * view.values(), 0.0);
    paths.iter().zip(input.values.chunks_exact_mut(view.values())).for_each(|(path, values)| view.draw(path, values));
}

/// Ever new distorted copies of the examples.
pub(super) struct DistortedCopies<'a> {
    pub examples: &'a Examples,
    pub view: View,
    /// How many the network sees in all.
    pub count: usize,
}

impl Lessons for DistortedCopies<'_> {
    type Target = usize;

    fn present(&self, samples: &[usize], done: f32, random: &mut Random, input: &mut Frames) -> Vec<usize> {
        let Examples { labels, paths, classes, .. } = self.examples;
        // The more often a sample is seen, the more its copies must differ; towards the end they near the real ink.
        let epochs = self.count as f32 / paths.len() as f32;
        let strength = (0.8 + 0.2 * epochs.ln()).clamp(1.1, 1.8) * (1.0 - 0.5 * done * done);
        let copy = |&sample: &usize| match random.random_bool(NON_CHARACTERS) {
            true => (distorted(&non_character(paths, random), strength, random), labels.len()),
            false => (distorted(&paths[sample], strength, random), classes[sample]),
        };
        let (copies, targets): (Vec<PenPath>, _) = samples.iter().map(copy).unzip();
        draw(self.view, &copies, input);
        targets
    }

    fn correct(&self, scores: &mut [f32], class: usize) {
        loss::robust_cross_entropy(scores, class, WRONG_LABELS);
    }
}
