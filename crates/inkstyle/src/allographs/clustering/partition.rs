//! Samples in clusters, with medoids and assignments kept up to date as samples move.

use fearless_simd::{Level, dispatch};

use crate::base::Matrix;

const NONE: u32 = u32::MAX;
/// Distances are summed as whole numbers of this size, so that adding and taking away leaves no rounding behind.
const QUANTA: f32 = (1_u64 << 36) as f32;

pub(super) fn quantised(distance: f32) -> i64 {
    (distance * QUANTA) as i64
}

/// A cluster keeps the number of the sample that founded it.
#[derive(Clone, Copy)]
struct Cluster {
    medoid: u32,
    /// The head of the list of members.
    first: u32,
    size: u32,
}

/// All state is in flat arrays, so that MinSwap can copy it cheaply before a trial.
#[derive(Clone)]
pub(super) struct Partition<'a> {
    pub distances: &'a Matrix,
    clusters: Vec<Cluster>,
    /// The medoids, in rising order.
    centres: Vec<usize>,
    cluster_of: Vec<u32>,
    /// The members before and after each sample in its cluster's list.
    links: Vec<[u32; 2]>,
    /// Each sample's summed distance to the members of its cluster.
    sums: Vec<i64>,
    /// Each sample's distance to its medoid.
    own: Vec<f32>,
    /// No other centre is nearer than this, which spares most samples a search.
    rival: Vec<f32>,
    /// Samples that became or stopped being centres.
    changes: Vec<usize>,
}

/// A sample, and the cluster that it left.
type Departure = (usize, u32);

impl<'a> Partition<'a> {
    pub fn singletons(distances: &'a Matrix) -> Self {
        let count = distances.rows();
        Self {
            distances,
            clusters: (0..count as u32).map(|sample| Cluster { medoid: sample, first: sample, size: 1 }).collect(),
            centres: (0..count).collect(),
            cluster_of: (0..count as u32).collect(),
            links: vec![[NONE; 2]; count],
            sums: vec![0; count],
            own: vec![0.0; count],
            rival: vec![0.0; count],
            changes: Vec::new(),
        }
    }

    /// The stable partition reached from the given centres, which must be in rising order.
    pub fn around(distances: &'a Matrix, centres: &[usize]) -> Self {
        let mut partition = Self { centres: centres.to_vec(), ..Self::singletons(distances) };
        for sample in (0..distances.rows()).filter(|sample| centres.binary_search(sample).is_err()) {
            partition.own[sample] = f32::INFINITY;
            partition.reconsider(sample);
        }
        partition.stabilise(centres.iter().map(|&centre| centre as u32).collect(), Vec::new());
        partition.changes.clear();
        partition
    }

    /// Like `clone_from`, which a derived `Clone` would do with new allocations.
    pub fn copy_from(&mut self, other: &Self) {
        self.clusters.copy_from_slice(&other.clusters);
        self.centres.clone_from(&other.centres);
        self.cluster_of.copy_from_slice(&other.cluster_of);
        self.links.copy_from_slice(&other.links);
        self.sums.copy_from_slice(&other.sums);
        self.own.copy_from_slice(&other.own);
        self.rival.copy_from_slice(&other.rival);
        self.changes.clone_from(&other.changes);
    }

    pub fn centres(&self) -> &[usize] {
        &self.centres
    }

    /// The size of a centre's cluster, and its members' summed distance to the centre.
    pub fn size_and_scatter(&self, centre: usize) -> (f64, f64) {
        (f64::from(self.clusters[self.cluster_of[centre] as usize].size), self.sums[centre] as f64 / f64::from(QUANTA))
    }

    pub fn take_changes(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.changes)
    }

    /// Joins the clusters of two centres and picks the medoid; no other sample moves.
    pub fn merge(&mut self, centres: [usize; 2]) {
        let (cluster, _) = self.join(centres);
        self.repick(cluster);
    }

    /// Merges, then reassigns and repicks until stable. Gives the count of samples swapped into or out of the merger.
    pub fn merge_and_stabilise(&mut self, centres: [usize; 2]) -> usize {
        let (cluster, orphans) = self.join(centres);
        let mut departures = self.stabilise(vec![cluster], orphans);
        departures.sort_by_key(|&(sample, _)| sample);
        departures.dedup_by_key(|&mut (sample, _)| sample);
        departures.iter().filter(|&&(sample, left)| (left == cluster) != (self.cluster_of[sample] == cluster)).count()
    }

    /// Repicks the medoids of the clusters that changed and moves the samples that this affects, until none does.
    fn stabilise(&mut self, mut changed: Vec<u32>, mut doubtful: Vec<usize>) -> Vec<Departure> {
        let mut departures = Vec::new();
        while !changed.is_empty() {
            changed.sort_unstable();
            changed.dedup();
            let moved: Vec<u32> = changed.drain(..).filter(|&cluster| self.repick(cluster)).collect();
            for &cluster in &moved {
                self.challenge(cluster);
            }
            if !moved.is_empty() {
                doubtful = self.doubtful();
            }
            for sample in doubtful.drain(..) {
                if let Some(left) = self.reconsider(sample) {
                    changed.extend([left, self.cluster_of[sample]]);
                    departures.push((sample, left));
                }
            }
        }
        departures
    }

    /// Moves the smaller cluster's members, which it gives, into the larger, which keeps its medoid for now.
    fn join(&mut self, centres: [usize; 2]) -> (u32, Vec<usize>) {
        let mut pair = centres.map(|centre| self.cluster_of[centre]);
        pair.sort_by_key(|&cluster| self.clusters[cluster as usize].size);
        let [smaller, larger] = pair;
        self.retire(self.clusters[smaller as usize].medoid as usize);
        let orphans: Vec<usize> = self.members(smaller).collect();
        let Cluster { medoid, first: hosts, .. } = self.clusters[larger as usize];
        for &orphan in &orphans {
            // New members go before the head of the list, so `hosts` still leads to the old ones alone.
            self.tally::<1>(orphan, hosts);
            self.link(orphan, larger);
            self.own[orphan] = self.distances[(orphan, medoid as usize)];
        }
        (larger, orphans)
    }

    /// Picks a cluster's medoid anew, and tells whether it changed.
    fn repick(&mut self, cluster: u32) -> bool {
        let old = self.clusters[cluster as usize].medoid as usize;
        let new = self.members(cluster).min_by_key(|&member| (self.sums[member], member)).unwrap_or(old);
        if new != old {
            self.retire(old);
            self.centres.insert(self.centres.partition_point(|&centre| centre < new), new);
            self.changes.push(new);
            self.clusters[cluster as usize].medoid = new as u32;
        }
        new != old
    }

    fn retire(&mut self, centre: usize) {
        self.centres.remove(self.centres.partition_point(|&other| other < centre));
        self.changes.push(centre);
    }

    /// Measures every sample against a cluster's new medoid.
    fn challenge(&mut self, cluster: u32) {
        let row = self.distances.row(self.clusters[cluster as usize].medoid as usize);
        let samples = self.own.iter_mut().zip(&mut self.rival).zip(row.iter().zip(&self.cluster_of));
        dispatch!(Level::new(), _simd => for ((own, rival), (&distance, &home)) in samples {
            *own = if home == cluster { distance } else { *own };
            *rival = if home != cluster && distance < *rival { distance } else { *rival };
        });
    }

    /// The samples to which another centre may be nearer than their own.
    fn doubtful(&self) -> Vec<usize> {
        const RUN: usize = 32;
        let mut found = Vec::new();
        for (run, (own, rival)) in self.own.chunks(RUN).zip(self.rival.chunks(RUN)).enumerate() {
            if own.iter().zip(rival).fold(false, |any, (own, rival)| any | (rival < own)) {
                found.extend((0..own.len()).filter(|&at| rival[at] < own[at]).map(|at| run * RUN + at));
            }
        }
        found
    }

    /// Moves a sample to a strictly nearer centre, if there is one, and gives the cluster that it left.
    fn reconsider(&mut self, sample: usize) -> Option<u32> {
        if self.own[sample] <= self.rival[sample] {
            return None;
        }
        let (row, home) = (self.distances.row(sample), self.cluster_of[sample]);
        let medoid = self.clusters[home as usize].medoid as usize;
        let (mut best, mut least, mut second) = (medoid, self.own[sample], f32::INFINITY);
        for &centre in &self.centres {
            let distance = row[centre];
            if distance < least {
                (best, least, second) = (centre, distance, least);
            } else if distance < second && centre != medoid {
                second = distance;
            }
        }
        (self.own[sample], self.rival[sample]) = (least, second);
        if best == medoid {
            return None;
        }
        let target = self.cluster_of[best];
        self.unlink(sample);
        self.tally::<-1>(sample, self.clusters[home as usize].first);
        self.tally::<1>(sample, self.clusters[target as usize].first);
        self.link(sample, target);
        Some(home)
    }

    /// Adds to the sums, or takes from them, the distances between `sample` and the list that starts at `other`.
    fn tally<const SIGN: i64>(&mut self, sample: usize, mut other: u32) {
        let (row, mut total) = (self.distances.row(sample), 0);
        while other != NONE {
            let distance = SIGN * quantised(row[other as usize]);
            self.sums[other as usize] += distance;
            total += distance;
            other = self.links[other as usize][1];
        }
        self.sums[sample] += total;
    }

    fn members(&self, cluster: u32) -> impl Iterator<Item = usize> {
        let some = |sample: u32| (sample != NONE).then_some(sample as usize);
        std::iter::successors(some(self.clusters[cluster as usize].first), move |&sample| some(self.links[sample][1]))
    }

    fn link(&mut self, sample: usize, cluster: u32) {
        let Cluster { first, size, .. } = &mut self.clusters[cluster as usize];
        self.links[*first as usize][0] = sample as u32;
        self.links[sample] = [NONE, std::mem::replace(first, sample as u32)];
        *size += 1;
        self.cluster_of[sample] = cluster;
    }

    fn unlink(&mut self, sample: usize) {
        let ([before, after], cluster) = (self.links[sample], &mut self.clusters[self.cluster_of[sample] as usize]);
        cluster.size -= 1;
        match before {
            NONE => cluster.first = after,
            _ => self.links[before as usize][1] = after,
        }
        if after != NONE {
            self.links[after as usize][0] = before;
        }
    }
}
