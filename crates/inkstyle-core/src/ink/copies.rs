//! Ink that is stored twice, and the writers' ids that it ties together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Fingerprint, Fingerprinted, Ink, Sample, Samples};
use crate::base::grouped;

/// A test for samples in turn: whether each is other than a copy of an earlier one. A copy would pass for proof of a
/// steady hand.
pub(crate) fn first_of_its_ink() -> impl FnMut(&&Sample) -> bool {
    let mut seen = HashSet::new();
    move |sample| {
        Some(sample.ink.fingerprint()).filter(|print| print.is_telling()).is_none_or(|print| seen.insert(print))
    }
}

pub(crate) struct Copies<'a, I = Ink> {
    pub samples: Vec<&'a Sample<I>>,
    /// For each sample, its original: at first, the first of its kind with its ink.
    pub originals: Vec<usize>,
    fingerprints: Vec<Fingerprint>,
    /// For each id that shares ink, a lower id of the same person.
    lower: BTreeMap<&'a Arc<str>, &'a Arc<str>>,
}

impl<'a> Copies<'a> {
    pub fn find(samples: impl Samples<'a>) -> Self {
        Self::among(samples.listed())
    }
}

impl<'a, I: Fingerprinted + Sync> Copies<'a, I> {
    pub fn among(samples: Vec<&'a Sample<I>>) -> Self {
        let mut seen = HashMap::new();
        let fingerprints: Vec<_> = samples.par_iter().map(|sample| sample.ink.fingerprint()).collect();
        let first = |index: usize| *seen.entry((samples[index].kind, fingerprints[index])).or_insert(index);
        let originals = (0..samples.len()).map(first).collect();
        let mut copies = Self { samples, originals, fingerprints, lower: BTreeMap::new() };
        copies.tie(copies.shared().collect());
        copies
    }

    fn tie(&mut self, pairs: Vec<[&'a Arc<str>; 2]>) {
        self.lower.clear();
        for pair in pairs {
            let [a, b] = pair.map(|writer| self.person(writer));
            if a != b {
                self.lower.insert(a.max(b), a.min(b));
            }
        }
    }

    /// Unties the ids that share so little that the samples were more likely filed under the wrong writer.
    pub fn untie_misfiled(&mut self) {
        /// With fewer shared inks, or a smaller share of the lesser id's, most of that id's ink must be shared.
        const FEWEST: usize = 3;
        const LEAST_SHARE: f64 = 0.05;
        let telling = self.samples.iter().zip(&self.fingerprints).filter(|(_, print)| print.is_telling());
        let inks = grouped(telling.map(|(sample, _)| (&sample.writer, ())));
        let shared = grouped(self.shared().map(|[a, b]| ([a.min(b), a.max(b)], ())));
        let is_much = |[a, b]: &[&Arc<str>; 2], count: usize| {
            let share = count as f64 / inks[a].len().min(inks[b].len()) as f64;
            share > 0.5 || (count >= FEWEST && share >= LEAST_SHARE)
        };
        self.tie(
            shared.into_iter().filter(|(pair, copies)| is_much(pair, copies.len())).map(|(pair, _)| pair).collect(),
        );
    }

    /// The index of each copy, and of its original.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.originals.iter().copied().enumerate().filter(|(index, original)| index != original)
    }

    /// The two writers of each copy that shows them to be one.
    pub fn ties(&self) -> impl Iterator<Item = [&'a Arc<str>; 2]> {
        self.shared().filter(|[a, b]| self.person(a) == self.person(b))
    }

    fn shared(&self) -> impl Iterator<Item = [&'a Arc<str>; 2]> {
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
    pub fn distinct(&self) -> Vec<&'a Sample<I>> {
        (0..self.samples.len()).filter(|&at| self.originals[at] == at).map(|at| self.samples[at]).collect()
    }
}
