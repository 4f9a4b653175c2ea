//! Following each row's best unit from epoch to epoch. A unit that moved by m is at most m nearer to any row than it
//! was, so most distances need no second look (Elkan's bound for k-means). The winners are those of a full search.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::search::Known;
use super::{MapSettings, Metric};
use crate::math::Matrix;

/// With fewer components, a matrix product finds all distances sooner than the bounds can be kept.
const FEWEST_COMPONENTS: usize = 128;
/// This many bounds take 256 MiB.
const MOST_BOUNDS: usize = 1 << 26;

pub(super) struct Tracker {
    metric: Metric,
    /// Centred as the codebook is, with NaN for missing.
    data: Matrix,
    /// The codebook for which the bounds hold.
    codebook: Matrix,
    /// Rows by units: no distance is less.
    bounds: Matrix,
    winners: Vec<usize>,
}

impl Tracker {
    pub fn if_faster(data: &Matrix, known: &Known, settings: &MapSettings) -> Option<Self> {
        let units = settings.lattice.units();
        // Angles over a row's own components can change by more than the unit's does over all.
        let suits = settings.metric != Metric::Angle
            && data.columns() >= FEWEST_COMPONENTS
            && data.rows().saturating_mul(units) <= MOST_BOUNDS;
        suits.then(|| {
            let mut data = data.clone();
            known.shift(&mut data, -1.0);
            Self {
                metric: settings.metric,
                codebook: Matrix::filled(units, data.columns(), 0.0),
                bounds: Matrix::filled(data.rows(), units, 0.0),
                winners: vec![0; data.rows()],
                data,
            }
        })
    }

    /// Each row's best unit in a centred codebook; ties go to the lowest number.
    pub fn winners(&mut self, codebook: &Matrix) -> Vec<usize> {
        let (metric, data) = (self.metric, &self.data);
        let follow = |(unit, before): (usize, &mut [f32])| {
            let moved = metric.between(before, codebook.row(unit));
            before.copy_from_slice(codebook.row(unit));
            moved
        };
        let moves: Vec<f32> = self.codebook.par_rows_mut().enumerate().with_min_len(8).map(follow).collect();
        let rows = self.bounds.values_mut().chunks_mut(moves.len());
        let mut rows: Vec<_> = self.winners.iter_mut().zip(rows).zip(data.iter_rows()).collect();
        // Rows of one unit look at the same few units, which then stay in the cache.
        rows.sort_by_key(|((winner, _), _)| **winner);
        rows.into_par_iter().with_min_len(8).for_each(|((winner, bounds), row)| {
            dispatch!(Level::new(), _simd => {
                bounds.iter_mut().zip(&moves).for_each(|(bound, moved)| *bound -= moved);
                let last = *winner;
                let mut least = metric.inlined(row, codebook.row(last));
                bounds[last] = least;
                for (unit, bound) in bounds.iter_mut().enumerate() {
                    if *bound <= least && unit != last {
                        *bound = metric.inlined(row, codebook.row(unit));
                        if (*bound, unit) < (least, *winner) {
                            (least, *winner) = (*bound, unit);
                        }
                    }
                }
            });
        });
        self.winners.clone()
    }
}
