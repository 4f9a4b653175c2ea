//! Writers whose hands are nearly as like each other as each is like itself.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Finding;
use crate::base::{Progress, Result, grouped};
use crate::ink::{Copies, Sample};
use crate::writers::{GallerySettings, WriterPair, WriterPairs};

/// More than the comparison uses.
const MOST_SAMPLES_A_WRITER: usize = 240;
/// Two people at one tablet can stand out from strangers at others, but are seldom this alike.
const LEAST_LIKENESS: f64 = 0.6;

/// The pairs who share no ink and are each other's nearest, and the number of writers compared.
pub(super) fn alike(copies: &Copies<'_>, seed: u64, progress: &dyn Progress) -> Result<(Vec<Finding>, usize)> {
    let samples = without_sessions(&copies.distinct());
    let settings = GallerySettings { seed, ..GallerySettings::default() };
    let pairs = WriterPairs::of(&samples, settings, progress)?;
    let mut nearest: BTreeMap<Arc<str>, WriterPair> = BTreeMap::new();
    let strength = |pair: &WriterPair| (pair.evidence.log10_lr, pair.likeness);
    let untied = |pair: &WriterPair| copies.person(&pair.writers[0]) != copies.person(&pair.writers[1]);
    for pair in pairs.iter().filter(|pair| pair.evidence.log10_lr.is_some() && untied(pair)) {
        for writer in &pair.writers {
            if nearest.get(writer).is_none_or(|best| strength(&pair) > strength(best)) {
                nearest.insert(writer.clone(), pair.clone());
            }
        }
    }
    let finding = |(writer, pair): (&Arc<str>, &WriterPair)| {
        let ([id, other], log10_lr) = (pair.writers.clone(), pair.evidence.log10_lr?);
        let is_listed = *writer == id && nearest[&other] == *pair && log10_lr > 0.0 && pair.likeness >= LEAST_LIKENESS;
        // Before looking at the ink, the odds on any one pair are 1 to the number of writers.
        let probability = (1.0 + nearest.len() as f64 / 10_f64.powf(log10_lr)).recip() as f32;
        let (others, log10_lr) = (vec![other], Some(log10_lr));
        is_listed.then_some(Finding::SameWriter { id, others, shared_inks: 0, log10_lr, probability })
    };
    Ok((nearest.iter().filter_map(finding).collect(), nearest.len()))
}

/// Some of each writer's samples. Given sessions, the comparison would leave out every writer who has only one.
fn without_sessions(samples: &[&Sample]) -> Vec<Sample> {
    let by_writer = grouped(samples.iter().map(|&sample| (&sample.writer, sample)));
    let some = by_writer.values().flat_map(|own| own.iter().step_by(own.len().div_ceil(MOST_SAMPLES_A_WRITER)));
    some.map(|&sample| Sample { session: None, ..sample.clone() }).collect()
}
