//! What the npm package wraps.

use inkstyle_core::Silent;
use inkstyle_core::ink::Sample;
use inkstyle_core::recognition::{Adapter, Choices, Profile};
use inkstyle_core::text::{self, Lexicon, ReadingChoices};
use inkstyle_formats::{composed, read_strokes};
use inkstyle_storage::Saved;
use serde_json::json;
use wasm_bindgen::prelude::*;

fn opened(profile: Option<Vec<u8>>) -> Result<Profile, JsError> {
    Ok(profile.as_deref().map(Profile::from_bytes).transpose()?.unwrap_or_default())
}

#[wasm_bindgen]
pub struct Recognizer(Adapter);

#[wasm_bindgen]
impl Recognizer {
    #[wasm_bindgen(constructor)]
    pub fn new(model: &[u8], profile: Option<Vec<u8>>) -> Result<Self, JsError> {
        Ok(Self(Adapter::new(&Saved::from_bytes(model)?, opened(profile)?)))
    }

    pub fn recognize(&self, ink: &str, top: usize, classes: Option<Vec<String>>) -> Result<String, JsError> {
        let choices = Choices {
            top,
            classes: classes.map(|classes| classes.iter().map(|class| composed(class).into()).collect()),
        };
        Ok(json!(self.0.recognize(&read_strokes(ink)?, &choices)?).to_string())
    }

    pub fn learn(&mut self, ink: &str, label: &str) -> Result<(), JsError> {
        Ok(self.0.learn(&read_strokes(ink)?, &composed(label))?)
    }

    pub fn unlearn(&mut self, ink: &str, label: &str) -> Result<(), JsError> {
        self.0.unlearn(&read_strokes(ink)?, &composed(label));
        Ok(())
    }

    pub fn profile(&self) -> Vec<u8> {
        self.0.profile().to_bytes()
    }
}

#[wasm_bindgen]
pub struct Reader {
    trained: text::Reader,
    profile: Profile,
    /// Made when it is next needed, since several texts may be learnt in a row.
    adapted: Option<text::Reader>,
    choices: ReadingChoices,
}

#[wasm_bindgen]
impl Reader {
    #[wasm_bindgen(constructor)]
    pub fn new(model: &[u8], profile: Option<Vec<u8>>, lexicon: Option<Vec<String>>) -> Result<Self, JsError> {
        let choices = ReadingChoices { lexicon: lexicon.map(Lexicon::new).transpose()?, ..ReadingChoices::default() };
        Ok(Self { trained: Saved::from_bytes(model)?, profile: opened(profile)?, adapted: None, choices })
    }

    pub fn transcribe(&mut self, ink: &str, top: usize) -> Result<String, JsError> {
        let sample = read_strokes(ink)?;
        let reader = self.adapted.take().map_or_else(|| self.trained.adapted(&self.profile, 0, &Silent), Ok)?;
        self.choices.top = top;
        Ok(json!({"candidates": self.adapted.insert(reader).transcribe([&sample], &self.choices, &Silent)?[0]})
            .to_string())
    }

    pub fn learn(&mut self, ink: &str, label: &str) -> Result<(), JsError> {
        self.profile.add_texts([&Sample { label: Some(composed(label).into()), ..read_strokes(ink)? }])?;
        self.adapted = None;
        Ok(())
    }

    pub fn profile(&self) -> Vec<u8> {
        self.profile.to_bytes()
    }
}
