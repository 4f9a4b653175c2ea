//! How well the text of unseen writers is read, by the default and by the 1994 paper's recogniser.

use serde::Serialize;

use super::Validation;
use super::tally::Tally;
use crate::base::{Error, Message, Progress, Result, Setting};
use crate::ink::{Kind, Sample, Samples};
use crate::math::Estimate;
use crate::text::{Lexicon, Reader, ReaderTraining, Reading, ReadingChoices, edit_distance};

/// One way of reading, on the writers who were held out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReadingAccuracy {
    /// `default` or `paper`.
    pub method: &'static str,
    /// Whether it was held to the words of all the labels.
    pub lexicon: bool,
    /// Whether it first adapted to each writer's unlabelled ink.
    pub adapting: bool,
    /// The words or lines tested.
    pub samples: usize,
    /// The edits from the readings to the labels, at most one for each character of a label.
    pub character_error: Estimate,
    /// The samples with any mistake.
    pub error: Estimate,
    /// The error that the probabilities promise; it is near the true one if they are calibrated.
    pub expected_error: f64,
}

/// Trains both readers on the labelled text of all folds but one, and tests them on that one, since training is long.
/// The default reader starts from the weights of `pretrained`.
pub fn evaluate<'a>(
    samples: impl Samples<'a>,
    validation: &Validation,
    pretrained: Option<&Reader>,
    progress: &dyn Progress,
) -> Result<Vec<ReadingAccuracy>> {
    let texts = |mut distinct: Vec<&'a Sample>| {
        distinct.retain(|sample| sample.kind == Kind::Text && sample.label.is_some());
        let none = Message::new("there is no labelled text").remedy(Setting::Kind, "text", "if the samples are words");
        if distinct.is_empty() { Err(Error::TooLittleData(none)) } else { Ok(distinct) }
    };
    let fold = validation.split_chosen(samples, texts)?.swap_remove(0);
    let labels = fold.train.iter().chain(&fold.test).filter_map(|sample| sample.label.as_deref());
    let words = Lexicon::new(labels.flat_map(str::split_whitespace))?;
    let unlabelled = Vec::from_iter(fold.test.iter().map(|&sample| Sample { label: None, ..sample.clone() }));
    let mut results = Vec::new();
    for (method, training) in validation.methods() {
        let (needs_lexicon, seed) = (training.paper, training.seed);
        let reader = Reader::train(&fold.train, ReaderTraining { pretrained, ..training.into() }, progress)?;
        for (lexicon, adapting) in [(false, false), (false, true), (true, false), (true, true)] {
            let choices = ReadingChoices { top: 1, lexicon: lexicon.then(|| words.clone()) };
            let readings = match adapting {
                _ if needs_lexicon && !lexicon => continue,
                true => reader.transcribe_adapting(&unlabelled, &choices, seed, progress)?,
                false => reader.transcribe(&unlabelled, &choices, progress)?,
            };
            results.extend(ReadingAccuracy::of((method, lexicon, adapting), &fold.test, &readings));
        }
    }
    Ok(results)
}

impl ReadingAccuracy {
    fn of(
        (method, lexicon, adapting): (&'static str, bool, bool),
        samples: &[&Sample],
        readings: &[Reading],
    ) -> Option<Self> {
        let (mut characters, mut wholes) = (Tally::default(), Tally::default());
        for (sample, reading) in samples.iter().zip(readings) {
            let label = Vec::from_iter(sample.label.as_deref()?.split_whitespace()).join(" ");
            let edits = edit_distance(reading.first().map_or("", |best| &best.label), &label);
            (0..label.chars().count()).for_each(|at| characters.add(&sample.writer, at < edits));
            wholes.add(&sample.writer, edits > 0);
        }
        let confidence: f64 =
            readings.iter().filter_map(|reading| reading.first()).map(|best| f64::from(best.probability)).sum();
        Some(Self {
            method,
            lexicon,
            adapting,
            samples: samples.len(),
            character_error: characters.rate()?,
            error: wholes.rate()?,
            expected_error: 1.0 - confidence / samples.len() as f64,
        })
    }
}
