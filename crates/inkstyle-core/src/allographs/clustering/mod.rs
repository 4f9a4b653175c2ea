//! Vuori's four agglomerative clusterings of one class and stroke count. A cluster's centre is its medoid.
//!
//! Ties are broken so that results never depend on the order of work: the medoid is the lowest-numbered sample of
//! least summed distance; a sample leaves its cluster only for a strictly nearer centre, the lowest-numbered such;
//! of two equally close pairs of centres, the one with the lower numbers merges first.

mod closest;
mod indices;
mod min_swap;
mod partition;
#[cfg(test)]
mod tests;

use rand::seq::index;
use serde::{Deserialize, Serialize};

use self::closest::ClosestPairs;

pub use self::indices::Indices;
use self::partition::Partition;
use crate::base::seeded;
use crate::math::Matrix;

/// Levels of up to this many clusters are there to choose from by hand, however alike their centres.
pub(super) const ALWAYS_GIVEN: usize = 12;

/// One of the four clusterings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Algorithm {
    /// From single samples: merges the two closest centres and picks the new medoid.
    TreeClust,
    /// From single samples: tries the closest few merges, stabilises each, and keeps the one that swaps fewest samples
    /// into or out of the new cluster.
    MinSwap,
    /// As [`CMeans2`](Self::CMeans2), but from a random quarter of the samples as centres.
    CMeans1,
    /// From single samples: merges the two closest centres, then reassigns and repicks until stable.
    CMeans2,
}

/// A clustering at one number of clusters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The medoids, in rising order.
    pub centres: Vec<usize>,
    /// The size of each one's cluster.
    pub sizes: Vec<usize>,
    /// How good the clustering is; absent for one cluster, for one cluster a sample, and for more than 64.
    pub indices: Option<Indices>,
}

impl Algorithm {
    /// All four, in the paper's order.
    pub const ALL: [Self; 4] = [Self::TreeClust, Self::MinSwap, Self::CMeans1, Self::CMeans2];

    /// The paper's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::TreeClust => "TreeClust",
            Self::MinSwap => "MinSwap",
            Self::CMeans1 => "CMeans 1",
            Self::CMeans2 => "CMeans 2",
        }
    }

    /// Clusters the samples of a symmetric matrix of finite distances down to one cluster.
    ///
    /// Gives the levels from the first in which no two centres are closer than `least_gap`, or from 12 clusters.
    pub fn cluster(self, distances: &Matrix, least_gap: f32, seed: u64) -> Vec<Level> {
        if distances.rows() == 0 {
            return Vec::new();
        }
        let mut partition = match self {
            Self::CMeans1 => Partition::around(distances, &random_centres(distances.rows(), seed)),
            _ => Partition::singletons(distances),
        };
        let mut pairs = ClosestPairs::new(distances, partition.centres());
        let middle = indices::overall_medoid(distances);
        let mut spares = [partition.clone(), partition.clone()];
        let mut levels = Vec::new();
        loop {
            let closest = pairs.first(if self == Self::MinSwap { min_swap::TRIES } else { 1 });
            if !levels.is_empty()
                || partition.centres().len() <= ALWAYS_GIVEN
                || closest.first().is_none_or(|pair| pair.distance() >= least_gap)
            {
                let centres = partition.centres().to_vec();
                let sizes = centres.iter().map(|&centre| partition.size_and_scatter(centre).0 as usize).collect();
                levels.push(Level { centres, sizes, indices: Indices::of(&partition, middle) });
            }
            let Some(&pair) = closest.first() else { break };
            match self {
                Self::TreeClust => partition.merge(pair.ends()),
                Self::MinSwap => min_swap::merge_least_disturbing(&mut partition, &mut spares, &closest),
                Self::CMeans1 | Self::CMeans2 => _ = partition.merge_and_stabilise(pair.ends()),
            }
            pairs.follow(&partition.take_changes(), partition.centres());
        }
        levels
    }
}

/// Where CMeans 1 starts: a quarter of the samples, or all of a handful.
fn random_centres(samples: usize, seed: u64) -> Vec<usize> {
    let count = samples.div_ceil(4).max(8).min(samples);
    let mut centres = index::sample(&mut seeded(seed, "CMeans 1"), samples, count).into_vec();
    centres.sort_unstable();
    centres
}
