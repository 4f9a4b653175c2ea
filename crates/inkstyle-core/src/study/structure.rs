//! Are the clusters real? A map always shows some, so they are tried against resampling and against a continuum.
//!
//! Both trials repeat the map and its clustering many times, so they use small maps of the principal coordinates.

use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::settings::size_for;
use crate::base::{Progress, Result, Silent, seeded};
use crate::math::Matrix;
use crate::som::{Lattice, MapClusters, MapSettings};

const RESAMPLES: usize = 24;
/// With 39 draws, the least p is 0.025.
const CONTINUA: usize = 39;
const MOST_COLUMNS: usize = 5;
const EPOCHS_SKIPPED: usize = 10;

/// How far the clusters of a map can be trusted.
#[derive(Clone, Debug, PartialEq)]
pub struct Structure {
    /// For each cluster, its mean Jaccard overlap with the most alike cluster of a bootstrap sample of the writers.
    pub stability: Vec<f64>,
    /// How often one Gaussian cloud with the writers' variances divides as cleanly as they do.
    pub continuum_p: f64,
}

impl Structure {
    /// A cluster with this stability or more comes back.
    pub const STABLE: f64 = 0.75;

    /// The number of clusters that come back.
    pub fn stable(&self) -> usize {
        self.stability.iter().filter(|&&stability| stability >= Self::STABLE).count()
    }

    /// Whether the writers fall into groups more cleanly than a continuum would, and two groups come back. One alone
    /// is no division: the bulk of the writers comes back whichever few are cut off it.
    pub fn has_clusters(&self) -> bool {
        self.continuum_p <= 0.05 && self.stable() >= 2
    }

    pub(super) fn test(
        coordinates: &Matrix,
        cluster_of: &[usize],
        count: usize,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if count < 2 {
            return Ok(Self { stability: vec![1.0], continuum_p: 1.0 });
        }
        progress.begin("Testing the clusters", (RESAMPLES + CONTINUA) as u64);
        let writers = coordinates.rows();
        let overlaps = (0..RESAMPLES).into_par_iter().map(|round| {
            let mut random = seeded(seed, &format!("resample {round}"));
            let mut rows: Vec<usize> = (0..writers).map(|_| random.random_range(0..writers)).collect();
            rows.sort_unstable();
            let (again, _) = clustered(&coordinates.select_rows(&rows), count)?;
            let mut pairs: Vec<(usize, usize)> = rows.into_iter().zip(again).collect();
            pairs.dedup();
            let pairs: Vec<[usize; 2]> = pairs.into_iter().map(|(row, again)| [cluster_of[row], again]).collect();
            progress.step(1).map(|()| (0..count).map(|cluster| best_overlap(&pairs, cluster, count)).collect())
        });
        let overlaps: Vec<Vec<Option<f64>>> = overlaps.collect::<Result<_>>()?;
        let mean = |cluster: usize| {
            let seen = overlaps.iter().filter_map(|round| round[cluster]);
            seen.clone().sum::<f64>() / seen.count().max(1) as f64
        };

        let (_, observed) = clustered(coordinates, count)?;
        let deviation = |column| (coordinates.column(column).map(|x| x * x).sum::<f32>() / writers as f32).sqrt();
        let deviations: Vec<f32> = (0..coordinates.columns()).map(deviation).collect();
        let as_clean = (0..CONTINUA).into_par_iter().map(|round| {
            let mut random = seeded(seed, &format!("continuum {round}"));
            let cloud = Matrix::from_fn(writers, deviations.len(), |_, column| {
                deviations[column] * random.sample::<f32, _>(StandardNormal)
            });
            progress.step(1)?;
            Ok(usize::from(clustered(&cloud, count)?.1 >= observed))
        });
        let as_clean = as_clean.sum::<Result<usize>>()?;
        Ok(Self {
            stability: (0..count).map(mean).collect(),
            continuum_p: (as_clean + 1) as f64 / (CONTINUA + 1) as f64,
        })
    }
}

/// Each row's cluster among `count`, and the silhouette.
fn clustered(data: &Matrix, count: usize) -> Result<(Vec<usize>, f64)> {
    let [rows, columns] = size_for(data.rows(), MOST_COLUMNS);
    let mut settings = MapSettings::new(Lattice::hexagonal(rows, columns));
    settings.radii = settings.radii.into_iter().step_by(EPOCHS_SKIPPED).collect();
    let map = settings.train(data, &Silent)?;
    let winners = map.winners(data);
    let clusters = MapClusters::among(&map, &winners, data, count..=count);
    Ok((winners.into_iter().map(|unit| clusters.of_unit[unit]).collect(), clusters.silhouette))
}

/// `pairs` holds each writer's cluster before and after; `None` if no writer of `cluster` was drawn.
fn best_overlap(pairs: &[[usize; 2]], cluster: usize, count: usize) -> Option<f64> {
    let jaccard = |other: usize| {
        let both = pairs.iter().filter(|&&pair| pair == [cluster, other]).count();
        both as f64 / pairs.iter().filter(|pair| pair[0] == cluster || pair[1] == other).count() as f64
    };
    pairs.iter().any(|pair| pair[0] == cluster).then(|| (0..count).map(jaccard).fold(0.0, f64::max))
}
