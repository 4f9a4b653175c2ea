//! Consensus clusters of the writers, and whether they are real.
//!
//! The writers are divided many times, each time from a part of them and a part of the classes. Writers who mostly end up
//! together form a cluster, and the number of clusters is the one at which the divisions agree best. Even one long
//! cloud divides steadily, so the divisions are also held against those of a Gaussian cloud.

use rand::RngExt;
use rand::seq::index;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::Serialize;

use crate::base::{Progress, Result, seeded, spread};
use crate::math::{Matrix, WardTree, mean_and_deviation, nearest_centres, principal_coordinates, silhouette};

/// The principal directions in which structure and associations are tested.
pub(super) const DIRECTIONS: usize = 10;
/// The share of the writers and of the classes in a resample.
const KEPT: f64 = 0.8;
/// The writers from whom a division is learnt; the others join the nearest cluster.
const MOST_DIVIDED: usize = 300;
const MOST_CLUSTERS: usize = 12;
const FEWEST_IN_A_GROUP: usize = 3;
/// Stabilities this close are as good as equal.
const AS_STABLE: f64 = 0.03;

/// Writers who are shuffled class by class still divide this much more cleanly than a cloud: one class's two forms
/// part them, and so does filling in the classes that they did not write.
const SILHOUETTE_OF_CLASSES: f64 = 0.05;

/// Whether the writers fall into groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grouping {
    /// The clusters come back, and are more distinct than the parts of a continuum.
    Groups,
    /// They pass one of those tests, and nearly the other.
    Borderline,
    /// Style varies by degrees, as far as the data shows.
    Continuum,
}

/// The clusters of some writers, numbered from the largest, and how far they can be trusted.
#[derive(Clone, Debug, PartialEq)]
pub struct Structure {
    /// Each writer's cluster.
    pub of_writer: Vec<usize>,
    /// For each cluster, its mean Jaccard overlap with the most alike cluster of each resample.
    pub stability: Vec<f64>,
    /// The resamples' mean silhouette, and that of Gaussian clouds with the same variances, with an allowance for classes.
    pub silhouettes: [f64; 2],
    /// How often such a cloud divides as cleanly as the writers.
    pub continuum_p: f64,
}

/// The writers' principal coordinates, as some of them and some classes give them.
struct Resample {
    drawn: Matrix,
    /// For each number of clusters from 2, the centres and every writer's cluster.
    divisions: Vec<(Matrix, Vec<usize>)>,
}

impl Structure {
    /// With so many, the least p is 0.02.
    pub const RESAMPLES: usize = 49;
    /// The mean stability of groups.
    pub const STABLE: f64 = 0.85;
    /// Below this, a cluster is not taken to come back at all (Hennig 2007).
    pub const RECURRING: f64 = 0.75;

    /// The number of clusters; 1 if the writers are too few or too alike to divide.
    pub fn count(&self) -> usize {
        self.stability.len()
    }

    /// The mean over the clusters.
    pub fn mean_stability(&self) -> f64 {
        self.stability.iter().sum::<f64>() / self.count() as f64
    }

    /// Whether all clusters but the largest are tiny. A few odd writers stand apart steadily and cleanly too, but they are
    /// no group.
    pub fn parts_only_a_few(&self) -> bool {
        let second_largest = self.of_writer.iter().filter(|&&cluster| cluster == 1).count();
        second_largest < FEWEST_IN_A_GROUP.max(self.of_writer.len() / 20)
    }

    /// The verdict.
    pub fn grouping(&self) -> Grouping {
        if self.parts_only_a_few() {
            return Grouping::Continuum;
        }
        match (self.mean_stability(), self.continuum_p) {
            (Self::STABLE.., ..=0.05) => Grouping::Groups,
            (0.95.., ..=0.5) | (Self::STABLE.., ..=0.2) | (Self::RECURRING.., ..=0.05) => Grouping::Borderline,
            _ => Grouping::Continuum,
        }
    }

    /// `class_of` numbers the class of each column of `vectors`, if they have any. Nothing may be missing.
    pub(super) fn find(
        vectors: &Matrix,
        class_of: Option<&[usize]>,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (allowance, each_alone) =
            (class_of.map_or(0.0, |_| SILHOUETTE_OF_CLASSES), Vec::from_iter(0..vectors.columns()));
        let class_of = class_of.unwrap_or(&each_alone);
        let most = MOST_CLUSTERS.min(vectors.rows() / 3);
        let whole = Self::unproven(vec![0; vectors.rows()], vec![1.0]);
        if most < 2 {
            return Ok(whole);
        }
        progress.begin("Testing the clusters", Self::RESAMPLES as u64);
        let resample = |round| progress.step(1).map(|()| Resample::new(vectors, class_of, most, seed, round));
        let resamples: Vec<Resample> = (0..Self::RESAMPLES).into_par_iter().map(resample).collect::<Result<_>>()?;
        let candidates = (2..=most).into_par_iter().filter_map(|count| Self::consensus(&resamples, count)).collect();
        Ok(steadiest(candidates).map_or(whole, |chosen| chosen.against_a_continuum(&resamples, allowance, seed)))
    }

    fn unproven(of_writer: Vec<usize>, stability: Vec<f64>) -> Self {
        Self { of_writer, stability, silhouettes: [0.0; 2], continuum_p: 1.0 }
    }

    /// `None` if the resamples never tell so many clusters apart.
    fn consensus(resamples: &[Resample], count: usize) -> Option<Self> {
        let divisions: Vec<&[usize]> = resamples.iter().map(|resample| &*resample.divisions[count - 2].1).collect();
        let writers = divisions[0].len();
        // The dot product of two rows counts the resamples in which those writers are together.
        let memberships = Matrix::from_fn(writers, divisions.len() * count, |writer, at| {
            f32::from(divisions[at / count][writer] == at % count)
        });
        let some = memberships.select_rows(&spread(&Vec::from_iter(0..writers), MOST_DIVIDED));
        let found = nearest_centres(&memberships, &WardTree::new(&some).centres(count));
        let size = |cluster: usize| found.iter().filter(|&&own| own == cluster).count();
        let mut order = Vec::from_iter(0..count);
        order.sort_by_cached_key(|&cluster| {
            (std::cmp::Reverse(size(cluster)), found.iter().position(|&own| own == cluster))
        });
        if size(order[count - 1]) == 0 {
            return None;
        }
        let of_writer: Vec<usize> =
            found.iter().filter_map(|own| order.iter().position(|cluster| cluster == own)).collect();
        let mut stability = vec![0.0; count];
        for division in &divisions {
            stability
                .iter_mut()
                .zip(best_overlaps(&of_writer, division, count))
                .for_each(|(sum, overlap)| *sum += overlap);
        }
        Some(Self::unproven(of_writer, stability.into_iter().map(|sum| sum / divisions.len() as f64).collect()))
    }

    fn against_a_continuum(self, resamples: &[Resample], allowance: f64, seed: u64) -> Self {
        let of_both = |(round, Resample { drawn, divisions }): (usize, &Resample)| {
            let deviations = Vec::from_iter((0..drawn.columns()).map(|axis| {
                mean_and_deviation(Vec::from_iter(drawn.column(axis)).into_iter().map(f64::from)).1 as f32
            }));
            let mut random = seeded(seed, &format!("continuum {round}"));
            let cloud = Matrix::from_fn(drawn.rows(), drawn.columns(), |_, axis| {
                deviations[axis] * random.sample::<f32, _>(StandardNormal)
            });
            (
                silhouette(drawn, &divisions[self.count() - 2].0),
                allowance + silhouette(&cloud, &WardTree::new(&cloud).centres(self.count())),
            )
        };
        let (observed, by_chance): (Vec<f64>, Vec<f64>) = resamples.par_iter().enumerate().map(of_both).unzip();
        let silhouettes = [&observed, &by_chance].map(|all| mean_and_deviation(all.iter().copied()).0);
        let as_clean = by_chance.iter().filter(|&&cloud| cloud >= silhouettes[0]).count();
        Self { silhouettes, continuum_p: (as_clean + 1) as f64 / (by_chance.len() + 1) as f64, ..self }
    }
}

impl Resample {
    fn new(vectors: &Matrix, class_of: &[usize], most_clusters: usize, seed: u64, round: usize) -> Self {
        let mut random = seeded(seed, &format!("resample {round}"));
        let mut draw = |from: usize, most: usize| {
            let mut drawn = index::sample(&mut random, from, most.min((KEPT * from as f64).ceil() as usize)).into_vec();
            drawn.sort_unstable();
            drawn
        };
        let classes = Vec::from_iter(class_of.chunk_by(|a, b| a == b).map(|run| run[0]));
        let (rows, kept) = (draw(vectors.rows(), MOST_DIVIDED), draw(classes.len(), usize::MAX));
        let is_kept = |column: &usize| kept.binary_search_by_key(&class_of[*column], |&at| classes[at]).is_ok();
        let part = vectors.select_columns(&Vec::from_iter((0..class_of.len()).filter(is_kept)));
        let everyone = principal_coordinates(&part.select_rows(&rows), &part, DIRECTIONS);
        let drawn = everyone.select_rows(&rows);
        let tree = WardTree::new(&drawn);
        let divide = |centres: Matrix| (centres.clone(), nearest_centres(&everyone, &centres));
        Self { divisions: (2..=most_clusters).map(|count| divide(tree.centres(count))).collect(), drawn }
    }
}

/// The finest of the most stable divisions. If none is stable, the best one is chance, so the number of clusters is
/// then a mean, weighted towards the more stable.
fn steadiest(candidates: Vec<Structure>) -> Option<Structure> {
    let best = candidates.iter().map(Structure::mean_stability).reduce(f64::max)?;
    if best >= Structure::STABLE {
        return candidates
            .into_iter()
            .rfind(|found| found.mean_stability() >= (best - AS_STABLE).max(Structure::STABLE));
    }
    let weight = |found: &Structure| ((found.mean_stability() - best) / AS_STABLE).exp();
    let mean = candidates.iter().map(|found| weight(found) * found.count() as f64).sum::<f64>()
        / candidates.iter().map(weight).sum::<f64>();
    let as_good = |found: &Structure| found.mean_stability() >= Structure::RECURRING || best < Structure::RECURRING;
    let off = |found: &Structure| (found.count() as f64 - mean).abs();
    candidates.into_iter().filter(as_good).min_by(|a, b| off(a).total_cmp(&off(b)))
}

/// For each of the `own` clusters, its greatest Jaccard overlap with one of the `other`.
fn best_overlaps(own: &[usize], other: &[usize], count: usize) -> Vec<f64> {
    let (mut both, mut sizes) = (vec![vec![0.0; count]; count], vec![0.0; count]);
    for (&own, &other) in own.iter().zip(other) {
        both[own][other] += 1.0;
        sizes[other] += 1.0;
    }
    let best = |shared: &Vec<f64>| {
        let size: f64 = shared.iter().sum();
        shared.iter().zip(&sizes).map(|(shared, other)| shared / (size + other - shared)).fold(0.0, f64::max)
    };
    both.iter().map(best).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_odd_writers_are_no_group() {
        let verdict = |apart: usize, writers: usize| {
            let of_writer = Vec::from_iter((0..writers).map(|writer| usize::from(writer < apart)));
            Structure { continuum_p: 0.02, ..Structure::unproven(of_writer, vec![1.0; 2]) }.grouping()
        };
        assert_eq!([verdict(2, 60), verdict(9, 200)], [Grouping::Continuum; 2]);
        assert_eq!([verdict(3, 60), verdict(10, 200)], [Grouping::Groups; 2]);
    }
}
