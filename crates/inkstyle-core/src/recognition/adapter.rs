//! Fitting a recogniser to one writer.
//!
//! Each of the writer's prototypes shows how the recogniser errs at one place. Gaussian process regression over the
//! nearest of them carries those errors to new ink, so a prototype speaks for its own class and against the one
//! mistaken for it. Scores are log odds in nats; their constants were chosen on writers split off training data.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::answer::BATCH;
use super::memory::{Memory, Place, Seen};
use super::profile::OwnPrototype;
use super::recognizer::in_batches;
use super::{Answer, Choices, Profile, Recognizer};
use crate::base::{Progress, Result, Silent, grouped};
use crate::ink::{Sample, Samples};
use crate::math::{Cholesky, Matrix};

/// The prototypes that have a say in an answer: more than a class can have, so that a look-alike is among them.
const NEIGHBOURS: usize = 16;
/// What the correction of a whole error adds to a class's score: just enough to lift it from the floor to the top.
const FULL_CORRECTION: f32 = 12.0;
/// The log probability below which no class starts, so that any can be taught.
const LEAST_LOG_PROBABILITY: f32 = -11.0;
/// What a class gains while the writer has not shown it. Prototypes speak only for their own classes, and would take
/// the ink of look-alikes that have none yet.
const UNSHOWN_BONUS: f32 = 2.0;
/// To the recogniser, ink of a class that it lacks is "none of these", but so is much else. Such a class starts this
/// far below that score...
const NEW_CLASS_BELOW_NONE: f32 = 6.0;
/// ...or here, a little above the known classes that the recogniser has ruled out.
const LEAST_NEW_CLASS: f32 = LEAST_LOG_PROBABILITY + 2.0;
/// A prototype is retired when its merit falls this far below 0. It rises no further above, so that a habit can be
/// unlearnt.
const MOST_MERIT: i32 = 3;
/// A prototype is not to blame for ink that is less like it than this.
const LEAST_LIKENESS_TO_BLAME: f32 = 0.5;
/// Two prototypes that are less alike were written in different ways, and their mean would be neither.
const LEAST_LIKENESS_TO_AVERAGE: f32 = 0.6;

/// A prototype's index, and its likeness to some ink.
type Neighbour = (usize, f32);

/// A recogniser with one writer's [`Profile`]: it answers, and learns from the labels that the writer confirms.
#[derive(Clone, Debug)]
pub struct Adapter {
    recognizer: Recognizer,
    profile: Profile,
    /// One for each of the profile's prototypes.
    memories: Vec<Memory>,
}

impl Adapter {
    /// Takes up where `profile` left off; [`Profile::default`] is a new writer.
    pub fn new(recognizer: &Recognizer, profile: Profile) -> Self {
        let memories =
            profile.prototypes.par_chunks(BATCH).flat_map_iter(|some| Memory::all(recognizer, some)).collect();
        Self { recognizer: recognizer.clone(), profile, memories }
    }

    /// The recogniser that it adapts.
    pub fn recognizer(&self) -> &Recognizer {
        &self.recognizer
    }

    /// What has been learnt of the writer.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The recogniser's classes and any others that the writer has taught, sorted.
    pub fn labels(&self) -> Vec<Arc<str>> {
        let mut labels = self.profile.labels();
        labels.extend(self.recognizer.labels());
        labels.into_iter().cloned().collect()
    }

    /// Names one sample, and learns nothing. Fails if `choices` has a class that was never learnt.
    pub fn recognize(&self, sample: &Sample, choices: &Choices) -> Result<Answer> {
        Ok(self.recognize_all([sample], choices, &Silent)?.pop().unwrap_or_default())
    }

    /// [`recognize`](Self::recognize) for many samples, on all cores.
    pub fn recognize_all<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        self.check(choices)?;
        let answer = |seen: &Seen| self.answer(seen, &self.neighbours(&seen.place), choices);
        in_batches(&samples.listed(), progress, |batch| self.see(batch, choices).iter().map(answer).collect())
    }

    /// Learns that the writer means `label` by this ink. The class may be new to the recogniser.
    ///
    /// Fails if the sample names another writer than the profile's.
    pub fn learn(&mut self, sample: &Sample, label: &str) -> Result<()> {
        self.learn_all([sample], [label], &Silent)
    }

    /// [`learn`](Self::learn) for each sample and its label. If any is by another writer, nothing is learnt.
    pub fn learn_all<'a>(
        &mut self,
        samples: impl Samples<'a>,
        labels: impl IntoIterator<Item: AsRef<str>>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let samples = samples.listed();
        self.profile.claim(&samples)?;
        samples.chunks(1).zip(labels).try_for_each(|(sample, label)| {
            let seen = self.see(sample, &Choices::default()).remove(0);
            self.absorb(self.neighbours(&seen.place).first(), seen, label.as_ref().into());
            progress.step(1)
        })
    }

    /// Takes back what [`learn`](Self::learn) made of this ink and label. If that was merged with an earlier sample, both go.
    pub fn unlearn(&mut self, sample: &Sample, label: &str) {
        let seen = self.see(&[sample], &Choices::default()).remove(0);
        let came_from_it = |&(at, likeness): &Neighbour| {
            let own = &self.profile.prototypes[at];
            *own.label == *label && (own.path == seen.path || own.samples > 1 && likeness > LEAST_LIKENESS_TO_AVERAGE)
        };
        if let Some((at, _)) = self.neighbours(&seen.place).into_iter().find(came_from_it) {
            self.retire(at);
        }
    }

    /// Answers each sample in turn, and only then learns from its label, if it is a labelled character. One
    /// [`Progress`] step a sample. Fails if a sample names another writer than the profile's.
    pub fn follow<'a>(
        &mut self,
        samples: impl Samples<'a>,
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        let (samples, mut answers) = (samples.listed(), Vec::new());
        self.check(choices)?;
        self.profile.claim(&samples)?;
        // What the recogniser sees does not depend on the profile, so it is found ahead, on all cores.
        for samples in samples.chunks(16 * BATCH) {
            let seen: Vec<Seen> = samples.par_chunks(BATCH).flat_map_iter(|some| self.see(some, choices)).collect();
            for (sample, seen) in samples.iter().zip(seen) {
                let neighbours = self.neighbours(&seen.place);
                answers.push(self.answer(&seen, &neighbours, choices));
                let known = sample.label.as_ref().filter(|label| self.recognizer.class_of(label).is_some());
                if let Some(label) = sample.class().or(known) {
                    self.absorb(neighbours.first(), seen, label.clone());
                }
            }
            progress.step(samples.len() as u64)?;
        }
        Ok(answers)
    }

    fn check(&self, choices: &Choices) -> Result<()> {
        choices.check(self.recognizer.labels().iter().chain(self.profile.labels()))
    }

    fn see(&self, samples: &[&Sample], choices: &Choices) -> Vec<Seen> {
        Seen::all(&self.recognizer, samples, &choices.allowed(self.recognizer.labels()))
    }

    /// Nearest first.
    fn neighbours(&self, place: &Place) -> Vec<Neighbour> {
        let mut all: Vec<_> = self.memories.iter().map(|memory| memory.place.likeness(place)).enumerate().collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(NEIGHBOURS);
        all
    }

    fn answer(&self, seen: &Seen, neighbours: &[Neighbour], choices: &Choices) -> Answer {
        let labels = self.recognizer.labels();
        let (mut scores, mut new_classes) = self.scores_before_correction(seen);
        for (&(prototype, _), weight) in neighbours.iter().zip(self.regression_weights(neighbours)) {
            let label = &self.profile.prototypes[prototype].label;
            match self.recognizer.class_of(label) {
                Some(class) => scores[class] += weight,
                None => *new_classes.entry(label).or_default() += weight,
            }
            self.memories[prototype].expected.iter().for_each(|&(class, share)| scores[class] -= weight * share);
        }
        choices.answer(labels.iter().zip(scores.iter().copied()).chain(new_classes), scores[labels.len()])
    }

    /// Those of the recogniser's classes and of "none of these"; and those of the classes that only the profile has.
    fn scores_before_correction(&self, seen: &Seen) -> (Vec<f32>, BTreeMap<&Arc<str>, f32>) {
        // Adding the floor to the probability keeps the order of the classes that are below it.
        let floor = if self.profile.is_empty() { 0.0 } else { LEAST_LOG_PROBABILITY.exp() };
        let mut scores: Vec<f32> =
            seen.log_probabilities.iter().map(|log| (log.max(-80.0).exp() + floor).ln()).collect();
        let (mut times_shown, mut new_classes) = (vec![0.0_f32; scores.len() - 1], BTreeMap::new());
        let of_a_new_class = (scores[scores.len() - 1] - NEW_CLASS_BELOW_NONE).max(LEAST_NEW_CLASS);
        for OwnPrototype { label, samples, .. } in &self.profile.prototypes {
            match self.recognizer.class_of(label) {
                Some(class) => times_shown[class] += *samples as f32,
                None => _ = new_classes.insert(label, of_a_new_class),
            }
        }
        // Less their mean, so that "none of these" neither gains nor loses by them.
        let bonuses: Vec<f32> = times_shown.iter().map(|shown| UNSHOWN_BONUS / (1.0 + shown).powi(2)).collect();
        let mean = bonuses.iter().map(|&bonus| f64::from(bonus)).sum::<f64>() / bonuses.len() as f64;
        scores.iter_mut().zip(bonuses).for_each(|(score, bonus)| *score += bonus - mean as f32);
        (scores, new_classes)
    }

    /// How much of each neighbour's error is carried over: (K + noise)⁻¹ k, for the kernel [`Place::likeness`].
    fn regression_weights(&self, neighbours: &[Neighbour]) -> Vec<f32> {
        let (count, memory) = (neighbours.len(), |rank: usize| &self.memories[neighbours[rank].0]);
        let lower_triangle = Matrix::from_fn(count, count, |a, b| match a.cmp(&b) {
            Ordering::Less => 0.0,
            Ordering::Equal => 1.0 + memory(a).noise,
            Ordering::Greater => memory(a).place.likeness(&memory(b).place),
        });
        Cholesky::solve(&lower_triangle, Matrix::from_fn(1, count, |_, rank| FULL_CORRECTION * neighbours[rank].1))
            .into_values()
    }

    /// Adds a prototype, and merges two where there are then too many.
    fn absorb(&mut self, nearest: Option<&Neighbour>, seen: Seen, label: Arc<str>) {
        nearest.into_iter().for_each(|&nearest| self.judge(nearest, &label));
        let (path, size) = (seen.path.clone(), seen.place.size);
        self.memories.push(seen.remembered(self.recognizer.class_of(&label)));
        self.profile.prototypes.push(OwnPrototype { label: label.clone(), path, size, samples: 1, merit: 0 });
        let own = self.members(&label);
        if own.len() > Profile::MOST_A_CLASS {
            self.merge_closest(&own);
        } else if self.profile.len() > Profile::MOST {
            let classes = grouped(self.profile.prototypes.iter().map(|prototype| &prototype.label).zip(0..));
            match classes.into_values().filter(|members| members.len() > 1).max_by_key(Vec::len) {
                Some(largest) => self.merge_closest(&largest),
                None => self.retire(0),
            }
        }
    }

    /// Credits or blames the prototype that was nearest to ink of the class `label`, and retires it if it keeps misleading.
    fn judge(&mut self, (nearest, likeness): Neighbour, label: &Arc<str>) {
        let own = &self.profile.prototypes[nearest].label;
        // The last prototype of a class that only the profile knows is all that there is of it.
        let must_stay = self.recognizer.class_of(own).is_none() && self.members(own).len() == 1;
        let change = if own == label { 1 } else { -i32::from(likeness > LEAST_LIKENESS_TO_BLAME) };
        let merit = &mut self.profile.prototypes[nearest].merit;
        *merit = merit.saturating_add(change).clamp(-MOST_MERIT, MOST_MERIT);
        if *merit == -MOST_MERIT && !must_stay {
            self.retire(nearest);
        }
    }

    fn members(&self, label: &str) -> Vec<usize> {
        (0..self.profile.len()).filter(|&at| *self.profile.prototypes[at].label == *label).collect()
    }

    fn retire(&mut self, prototype: usize) {
        self.profile.prototypes.remove(prototype);
        self.memories.remove(prototype);
    }

    /// Of the two most alike among `members`, the newer takes the older's place, and is reshaped towards it if both
    /// were written the same way.
    fn merge_closest(&mut self, members: &[usize]) {
        let pairs =
            (0..members.len()).flat_map(|rank| members[..rank].iter().map(move |&older| [older, members[rank]]));
        let measured = pairs.map(|pair| (self.memories[pair[0]].place.likeness(&self.memories[pair[1]].place), pair));
        let Some((likeness, [older, newer])) = measured.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let Ok([old, new]) = self.profile.prototypes.get_disjoint_mut([older, newer]) else { return };
        new.merit = new.merit.max(old.merit);
        if likeness > LEAST_LIKENESS_TO_AVERAGE && old.path.strokes().count() == new.path.strokes().count() {
            new.samples = new.samples.saturating_add(old.samples);
            // The past never has more than half the say, so that the profile follows a hand that changes.
            let share = (old.samples as f32 / new.samples as f32).min(0.5);
            new.path.move_towards(&old.path, share);
            new.size = [0, 1].map(|axis| new.size[axis] + share * (old.size[axis] - new.size[axis]));
            self.memories.splice(newer..=newer, Memory::all(&self.recognizer, std::slice::from_ref(new)));
        }
        self.retire(older);
    }
}

impl Recognizer {
    /// [`Adapter::follow`] with a new profile for each writer, however their samples interleave.
    pub fn follow_writers<'a>(
        &self,
        samples: impl Samples<'a>,
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        let samples = samples.listed();
        progress.begin("Recognising and adapting", samples.len() as u64);
        let follow = |(_, own): (_, Vec<usize>)| {
            let answers =
                Adapter::new(self, Profile::default()).follow(own.iter().map(|&at| samples[at]), choices, progress)?;
            Ok(own.into_iter().zip(answers))
        };
        let by_writer = grouped(samples.iter().map(|sample| &sample.writer).zip(0..));
        let followed: Vec<_> = by_writer.into_par_iter().map(follow).collect::<Result<_>>()?;
        Ok(BTreeMap::from_iter(followed.into_iter().flatten()).into_values().collect())
    }
}
