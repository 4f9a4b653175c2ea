//! Samples in clusters, with medoids and assignments kept up to date as samples move.

use fearless_simd::{Level, dispatch};

use crate::math::Matrix;

/// Adding this rounds a distance to a multiple of 2^-30.
const ROUNDER: f64 = (1 << 22) as f64;
const LANES: usize = 8;

/// Sums of these are exact, so that adding and taking away, in any order, leaves no rounding behind.
#[inline(always)]
pub(super) fn quantised(distance: f32) -> f64 {
    (f64::from(distance) + ROUNDER) - ROUNDER
}

/// A cluster keeps the number of the sample that founded it.
#[derive(Clone, Copy)]
struct Cluster {
    medoid: u32,
    size: u32,
}

/// All state is in flat arrays: MinSwap copies it cheaply before a trial, and a vector scan finds a cluster's members
/// faster than a list of them would give them.
#[derive(Clone)]
pub(super) struct Partition<'a> {
    pub distances: &'a Matrix,
    clusters: Vec<Cluster>,
    /// The medoids, in rising order.
    centres: Vec<usize>,
    cluster_of: Vec<u32>,
    /// Each sample's summed distance to the members of its cluster.
    sums: Vec<f64>,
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
            clusters: (0..count as u32).map(|sample| Cluster { medoid: sample, size: 1 }).collect(),
            centres: (0..count).collect(),
            cluster_of: (0..count as u32).collect(),
            sums: vec![0.0; count],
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
        (f64::from(self.clusters[self.cluster_of[centre] as usize].size), self.sums[centre])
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
        let (orphans, medoid) = (self.members(smaller), self.clusters[larger as usize].medoid as usize);
        for &orphan in &orphans {
            self.transfer(orphan, larger);
            self.own[orphan] = self.distances[(orphan, medoid)];
        }
        (larger, orphans)
    }

    /// Picks a cluster's medoid anew, and tells whether it changed.
    fn repick(&mut self, cluster: u32) -> bool {
        let old = self.clusters[cluster as usize].medoid as usize;
        let members = self.members(cluster).into_iter();
        let new = members.min_by(|&a, &b| self.sums[a].total_cmp(&self.sums[b])).unwrap_or(old);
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
        positions(&self.own, &self.rival, |own, rival| rival < own)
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
        self.transfer(sample, self.cluster_of[best]);
        Some(home)
    }

    /// Moves a sample to another cluster, taking its distances from the sums of the one and adding them to the other's.
    fn transfer(&mut self, sample: usize, target: u32) {
        let home = self.cluster_of[sample];
        let update = |sum: &mut f64, cluster: u32, distance: f32| {
            let gained = if cluster == target { quantised(distance) } else { 0.0 };
            *sum += gained - if cluster == home { quantised(distance) } else { 0.0 };
            gained
        };
        let (sums, last_sums) = self.sums.as_chunks_mut::<LANES>();
        let (clusters, last_clusters) = self.cluster_of.as_chunks::<LANES>();
        let (row, last_of_row) = self.distances.row(sample).as_chunks::<LANES>();
        let mut totals = [0.0; LANES];
        dispatch!(Level::new(), _simd => {
            let mut lanes = totals;
            for (sums, (clusters, row)) in sums.iter_mut().zip(clusters.iter().zip(row)) {
                let (mut own, clusters, row) = (*sums, *clusters, *row);
                (0..LANES).for_each(|lane| lanes[lane] += update(&mut own[lane], clusters[lane], row[lane]));
                *sums = own;
            }
            totals = lanes;
        });
        (0..last_sums.len())
            .for_each(|lane| totals[lane] += update(&mut last_sums[lane], last_clusters[lane], last_of_row[lane]));
        self.sums[sample] = totals.iter().sum();
        self.cluster_of[sample] = target;
        self.clusters[home as usize].size -= 1;
        self.clusters[target as usize].size += 1;
    }

    fn members(&self, cluster: u32) -> Vec<usize> {
        positions(&self.cluster_of, &self.cluster_of, |home, _| home == cluster)
    }
}

/// Where two lists pass a test, in rising order.
fn positions<T: Copy>(left: &[T], right: &[T], test: impl Fn(T, T) -> bool) -> Vec<usize> {
    const RUN: usize = 32;
    let ((left_runs, _), (right_runs, _)) = (left.as_chunks::<RUN>(), right.as_chunks::<RUN>());
    let mut found = Vec::with_capacity(RUN);
    dispatch!(Level::new(), _simd => for (run, (left, right)) in left_runs.iter().zip(right_runs).enumerate() {
        let mut hits = (0..RUN).fold(0_u32, |hits, at| hits | u32::from(test(left[at], right[at])) << at);
        while hits != 0 {
            found.push(run * RUN + hits.trailing_zeros() as usize);
            hits &= hits - 1;
        }
    });
    found.extend((left_runs.len() * RUN..left.len()).filter(|&at| test(left[at], right[at])));
    found
}
