//! Labelled characters, numbered for learning.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::trace::Trace;
use crate::allographs::Class;

/// The samples of some classes, class after class.
pub(super) struct Examples {
    pub labels: Vec<Arc<str>>,
    pub traces: Vec<Trace>,
    pub classes: Vec<usize>,
    pub writers: Vec<usize>,
}

impl Examples {
    pub fn new(classes: &[Class<'_>]) -> Self {
        let samples: Vec<_> = classes.iter().flat_map(|class| &class.samples).collect();
        let mut numbers = BTreeMap::new();
        let mut number = |writer| {
            let next = numbers.len();
            *numbers.entry(writer).or_insert(next)
        };
        let repeated = |(index, class): (usize, &Class<'_>)| std::iter::repeat_n(index, class.samples.len());
        Self {
            labels: classes.iter().map(|class| class.label.clone()).collect(),
            traces: samples.par_iter().map(|sample| Trace::of(sample)).collect(),
            classes: classes.iter().enumerate().flat_map(repeated).collect(),
            writers: samples.iter().map(|sample| number(&sample.writer)).collect(),
        }
    }

    pub fn class_sizes(&self) -> Vec<usize> {
        self.classes.chunk_by(|a, b| a == b).map(<[usize]>::len).collect()
    }
}
