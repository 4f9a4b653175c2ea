//! Ink that is stored twice, and the writers' ids that it ties together.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use super::Finding;
use crate::ink::Sample;

/// Two people may make the same dot or dash.
const FEWEST_TELLING_POINTS: usize = 10;

pub(crate) struct Copies<'a> {
    samples: &'a [Sample],
    /// For each sample, the first with its ink.
    firsts: Vec<usize>,
    /// For each id that shares ink, a lower id of the same person.
    lower: BTreeMap<&'a Arc<str>, &'a Arc<str>>,
}

fn fingerprint(sample: &Sample) -> u128 {
    let mut bytes = vec![sample.kind as u8];
    for stroke in &sample.strokes {
        bytes.extend((stroke.points.len() as u64).to_le_bytes());
        // Adding zero makes -0 and 0 the same.
        stroke.points.as_flattened().iter().for_each(|value| bytes.extend((value + 0.0).to_le_bytes()));
    }
    xxh3_128(&bytes)
}

impl<'a> Copies<'a> {
    pub fn find(samples: &'a [Sample]) -> Self {
        let (fingerprints, mut seen): (Vec<u128>, _) = (samples.par_iter().map(fingerprint).collect(), HashMap::new());
        let firsts = fingerprints.iter().enumerate().map(|(index, ink)| *seen.entry(ink).or_insert(index)).collect();
        let mut copies = Self { samples, firsts, lower: BTreeMap::new() };
        for pair in copies.ties().collect::<Vec<_>>() {
            let [a, b] = pair.map(|writer| copies.person(writer));
            if a != b {
                copies.lower.insert(a.max(b), a.min(b));
            }
        }
        copies
    }

    /// Each copy with its original.
    fn pairs(&self) -> impl Iterator<Item = (&'a Sample, &'a Sample)> {
        let (samples, copied) =
            (self.samples, self.firsts.iter().enumerate().filter(|&(index, &first)| index != first));
        copied.map(move |(index, &first)| (&samples[index], &samples[first]))
    }

    /// The two writers of each copy that shows them to be one.
    fn ties(&self) -> impl Iterator<Item = [&'a Arc<str>; 2]> {
        let telling = self.pairs().filter(|(copy, _)| copy.square_points().nth(FEWEST_TELLING_POINTS - 1).is_some());
        telling.map(|(copy, first)| [&copy.writer, &first.writer]).filter(|[a, b]| a != b)
    }

    /// The lowest of the ids that share ink with `writer`, directly or through others.
    pub fn person<'b>(&self, mut writer: &'b Arc<str>) -> &'b Arc<str>
    where
        'a: 'b,
    {
        while let Some(&lower) = self.lower.get(writer) {
            writer = lower;
        }
        writer
    }

    /// The samples without their copies.
    pub fn distinct(&self) -> Vec<&'a Sample> {
        let numbered = self.samples.iter().zip(&self.firsts).enumerate();
        numbered.filter(|&(index, (_, &first))| index == first).map(|(_, (sample, _))| sample).collect()
    }

    /// The groups of ids, then the copies.
    pub(super) fn findings(&self) -> impl Iterator<Item = Finding> {
        let mut groups: BTreeMap<&Arc<str>, (BTreeSet<&Arc<str>>, usize)> = BTreeMap::new();
        for pair in self.ties() {
            let (ids, shared_inks) = groups.entry(self.person(pair[0])).or_default();
            ids.extend(pair);
            *shared_inks += 1;
        }
        let people = groups.into_iter().map(|(id, (ids, shared_inks))| Finding::SameWriter {
            id: id.clone(),
            others: ids.into_iter().skip(1).cloned().collect(),
            shared_inks,
            log10_lr: None,
            probability: 1.0,
        });
        people.chain(self.pairs().map(|(copy, first)| Finding::Duplicate { id: copy.id.clone(), of: first.id.clone() }))
    }
}
