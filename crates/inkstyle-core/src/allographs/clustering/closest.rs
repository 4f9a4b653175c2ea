//! The closest pairs among a changing set of centres.

use std::collections::BTreeSet;

use crate::math::Matrix;

/// Two centres, ordered by their distance and then by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    /// Floats that are not negative order as their bits do.
    distance: u32,
    ends: [u32; 2],
}

impl Pair {
    const NONE: Self = Self { distance: u32::MAX, ends: [0; 2] };

    pub fn new(distance: f32, a: usize, b: usize) -> Self {
        Self { distance: distance.to_bits(), ends: [a.min(b) as u32, a.max(b) as u32] }
    }

    pub fn distance(self) -> f32 {
        f32::from_bits(self.distance)
    }

    pub fn ends(self) -> [usize; 2] {
        self.ends.map(|end| end as usize)
    }
}

pub(super) struct ClosestPairs<'a> {
    distances: &'a Matrix,
    centres: Vec<usize>,
    is_centre: Vec<bool>,
    /// Each centre with its nearest. If that one has gone, the pair is a lower bound, mended when it matters.
    nearest: Vec<Pair>,
    queue: BTreeSet<(Pair, usize)>,
}

impl<'a> ClosestPairs<'a> {
    pub fn new(distances: &'a Matrix, centres: &[usize]) -> Self {
        let (is_centre, nearest) = (vec![false; distances.rows()], vec![Pair::NONE; distances.rows()]);
        let mut pairs = Self { distances, centres: centres.to_vec(), is_centre, nearest, queue: BTreeSet::new() };
        for &centre in centres {
            pairs.is_centre[centre] = true;
            pairs.search(centre);
        }
        pairs
    }

    /// The `count` closest pairs, closest first.
    pub fn first(&mut self, count: usize) -> Vec<Pair> {
        // Both ends of each are among the centres whose nearest is closest.
        let ends = loop {
            let front = self.queue.iter().take(2 * count);
            match front.clone().find(|(pair, _)| !pair.ends().iter().all(|&end| self.is_centre[end])) {
                Some(&(_, centre)) => self.search(centre),
                None => break front.map(|&(_, centre)| centre).collect::<Vec<_>>(),
            }
        };
        let with_earlier = |(rank, &a): (usize, &usize)| ends[..rank].iter().map(move |&b| (a, b));
        let mut pairs: Vec<Pair> = ends
            .iter()
            .enumerate()
            .flat_map(with_earlier)
            .map(|(a, b)| Pair::new(self.distances[(a, b)], a, b))
            .collect();
        pairs.sort_unstable();
        pairs.truncate(count);
        pairs
    }

    /// Catches up with `centres`, given the samples that may have joined or left them.
    pub fn follow(&mut self, changes: &[usize], centres: &[usize]) {
        centres.clone_into(&mut self.centres);
        for &sample in changes {
            let is_centre = centres.binary_search(&sample).is_ok();
            match (std::mem::replace(&mut self.is_centre[sample], is_centre), is_centre) {
                (true, false) => self.set(sample, Pair::NONE),
                (false, true) => {
                    self.search(sample);
                    let row = self.distances.row(sample);
                    for &other in centres {
                        if row[other].to_bits() <= self.nearest[other].distance
                            && other != sample
                            && self.is_centre[other]
                        {
                            self.set(other, self.nearest[other].min(Pair::new(row[other], sample, other)));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn search(&mut self, centre: usize) {
        let row = self.distances.row(centre);
        let (mut least, mut nearest) = (f32::INFINITY, None);
        for &other in &self.centres {
            if row[other] < least && other != centre {
                (least, nearest) = (row[other], Some(other));
            }
        }
        self.set(centre, nearest.map_or(Pair::NONE, |other| Pair::new(least, centre, other)));
    }

    fn set(&mut self, centre: usize, pair: Pair) {
        self.queue.remove(&(std::mem::replace(&mut self.nearest[centre], pair), centre));
        if pair != Pair::NONE {
            self.queue.insert((pair, centre));
        }
    }
}
