//! Fitting a recogniser to one writer.
//!
//! Each of the writer's prototypes shows how the recogniser errs at one place. A Gaussian process over the nearest of
//! them carries those errors to new ink, so a prototype speaks for its own class and against the one mistaken for it.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::numeric::{log_softmax, softmax, solve};
use super::profile::{Prototype, log_size};
use super::recognizer::{BATCH, Reading};
use super::trace::Trace;
use super::views::sketch;
use super::{Answer, Choices, Profile, Recognizer};
use crate::base::{Matrix, Progress, Result};
use crate::ink::Sample;
use crate::stats::dot;

/// The prototypes that have a say in an answer.
const NEIGHBOURS: usize = 16;
/// What the correction of a whole error adds to a class's log odds.
const GAIN: f32 = 12.0;
/// What a class gains in log odds while the writer has not shown it. Prototypes speak only for their own classes, and
/// would take the ink of look-alikes that have none yet.
const DOUBT: f32 = 2.0;
/// The log probability below which no class starts, so that any can be taught.
const FLOOR: f32 = -11.0;
/// A prototype is retired when its merit falls to this.
const DISGRACE: i32 = -3;
/// Merit rises no higher, so that a habit can be unlearnt.
const HONOUR: i32 = 3;

/// A recogniser with one writer's [`Profile`]: it answers, and learns from the labels that the writer confirms.
#[derive(Clone, Debug)]
pub struct Adapter {
    recognizer: Recognizer,
    profile: Profile,
    /// The recogniser's view of each of the profile's prototypes.
    memories: Vec<Memory>,
}

/// Where a character lies among others.
#[derive(Clone, Debug)]
struct Place {
    features: Vec<f32>,
    square: f32,
    size: [f32; 2],
}

#[derive(Clone, Debug)]
struct Memory {
    place: Place,
    /// The recogniser's likeliest classes, with probabilities so softened that near misses count.
    expected: Vec<(usize, f32)>,
    /// A label that the recogniser finds absurd may be a slip, and is trusted less.
    noise: f32,
}

/// A sample with the recogniser's view of it.
struct Seen {
    trace: Trace,
    place: Place,
    /// Of each class, then of "none of these".
    log_probabilities: Vec<f32>,
}

impl Place {
    /// From 1 for the same ink towards 0. Size alone cannot take it below a quarter, since tablets change.
    fn likeness(&self, other: &Self) -> f32 {
        let shape = (self.square + other.square - 2.0 * dot(&self.features, &other.features)).max(0.0);
        let size = 0.4 * (self.size[0] - other.size[0]).powi(2) + 5.0 * (self.size[1] - other.size[1]).powi(2);
        (-(0.8 * shape).sqrt()).exp() * (0.25 + 0.75 * (-size.min(20.0)).exp())
    }
}

impl Seen {
    fn new(trace: Trace, Reading { mut scores, embedding }: Reading, size: [f32; 2]) -> Self {
        let features = [embedding, sketch(&trace)].concat();
        log_softmax(&mut scores);
        Self { trace, place: Place { square: dot(&features, &features), features, size }, log_probabilities: scores }
    }

    fn remembered(self, class: Option<usize>) -> Memory {
        let mut softened: Vec<f32> = self.log_probabilities.iter().map(|log| 0.4 * log).collect();
        softmax(&mut softened);
        let expected = softened.iter().map(|share| 0.9 * share).enumerate().filter(|&(_, share)| share > 0.002);
        let surprise = class.map_or(0.0, |class| (-self.log_probabilities[class] / 10.0).min(1.5));
        Memory { place: self.place, expected: expected.collect(), noise: 0.13 * (1.0 + surprise * surprise) }
    }
}

impl Adapter {
    /// Takes up where `profile` left off; [`Profile::default`] is a new writer.
    pub fn new(recognizer: &Recognizer, profile: Profile) -> Self {
        let memories = profile.prototypes.par_chunks(BATCH).flat_map_iter(|some| recall(recognizer, some)).collect();
        Self { recognizer: recognizer.clone(), profile, memories }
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
        Ok(self.recognize_all(&[sample], choices, &crate::Silent)?.pop().unwrap_or_default())
    }

    /// [`recognize`](Self::recognize) for many samples, on all cores.
    pub fn recognize_all<S: Borrow<Sample> + Sync>(
        &self,
        samples: &[S],
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        self.check(choices)?;
        progress.begin("Recognising", samples.len() as u64);
        let batch = |samples: &[S]| {
            let answer = |seen: &Seen| self.answer(seen, &self.neighbours(&seen.place), choices);
            progress.step(samples.len() as u64).map(|()| self.see(samples, choices).iter().map(answer).collect())
        };
        Ok(samples.par_chunks(BATCH).map(batch).collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// Learns that the writer means `label` by this ink. The class may be new to the recogniser.
    pub fn learn(&mut self, sample: &Sample, label: &str) {
        for seen in self.see(&[sample], &Choices::default()) {
            let nearest = self.neighbours(&seen.place).first().map(|&(prototype, _)| prototype);
            self.absorb(seen, nearest, label.into());
        }
    }

    /// Answers each sample in turn, and only then learns from its label, if it is a labelled character. One
    /// [`Progress`] step a sample.
    pub fn follow<S: Borrow<Sample> + Sync>(
        &mut self,
        samples: &[S],
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        self.check(choices)?;
        let mut answers = Vec::with_capacity(samples.len());
        for samples in samples.chunks(16 * BATCH) {
            let seen: Vec<Seen> = samples.par_chunks(BATCH).flat_map_iter(|some| self.see(some, choices)).collect();
            for (sample, seen) in samples.iter().map(Borrow::borrow).zip(seen) {
                let neighbours = self.neighbours(&seen.place);
                answers.push(self.answer(&seen, &neighbours, choices));
                let known = sample.label.as_ref().filter(|label| class_of(&self.recognizer, label).is_some());
                if let Some(label) = sample.class().or(known) {
                    self.absorb(seen, neighbours.first().map(|&(prototype, _)| prototype), label.clone());
                }
            }
            progress.step(samples.len() as u64)?;
        }
        Ok(answers)
    }

    fn check(&self, choices: &Choices) -> Result<()> {
        choices.check(self.recognizer.labels().iter().chain(self.profile.labels()))
    }

    fn see<S: Borrow<Sample>>(&self, samples: &[S], choices: &Choices) -> Vec<Seen> {
        let (traces, readings) = self.recognizer.read_samples(samples, &choices.allowed(self.recognizer.labels()));
        let seen = |((trace, reading), sample): (_, &S)| Seen::new(trace, reading, log_size(sample.borrow()));
        traces.into_iter().zip(readings).zip(samples).map(seen).collect()
    }

    /// The nearest prototypes with their likeness, nearest first.
    fn neighbours(&self, place: &Place) -> Vec<(usize, f32)> {
        let mut all: Vec<_> = self.memories.iter().map(|memory| memory.place.likeness(place)).enumerate().collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(NEIGHBOURS);
        all
    }

    fn answer(&self, seen: &Seen, neighbours: &[(usize, f32)], choices: &Choices) -> Answer {
        let (labels, count) = (self.recognizer.labels(), neighbours.len());
        let memory = |rank: usize| &self.memories[neighbours[rank].0];
        let system = Matrix::from_fn(count, count, |a, b| match a.cmp(&b) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => 1.0 + memory(a).noise,
            std::cmp::Ordering::Greater => memory(a).place.likeness(&memory(b).place),
        });
        let weights = solve(&system, &Matrix::from_fn(1, count, |_, rank| GAIN * neighbours[rank].1));
        // Adding the floor to the probability keeps the order of the classes that are below it.
        let floor = if count == 0 { 0.0 } else { FLOOR.exp() };
        let mut scores: Vec<f32> =
            seen.log_probabilities.iter().map(|log| (log.max(-80.0).exp() + floor).ln()).collect();
        let (mut shown, mut new) = (vec![0.0; labels.len()], BTreeMap::new());
        for Prototype { label, samples, .. } in &self.profile.prototypes {
            match class_of(&self.recognizer, label) {
                Some(class) => shown[class] += *samples as f32,
                // Ink of a class that the recogniser lacks is "none of these" to it.
                None => _ = new.insert(label, FLOOR.max(scores[labels.len()] - 8.0) + 2.0),
            }
        }
        let doubts: Vec<f32> = shown.iter().map(|samples: &f32| DOUBT / (1.0 + samples).powi(2)).collect();
        let usual = doubts.iter().map(|&doubt| f64::from(doubt)).sum::<f64>() / doubts.len() as f64;
        scores.iter_mut().zip(doubts).for_each(|(score, doubt)| *score += doubt - usual as f32);
        for (&(prototype, _), weight) in neighbours.iter().zip(weights.values()) {
            let label = &self.profile.prototypes[prototype].label;
            match class_of(&self.recognizer, label) {
                Some(class) => scores[class] += weight,
                None => *new.entry(label).or_default() += weight,
            }
            self.memories[prototype].expected.iter().for_each(|&(class, share)| scores[class] -= weight * share);
        }
        choices.answer(labels.iter().zip(scores.iter().copied()).chain(new), scores[labels.len()])
    }

    /// Adds a prototype, retires one that keeps misleading, and merges two where there are too many.
    fn absorb(&mut self, seen: Seen, nearest: Option<usize>, label: Arc<str>) {
        if let Some(nearest) = nearest {
            let is_last = self.members(&self.profile.prototypes[nearest].label).len() == 1;
            let prototype = &mut self.profile.prototypes[nearest];
            if prototype.label == label {
                prototype.merit = prototype.merit.saturating_add(1).min(HONOUR);
            } else if self.memories[nearest].place.likeness(&seen.place) > 0.5 {
                // A prototype is not to blame for ink that is unlike all of them.
                prototype.merit = prototype.merit.saturating_sub(1).max(DISGRACE);
            }
            // The last prototype of a class that only the profile knows is all that there is of it.
            if prototype.merit <= DISGRACE && !(is_last && class_of(&self.recognizer, &prototype.label).is_none()) {
                self.retire(nearest);
            }
        }
        let (trace, size) = (seen.trace.clone(), seen.place.size);
        self.memories.push(seen.remembered(class_of(&self.recognizer, &label)));
        self.profile.prototypes.push(Prototype { label: label.clone(), trace, size, samples: 1, merit: 0 });
        let own = self.members(&label);
        if own.len() > Profile::MOST_A_CLASS {
            self.merge_closest(&own);
        } else if self.profile.len() > Profile::MOST {
            let mut counts: BTreeMap<&Arc<str>, usize> = BTreeMap::new();
            self.profile.prototypes.iter().for_each(|prototype| *counts.entry(&prototype.label).or_default() += 1);
            match counts.into_iter().filter(|&(_, count)| count > 1).max_by_key(|&(_, count)| count) {
                Some((largest, _)) => self.merge_closest(&self.members(largest)),
                None => self.retire(0),
            }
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
        let pairs = members
            .iter()
            .enumerate()
            .flat_map(|(rank, &newer)| members[..rank].iter().map(move |&older| (older, newer)));
        let likeness = |(older, newer): (usize, usize)| {
            (self.memories[older].place.likeness(&self.memories[newer].place), older, newer)
        };
        let Some((likeness, older, newer)) = pairs.map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let Ok([old, new]) = self.profile.prototypes.get_disjoint_mut([older, newer]) else { return };
        new.merit = new.merit.max(old.merit);
        if likeness > 0.6 && old.trace.strokes().count() == new.trace.strokes().count() {
            new.samples = new.samples.saturating_add(old.samples);
            // The past never has more than half the say, so that the profile follows a hand that changes.
            let share = (old.samples as f32 / new.samples as f32).min(0.5);
            new.trace.move_towards(&old.trace, share);
            new.size = [0, 1].map(|axis| new.size[axis] + share * (old.size[axis] - new.size[axis]));
            self.memories.splice(newer..=newer, recall(&self.recognizer, std::slice::from_ref(new)));
        }
        self.retire(older);
    }
}

fn class_of(recognizer: &Recognizer, label: &str) -> Option<usize> {
    recognizer.labels().binary_search_by(|known| (**known).cmp(label)).ok()
}

fn recall(recognizer: &Recognizer, prototypes: &[Prototype]) -> Vec<Memory> {
    let traces: Vec<Trace> = prototypes.iter().map(|prototype| prototype.trace.clone()).collect();
    let readings = recognizer.read_traces(&traces);
    let memory = |((trace, reading), prototype): (_, &Prototype)| {
        Seen::new(trace, reading, prototype.size).remembered(class_of(recognizer, &prototype.label))
    };
    traces.into_iter().zip(readings).zip(prototypes).map(memory).collect()
}

impl Recognizer {
    /// [`Adapter::follow`] with a new profile for each writer, however their samples interleave.
    pub fn follow_writers<S: Borrow<Sample> + Sync>(
        &self,
        samples: &[S],
        choices: &Choices,
        progress: &dyn Progress,
    ) -> Result<Vec<Answer>> {
        let mut by_writer: BTreeMap<&str, (Vec<usize>, Vec<&Sample>)> = BTreeMap::new();
        for (index, sample) in samples.iter().map(Borrow::borrow).enumerate() {
            by_writer.entry(&sample.writer).or_default().extend([(index, sample)]);
        }
        progress.begin("Recognising and adapting", samples.len() as u64);
        let follow = |(_, (indices, own)): (_, (Vec<usize>, Vec<&Sample>))| {
            Ok(indices.into_iter().zip(Adapter::new(self, Profile::default()).follow(&own, choices, progress)?))
        };
        let mut answers = vec![Answer::default(); samples.len()];
        let followed: Vec<_> = by_writer.into_par_iter().map(follow).collect::<Result<_>>()?;
        followed.into_iter().flatten().for_each(|(index, answer)| answers[index] = answer);
        Ok(answers)
    }
}
