//! The paper from start to end.

use super::StrokeSettings;
use super::alphabet::Alphabet;
use super::halves::{OddEvenTest, WriterStrokes};
use super::segmentation::SegmentedWord;
use super::writer::{WriterPart, WriterText};
use crate::base::{Error, Progress, Result, with_commas};
use crate::ink::Samples;
use crate::math::Matrix;

/// The tree takes 8 n² bytes for n writers.
const MOST_WRITERS: usize = 10_000;

/// The stroke analysis of a corpus's text samples.
#[derive(Clone, Debug, PartialEq)]
pub struct StrokeAnalysis {
    /// The number of text samples.
    pub samples: usize,
    /// How many of them had no believable timing, and were cut at curvature maxima.
    pub untimed_samples: usize,
    /// The number of strokes.
    pub strokes: usize,
    /// A word with its cuts and its speed.
    pub example: SegmentedWord,
    /// The id of the sample that the example is from.
    pub example_id: String,
    /// The prototypical strokes.
    pub alphabet: Alphabet,
    /// The writers who have text, by id.
    pub writers: Vec<WriterStrokes>,
    /// The tree and the discriminants.
    pub test: OddEvenTest,
}

impl StrokeAnalysis {
    /// Fails if there is no text sample, or if there are more than 10,000 writers.
    pub fn run<'a>(samples: impl Samples<'a>, settings: &StrokeSettings, progress: &dyn Progress) -> Result<Self> {
        let texts = WriterText::all(&samples.listed());
        Self::check_size(texts.len())?;
        let words: Vec<_> = texts.iter().map(WriterText::words).collect();
        let alphabet = Alphabet::train(&words, settings.paper, settings.seed, progress)?;
        let parts = WriterPart::all(&texts, &alphabet, settings, progress)?;
        Self::assemble(alphabet, parts, settings, progress)
    }

    /// Pairs and names the halves of all writers, who must be in the order of their ids.
    pub(crate) fn assemble(
        alphabet: Alphabet,
        mut parts: Vec<WriterPart>,
        settings: &StrokeSettings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let example = parts.iter_mut().filter_map(|part| part.example.take()).min_by_key(|&(misfit, _)| misfit);
        let (_, example) = example.ok_or(Error::TooLittleData("the text holds no word".into()))?;
        let usage: Vec<Matrix> = parts.iter_mut().flat_map(|part| std::mem::take(&mut part.usage)).collect();
        let (samples, untimed_samples) =
            parts.iter().fold((0, 0), |sums, part| (sums.0 + part.samples, sums.1 + part.untimed_samples));
        let writers: Vec<WriterStrokes> = parts.into_iter().map(|part| part.strokes).collect();
        progress.begin("Pairing the halves", 1);
        let test = OddEvenTest::run(&writers, &usage, settings)?;
        progress.step(1)?;
        let strokes = writers.iter().map(|writer| writer.histogram.strokes()).sum();
        Ok(Self {
            samples,
            untimed_samples,
            strokes,
            example: SegmentedWord::of(&example.ink),
            example_id: example.id,
            alphabet,
            writers,
            test,
        })
    }

    pub(crate) fn check_size(writers: usize) -> Result<()> {
        match writers {
            0 => Err(Error::TooLittleData("the stroke analysis needs text: words, lines or pages".into())),
            1..=MOST_WRITERS => Ok(()),
            _ => Err(Error::Limit(
                format!(
                    "the stroke analysis takes at most {} writers, not {}; check that each sample names its writer",
                    with_commas(MOST_WRITERS),
                    with_commas(writers)
                )
                .into(),
            )),
        }
    }
}
