//! Learning classes from labelled characters, and naming new ink.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, BATCH, Choices, Reading};
use super::ensemble::Ensemble;
use super::examples::Examples;
use super::few::{self, KernelRidge};
use super::paper::NearestPrototype;
use crate::allographs::Class;
use crate::base::{Error, Message, Progress, Result, Setting};
use crate::ink::{PenPath, Sample, Samples, Shape};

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
        Err(Error::Settings(format!("the effort must be between 0.01 and 100, not {}", self.effort).into()))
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

impl Recognizer {
    /// Learns from the labelled characters among `samples`; fails if there are none.
    pub fn train<'a>(samples: impl Samples<'a>, training: &Training, progress: &dyn Progress) -> Result<Self> {
        training.check()?;
        let classes = labelled_classes(samples)?;
        let engine = if training.paper {
            Engine::NearestPrototype(NearestPrototype::train(&classes, training.seed, progress)?)
        } else {
            let examples = Examples::new(&classes);
            if examples.paths.len() <= few::MOST_SAMPLES {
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

    /// Whether it was trained with [`Training::paper`].
    pub fn is_paper(&self) -> bool {
        matches!(*self.engine, Engine::NearestPrototype(_))
    }

    pub(super) fn class_of(&self, label: &str) -> Option<usize> {
        self.labels.binary_search_by(|known| (**known).cmp(label)).ok()
    }

    /// Names one sample, taking it for a character. Fails if `choices` has a class that was never learnt.
    pub fn recognize(&self, sample: &Sample, choices: &Choices) -> Result<Answer> {
        Ok(self.recognize_all([sample], choices, &crate::Silent)?.pop().unwrap_or_default())
    }

    /// [`recognize`](Self::recognize) for many samples, on all cores.
    pub fn recognize_all<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        choices.check(self.labels.iter())?;
        let allowed = choices.allowed(&self.labels);
        let answer = |Reading { scores, .. }| {
            choices.answer(self.labels.iter().zip(scores.iter().copied()), scores[self.labels.len()])
        };
        in_batches(&samples.listed(), progress, |batch| {
            self.read_samples(batch, &allowed).1.into_iter().map(answer).collect()
        })
    }

    pub(super) fn read_samples(&self, samples: &[&Sample], allowed: &[bool]) -> (Vec<PenPath>, Vec<Reading>) {
        let paths: Vec<PenPath> = samples.iter().map(|sample| PenPath::of(&sample.ink)).collect();
        let readings = self.read(&paths, |index| Shape::of(&samples[index].ink), allowed);
        (paths, readings)
    }

    pub(super) fn read_paths(&self, paths: &[PenPath]) -> Vec<Reading> {
        self.read(paths, |index| paths[index].to_shape(), &vec![true; self.labels.len()])
    }

    /// Only the scores of the `allowed` classes need be right.
    fn read(&self, paths: &[PenPath], shape: impl Fn(usize) -> Shape, allowed: &[bool]) -> Vec<Reading> {
        match &*self.engine {
            Engine::Networks(engine) => engine.read(paths, self.labels.len()),
            Engine::KernelRidge(engine) => engine.read(paths),
            Engine::NearestPrototype(engine) => {
                (0..paths.len()).map(|index| engine.read(&shape(index), allowed)).collect()
            }
        }
    }
}

/// Answers batches of samples on all cores.
pub(super) fn in_batches(
    samples: &[&Sample],
    progress: &dyn Progress,
    answer: impl Fn(&[&Sample]) -> Vec<Answer> + Sync,
) -> Result<Vec<Answer>> {
    progress.begin("Recognising", samples.len() as u64);
    let batches = samples.par_chunks(BATCH).map(|batch| progress.step(batch.len() as u64).map(|()| answer(batch)));
    Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The labelled characters among `samples`, by class; fails if there are none.
pub(crate) fn labelled_classes<'a>(samples: impl Samples<'a>) -> Result<Vec<Class<'a>>> {
    Some(Class::split(samples)).filter(|classes| !classes.is_empty()).ok_or_else(|| {
        let message = Message::new("the data has no labelled characters");
        Error::TooLittleData(message.remedy(Setting::Kind, "character", "if each sample is one and has a label"))
    })
}

impl Recognizer {
    /// Checks a recogniser from a file, so that no use of it can panic.
    pub fn check(&self) -> Result<(), String> {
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
