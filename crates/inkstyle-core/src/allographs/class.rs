//! Labelled characters by class.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::{Location, grouped};
use crate::ink::{Sample, Samples, Shape};

/// The labelled characters of one class.
#[derive(Clone, Debug)]
pub struct Class<'a> {
    /// The label.
    pub label: Arc<str>,
    /// The samples, in the order read.
    pub samples: Vec<&'a Sample>,
}

impl<'a> Class<'a> {
    /// Sorts the labelled characters among `samples` into classes, in the order of their labels.
    pub fn split(samples: impl Samples<'a>) -> Vec<Self> {
        let classes = grouped(samples.listed().into_iter().filter_map(|sample| Some((sample.class()?, sample))));
        classes.into_iter().map(|(label, samples)| Self { label: label.clone(), samples }).collect()
    }

    /// The same without the samples at some places, which must be sorted.
    pub fn without(&self, places: &[usize]) -> Self {
        let kept = (0..self.samples.len()).filter(|place| places.binary_search(place).is_err());
        Self { label: self.label.clone(), samples: kept.map(|place| self.samples[place]).collect() }
    }

    /// Each sample, prepared for the distance.
    pub fn shapes(&self) -> Vec<Shape> {
        self.samples.par_iter().map(|sample| Shape::of(&sample.ink)).collect()
    }

    /// The numbers of the samples with each stroke count.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        grouped(self.samples.iter().map(|sample| sample.ink.strokes.len()).zip(0..)).into_values().collect()
    }
}

/// A prepared sample that knows where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// The sample's id.
    pub id: String,
    /// Who wrote it.
    pub writer: Arc<str>,
    /// Where it was read.
    pub origin: Location,
    /// Its prepared ink.
    pub shape: Shape,
}

impl Example {
    pub(super) fn new(sample: &Sample, shape: &Shape) -> Self {
        Self {
            id: sample.id.clone(),
            writer: sample.writer.clone(),
            origin: sample.origin.without_root(),
            shape: shape.clone(),
        }
    }
}
