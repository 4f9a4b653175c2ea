//! What copies of ink say about samples and about writers' ids.

use std::collections::BTreeSet;

use super::Finding;
use crate::base::grouped;
use crate::ink::Copies;

/// Where a suspect has a copy with the label that it looks like, that copy becomes the original, and the suspect
/// merely a copy: leaving out both would lose the ink. Gives the originals whose label was chosen so.
pub(super) fn settle(copies: &mut Copies<'_>, suspects: &mut Vec<Finding>) -> BTreeSet<usize> {
    let mut settled = BTreeSet::new();
    let by_original = grouped(copies.pairs().map(|(copy, original)| (&*copies.samples[original].id, copy)));
    suspects.retain(|suspect| {
        let Finding::Label { id, likely: Some(likely), .. } = suspect else { return true };
        let group = by_original.get(id.as_str()).map_or(&[][..], Vec::as_slice);
        let Some(&right) = group.iter().find(|&&copy| copies.samples[copy].class() == Some(likely)) else {
            return true;
        };
        let suspect = copies.originals[right];
        group.iter().chain([&suspect]).for_each(|&sample| copies.originals[sample] = right);
        settled.insert(right);
        false
    });
    settled
}

/// The groups of ids that share ink, then the copies, the undecided ones first.
pub(super) fn findings(copies: &Copies<'_>, settled: &BTreeSet<usize>) -> Vec<Finding> {
    let people = grouped(copies.ties().map(|pair| (copies.person(pair[0]), pair))).into_iter().map(|(id, ties)| {
        let others = BTreeSet::from_iter(ties.concat()).into_iter().skip(1).cloned().collect();
        Finding::SameWriter { id: id.clone(), others, shared_inks: ties.len(), log10_lr: None, probability: 1.0 }
    });
    let duplicate = |(copy, original): (usize, usize)| {
        let [one, other] = [copy, original].map(|at| copies.samples[at]);
        let (labels_differ, writers_differ) = (one.label != other.label, one.writer != other.writer);
        let undecided = (labels_differ && !settled.contains(&original))
            || copies.person(&one.writer) != copies.person(&other.writer);
        Finding::Duplicate { id: one.id.clone(), of: other.id.clone(), labels_differ, writers_differ, undecided }
    };
    let mut duplicates: Vec<Finding> = copies.pairs().map(duplicate).collect();
    duplicates.sort_by_key(Finding::is_proposed);
    people.chain(duplicates).collect()
}
