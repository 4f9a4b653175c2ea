//! Clusters of a map's rows: regions of the sheet, joined by Ward's rule and cut where the silhouette is best.

use serde::{Deserialize, Serialize};

use super::{Map, Metric};
use crate::base::Matrix;

const MOST_CLUSTERS: usize = 12;
/// A finer cut is preferred while its silhouette is this share of the best.
const NEARLY_AS_GOOD: f64 = 0.95;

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
    /// Finds the clusters of the rows that `map` was trained on.
    pub fn find(map: &Map, data: &Matrix) -> Self {
        let winners = map.winners(data);
        let mut occupied = winners.clone();
        occupied.sort_unstable();
        occupied.dedup();
        let cell_of: Vec<usize> = winners.iter().map(|unit| occupied.partition_point(|other| other < unit)).collect();
        let cells = Cells::new(&completed(map, data, &winners), cell_of, occupied.len());
        let cuts = cells.ward_cuts(MOST_CLUSTERS.min(data.rows() / 3));
        let scores: Vec<f64> = cuts.iter().map(|cut| cells.silhouette(cut)).collect();
        let best = scores.iter().copied().fold(0.0, f64::max);
        let Some(chosen) = scores.iter().position(|&score| score > 0.0 && score >= NEARLY_AS_GOOD * best) else {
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
        Self { count: cut.len(), of_unit: of_unit.collect(), silhouette: scores[chosen] }
    }
}

/// The rows, centred, with their best unit's values where they have none.
fn completed(map: &Map, data: &Matrix, winners: &[usize]) -> Matrix {
    let centre = data.column_means();
    Matrix::from_fn(data.rows(), data.columns(), |row, column| {
        let value = data[(row, column)];
        (if value.is_nan() { map.codebook()[(winners[row], column)] } else { value }) - centre[column]
    })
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

    /// The cuts into `most` clusters down to two. Cells have weights, which `kodama` does not take.
    fn ward_cuts(&self, most: usize) -> Vec<Cut> {
        let (mut dots, mut sizes) = (self.cell_dots.clone(), self.sizes.clone());
        let mut members: Cut = (0..sizes.len()).map(|cell| vec![cell]).collect();
        let mut open: Vec<usize> = (0..sizes.len()).collect();
        let mut cuts = Vec::new();
        while open.len() >= 2 {
            if open.len() <= most {
                cuts.push(open.iter().map(|&cluster| members[cluster].clone()).collect());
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

    fn silhouette(&self, cut: &Cut) -> f64 {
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
        self.cell_of.iter().enumerate().map(score).sum::<f64>() / self.cell_of.len() as f64
    }
}
