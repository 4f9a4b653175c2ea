//! The steps of a study that need the ink. Each works on a class or a writer alone, so it can run wherever those are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::letters::{WriterLetters, is_labelled_text};
use crate::allographs::{
    Class, ClassPrototypes, ClassScores, Selection, SetAside, Similarity, Specimens, select_prototypes, set_aside,
};
use crate::base::{Progress, Result, grouped};
use crate::dtw::Targets;
use crate::ink::{Kind, Sample, Samples, Shape};
use crate::measures::{MeasureSettings, Measured, Per, Replay, measure_some};
use crate::strokes::{Alphabet, StrokeSettings, WriterPart, WriterText};
use crate::text::Cutter;

/// One step, for all classes or for all writers of text. Each fills its part of an [`Outcome`].
#[derive(Clone, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Task {
    /// Fetches some samples of each class.
    Survey,
    /// Finds each class's prototypes. Given the survey's specimens, it first sets the bad samples aside.
    Select(Selection, Option<Vec<Specimens>>),
    /// Measures each class against its prototypes, without the samples at some places in it.
    Score(BTreeMap<Arc<str>, (Vec<Shape>, Vec<usize>)>, Similarity),
    /// One of those, with the further samples of the classes that are held.
    With(Arc<[Sample]>, Box<Task>),
    /// Fetches one in so many of each writer's labelled texts.
    EveryNthText(usize),
    /// Cuts each writer's labelled text into letters.
    Cut(Cutter),
    /// Fetches the labelled texts with these ids.
    Fetch(BTreeSet<String>),
    /// Measures the samples of one kind that have these ids; with a cutter, their letters too.
    Measure(Kind, BTreeSet<String>, MeasureSettings, Option<Cutter>),
    /// Fetches the samples of one kind that have these ids, in at most so many points each, with their pauses.
    Replay(Kind, BTreeSet<String>, usize, MeasureSettings),
    /// Counts each writer's words.
    CountWords,
    /// Fetches some words, each named by its writer and its index among their words.
    PickWords(Vec<(Arc<str>, usize)>),
    /// Spells each writer's words in the alphabet.
    Spell(Alphabet, StrokeSettings),
}

impl Task {
    /// What a scheduler shows for it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::With(_, task) => task.name(),
            _ => self.into(),
        }
    }

    /// The kind of ink that it works on.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Measure(kind, ..) | Self::Replay(kind, ..) => *kind,
            Self::Survey | Self::Select(..) | Self::Score(..) | Self::With(..) => Kind::Character,
            _ => Kind::Text,
        }
    }
}

/// What a [`Task`] gives, in the order of the classes' labels or the writers' ids.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub(super) specimens: Vec<Specimens>,
    pub(super) set_aside: Vec<SetAside>,
    pub(super) prototypes: Vec<ClassPrototypes>,
    pub(super) scores: Vec<ClassScores>,
    pub(super) measures: Vec<Measured>,
    pub(super) replays: Vec<Replay>,
    pub(super) texts: Vec<Sample>,
    pub(super) letters: Vec<(WriterLetters, Vec<Sample>)>,
    pub(super) word_counts: Vec<(Arc<str>, usize)>,
    /// Each after its place among the picks.
    pub(super) words: Vec<(usize, Sample)>,
    /// Each with a few words to show.
    pub(super) writers: Vec<(WriterPart, Vec<Sample>)>,
}

impl FromIterator<Outcome> for Outcome {
    /// Joins the outcomes of shards, which must come in their order.
    fn from_iter<T: IntoIterator<Item = Self>>(parts: T) -> Self {
        parts.into_iter().fold(Self::default(), |mut all, part| {
            all.specimens.extend(part.specimens);
            all.set_aside.extend(part.set_aside);
            all.prototypes.extend(part.prototypes);
            all.scores.extend(part.scores);
            all.measures.extend(part.measures);
            all.replays.extend(part.replays);
            all.texts.extend(part.texts);
            all.letters.extend(part.letters);
            all.word_counts.extend(part.word_counts);
            all.words.extend(part.words);
            all.writers.extend(part.writers);
            all
        })
    }
}

/// Whoever holds a corpus's ink: one [`Shard`] in this process, or a cluster with many.
pub trait Workers {
    /// Runs a task on all the ink of its kind.
    fn run(&self, task: &Task, progress: &dyn Progress) -> Result<Outcome>;
}

/// Ink in this process: some whole classes, and some writers' whole texts.
pub struct Shard<'a> {
    samples: Vec<&'a Sample>,
    texts: OnceLock<Vec<WriterText<'a>>>,
}

impl<'a> Shard<'a> {
    /// The samples must be in the order read.
    pub fn new(samples: impl Samples<'a>) -> Self {
        Self { samples: samples.listed(), texts: OnceLock::new() }
    }
}

impl Workers for Shard<'_> {
    fn run(&self, task: &Task, progress: &dyn Progress) -> Result<Outcome> {
        let (mut outcome, texts) = (Outcome::default(), || self.texts.get_or_init(|| WriterText::all(&self.samples)));
        let words = || texts().iter().map(WriterText::words).map(|words| (&words[0].writer, words));
        let labelled = || {
            grouped(self.samples.iter().filter(|sample| is_labelled_text(sample)).map(|&text| (&text.writer, text)))
                .into_values()
        };
        match task {
            Task::With(further, task) => {
                let held = BTreeSet::from_iter(self.samples.iter().filter_map(|sample| sample.class()));
                let further = further.iter().filter(|sample| sample.class().is_some_and(|class| held.contains(class)));
                return Shard::new(self.samples.iter().copied().chain(further)).run(task, progress);
            }
            Task::EveryNthText(step) => {
                outcome.texts = labelled().flat_map(|own| own.into_iter().step_by(*step).cloned()).collect()
            }
            Task::Cut(cutter) => outcome.letters = WriterLetters::all(&self.samples, cutter, progress)?,
            Task::Fetch(ids) => {
                outcome.texts = labelled().flatten().filter(|text| ids.contains(&text.id)).cloned().collect()
            }
            Task::Survey => outcome.specimens = Class::split(&self.samples).par_iter().map(Specimens::of).collect(),
            Task::Select(selection, specimens) => {
                let mut classes = Class::split(&self.samples);
                if let Some(specimens) = specimens {
                    outcome.set_aside = set_aside(&mut classes, specimens, selection.by_hand.as_ref(), progress)?;
                }
                outcome.prototypes = select_prototypes(&classes, selection, progress)?;
            }
            Task::Score(prototypes, similarity) => {
                let classes = Class::split(&self.samples);
                progress.begin("Scoring writers", classes.len() as u64);
                let score = |class: &Class<'_>| {
                    let (shapes, unwanted) = prototypes.get(&class.label).cloned().unwrap_or_default();
                    progress
                        .step(1)
                        .map(|()| ClassScores::new(&class.without(&unwanted), &Targets::new(shapes), similarity))
                };
                outcome.scores = classes.par_iter().map(score).collect::<Result<_>>()?;
            }
            Task::Measure(kind, ids, settings, cutter) => {
                let own = Vec::from_iter(self.samples.iter().copied().filter(|sample| sample.kind == *kind));
                outcome.measures = measure_some(
                    &own,
                    |sample| ids.contains(&sample.id),
                    Per::Sample,
                    cutter.as_ref(),
                    settings,
                    progress,
                )?;
            }
            Task::Replay(kind, ids, most_points, settings) => {
                let wanted = self.samples.par_iter().filter(|sample| sample.kind == *kind && ids.contains(&sample.id));
                outcome.replays = wanted.map(|sample| Replay::of(sample, *most_points, settings.pause)).collect();
            }
            Task::CountWords => {
                outcome.word_counts = words().map(|(writer, own)| (writer.clone(), own.len())).collect()
            }
            Task::PickWords(picks) => {
                let by_writer: BTreeMap<_, _> = words().collect();
                let pick = |(turn, (writer, word)): (usize, &(Arc<str>, usize))| {
                    Some((turn, Sample::clone(by_writer.get(writer)?.get(*word)?)))
                };
                outcome.words = picks.iter().enumerate().filter_map(pick).collect();
            }
            Task::Spell(alphabet, settings) => {
                let parts = WriterPart::all(texts(), alphabet, settings, progress)?;
                outcome.writers = parts.into_iter().zip(texts().iter().map(words_to_show)).collect();
            }
        }
        Ok(outcome)
    }
}

/// Three words from all through one writer's texts, a little longer than their usual.
fn words_to_show(text: &WriterText<'_>) -> Vec<Sample> {
    const SHOWN: usize = 3;
    let words = text.words();
    let mut found: Vec<&Sample> = words.iter().step_by(words.len().div_ceil(3 * SHOWN).max(1)).copied().collect();
    found.sort_by_key(|word| word.ink.square_points().count());
    let skipped = (found.len() / 2).min(found.len().saturating_sub(SHOWN));
    found.into_iter().skip(skipped).take(SHOWN).cloned().collect()
}
