//! The main job: both papers' analyses of one corpus, as far as its data allows.

mod anonymize;
mod associations;
mod characters;
mod model;
mod settings;
mod structure;
mod summary;
mod tables;
mod text;
mod traits;
mod writer_map;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::anonymize::anonymize;
pub use self::associations::Association;
pub use self::characters::CharacterStudy;
pub use self::model::{Model, Placement, Spot};
pub use self::settings::{MapOptions, Settings};
pub use self::structure::Structure;
pub use self::summary::{CharacterSummary, MapSummary, Summary, TextSummary};
pub use self::tables::{Table, Values};
pub use self::text::TextStudy;
pub use self::traits::{Census, Trait};
pub use self::writer_map::{Marker, WriterMap};
use crate::allographs::Class;
use crate::base::{Error, Problem, Progress, Result, counted};
use crate::ink::{Attributes, Corpus, Kind};

/// Everything that `analyze` finds.
#[derive(Clone, Debug)]
pub struct Study {
    /// What it was run with.
    pub settings: Settings,
    /// The writers, sorted, and what each wrote.
    pub census: Census,
    /// What is known of the writers.
    pub attributes: BTreeMap<Arc<str>, Attributes>,
    /// The attributes, in the form that is coloured and tested.
    pub traits: Vec<Trait>,
    /// The files and samples that were left out.
    pub skipped: Vec<Problem>,
    /// What the user should know about the reading.
    pub warnings: Vec<String>,
    /// What could not be computed, and why.
    pub gaps: Vec<String>,
    /// Vuori's analysis, if there are labelled characters.
    pub characters: Option<CharacterStudy>,
    /// Schomaker's analysis, if there is text.
    pub text: Option<TextStudy>,
}

impl Study {
    /// Runs the character analysis, the stroke analysis or both. Fails if the corpus is empty.
    pub fn run(corpus: &Corpus, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        settings.check_against(corpus)?;
        let classes = Class::split(&corpus.samples);
        let characters =
            (!classes.is_empty()).then(|| CharacterStudy::run(&classes, settings, progress)).transpose()?;
        let has_text = corpus.samples.iter().any(|sample| sample.kind == Kind::Text);
        let text = has_text.then(|| TextStudy::run(corpus, settings, progress)).transpose()?;
        Self::assemble(corpus, characters, text, settings)
    }

    /// Joins the two analyses and tests the writers' attributes against them. Reads none of `corpus`'s ink.
    pub fn assemble(
        corpus: &Corpus,
        mut characters: Option<CharacterStudy>,
        mut text: Option<TextStudy>,
        settings: &Settings,
    ) -> Result<Self> {
        let census = Census::of(&corpus.samples);
        if census.writers.is_empty() {
            return Err(Error::TooLittleData("there are no samples to analyse".into()));
        }
        let traits = Trait::all(&census, &corpus.attributes);
        let maps =
            [characters.as_mut().and_then(|part| part.map.as_mut()), text.as_mut().and_then(|part| part.map.as_mut())];
        associations::test_all(maps, &census, &traits, settings.seed);
        let mut gaps = Vec::new();
        if census.unlabelled_characters > 0 {
            let count = counted(census.unlabelled_characters, "character");
            gaps.push(format!("Styles are found within a class, so {count} without a label could not be used; label them, or pass --as text"));
        }
        gaps.extend(characters.iter().flat_map(CharacterStudy::gaps));
        gaps.extend(text.iter().flat_map(TextStudy::gaps));
        Ok(Self {
            settings: settings.clone(),
            census,
            attributes: corpus.attributes.clone(),
            traits,
            skipped: corpus.skipped.clone(),
            warnings: corpus.warnings.clone(),
            gaps,
            characters,
            text,
        })
    }

    /// Whether any writer came from [`synthetic`](crate::synthetic).
    pub fn is_synthetic(&self) -> bool {
        self.attributes
            .values()
            .any(|known| known.get("source").is_some_and(|source| source == crate::synthetic::SOURCE))
    }

    /// The map of writers from the characters, and the one from the text.
    pub fn maps(&self) -> [Option<&WriterMap>; 2] {
        [
            self.characters.as_ref().and_then(|part| part.map.as_ref()),
            self.text.as_ref().and_then(|part| part.map.as_ref()),
        ]
    }
}
