//! The training writers' prototypes and style vectors.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::allographs::{Class, ClassScores, Selection, Similarity, StyleVectors, select_prototypes};
use crate::base::{Matrix, Progress, Random, Result};
use crate::dtw::Targets;
use crate::ink::Sample;
use crate::recognition::StylePredictor;

pub(super) struct Population {
    pub labels: Vec<Arc<str>>,
    /// Each class's prototypes.
    pub targets: Vec<Targets>,
    /// Their places in a style vector.
    pub spans: Vec<Range<usize>>,
    similarity: Similarity,
    pub predictor: StylePredictor,
}

impl Population {
    pub fn new(samples: &[&Sample], seed: u64, progress: &dyn Progress) -> Result<Self> {
        let selection = Selection { seed, ..Selection::default() };
        let selected = select_prototypes(&Class::split(samples.iter().copied()), &selection, progress)?;
        let mut end = 0;
        let mut span = |count: usize| {
            end += count;
            end - count..end
        };
        let mut population = Self {
            labels: selected.iter().map(|class| class.label.clone()).collect(),
            targets: selected.iter().map(|class| class.targets()).collect(),
            spans: selected.iter().map(|class| span(class.prototypes.len())).collect(),
            similarity: Similarity::fit(selected.into_iter().flat_map(|class| class.best_distances).collect(), None),
            predictor: StylePredictor::new(&Matrix::default()),
        };
        population.predictor = StylePredictor::new(&population.style_vectors(samples).similarities);
        Ok(population)
    }

    /// Samples of a class that the population lacks are passed over.
    pub fn style_vectors(&self, samples: &[&Sample]) -> StyleVectors {
        let classes = Class::split(samples.iter().copied());
        let by_label: BTreeMap<_, _> = classes.iter().map(|class| (&class.label, class)).collect();
        let scores = |(label, targets): (&Arc<str>, &Targets)| {
            let empty = Class { label: label.clone(), samples: Vec::new() };
            ClassScores::new(by_label.get(label).unwrap_or(&&empty), targets, &self.similarity)
        };
        StyleVectors::new(&self.labels.par_iter().zip(&self.targets).map(scores).collect::<Vec<_>>())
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
