//! The two clustering indices, in medoid form. D is a mean of squares, so its root stands for a length.

use serde::{Deserialize, Serialize};

use super::partition::Partition;
use crate::math::Matrix;

/// Nobody chooses by eye among more clusters, and Davies-Bouldin grows with their square.
const MOST_CLUSTERS: usize = 64;
/// Keeps both indices finite for identical samples.
const TINY: f64 = 1e-12;

/// How good a clustering is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Indices {
    /// The mean over clusters of the worst (spread + other's spread) / distance between centres. Lower is better.
    pub davies_bouldin: f64,
    /// The scatter between clusters over that within them, each per degree of freedom. Higher is better.
    pub calinski_harabasz: f64,
}

/// The medoid of all samples, which stands for the grand mean.
pub(super) fn overall_medoid(distances: &Matrix) -> usize {
    let total = |row: &[f32]| {
        let (chunks, rest) = row.as_chunks::<16>();
        let lanes = chunks.iter().fold([0.0; 16], |sums, chunk| std::array::from_fn(|lane| sums[lane] + chunk[lane]));
        lanes.iter().chain(rest).sum::<f32>()
    };
    distances.iter_rows().map(total).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(sample, _)| sample)
}

impl Indices {
    pub(super) fn of(partition: &Partition<'_>, middle: usize) -> Option<Self> {
        let (centres, samples) = (partition.centres(), partition.distances.rows());
        if !(2..=MOST_CLUSTERS.min(samples - 1)).contains(&centres.len()) {
            return None;
        }
        let distance = |a: usize, b: usize| f64::from(partition.distances[(a, b)]);
        let spread = |centre: usize| {
            let (size, scatter) = partition.size_and_scatter(centre);
            (scatter / size).sqrt()
        };
        let (mut worst_ratios, mut between, mut within) = (0.0, 0.0, 0.0);
        for &centre in centres {
            let ratio = |&other: &usize| (spread(centre) + spread(other)) / distance(centre, other).max(TINY).sqrt();
            worst_ratios += centres.iter().filter(|&&other| other != centre).map(ratio).fold(0.0, f64::max);
            let (size, scatter) = partition.size_and_scatter(centre);
            between += size * distance(centre, middle);
            within += scatter;
        }
        let (clusters, samples) = (centres.len() as f64, samples as f64);
        Some(Self {
            davies_bouldin: worst_ratios / clusters,
            calinski_harabasz: (between / (clusters - 1.0)) / (within / (samples - clusters)).max(TINY),
        })
    }
}
