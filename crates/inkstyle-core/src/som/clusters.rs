//! Clusters of a map's rows: regions of the sheet, joined by Ward's rule and cut where the silhouette is best.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::search::Known;
use super::{Map, Metric};
use crate::math::Matrix;

const MOST_CLUSTERS: usize = 12;
const MENDING_ROUNDS: usize = 3;
/// A finer cut than the best is preferred while its worst cluster has this share of the best silhouette: the halves
/// of one true cluster have next to none.
const STILL_APART: f64 = 0.3;

/// A division of a map into regions, numbered from the one with most rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapClusters {
    /// The number of clusters; 1 if the rows are too few to divide.
    pub count: usize,
    /// Each unit's cluster. A unit that wins no row goes with the most alike unit that does.
    pub of_unit: Vec<usize>,
    /// The rows' mean silhouette on squared distances: near 1 for clusters far apart, near 0 for a continuum.
    pub silhouette: f64,
}

impl MapClusters {
    /// Finds the clusters of some rows with nothing missing, given each one's best unit on `map`.
    pub fn find(map: &Map, winners: &[usize], data: &Matrix) -> Self {
        Self::among(map, winners, data, 2..=MOST_CLUSTERS.min(data.rows() / 3))
    }

    /// The best division into any of these numbers of clusters.
    pub(crate) fn among(map: &Map, winners: &[usize], data: &Matrix, counts: RangeInclusive<usize>) -> Self {
        let mut occupied = winners.to_vec();
        occupied.sort_unstable();
        occupied.dedup();
        let cell_of: Vec<usize> = winners.iter().map(|unit| occupied.partition_point(|other| other < unit)).collect();
        let cells = Cells::new(&Known::new(data, Metric::Euclidean).values, cell_of, occupied.len());
        let cuts = cells.ward_cuts(*counts.start().min(&occupied.len())..=*counts.end());
        let scores: Vec<(f64, f64)> = cuts.iter().map(|cut| cells.silhouette(cut)).collect();
        let best = scores.iter().map(|&(mean, _)| mean).fold(0.0, f64::max);
        let will_do = |&(mean, worst): &(f64, f64)| mean > 0.0 && (mean == best || worst >= STILL_APART * best);
        let Some(chosen) = scores.iter().position(will_do) else {
            return Self { count: 1, of_unit: vec![0; map.lattice().units()], silhouette: 0.0 };
        };
        let mut cut = cuts[chosen].clone();
        cut.sort_by_key(|cluster| std::cmp::Reverse(cells.size(cluster) as usize));
        let mut of_cell = vec![0; occupied.len()];
        cut.iter().enumerate().for_each(|(number, cluster)| cluster.iter().for_each(|&cell| of_cell[cell] = number));
        let of_unit = map.codebook().iter_rows().enumerate().map(|(unit, values)| {
            let distance = |cell: usize| Metric::Euclidean.between(values, map.codebook().row(occupied[cell]));
            let nearest = |_| (0..occupied.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            of_cell[occupied.binary_search(&unit).unwrap_or_else(nearest)]
        });
        Self { count: cut.len(), of_unit: of_unit.collect(), silhouette: scores[chosen].0 }
    }
}

/// The occupied units, reduced to the dot products that Ward's rule and the silhouette need.
struct Cells {
    cell_of: Vec<usize>,
    sizes: Vec<f64>,
    /// Each row's squared length.
    squares: Vec<f64>,
    /// Each row with each cell's sum of rows.
    row_dots: Matrix,
    /// Each cell's sum with each other's.
    cell_dots: Matrix,
}

/// Clusters, as lists of cells.
type Cut = Vec<Vec<usize>>;

impl Cells {
    fn new(rows: &Matrix, cell_of: Vec<usize>, count: usize) -> Self {
        let (mut sums, mut sizes) = (Matrix::filled(count, rows.columns(), 0.0), vec![0.0; count]);
        for (row, &cell) in rows.iter_rows().zip(&cell_of) {
            sums.row_mut(cell).iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
            sizes[cell] += 1.0;
        }
        let squares = rows.iter_rows().map(|row| row.iter().map(|&x| f64::from(x * x)).sum()).collect();
        Self { cell_of, sizes, squares, row_dots: rows.dot_rows(&sums), cell_dots: sums.dot_rows(&sums) }
    }

    fn size(&self, cluster: &[usize]) -> f64 {
        cluster.iter().map(|&cell| self.sizes[cell]).sum()
    }

    /// The cuts into each count of clusters, finest first. Cells have weights, which `kodama` does not take.
    fn ward_cuts(&self, counts: RangeInclusive<usize>) -> Vec<Cut> {
        let (mut dots, mut sizes) = (self.cell_dots.clone(), self.sizes.clone());
        let mut members: Cut = (0..sizes.len()).map(|cell| vec![cell]).collect();
        let mut open: Vec<usize> = (0..sizes.len()).collect();
        let mut cuts = Vec::new();
        while open.len() >= 2 {
            if counts.contains(&open.len()) {
                cuts.push(self.mended(open.iter().map(|&cluster| members[cluster].clone()).collect()));
            }
            let cost = |a: usize, b: usize| {
                let mean_dot = |i: usize, j: usize| f64::from(dots[(i, j)]) / (sizes[i] * sizes[j]);
                (mean_dot(a, a) + mean_dot(b, b) - 2.0 * mean_dot(a, b)) * sizes[a] * sizes[b] / (sizes[a] + sizes[b])
            };
            let pairs = open.iter().enumerate().flat_map(|(rank, &b)| open[..rank].iter().map(move |&a| (a, b)));
            let Some((_, a, b)) = pairs.map(|(a, b)| (cost(a, b), a, b)).min_by(|x, y| x.0.total_cmp(&y.0)) else {
                break;
            };
            open.iter().for_each(|&other| dots[(a, other)] += dots[(b, other)]);
            open.iter().for_each(|&other| dots[(other, a)] += dots[(other, b)]);
            sizes[a] += sizes[b];
            let moved = std::mem::take(&mut members[b]);
            members[a].extend(moved);
            open.retain(|&cluster| cluster != b);
        }
        cuts
    }

    /// Ward's rule never undoes a join, so cells on a border are then moved to where they add least scatter.
    fn mended(&self, mut cut: Cut) -> Cut {
        let dot = |cell: usize, cluster: &[usize]| {
            cluster.iter().map(|&other| f64::from(self.cell_dots[(cell, other)])).sum::<f64>()
        };
        let mut squares: Vec<f64> =
            cut.iter().map(|cluster| cluster.iter().map(|&cell| dot(cell, cluster)).sum()).collect();
        for cell in (0..MENDING_ROUNDS).flat_map(|_| 0..self.sizes.len()) {
            let Some(home) = cut.iter().position(|cluster| cluster.len() > 1 && cluster.contains(&cell)) else {
                continue;
            };
            cut[home].retain(|&other| other != cell);
            let growth: Vec<f64> = cut.iter().map(|cluster| 2.0 * dot(cell, cluster) + dot(cell, &[cell])).collect();
            squares[home] -= growth[home];
            let gain = |to: usize| {
                let size = self.size(&cut[to]);
                (to, (squares[to] + growth[to]) / (size + self.sizes[cell]) - squares[to] / size)
            };
            let best = (0..cut.len()).map(gain).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(home, |(to, _)| to);
            cut[best].push(cell);
            squares[best] += growth[best];
        }
        cut
    }

    /// The mean over all rows, and over those of the worst cluster.
    fn silhouette(&self, cut: &Cut) -> (f64, f64) {
        let mut cell_squares = vec![0.0; self.sizes.len()];
        self.cell_of.iter().zip(&self.squares).for_each(|(&cell, square)| cell_squares[cell] += square);
        let score = |(row, own_cell): (usize, &usize)| {
            let (mut own, mut other) = (None, f64::INFINITY);
            for cluster in cut {
                let to_cell = |&cell: &usize| {
                    self.sizes[cell] * self.squares[row] + cell_squares[cell]
                        - 2.0 * f64::from(self.row_dots[(row, cell)])
                };
                let (total, size) = (cluster.iter().map(to_cell).sum::<f64>().max(0.0), self.size(cluster));
                if !cluster.contains(own_cell) {
                    other = other.min(total / size);
                } else if size > 1.0 {
                    own = Some(total / (size - 1.0));
                }
            }
            own.map_or(0.0, |own| (other - own) / other.max(own).max(1e-12))
        };
        let mut totals = vec![0.0; self.sizes.len()];
        self.cell_of.iter().enumerate().for_each(|row| totals[*row.1] += score(row));
        let mean = |cluster: &Vec<usize>| cluster.iter().map(|&cell| totals[cell]).sum::<f64>() / self.size(cluster);
        // Two or three rows are alike by chance too often to count in full.
        let discounted = |cluster: &Vec<usize>| mean(cluster) * (1.0 - 2.0 / self.size(cluster)).max(0.0);
        (totals.iter().sum::<f64>() / self.cell_of.len() as f64, cut.iter().map(discounted).fold(1.0, f64::min))
    }
}
