//! Learning classes from labelled characters, and naming new ink.

use std::borrow::Borrow;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ensemble::Ensemble;
use super::examples::Examples;
use super::few::{self, KernelRidge};
use super::paper::NearestPrototype;
use super::trace::Trace;
use super::{Answer, Choices};
use crate::allographs::Class;
use crate::base::{Error, Progress, Result, Saved, SavedKind};
use crate::ink::{Sample, Shape};

/// The samples that go through a network together.
pub(super) const BATCH: usize = 16;

/// How a recogniser is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// Whether to take the nearest of Vuori's prototypes by her distance, in place of the default.
    pub paper: bool,
    /// How long the networks train, as a multiple of the usual; between 0.01 and 100.
    pub effort: f32,
    /// The same samples and seed give the same recogniser.
    pub seed: u64,
}

impl Default for Training {
    fn default() -> Self {
        Self { paper: false, effort: 1.0, seed: 0 }
    }
}

impl Training {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        if (0.01..=100.0).contains(&self.effort) {
            return Ok(());
        }
        Err(Error::Settings(format!("the effort must be between 0.01 and 100, not {}", self.effort)))
    }
}

/// Names isolated characters, whoever wrote them. An [`Adapter`](super::Adapter) fits it to one writer.
///
/// A clone shares the trained parts, and costs next to nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recognizer {
    labels: Arc<[Arc<str>]>,
    engine: Arc<Engine>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Engine {
    Networks(Ensemble),
    KernelRidge(KernelRidge),
    NearestPrototype(NearestPrototype),
}

/// What an engine makes of one character.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// The log odds of each class, then of "none of these".
    pub scores: Vec<f32>,
    /// Where the engine has one, a vector of length 1 that is near those of like characters.
    pub embedding: Vec<f32>,
}

impl Recognizer {
    /// Learns from the labelled characters among `samples`; fails if there are none.
    pub fn train<'a>(
        samples: impl IntoIterator<Item = &'a Sample>,
        training: &Training,
        progress: &dyn Progress,
    ) -> Result<Self> {
        training.check()?;
        let classes = labelled_classes(samples)?;
        let engine = if training.paper {
            Engine::NearestPrototype(NearestPrototype::train(&classes, training.seed, progress)?)
        } else {
            let examples = Examples::new(&classes);
            if examples.traces.len() <= few::MOST_SAMPLES {
                Engine::KernelRidge(KernelRidge::train(&examples, training.seed))
            } else {
                Engine::Networks(Ensemble::train(&examples, training.effort, training.seed, progress)?)
            }
        };
        Ok(Self { labels: classes.into_iter().map(|class| class.label).collect(), engine: Arc::new(engine) })
    }

    /// The classes, sorted.
    pub fn labels(&self) -> &[Arc<str>] {
        &self.labels
    }

    /// Names one sample, taking it for a character. Fails if `choices` has a class that was never learnt.
    pub fn recognize(&self, sample: &Sample, choices: &Choices) -> Result<Answer> {
        Ok(self.recognize_all(&[sample], choices, &crate::Silent)?.pop().unwrap_or_default())
    }

    /// [`recognize`](Self::recognize) for many samples, on all cores.
    pub fn recognize_all<S: Borrow<Sample> + Sync>(
        &self,
        samples: &[S],
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        choices.check(self.labels.iter())?;
        progress.begin("Recognising", samples.len() as u64);
        let allowed = choices.allowed(&self.labels);
        let batch = |samples: &[S]| {
            let answer = |Reading { scores, .. }| {
                choices.answer(self.labels.iter().zip(scores.iter().copied()), scores[self.labels.len()])
            };
            let answers: Vec<Answer> = self.read_samples(samples, &allowed).1.into_iter().map(answer).collect();
            progress.step(samples.len() as u64).map(|()| answers)
        };
        Ok(samples.par_chunks(BATCH).map(batch).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub(super) fn read_samples<S: Borrow<Sample>>(
        &self,
        samples: &[S],
        allowed: &[bool],
    ) -> (Vec<Trace>, Vec<Reading>) {
        let traces: Vec<Trace> = samples.iter().map(|sample| Trace::of(sample.borrow())).collect();
        let readings = self.read(&traces, |index| Shape::of(samples[index].borrow()), allowed);
        (traces, readings)
    }

    pub(super) fn read_traces(&self, traces: &[Trace]) -> Vec<Reading> {
        self.read(traces, |index| traces[index].to_shape(), &vec![true; self.labels.len()])
    }

    /// Only the scores of the `allowed` classes need be right.
    fn read(&self, traces: &[Trace], shape: impl Fn(usize) -> Shape, allowed: &[bool]) -> Vec<Reading> {
        match &*self.engine {
            Engine::Networks(engine) => engine.read(traces, self.labels.len()),
            Engine::KernelRidge(engine) => engine.read(traces),
            Engine::NearestPrototype(engine) => {
                (0..traces.len()).map(|index| engine.read(&shape(index), allowed)).collect()
            }
        }
    }
}

/// The labelled characters among `samples`, by class; fails if there are none.
pub(crate) fn labelled_classes<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Result<Vec<Class<'a>>> {
    Some(Class::split(samples)).filter(|classes| !classes.is_empty()).ok_or_else(|| {
        Error::TooLittleData(
            "the data has no labelled characters; if each sample is one, give it a label and pass --as characters"
                .into(),
        )
    })
}

impl Saved for Recognizer {
    const KIND: SavedKind = SavedKind::Recognizer;
    const VERSION: u16 = 1;

    fn check(&self) -> Result<(), String> {
        let classes = self.labels.len();
        let fits = match &*self.engine {
            Engine::Networks(engine) => engine.fits(classes),
            Engine::KernelRidge(engine) => engine.fits(classes),
            Engine::NearestPrototype(engine) => engine.fits(classes),
        };
        let sorted = self.labels.is_sorted_by(|a, b| a < b);
        if fits && sorted && classes > 0 { Ok(()) } else { Err("the recogniser's parts do not fit together".into()) }
    }
}
