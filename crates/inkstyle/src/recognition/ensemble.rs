//! The default recogniser: three networks over two views, calibrated on hands that they have not seen.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::network::{Activity, Lessons, Network, Trainer};
use super::numeric::softmax;
use super::recognizer::{BATCH, Reading};
use super::trace::Trace;
use super::views::View;
use crate::base::{Matrix, Progress, Random, Result, seeded};
use crate::stats::{add_scaled, normalise};

/// A network is calibrated when this much of its training is done; it then learns the held-out samples too.
const CALIBRATED_AT: f32 = 0.85;
/// How much more often they come up from then on.
const CATCHING_UP: f32 = 4.0;
const MOST_HELD_OUT: usize = 2000;
/// The mean of calibrated scores is too modest by about this factor, since the networks' mistakes differ.
const AGREEMENT: f32 = 1.05;
/// The samples from which a mean embedding is found.
const MOST_AVERAGED: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ensemble {
    members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Member {
    /// Its scores are scaled so that the members' sum is the ensemble's.
    network: Network,
    mean_embedding: Vec<f32>,
}

impl Ensemble {
    pub fn train(examples: &Examples, effort: f32, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let (count, classes) = (examples.traces.len() as f32, examples.labels.len());
        let copies = (1850.0 * count.sqrt()).max(4.0 * count).max(100.0 * classes as f32);
        let lessons =
            Lessons { traces: &examples.traces, classes: &examples.classes, copies: (effort * copies) as usize };
        let (views, frequencies) = (views(&examples.traces), frequencies(examples));
        progress.begin("Learning characters", (views.len() * lessons.copies) as u64);
        let member = |(number, &view)| {
            let mut random = seeded(seed, &format!("network {number}"));
            let held_out = held_out(examples, &mut random);
            let scaled = |factor: f32| {
                let mut scaled = frequencies.clone();
                held_out.iter().for_each(|&sample| scaled[sample] *= factor);
                scaled
            };
            let mut trainer = Trainer::new(Network::new(view, classes + 1, &mut random), &lessons, random);
            trainer.train_until(CALIBRATED_AT, &scaled(0.0), progress)?;
            let sharpness = sharpness(&trainer.network, examples, &held_out);
            trainer.train_until(1.0, &scaled(CATCHING_UP), progress)?;
            let mut network = trainer.network;
            network.sharpen(sharpness * AGREEMENT / views.len() as f32);
            let some = examples.traces.iter().step_by(examples.traces.len().div_ceil(MOST_AVERAGED));
            let embeddings = outputs(&network, some, |activity| &activity.embeddings, network.width());
            Ok(Member { mean_embedding: embeddings.column_means(), network })
        };
        Ok(Self { members: views.par_iter().enumerate().map(member).collect::<Result<_>>()? })
    }

    pub fn fits(&self, classes: usize) -> bool {
        let fits =
            |member: &Member| member.network.fits(classes + 1) && member.mean_embedding.len() == member.network.width();
        !self.members.is_empty() && self.members.iter().all(fits)
    }

    pub fn read(&self, traces: &[Trace], classes: usize) -> Vec<Reading> {
        let mut readings = vec![Reading { scores: vec![0.0; classes + 1], embedding: Vec::new() }; traces.len()];
        let share = (self.members.len() as f32).sqrt().recip();
        for Member { network, mean_embedding } in &self.members {
            let mut activity = Activity::default();
            network.forward(traces, &mut activity);
            let found =
                activity.scores.chunks_exact(classes + 1).zip(activity.embeddings.chunks_exact_mut(network.width()));
            for (reading, (scores, embedding)) in readings.iter_mut().zip(found) {
                add_scaled(&mut reading.scores, 1.0, scores);
                add_scaled(embedding, -1.0, mean_embedding);
                normalise(embedding);
                reading.embedding.extend(embedding.iter().map(|value| share * value));
            }
        }
        readings
    }
}

/// Characters with more ink than Latin letters have are looked at more closely.
fn views(traces: &[Trace]) -> [View; 3] {
    const LATIN_LENGTH: f32 = 3.5;
    let mut lengths: Vec<f32> = traces.iter().map(Trace::length).collect();
    let (_, median, _) = lengths.select_nth_unstable_by(traces.len() / 2, f32::total_cmp);
    let detail = (*median / LATIN_LENGTH).clamp(1.0, 2.5);
    let path = |points: f32| View::Path { points: 8 * (points * detail / 8.0) as usize };
    [path(40.0), View::Picture { side: if detail < 1.6 { 16 } else { 24 } }, path(32.0)]
}

/// The samples of each class and writer.
fn hands(examples: &Examples) -> Vec<Vec<usize>> {
    let mut hands: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (sample, key) in examples.classes.iter().zip(&examples.writers).enumerate() {
        hands.entry(key).or_default().push(sample);
    }
    hands.into_values().collect()
}

/// A writer's share of a class goes by the root of their samples, so that the prolific do not drown the rest.
fn frequencies(examples: &Examples) -> Vec<f32> {
    let (mut frequencies, mut totals) = (vec![0.0; examples.traces.len()], vec![0.0; examples.labels.len()]);
    for hand in hands(examples) {
        let root = (hand.len() as f32).sqrt();
        totals[examples.classes[hand[0]]] += root;
        hand.iter().for_each(|&sample| frequencies[sample] = root.recip());
    }
    let sizes = examples.class_sizes();
    for (frequency, &class) in frequencies.iter_mut().zip(&examples.classes) {
        *frequency *= sizes[class] as f32 / totals[class];
    }
    frequencies
}

/// About a twelfth of the samples, a writer's samples of a class together. A class keeps two thirds of its own, and
/// where that leaves no writer to hold out, single samples are taken.
fn held_out(examples: &Examples, random: &mut Random) -> Vec<usize> {
    let wanted = (examples.traces.len() / 12).min(MOST_HELD_OUT);
    let mut draw = |mut groups: Vec<Vec<usize>>| {
        let mut spare: Vec<usize> = examples.class_sizes().iter().map(|size| size / 3).collect();
        let mut taken = Vec::new();
        groups.shuffle(random);
        for group in groups {
            let spare = &mut spare[examples.classes[group[0]]];
            if group.len() <= *spare && taken.len() + group.len() <= wanted {
                *spare -= group.len();
                taken.extend(group);
            }
        }
        taken
    };
    let by_writer = draw(hands(examples));
    if 2 * by_writer.len() >= wanted {
        by_writer
    } else {
        draw((0..examples.traces.len()).map(|sample| vec![sample]).collect())
    }
}

/// One row of `columns` values for each trace, from the part of the network's activity that `part` picks.
fn outputs<'a>(
    network: &Network,
    traces: impl Iterator<Item = &'a Trace>,
    part: fn(&Activity) -> &[f32],
    columns: usize,
) -> Matrix {
    let (traces, mut activity, mut values): (Vec<Trace>, _, _) =
        (traces.cloned().collect(), Activity::default(), Vec::new());
    for batch in traces.chunks(BATCH) {
        network.forward(batch, &mut activity);
        values.extend_from_slice(part(&activity));
    }
    Matrix::new(traces.len(), columns, values)
}

/// The factor on the scores that makes the held-out labels most probable. Few samples move it little from the usual.
fn sharpness(network: &Network, examples: &Examples, held_out: &[usize]) -> f32 {
    const USUAL: f32 = 0.9;
    let classes = examples.labels.len();
    let traces = held_out.iter().map(|&sample| &examples.traces[sample]);
    let scores = outputs(network, traces, |activity| &activity.scores, classes + 1);
    let loss = |factor: f32| {
        let surprise = |(scores, &sample): (&[f32], &usize)| {
            let mut shares: Vec<f32> = scores[..classes].iter().map(|score| factor * score).collect();
            softmax(&mut shares);
            -(shares[examples.classes[sample]] + 1e-3 / classes as f32).ln()
        };
        scores.iter_rows().zip(held_out).map(surprise).sum::<f32>() + 12.0 * (factor / USUAL).ln().powi(2)
    };
    let trials = (-12..=8).map(|step| USUAL * 1.08_f32.powi(step)).map(|factor| (loss(factor), factor));
    trials.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(USUAL, |(_, factor)| factor)
}
