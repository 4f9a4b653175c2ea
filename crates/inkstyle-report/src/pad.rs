//! The answers to the writing pad's questions, whether they come over HTTP or from within the browser.

use std::collections::BTreeMap;
use std::sync::Arc;

use inkstyle_core::ink::{Kind, Sample};
use inkstyle_core::recognition::{Adapter, Choices, Profile, Recognizer, StylePredictor};
use inkstyle_core::study::Model;
use inkstyle_core::text::{Reader, ReadingChoices};
use inkstyle_core::{Error, Result, Silent};
use inkstyle_formats::{OnError, ReadOptions};
use serde_json::{Value, json};

/// What the pad asks for. The ink comes as JSON Lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Question {
    /// The name of the memory that lessons go to.
    About,
    /// The readings of one sample.
    Recognize,
    /// To learn some characters.
    Learn,
    /// To take that back.
    Unlearn,
    /// A writer's place on the maps.
    Place,
}

/// All that answers the pad.
pub struct Pad {
    /// The one writer's recogniser that is saved. Without it, each writer has their own until the end of the run.
    pub saved: Option<Adapter>,
    /// The pad teaches again what a memory of another name has learnt.
    memory: String,
    recognizer: Recognizer,
    reader: Reader,
    hands: BTreeMap<Arc<str>, Adapter>,
    study: Option<(Model, Option<StylePredictor>)>,
}

impl Pad {
    /// A pad that has learnt nothing, and has no map.
    pub fn new(recognizer: Recognizer, reader: Reader, memory: String) -> Self {
        Self { memory, saved: None, recognizer, reader, hands: BTreeMap::new(), study: None }
    }

    /// Gives it the maps of a study.
    pub fn place_on(&mut self, model: Model) {
        let predictor = model.predictor();
        self.study = Some((model, predictor));
    }

    /// The pad's recogniser with a profile.
    pub fn adapter(&self, profile: Profile) -> Adapter {
        Adapter::new(&self.recognizer, profile)
    }

    /// Fails if the ink is bad, or is to be learnt into another writer's saved profile.
    pub fn answer(&mut self, question: Question, body: &[u8]) -> Result<Value> {
        if question == Question::About {
            return Ok(json!({"memory": self.memory}));
        }
        let samples = ink(body)?;
        let (first, fresh) = (&samples[0], self.adapter(Profile::default()));
        let mut characters = samples.iter().filter_map(|sample| Some((sample, sample.class()?)));
        let adapter = match &mut self.saved {
            Some(saved) => saved,
            None => self.hands.entry(first.writer.clone()).or_insert(fresh),
        };
        Ok(match question {
            Question::Recognize if first.kind == Kind::Text => {
                json!({"candidates": self.reader.transcribe([first], &ReadingChoices { top: 3, lexicon: None }, &Silent)?[0]})
            }
            Question::Recognize
                if adapter.profile().writer().zip(first.named_writer()).is_some_and(|(own, given)| own != given) =>
            {
                json!(self.recognizer.recognize(first, &Choices::default())?)
            }
            Question::Recognize => json!(adapter.recognize(first, &Choices::default())?),
            Question::Learn => {
                characters.try_for_each(|(sample, label)| adapter.learn(sample, label))?;
                json!({"prototypes": adapter.profile().len()})
            }
            Question::Unlearn => {
                characters.for_each(|(sample, label)| adapter.unlearn(sample, label));
                json!({"prototypes": adapter.profile().len()})
            }
            _ => self.place(&samples)?,
        })
    }

    fn place(&self, samples: &[Sample]) -> Result<Value> {
        let Some((model, predictor)) = &self.study else { return Ok(json!({"unplaced": "there is no study yet"})) };
        let placement = match model.place(samples) {
            // The pad may be used to collect ink that the maps know nothing of.
            Err(Error::TooLittleData(why)) => {
                return Ok(json!({"unplaced": why.text.trim_start_matches("no writer can be placed: ")}));
            }
            placements => placements?.swap_remove(0),
        };
        let expected =
            Vec::from_iter(predictor.iter().flat_map(|predictor| model.expected_styles(&placement, predictor)));
        Ok(
            json!({"characters": placement.by_characters, "text": placement.by_text, "styles": placement.styles, "expected": expected}),
        )
    }
}

/// Only JSON Lines: other formats can name files to include, or unpack far past any limit.
fn ink(body: &[u8]) -> Result<Vec<Sample>> {
    if !body.starts_with(b"{") {
        return Err(Error::TooLittleData("expected ink as JSON Lines".into()));
    }
    let options = ReadOptions { on_error: OnError::Stop, ..ReadOptions::default() };
    let samples = inkstyle_formats::read_bytes("pad.jsonl", body, &options)?.samples;
    if samples.is_empty() { Err(Error::TooLittleData("there is no ink".into())) } else { Ok(samples) }
}
