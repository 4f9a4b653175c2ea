//! A writer's samples in two halves that share none.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::ink::Sample;
use crate::strokes::SplitBy;
use crate::strokes::words::words;

pub(super) struct Halves<'a> {
    pub id: &'a Arc<str>,
    words: [Vec<Cow<'a, Sample>>; 2],
    pub share_a_sitting: bool,
}

impl<'a> Halves<'a> {
    /// Sessions or tasks go to the halves in turn, if `split_by` says so. Otherwise a class's characters do, and
    /// text is cut in the middle. `None` if a half is empty.
    pub fn of(samples: &[&'a Sample], split_by: Option<SplitBy>) -> Option<Self> {
        let (mut parts, mut classes) = (BTreeMap::new(), BTreeMap::new());
        let mut halves: [Vec<(usize, &Sample)>; 2] = Default::default();
        for (index, &sample) in samples.iter().enumerate() {
            let mut repeat = 0;
            let by_class = sample.class().map(|class| {
                let next = classes.len();
                let (number, seen) = classes.entry(class).or_insert((next, 0));
                (repeat, *seen) = (*seen, *seen + 1);
                *number + repeat
            });
            let half = match split_by.map(|field| field.of(sample)) {
                Some(None) => continue,
                Some(Some(part)) => {
                    let next = parts.len();
                    *parts.entry(part).or_insert(next)
                }
                None => by_class.unwrap_or(2 * index / samples.len()),
            };
            halves[half % 2].push((repeat, sample));
        }
        // Every class comes once before any comes again.
        halves.iter_mut().for_each(|half| half.sort_by_key(|&(repeat, _)| repeat));
        let [first, second] =
            halves.each_ref().map(|half| half.iter().map(|(_, s)| &s.session).collect::<BTreeSet<_>>());
        let share_a_sitting = !first.is_disjoint(&second) || first.contains(&None) || second.contains(&None);
        let words = halves.map(|half| half.into_iter().flat_map(|(_, sample)| words(sample)).collect::<Vec<_>>());
        words.iter().all(|half| !half.is_empty()).then(|| Self { id: &samples[0].writer, words, share_a_sitting })
    }

    /// The first words or characters of a half.
    pub fn first(&self, half: usize, most: usize) -> Vec<&Sample> {
        self.words[half].iter().take(most).map(AsRef::as_ref).collect()
    }
}
