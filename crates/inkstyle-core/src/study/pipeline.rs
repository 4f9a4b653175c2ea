//! Both papers' analyses of one corpus, as far as its data allows.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::attribute_tests::test_all;
use super::cohort::Cohort;
use super::letters::{CutLetters, WithLetters};
use super::measuring;
use super::{Census, CharacterStudy, Settings, Shard, StrokeInStyle, TextStudy, Trait, Workers, WriterMap};
use crate::base::{Message, Problem, Progress, Result, Setting, counted, some_of};
use crate::ink::{Attributes, Corpus, Fingerprinted, Kind};
use crate::measures::{GroupComparison, Measured, Replay};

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
    /// The files that do not look like data.
    pub passed_over: Vec<Problem>,
    /// The writers whom the table of attributes lacks.
    pub without_attributes: Vec<Arc<str>>,
    /// What the user should know about the reading.
    pub warnings: Vec<Message>,
    /// What could not be computed, and why.
    pub gaps: Vec<Message>,
    /// Whether the writers' ids are pseudonyms.
    pub anonymized: bool,
    /// The means of the measures, for each writer, session and task.
    pub measures: Vec<Measured>,
    /// How the groups differ, if that was asked.
    pub comparison: Option<GroupComparison>,
    /// If it was not, the measures against each attribute.
    pub by_attribute: Vec<GroupComparison>,
    /// A sample of each writer's movement, sorted by writer.
    pub replays: Vec<Replay>,
    /// Vuori's analysis, if there are labelled characters.
    pub characters: Option<CharacterStudy>,
    /// The letters that were cut from labelled text for it.
    pub letters: Option<CutLetters>,
    /// Schomaker's analysis, if there is text.
    pub text: Option<TextStudy>,
}

impl Study {
    /// Runs the character analysis, the stroke analysis or both. Fails if the corpus is empty.
    pub fn run(corpus: &Corpus, settings: &Settings, progress: &dyn Progress) -> Result<Self> {
        Self::run_on(corpus, &Shard::new(corpus), settings, progress)
    }

    /// The same for a corpus whose ink is with some `workers`.
    pub fn run_on<I: Fingerprinted + Sync>(
        corpus: &Corpus<I>,
        workers: &dyn Workers,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        settings.check()?;
        corpus.check_writers()?;
        let cohort = Cohort::of(corpus, settings)?;
        settings.compare.iter().try_for_each(|question| measuring::check(question, corpus))?;
        let cuts_letters = !settings.no_letters && !settings.paper;
        let cut = if cuts_letters { CutLetters::cut(corpus, workers, settings.seed, progress)? } else { None };
        let (mut letters, forms) = cut.map_or((None, Vec::new()), |(letters, forms)| (Some(letters), forms));
        let cutter = letters.as_ref().map(|letters| letters.cutter.clone());
        let measures = measuring::by_sitting(corpus, workers, cutter, settings, progress)?;
        let isolated = corpus.samples.iter().filter(|sample| sample.class().is_some()).map(|sample| &*sample.id);
        let ids = isolated.chain(forms.iter().map(|form| &*form.id));
        settings.check_chosen(ids.clone())?;
        let all = WithLetters::new(corpus, workers, &forms);
        let mut characters =
            ids.clone().next().map(|_| CharacterStudy::run(&all, &cohort, settings, progress)).transpose()?;
        if let Some((letters, part)) = letters.as_mut().zip(characters.as_ref()) {
            letters.illustrate(part, &forms, workers, progress)?;
        }
        drop(all);
        drop(forms);
        let has_text = corpus.samples.iter().any(|sample| sample.kind == Kind::Text);
        let mut text = has_text.then(|| TextStudy::run(workers, &cohort, settings, progress)).transpose()?;

        if let (Some(letters), Some(part), Some(text)) = (&mut letters, &characters, &text) {
            let texts = std::mem::take(&mut letters.some_texts);
            letters.strokes = StrokeInStyle::count(&texts, &letters.cutter, &text.analysis.alphabet, part, progress)?;
        }

        let maps =
            [characters.as_mut().and_then(|part| part.map.as_mut()), text.as_mut().and_then(|part| part.map.as_mut())];
        test_all(maps, &cohort, settings);
        let Cohort { census, traits, .. } = cohort;
        let mut gaps = Vec::new();
        if census.unlabelled_characters > 0 {
            let count = counted(census.unlabelled_characters, "character");
            let gap =
                Message::new(format!("Styles are found within a class, so {count} without a label could not be used"));
            gaps.push(gap.remedy(Setting::Kind, "text", "to analyse their strokes"));
        }
        if has_text && cuts_letters && letters.is_none() {
            gaps.push(
                "The text has no labels. With them, its letters would be cut out and their forms analysed too".into(),
            );
        }
        let uncut =
            Vec::from_iter(letters.iter().flat_map(|letters| &letters.writers).flat_map(|writer| &writer.uncut));
        if !uncut.is_empty() {
            let count = counted(uncut.len(), "text sample");
            gaps.push(
                format!(
                    "No letters were cut from {count} whose ink does not fit the label or is too long: {}",
                    some_of(&uncut)
                )
                .into(),
            );
        }
        gaps.extend(characters.iter().flat_map(CharacterStudy::gaps));
        gaps.extend(text.iter().flat_map(TextStudy::gaps));
        let mut study = Self {
            by_attribute: if settings.compare.is_none() {
                GroupComparison::by_each_attribute(&measures, &corpus.attributes)
            } else {
                Vec::new()
            },
            measures,
            replays: measuring::replays(corpus, workers, settings, progress)?,
            comparison: None,
            settings: settings.clone(),
            census,
            attributes: corpus.attributes.clone(),
            traits,
            skipped: corpus.skipped.iter().map(Problem::without_root).collect(),
            passed_over: corpus.passed_over.iter().map(Problem::without_root).collect(),
            without_attributes: corpus.without_attributes.clone(),
            warnings: corpus.warnings.iter().map(Message::without_root).collect(),
            gaps,
            anonymized: corpus.anonymized,
            characters,
            letters,
            text,
        };
        let compare =
            |question| GroupComparison::run(question, &study.measures, &study.style_variables(), &corpus.attributes);
        study.comparison = settings.compare.as_ref().map(compare).transpose()?;
        study.gaps.extend(study.comparison.iter().flat_map(|comparison| comparison.notes.clone()));
        Ok(study)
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
