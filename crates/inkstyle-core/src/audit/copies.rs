//! What copies of ink say about samples and about writers' ids.

use std::collections::BTreeSet;

use super::Finding;
use crate::base::grouped;
use crate::ink::Copies;

/// Where a suspect has a copy with the label that it looks like, that copy becomes the original, and the suspect
/// merely a copy: leaving out both would lose the ink.
pub(super) fn settle(copies: &mut Copies<'_>, suspects: &mut Vec<Finding>) {
    let by_original = grouped(copies.pairs().map(|(copy, original)| (&*copies.samples[original].id, copy)));
    suspects.retain(|suspect| {
        let Finding::Label { id, likely: Some(likely), .. } = suspect else { return true };
        let group = by_original.get(id.as_str()).map_or(&[][..], Vec::as_slice);
        let Some(&right) = group.iter().find(|&&copy| copies.samples[copy].class() == Some(likely)) else {
            return true;
        };
        let suspect = copies.originals[right];
        group.iter().chain([&suspect]).for_each(|&sample| copies.originals[sample] = right);
        false
    });
}

/// The groups of ids that share ink, then the copies.
pub(super) fn findings(copies: &Copies<'_>) -> Vec<Finding> {
    let people = grouped(copies.ties().map(|pair| (copies.person(pair[0]), pair))).into_iter().map(|(id, ties)| {
        let others = BTreeSet::from_iter(ties.concat()).into_iter().skip(1).cloned().collect();
        Finding::SameWriter { id: id.clone(), others, shared_inks: ties.len(), log10_lr: None, probability: 1.0 }
    });
    let id = |sample: usize| copies.samples[sample].id.clone();
    people.chain(copies.pairs().map(|(copy, original)| Finding::Duplicate { id: id(copy), of: id(original) })).collect()
}
