use proptest::prelude::*;

use super::partition::quantised;
use super::*;

/// The algorithms' naive twin: everything is recomputed from the matrix at every step.
#[derive(Clone)]
struct Naive<'a> {
    distances: &'a Matrix,
    /// Each sample's cluster.
    labels: Vec<usize>,
    /// Each cluster's medoid, while it lives.
    medoids: Vec<Option<usize>>,
}

impl Naive<'_> {
    fn centres(&self) -> Vec<usize> {
        let mut centres: Vec<usize> = self.medoids.iter().flatten().copied().collect();
        centres.sort_unstable();
        centres
    }

    fn repick(&mut self) {
        for cluster in 0..self.medoids.len() {
            let members = (0..self.labels.len()).filter(|&sample| self.labels[sample] == cluster);
            let sum = |&a: &usize| members.clone().map(|b| quantised(self.distances[(a, b)])).sum::<f64>();
            self.medoids[cluster] = members.clone().min_by(|a, b| sum(a).total_cmp(&sum(b)));
        }
    }

    fn reassign(&mut self) {
        let centres = self.centres();
        for sample in 0..self.labels.len() {
            let choices = self.medoids[self.labels[sample]].into_iter().chain(centres.iter().copied());
            let nearest = choices.min_by(|&a, &b| self.distances[(sample, a)].total_cmp(&self.distances[(sample, b)]));
            self.labels[sample] = self.labels[nearest.unwrap()];
        }
    }

    fn stabilised(mut self) -> Self {
        loop {
            let before = self.medoids.clone();
            self.reassign();
            self.repick();
            if self.medoids == before {
                return self;
            }
        }
    }

    fn merged(&self, (a, b): (usize, usize)) -> Self {
        let labels = self.labels.iter().map(|&label| if label == self.labels[b] { self.labels[a] } else { label });
        let mut merged = Self { labels: labels.collect(), ..self.clone() };
        merged.repick();
        merged
    }

    fn swaps(&self, pair: (usize, usize)) -> usize {
        let (before, new) = (self.merged(pair), self.labels[pair.0]);
        let after = before.clone().stabilised();
        before.labels.iter().zip(&after.labels).filter(|&(&was, &is)| (was == new) != (is == new)).count()
    }
}

fn naive_levels(algorithm: Algorithm, distances: &Matrix, seed: u64) -> Vec<Vec<usize>> {
    let count = distances.rows();
    let mut state = Naive { distances, labels: (0..count).collect(), medoids: (0..count).map(Some).collect() };
    if algorithm == Algorithm::CMeans1 {
        let centres = random_centres(count, seed);
        state.medoids = (0..count).map(|sample| centres.contains(&sample).then_some(sample)).collect();
        state = state.stabilised();
    }
    let mut levels = Vec::new();
    loop {
        let centres = state.centres();
        let mut pairs: Vec<_> =
            centres.iter().flat_map(|&a| centres.iter().filter(move |&&b| a < b).map(move |&b| (a, b))).collect();
        pairs.sort_by(|&p, &q| distances[p].total_cmp(&distances[q]));
        levels.push(centres.clone());
        let Some(&closest) = pairs.first() else { return levels };
        state = match algorithm {
            Algorithm::TreeClust => state.merged(closest),
            Algorithm::CMeans1 | Algorithm::CMeans2 => state.merged(closest).stabilised(),
            Algorithm::MinSwap => {
                let best = pairs.into_iter().take(min_swap::TRIES).min_by_key(|&pair| state.swaps(pair));
                state.merged(best.unwrap()).stabilised()
            }
        };
    }
}

fn squared_distances(points: &[(f32, f32)]) -> Matrix {
    Matrix::from_fn(points.len(), points.len(), |a, b| {
        (points[a].0 - points[b].0).powi(2) + (points[a].1 - points[b].1).powi(2)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(150) })]

    /// A coarse grid gives identical samples and many ties; a fine one gives none.
    #[test]
    fn each_algorithm_matches_its_naive_twin(
        points in prop::collection::vec((0..4096_u16, 0..4096_u16), 1..60),
        grid in prop::sample::select(vec![1, 3, 8, 4096_u16]),
        seed: u64,
    ) {
        let snap = |value: u16| f32::from(value % grid) / f32::from(grid);
        let distances = squared_distances(&points.iter().map(|&(x, y)| (snap(x), snap(y))).collect::<Vec<_>>());
        for algorithm in Algorithm::ALL {
            let levels: Vec<_> = algorithm.cluster(&distances, 0.0, seed).into_iter().map(|level| level.centres).collect();
            prop_assert_eq!(levels, naive_levels(algorithm, &distances, seed), "{:?}", algorithm);
        }
    }
}

#[test]
fn both_indices_match_a_calculation_by_formula_and_prefer_the_true_count() {
    let points = [0.0, 1.0, 2.0, 10.0, 11.0, 12.0, 30.0, 31.0, 32.0].map(|x| (x, 0.0));
    let levels = &Algorithm::CMeans2.cluster(&squared_distances(&points), 0.0, 0)[6..];
    assert_eq!(levels[0].centres, [1, 4, 7]);
    let (three, two) = (levels[0].indices.unwrap(), levels[1].indices.unwrap());
    let spreads = 2.0 * (2.0_f64 / 3.0).sqrt();
    assert!((three.davies_bouldin - (spreads / 10.0 + spreads / 10.0 + spreads / 20.0) / 3.0).abs() < 1e-9);
    // The overall medoid is at 12.
    assert!((three.calinski_harabasz - 3.0 * (121.0 + 1.0 + 361.0) / 2.0).abs() < 1e-9);
    assert!(three.davies_bouldin < two.davies_bouldin && three.calinski_harabasz > two.calinski_harabasz);
    assert_eq!(levels[2].indices, None);
}
