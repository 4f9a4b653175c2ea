//! A writer's samples in two halves that share none.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::{Numbering, grouped};
use crate::ink::layout::words;
use crate::ink::splits::dealt_by;
use crate::ink::{Sample, SplitBy};

pub(super) struct Halves<'a> {
    pub id: &'a Arc<str>,
    words: [Vec<Cow<'a, Sample>>; 2],
    pub share_a_sitting: bool,
}

impl<'a> Halves<'a> {
    /// Sessions or tasks go to the halves in turn, if `split_by` says so. Otherwise a class's characters do, and
    /// text is cut in the middle. `None` if a half is empty.
    pub fn of(samples: &[&'a Sample], split_by: Option<SplitBy>) -> Option<Self> {
        let (mut classes, mut seen) = (Numbering::default(), BTreeMap::<_, usize>::new());
        let count = |&sample: &&'a Sample| {
            (sample.class().map_or(0, |class| *seen.entry(class).and_modify(|n| *n += 1).or_default()), sample)
        };
        // Each sample, after the number of times that its class came before it.
        let counted: Vec<(usize, &Sample)> = samples.iter().map(count).collect();
        let halves = match split_by {
            Some(field) => dealt_by(counted.iter().filter_map(|&entry| Some((field.of(entry.1)?, entry))), 2),
            None => {
                let turn = |(index, &(repeat, sample)): (usize, &(usize, &'a Sample))| {
                    let half = sample.class().map_or(2 * index / samples.len(), |class| classes.of(class) + repeat);
                    (half % 2, (repeat, sample))
                };
                grouped(counted.iter().enumerate().map(turn)).into_values().collect()
            }
        };
        let mut halves: [Vec<(usize, &Sample)>; 2] = halves.try_into().ok()?;
        // Every class comes once before any comes again.
        halves.iter_mut().for_each(|half| half.sort_by_key(|&(repeat, _)| repeat));
        let [first, second] =
            halves.each_ref().map(|half| half.iter().map(|(_, s)| &s.session).collect::<BTreeSet<_>>());
        let share_a_sitting = !first.is_disjoint(&second) || first.contains(&None) || second.contains(&None);
        let words = halves.map(|half| half.into_iter().flat_map(|(_, sample)| words(sample)).collect::<Vec<_>>());
        Some(Self { id: &samples[0].writer, words, share_a_sitting })
    }

    /// The first words or characters of a half.
    pub fn first(&self, half: usize, most: usize) -> Vec<&Sample> {
        self.words[half].iter().take(most).map(AsRef::as_ref).collect()
    }
}
