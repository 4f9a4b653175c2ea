//! Dealing a corpus out to shards, where no one process holds all of its ink.
//!
//! Workers read batches of files and keep the ink. One process gets the samples with an [`InkHandle`] in its place, and
//! makes a [`Plan`]. Each batch is then [`deal`]t to the shards, and each shard is [`gather`]ed from its parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Result};
use crate::ink::{Fingerprint, Fingerprinted, Ink, Kind, Sample};

/// A shard takes no further class or writer once it has this many samples, so that it fits in a worker's memory.
const MOST_SAMPLES: usize = 50_000;

/// Stands in for ink that stays where it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InkHandle {
    /// The number of the batch that holds the ink.
    pub batch: usize,
    /// Its index among that batch's inks.
    pub index: usize,
    /// The ink's own.
    pub fingerprint: Fingerprint,
}

impl Fingerprinted for InkHandle {
    fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }
}

/// Where one sample goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    shard: usize,
    /// Its index in the corpus.
    place: usize,
    sample: Sample<InkHandle>,
}

/// Which samples go to which shard.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The kind of ink in each shard. Those of one kind follow the order of the classes' labels or the writers' ids.
    pub shards: Vec<Kind>,
    /// For each batch, where its samples go.
    pub routes: Vec<Vec<Route>>,
}

impl Plan {
    /// Each kind gets `fewest` shards or more, of like sizes, as far as classes and writers can be kept whole.
    pub fn new(samples: &[Sample<InkHandle>], batches: usize, fewest: usize) -> Self {
        let mut units: BTreeMap<(Kind, &Arc<str>), Vec<usize>> = BTreeMap::new();
        for (place, sample) in samples.iter().enumerate() {
            let unit = if sample.kind == Kind::Text { Some(&sample.writer) } else { sample.class() };
            unit.into_iter().for_each(|unit| units.entry((sample.kind, unit)).or_default().push(place));
        }
        let room = [Kind::Character, Kind::Text].map(|kind| {
            samples.iter().filter(|sample| sample.kind == kind).count().div_ceil(fewest.max(1)).min(MOST_SAMPLES)
        });
        let (mut plan, mut filled) = (Self { shards: Vec::new(), routes: vec![Vec::new(); batches] }, 0);
        for ((kind, _), places) in units {
            if plan.shards.last() != Some(&kind) || filled >= room[kind as usize] {
                plan.shards.push(kind);
                filled = 0;
            }
            filled += places.len();
            for (place, sample) in places.into_iter().map(|place| (place, samples[place].clone())) {
                plan.routes[sample.ink.batch].push(Route { shard: plan.shards.len() - 1, place, sample });
            }
        }
        plan
    }
}

/// One batch's part of one shard.
pub type Part = Vec<(Route, Ink)>;

/// A batch's part of each of so many shards.
pub fn deal(inks: Vec<Ink>, routes: Vec<Route>, shards: usize) -> Result<Vec<Part>> {
    let (mut inks, mut parts) = (Vec::from_iter(inks.into_iter().map(Some)), vec![Vec::new(); shards]);
    for route in routes {
        let ink = inks.get_mut(route.sample.ink.index).and_then(Option::take);
        let ink = ink.filter(|ink| ink.fingerprint() == route.sample.ink.fingerprint);
        parts[route.shard].push((route, ink.ok_or(Error::Settings("a file changed while it was analysed".into()))?));
    }
    Ok(parts)
}

/// A shard's samples in the order read, from its part of every batch.
pub fn gather(parts: Vec<Part>) -> Vec<Sample> {
    let mut all: Part = parts.into_iter().flatten().collect();
    all.sort_by_key(|(route, _)| route.place);
    all.into_iter().map(|(route, ink)| route.sample.map_ink(|_| ink)).collect()
}
