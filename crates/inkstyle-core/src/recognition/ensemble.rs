//! The default recogniser: three networks over two views, calibrated on hands that they have not seen.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::answer::{BATCH, Reading};
use super::classifier::{Classifier, DistortedCopies};
use super::examples::Examples;
use super::views::View;
use crate::base::{Progress, Random, Result, grouped, seeded};
use crate::ink::PenPath;
use crate::math::{Matrix, add_scaled, median, normalise, softmax};
use crate::nn::{Activity, Recipe, Trainer};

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
    #[serde(rename = "network")]
    classifier: Classifier,
    mean_embedding: Vec<f32>,
}

impl Ensemble {
    pub fn train(examples: &Examples, effort: f32, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let (count, classes) = (examples.paths.len() as f32, examples.labels.len());
        let copies = (1850.0 * count.sqrt()).max(4.0 * count).max(100.0 * classes as f32);
        let copies = (effort * copies) as usize;
        let (views, frequencies) = (views(&examples.paths), frequencies(examples));
        progress.begin("Learning characters", (views.len() * copies) as u64);
        let member = |(number, &view)| {
            let mut random = seeded(seed, &format!("network {number}"));
            let held_out = held_out(examples, &mut random);
            let scaled = |factor: f32| {
                let mut scaled = frequencies.clone();
                held_out.iter().for_each(|&sample| scaled[sample] *= factor);
                scaled
            };
            let lessons = DistortedCopies { examples, view, count: copies };
            // A short training takes small batches, so that it still has some hundreds of steps.
            let batch = (copies / 750).clamp(64, 192);
            let recipe = Recipe { items: copies, batch, dropout: 0.3, muon_rate: 0.05, adam_rate: 0.006 };
            let mut trainer = Trainer::new(Classifier::untrained(view, classes, &mut random), &lessons, recipe, random);
            trainer.train_until(CALIBRATED_AT, &scaled(0.0), progress)?;
            let sharpness = sharpness(&Classifier { view, network: trainer.network.clone() }, examples, &held_out);
            trainer.train_until(1.0, &scaled(CATCHING_UP), progress)?;
            let mut classifier = Classifier { view, network: trainer.network };
            classifier.network.sharpen(sharpness * AGREEMENT / views.len() as f32);
            let some = examples.paths.iter().step_by(examples.paths.len().div_ceil(MOST_AVERAGED));
            let embeddings = outputs(&classifier, some, |activity| activity.embeddings, classifier.network.width());
            Ok(Member { mean_embedding: embeddings.column_means(), classifier })
        };
        Ok(Self { members: views.par_iter().enumerate().map(member).collect::<Result<_>>()? })
    }

    pub fn fits(&self, classes: usize) -> bool {
        let fits = |Member { classifier, mean_embedding }: &Member| {
            classifier.fits(classes) && mean_embedding.len() == classifier.network.width()
        };
        !self.members.is_empty() && self.members.iter().all(fits)
    }

    pub fn read(&self, paths: &[PenPath], classes: usize) -> Vec<Reading> {
        let mut readings = vec![Reading { scores: vec![0.0; classes + 1], embedding: Vec::new() }; paths.len()];
        let share = (self.members.len() as f32).sqrt().recip();
        for Member { classifier, mean_embedding } in &self.members {
            let mut activity = classifier.read(paths);
            let found = activity
                .scores
                .chunks_exact(classes + 1)
                .zip(activity.embeddings.chunks_exact_mut(mean_embedding.len()));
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
fn views(paths: &[PenPath]) -> [View; 3] {
    const LATIN_LENGTH: f32 = 3.5;
    let detail = (median(paths.iter().map(PenPath::length)).unwrap_or_default() / LATIN_LENGTH).clamp(1.0, 2.5);
    let path = |points: f32| View::Path { points: 8 * (points * detail / 8.0) as usize };
    [path(40.0), View::Picture { side: if detail < 1.6 { 16 } else { 24 } }, path(32.0)]
}

/// The samples of each class and writer.
fn hands(examples: &Examples) -> Vec<Vec<usize>> {
    grouped(examples.classes.iter().zip(&examples.writers).zip(0..)).into_values().collect()
}

/// A writer's share of a class goes by the root of their samples, so that the prolific do not drown the rest.
fn frequencies(examples: &Examples) -> Vec<f32> {
    let (mut frequencies, mut totals) = (vec![0.0; examples.paths.len()], vec![0.0; examples.labels.len()]);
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
    let wanted = (examples.paths.len() / 12).min(MOST_HELD_OUT);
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
        draw((0..examples.paths.len()).map(|sample| vec![sample]).collect())
    }
}

/// One row of `columns` values for each path, from the part of the network's activity that `part` picks.
fn outputs<'a>(
    classifier: &Classifier,
    paths: impl Iterator<Item = &'a PenPath>,
    part: fn(Activity) -> Vec<f32>,
    columns: usize,
) -> Matrix {
    let paths: Vec<PenPath> = paths.cloned().collect();
    Matrix::new(paths.len(), columns, paths.chunks(BATCH).flat_map(|batch| part(classifier.read(batch))).collect())
}

/// The factor on the scores that makes the held-out labels most probable. Few samples move it little from the usual.
fn sharpness(classifier: &Classifier, examples: &Examples, held_out: &[usize]) -> f32 {
    const USUAL: f32 = 0.9;
    let classes = examples.labels.len();
    let paths = held_out.iter().map(|&sample| &examples.paths[sample]);
    let scores = outputs(classifier, paths, |activity| activity.scores, classes + 1);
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
