//! Ink that is stored twice, and the writers' ids that it ties together.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::Finding;
use crate::ink::Sample;

pub(crate) struct Copies<'a> {
    samples: &'a [Sample],
    /// For each sample, its original: as a rule, the first with its ink.
    firsts: Vec<usize>,
    /// For each id that shares ink, a lower id of the same person.
    lower: BTreeMap<&'a Arc<str>, &'a Arc<str>>,
}

impl<'a> Copies<'a> {
    pub fn find(samples: &'a [Sample]) -> Self {
        let (fingerprints, mut seen): (Vec<u128>, _) =
            (samples.par_iter().map(Sample::fingerprint).collect(), HashMap::new());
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
        let telling = self.pairs().filter(|(copy, _)| copy.is_unrepeatable());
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

    /// Where a suspect has a copy with the label that it looks like, that copy becomes the original, and the suspect
    /// merely a copy: leaving out both would lose the ink.
    pub(super) fn settle(&mut self, suspects: &mut Vec<Finding>) {
        let mut copies: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, &first) in self.firsts.iter().enumerate().filter(|&(index, &first)| index != first) {
            copies.entry(&self.samples[first].id).or_insert_with(|| vec![first]).push(index);
        }
        suspects.retain(|suspect| {
            let Finding::Label { id, likely: Some(likely), .. } = suspect else { return true };
            let group = copies.get(id.as_str()).map_or(&[][..], Vec::as_slice);
            let right = group.iter().find(|&&copy| self.samples[copy].class() == Some(likely));
            right.inspect(|&&right| group.iter().for_each(|&copy| self.firsts[copy] = right)).is_none()
        });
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
