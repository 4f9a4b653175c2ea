//! Ink that is stored twice, and the writers' ids that it ties together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Fingerprint, Fingerprinted, Sample, Samples};

/// A test for samples in turn: whether each is other than a copy of an earlier one. A copy would pass for proof of a
/// steady hand.
pub(crate) fn first_of_its_ink() -> impl FnMut(&&Sample) -> bool {
    let mut seen = HashSet::new();
    move |sample| {
        Some(sample.ink.fingerprint()).filter(|print| print.is_telling()).is_none_or(|print| seen.insert(print))
    }
}

pub(crate) struct Copies<'a> {
    pub samples: Vec<&'a Sample>,
    /// For each sample, its original: at first, the first of its kind with its ink.
    pub originals: Vec<usize>,
    fingerprints: Vec<Fingerprint>,
    /// For each id that shares ink, a lower id of the same person.
    lower: BTreeMap<&'a Arc<str>, &'a Arc<str>>,
}

impl<'a> Copies<'a> {
    pub fn find(samples: impl Samples<'a>) -> Self {
        let (samples, mut seen) = (samples.listed(), HashMap::new());
        let fingerprints: Vec<_> = samples.par_iter().map(|sample| sample.ink.fingerprint()).collect();
        let first = |index: usize| *seen.entry((samples[index].kind, fingerprints[index])).or_insert(index);
        let originals = (0..samples.len()).map(first).collect();
        let mut copies = Self { samples, originals, fingerprints, lower: BTreeMap::new() };
        for pair in copies.ties().collect::<Vec<_>>() {
            let [a, b] = pair.map(|writer| copies.person(writer));
            if a != b {
                copies.lower.insert(a.max(b), a.min(b));
            }
        }
        copies
    }

    /// The index of each copy, and of its original.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.originals.iter().copied().enumerate().filter(|(index, original)| index != original)
    }

    /// The two writers of each copy that shows them to be one.
    pub fn ties(&self) -> impl Iterator<Item = [&'a Arc<str>; 2]> {
        let telling = self.pairs().filter(|&(copy, _)| self.fingerprints[copy].is_telling());
        telling.map(|pair| <[usize; 2]>::from(pair).map(|at| &self.samples[at].writer)).filter(|[a, b]| a != b)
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
        (0..self.samples.len()).filter(|&at| self.originals[at] == at).map(|at| self.samples[at]).collect()
    }
}
