//! What a corpus holds, in counts.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Corpus, Kind, Samples};

/// The counts that `inspect` prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Inventory {
    /// Distinct writer ids.
    pub writers: usize,
    /// Samples that are characters.
    pub characters: usize,
    /// Samples that are a word or more.
    pub texts: usize,
    /// Distinct labels of characters.
    pub classes: usize,
    /// Pen-down strokes.
    pub strokes: usize,
    /// Bad files and samples.
    pub skipped: usize,
    /// Files that do not look like data.
    pub passed_over: usize,
}

impl Inventory {
    /// Counts a whole corpus.
    pub fn of(corpus: &Corpus) -> Self {
        Self {
            skipped: corpus.skipped.len(),
            passed_over: corpus.passed_over.len(),
            ..Self::of_samples(&corpus.samples)
        }
    }

    /// Counts some samples.
    pub fn of_samples<'a>(samples: impl Samples<'a>) -> Self {
        let (mut counts, mut writers, mut classes) = (Self::default(), BTreeSet::new(), BTreeSet::new());
        for sample in samples.listed() {
            writers.insert(&sample.writer);
            classes.extend(sample.class());
            counts.strokes += sample.ink.strokes.len();
            match sample.kind {
                Kind::Character => counts.characters += 1,
                Kind::Text => counts.texts += 1,
            }
        }
        Self { writers: writers.len(), classes: classes.len(), ..counts }
    }
}
