//! What can be done for each writer apart from the others.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::StrokeSettings;
use super::alphabet::{Alphabet, Histogram, Spelling};
use super::halves::{self, Chosen, Half, Untested, WriterStrokes};
use crate::base::{Progress, Result, grouped};
use crate::ink::layout::words;
use crate::ink::{Kind, Sample, first_of_its_ink};
use crate::math::Matrix;

/// The example word has about this many strokes: enough to judge the cuts, and few enough to see them.
const EXAMPLE_STROKES: usize = 20;

/// One writer's text samples, each split into words. A copy of an earlier one has none.
#[derive(Clone, Debug)]
pub struct WriterText<'a>(Vec<Vec<Cow<'a, Sample>>>);

impl<'a> WriterText<'a> {
    /// The writers who have text, by id.
    pub fn all(samples: &[&'a Sample]) -> Vec<Self> {
        let texts = samples.iter().filter(|sample| sample.kind == Kind::Text);
        let writers = grouped(texts.map(|&sample| (&sample.writer, sample))).into_par_iter();
        let split = |(_, samples): (_, Vec<&'a Sample>)| {
            let mut is_first = first_of_its_ink();
            let firsts: Vec<_> = samples.into_iter().map(|sample| is_first(&sample).then_some(sample)).collect();
            Self(firsts.into_par_iter().map(|sample| sample.map(words).unwrap_or_default()).collect())
        };
        writers.map(split).collect()
    }

    /// The words, in writing order.
    pub fn words(&self) -> Vec<&Sample> {
        self.0.iter().flatten().map(AsRef::as_ref).collect()
    }
}

/// All that the analysis needs of one writer, once there is an alphabet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WriterPart {
    pub(super) strokes: WriterStrokes,
    pub(super) samples: usize,
    /// The samples of which any word had no timing.
    pub(super) untimed_samples: usize,
    /// For each half, how much each word uses each cell.
    pub(super) usage: Vec<Matrix>,
    /// The best word to show, after how far its number of strokes is from the best.
    pub(super) example: Option<(usize, Sample)>,
}

impl WriterPart {
    /// Counts each writer's strokes.
    pub fn all(
        texts: &[WriterText<'_>],
        alphabet: &Alphabet,
        settings: &StrokeSettings,
        progress: &dyn Progress,
    ) -> Result<Vec<Self>> {
        progress.begin("Counting strokes", texts.len() as u64);
        texts.par_iter().map(|text| progress.step(1).map(|()| Self::new(text, alphabet, settings))).collect()
    }

    fn new(text: &WriterText<'_>, alphabet: &Alphabet, settings: &StrokeSettings) -> Self {
        let words = text.words();
        let (spellings, halves) = (alphabet.spell(&words), halves::choose(&words, settings));
        let usage = |(_, chosen): &Chosen| {
            alphabet.usage(&chosen.iter().map(|&word| words[word]).collect::<Vec<_>>(), settings.paper)
        };
        let mut rest = spellings.iter();
        let untimed_words = |pieces: &Vec<_>| rest.by_ref().take(pieces.len()).filter(|word| !word.timed).count();
        let misfits = spellings.iter().map(|word| word.cells.len().abs_diff(EXAMPLE_STROKES));
        Self {
            strokes: WriterStrokes::new(&words, &spellings, &halves),
            samples: text.0.len(),
            untimed_samples: text.0.iter().map(untimed_words).filter(|&untimed| untimed > 0).count(),
            usage: halves.iter().flatten().map(usage).collect(),
            example: misfits
                .zip(&words)
                .min_by_key(|&(misfit, _)| misfit)
                .map(|(misfit, &word)| (misfit, word.clone())),
        }
    }
}

impl WriterStrokes {
    fn new(words: &[&Sample], spellings: &[Spelling], halves: &Result<[Chosen; 2], Untested>) -> Self {
        let half = |(name, words): &Chosen| Half {
            name: name.clone(),
            words: words.len(),
            histogram: Histogram::of(words.iter().map(|&word| &spellings[word])),
        };
        Self {
            id: words[0].writer.clone(),
            words: words.len(),
            histogram: Histogram::of(spellings),
            halves: halves.as_ref().map(|halves| halves.each_ref().map(half)).map_err(|&why| why),
        }
    }
}
