//! Schomaker's analysis, with a map of the writers from their histograms.

use super::{Settings, WriterMap};
use crate::base::{Matrix, Progress, Result, counted, with_commas};
use crate::ink::{Corpus, Sample};
use crate::strokes::{Alphabet, StrokeAnalysis, WriterText};

/// The words kept to show a writer's hand.
const WORDS_SHOWN: usize = 3;
/// They are picked from this many of the writer's words.
const WORDS_SEARCHED: usize = 9;

/// The strokes of a corpus's text, and the tree and map of its writers.
#[derive(Clone, Debug)]
pub struct TextStudy {
    /// The paper's results.
    pub analysis: StrokeAnalysis,
    /// A few words of each of the analysis's writers.
    pub words: Vec<Vec<Sample>>,
    /// The map, if there are enough writers.
    pub map: Option<WriterMap>,
}

impl TextStudy {
    pub(super) fn run(corpus: &Corpus, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        let texts = WriterText::all(corpus);
        let analysis = StrokeAnalysis::of(&texts, &settings.strokes(), progress)?;
        let words = texts.iter().map(Self::words_to_show).collect();
        Self::assemble(analysis, words, settings, progress)
    }

    /// Trains the map.
    pub fn assemble(
        analysis: StrokeAnalysis,
        words: Vec<Vec<Sample>>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let ids: Vec<_> = analysis.writers.iter().map(|writer| writer.id.clone()).collect();
        let vectors =
            Matrix::from_rows(Alphabet::CELLS, analysis.writers.iter().map(|writer| writer.histogram.style_vector()));
        Ok(Self { map: WriterMap::train(&ids, &vectors, settings, progress)?, analysis, words })
    }

    /// Words from all through one writer's texts, a little longer than their usual.
    pub fn words_to_show(text: &WriterText<'_>) -> Vec<Sample> {
        let words = text.words();
        let mut found: Vec<&Sample> =
            words.iter().step_by(words.len().div_ceil(WORDS_SEARCHED).max(1)).copied().collect();
        found.sort_by_key(|word| word.square_points().count());
        let skipped = (found.len() / 2).min(found.len().saturating_sub(WORDS_SHOWN));
        found.into_iter().skip(skipped).take(WORDS_SHOWN).cloned().collect()
    }

    pub(super) fn gaps(&self) -> Vec<String> {
        let StrokeAnalysis { writers, untimed_samples, samples, test, .. } = &self.analysis;
        let mut gaps = Vec::new();
        if *untimed_samples > 0 {
            gaps.push(format!(
                "Cut at curvature maxima in place of speed minima, for want of believable timing: {} of {}; if the rate is known, pass --rate",
                with_commas(*untimed_samples),
                counted(*samples, "text sample")
            ));
        }
        let untested: Vec<_> = writers.iter().filter_map(|writer| writer.halves.as_ref().err()).collect();
        if let Some(why) = untested.first() {
            gaps.push(format!("The test of two halves leaves out {} with {why}", counted(untested.len(), "writer")));
        }
        if test.writers.is_empty() {
            gaps.push("There is no tree of writers: it needs two writers with two halves each".into());
        }
        if self.map.is_none() {
            gaps.push(WriterMap::too_few("text", writers.len()));
        }
        gaps
    }
}
