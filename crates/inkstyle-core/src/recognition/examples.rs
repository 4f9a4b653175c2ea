//! Labelled characters, numbered for learning.

use std::sync::Arc;

use rayon::prelude::*;

use crate::allographs::Class;
use crate::base::Numbering;
use crate::ink::PenPath;

/// The samples of some classes, class after class.
pub(super) struct Examples {
    pub labels: Vec<Arc<str>>,
    pub paths: Vec<PenPath>,
    pub classes: Vec<usize>,
    pub writers: Vec<usize>,
}

impl Examples {
    pub fn new(classes: &[Class<'_>]) -> Self {
        let samples: Vec<_> = classes.iter().flat_map(|class| &class.samples).collect();
        let mut writers = Numbering::default();
        let repeated = |(index, class): (usize, &Class<'_>)| std::iter::repeat_n(index, class.samples.len());
        Self {
            labels: classes.iter().map(|class| class.label.clone()).collect(),
            paths: samples.par_iter().map(|sample| PenPath::of(&sample.ink)).collect(),
            classes: classes.iter().enumerate().flat_map(repeated).collect(),
            writers: samples.iter().map(|sample| writers.of(&sample.writer)).collect(),
        }
    }

    pub fn class_sizes(&self) -> Vec<usize> {
        self.classes.chunk_by(|a, b| a == b).map(<[usize]>::len).collect()
    }
}
