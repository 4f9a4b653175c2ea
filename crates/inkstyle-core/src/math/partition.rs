//! Dividing points into clusters: Ward's tree, cut and then refined by k-means.

use super::{Matrix, add_scaled, dot};

/// Ward's rule never undoes a join, so some rounds of k-means then move the points on a border.
const REFINING_ROUNDS: usize = 4;

pub(crate) struct WardTree<'a> {
    points: &'a Matrix,
    /// The two nodes of each join; points are the first nodes, and each join makes the next.
    joins: Vec<[usize; 2]>,
}

impl<'a> WardTree<'a> {
    /// Of at least one point.
    pub fn new(points: &'a Matrix) -> Self {
        let (count, dots) = (points.rows(), points.dot_rows(points));
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        let mut distances =
            Vec::from_iter(pairs.map(|(a, b)| (dots[(a, a)] + dots[(b, b)] - 2.0 * dots[(a, b)]).max(0.0).sqrt()));
        let tree = kodama::linkage(&mut distances, count, kodama::Method::Ward);
        Self { points, joins: tree.steps().iter().map(|step| [step.cluster1, step.cluster2]).collect() }
    }

    /// The centres of `count` clusters, one a row.
    pub fn centres(&self, count: usize) -> Matrix {
        let points = self.points.rows();
        let (mut clusters, mut next) = (vec![None; 2 * points - count], 0..);
        for node in (0..clusters.len()).rev() {
            let cluster = clusters[node].or_else(|| next.next());
            clusters[node] = cluster;
            for child in node.checked_sub(points).into_iter().flat_map(|join| self.joins[join]) {
                clusters[child] = cluster;
            }
        }
        let mut centres = means(self.points, &Vec::from_iter(clusters[..points].iter().flatten().copied()), count).0;
        for _ in 0..REFINING_ROUNDS {
            match means(self.points, &nearest_centres(self.points, &centres), count) {
                (_, sizes) if sizes.contains(&0.0) => break,
                (moved, _) => centres = moved,
            }
        }
        centres
    }
}

/// Each cluster's mean and size.
fn means(points: &Matrix, clusters: &[usize], count: usize) -> (Matrix, Vec<f32>) {
    let (mut means, mut sizes) = (Matrix::filled(count, points.columns(), 0.0), vec![0.0; count]);
    clusters.iter().for_each(|&cluster| sizes[cluster] += 1.0);
    for (point, &cluster) in points.iter_rows().zip(clusters) {
        add_scaled(means.row_mut(cluster), 1.0 / sizes[cluster], point);
    }
    (means, sizes)
}

/// For each point, the number of the nearest centre.
pub(crate) fn nearest_centres(points: &Matrix, centres: &Matrix) -> Vec<usize> {
    let squares: Vec<f32> = centres.iter_rows().map(|centre| dot(centre, centre)).collect();
    let nearest = |dots: &[f32]| {
        let cost = |centre: usize| squares[centre] - 2.0 * dots[centre];
        (0..squares.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0)
    };
    points.dot_rows(centres).iter_rows().map(nearest).collect()
}

/// The mean silhouette on squared distances, with each point at its nearest centre: near 1 for clusters far apart.
pub(crate) fn silhouette(points: &Matrix, centres: &Matrix) -> f64 {
    let clusters = nearest_centres(points, centres);
    let (centres, sizes) = means(points, &clusters, centres.rows());
    let square = |point: &[f32], cluster: usize| {
        point.iter().zip(centres.row(cluster)).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
    };
    let mut variances = vec![0.0; sizes.len()];
    points.iter_rows().zip(&clusters).for_each(|(point, &own)| variances[own] += square(point, own) / sizes[own]);
    let score = |(point, &own): (&[f32], &usize)| {
        let to_members = |cluster: usize| square(point, cluster) + variances[cluster];
        let other = (0..sizes.len())
            .filter(|&cluster| cluster != own && sizes[cluster] > 0.0)
            .map(to_members)
            .reduce(f32::min)?;
        let own = Some(sizes[own]).filter(|&size| size > 1.0).map(|size| to_members(own) * size / (size - 1.0))?;
        Some(f64::from((other - own) / other.max(own).max(1e-12)))
    };
    points.iter_rows().zip(&clusters).filter_map(score).sum::<f64>() / clusters.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_pairs_have_their_means_for_centres_and_the_silhouette_of_its_formula() {
        let points = Matrix::from_rows(1, [[0.0], [10.0], [2.0], [12.0]]);
        let centres = WardTree::new(&points).centres(2);
        assert_eq!(
            Vec::from_iter(nearest_centres(&points, &centres).into_iter().map(|at| centres[(at, 0)])),
            [1.0, 11.0, 1.0, 11.0]
        );
        assert!((silhouette(&points, &centres) - f64::midpoint(118.0 / 122.0, 78.0 / 82.0)).abs() < 1e-6);
    }
}
