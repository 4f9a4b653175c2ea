//! The training writers' prototypes and style vectors.

use std::ops::Range;
use std::sync::Arc;

use rand::seq::SliceRandom;

use crate::allographs::{Class, ClassScores, Selection, Similarity, StyleVectors, select_prototypes};
use crate::base::{Progress, Random, Result};
use crate::dtw::Targets;
use crate::ink::Sample;
use crate::math::Matrix;
use crate::recognition::StylePredictor;

/// The numbers of a writer's classes from which the rest is estimated.
pub(super) const KNOWN_CLASSES: [usize; 4] = [1, 5, 10, 20];

pub(super) struct KnownStyles {
    pub labels: Vec<Arc<str>>,
    /// Each class's prototypes.
    pub targets: Vec<Targets>,
    /// Their places in a style vector.
    pub spans: Vec<Range<usize>>,
    similarity: Similarity,
    pub predictor: StylePredictor,
}

impl KnownStyles {
    pub fn new(samples: &[&Sample], seed: u64, progress: &dyn Progress) -> Result<Self> {
        let selection = Selection { seed, ..Selection::default() };
        let selected = select_prototypes(&Class::split(samples), &selection, progress)?;
        let mut end = 0;
        let mut span = |count: usize| {
            end += count;
            end - count..end
        };
        let mut population = Self {
            labels: selected.iter().map(|class| class.label.clone()).collect(),
            targets: selected.iter().map(|class| Targets::new(class.shapes())).collect(),
            spans: selected.iter().map(|class| span(class.prototypes.len())).collect(),
            similarity: Similarity::fit(selected.into_iter().flat_map(|class| class.best_distances).collect(), None),
            predictor: StylePredictor::new(&Matrix::default()),
        };
        population.predictor = StylePredictor::new(&population.style_vectors(samples).similarities);
        Ok(population)
    }

    /// Samples of a class that the population lacks are passed over.
    pub fn style_vectors(&self, samples: &[&Sample]) -> StyleVectors {
        StyleVectors::new(&ClassScores::all(
            samples,
            &Vec::from_iter(self.labels.iter().zip(&self.targets)),
            &self.similarity,
        ))
    }

    /// The spans of the classes that a style vector has, in a random order.
    pub fn written(&self, vector: &[f32], random: &mut Random) -> Vec<Range<usize>> {
        let has = |span: &&Range<usize>| vector[span.start..span.end].iter().any(|value| !value.is_nan());
        let mut spans: Vec<_> = self.spans.iter().filter(has).cloned().collect();
        spans.shuffle(random);
        spans
    }

    /// The whole style vector, as estimated from its `known` spans alone.
    pub fn estimate(&self, vector: &[f32], known: &[Range<usize>]) -> Vec<f32> {
        let mut partial = vec![f32::NAN; vector.len()];
        known.iter().for_each(|span| partial[span.clone()].copy_from_slice(&vector[span.clone()]));
        self.predictor.complete(&partial)
    }
}
