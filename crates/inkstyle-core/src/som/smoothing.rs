//! Sums of rows by unit, smoothed over the lattice. The Gaussian factors into one along the rows and one along the
//! columns, so smoothing costs at most units x (rows + 2 columns) and not units². It runs in f64, because the Gaussian
//! underflows in f32.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::{Lattice, MapSettings, Topology};
use crate::math::Matrix;

/// Components smoothed together, in registers.
pub(super) const WIDTH: usize = 16;

/// Aligned, so that no load straddles two cache lines.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Sums(pub [f64; WIDTH]);

/// `WIDTH` components of every unit.
pub(super) type Strip = Vec<Sums>;

/// The sum of the rows that each unit wins, and those sums smoothed over the lattice.
pub(super) struct Totals {
    /// For each strip, its components of every row.
    data: Vec<Vec<[f32; WIDTH]>>,
    winners: Vec<usize>,
    won: Vec<Strip>,
    pub smoothed: Vec<Strip>,
}

impl Totals {
    pub fn new(data: &Matrix, settings: &MapSettings) -> Self {
        let strip = |strip: usize| {
            let mut parts = vec![[0.0; WIDTH]; data.rows()];
            for (part, row) in parts.iter_mut().zip(data.iter_rows()) {
                part.iter_mut().zip(&row[strip * WIDTH..]).for_each(|(part, &value)| *part = value);
            }
            parts
        };
        let data: Vec<_> = (0..data.columns().div_ceil(WIDTH)).into_par_iter().map(strip).collect();
        let strips = vec![vec![Sums::default(); settings.lattice.units()]; data.len()];
        Self { data, winners: Vec::new(), won: strips.clone(), smoothed: strips }
    }

    /// Sums anew the units that gained or lost a row: subtracting would leave rounding dust, which the tiny
    /// denominators of far units would blow up.
    pub fn update(&mut self, winners: &[usize], gaussian: &Gaussian) {
        let mut changed = vec![self.winners.is_empty(); gaussian.lattice.units()];
        for (&before, &now) in self.winners.iter().zip(winners).filter(|(before, now)| before != now) {
            (changed[before], changed[now]) = (true, true);
        }
        winners.clone_into(&mut self.winners);
        let units: Vec<usize> = (0..changed.len()).filter(|&unit| changed[unit]).collect();
        let rows: Vec<usize> = (0..winners.len()).filter(|&row| changed[winners[row]]).collect();
        let strips = self.won.par_iter_mut().zip(&mut self.smoothed).zip(&self.data);
        strips.for_each_init(Vec::new, |halfway, ((won, smoothed), data)| {
            dispatch!(Level::new(), simd => {
                units.iter().for_each(|&unit| won[unit] = Sums::default());
                for &row in &rows {
                    let (values, Sums(sums)) = (data[row], &mut won[winners[row]]);
                    *sums = std::array::from_fn(|lane| sums[lane] + f64::from(values[lane]));
                }
                gaussian.smooth(simd, won, halfway, smoothed);
            });
        });
    }
}

pub(super) struct Gaussian {
    pub lattice: Lattice,
    /// The kinds of row: on a hexagonal sheet, even and odd rows lie at different x.
    kinds: usize,
    /// By the difference in rows, from the least to the greatest.
    down: Vec<f64>,
    /// For a row as far left as the other, half a unit left of it, and half a unit right: by the difference in columns.
    across: [Vec<f64>; 3],
}

impl Gaussian {
    pub fn new(lattice: Lattice, radius: f64) -> Self {
        // Weights whose product would be subnormal are slow, and count for nothing.
        let weight = |distance: f64| Some((-0.5 * (distance / radius).powi(2)).exp()).filter(|&h| h > 1e-140);
        let table = |count: usize, spacing: f64, shift: f64| {
            let distances = (1..2 * count).map(|at| (at as f64 - count as f64) * spacing + shift);
            distances.map(|distance| weight(distance).unwrap_or(0.0)).collect()
        };
        Self {
            lattice,
            kinds: if lattice.topology == Topology::Hexagonal { 2 } else { 1 },
            down: table(lattice.rows, lattice.row_spacing(), 0.0),
            across: [0.0, lattice.shift(1), -lattice.shift(1)].map(|shift| table(lattice.columns, 1.0, shift)),
        }
    }

    /// The weight of each row for `row`.
    #[inline(always)]
    fn down(&self, row: usize) -> &[f64] {
        &self.down[self.lattice.rows - 1 - row..][..self.lattice.rows]
    }

    /// The weight of each column of the row `other` for a unit.
    #[inline(always)]
    fn across(&self, (row, column): (usize, usize), other: usize) -> &[f64] {
        let table = &self.across[if row % 2 == other % 2 { 0 } else { 1 + row % 2 }];
        &table[self.lattice.columns - 1 - column..][..self.lattice.columns]
    }

    /// Puts the weight of every unit for `unit` into `weights`.
    pub fn weights_from(&self, unit: usize, weights: &mut Vec<f64>) {
        let cell = self.lattice.cell(unit);
        weights.clear();
        for (other, down) in self.down(cell.0).iter().enumerate() {
            weights.extend(self.across(cell, other).iter().map(|across| down * across));
        }
    }

    /// Two results are made at a time, since they share their loads; an odd one out is made twice.
    #[inline(always)]
    fn smooth<S: Simd>(&self, simd: S, won: &Strip, halfway: &mut Strip, smoothed: &mut Strip) {
        let (Lattice { rows, columns, .. }, kinds) = (self.lattice, self.kinds);
        halfway.resize(won.len(), Sums::default());
        for kind in 0..kinds {
            // `halfway` lies column by column.
            for (other, won) in won.chunks_exact(columns).enumerate() {
                for column in (0..columns).step_by(2) {
                    let next = (column + 1).min(columns - 1);
                    let weights = [self.across((kind, column), other), self.across((kind, next), other)];
                    [halfway[column * rows + other], halfway[next * rows + other]] = weighted_sums(simd, weights, won);
                }
            }
            for row in (kind..rows).step_by(2 * kinds) {
                let next = if row + kinds < rows { row + kinds } else { row };
                let weights = [self.down(row), self.down(next)];
                for (column, halfway) in halfway.chunks_exact(rows).enumerate() {
                    [smoothed[row * columns + column], smoothed[next * columns + column]] =
                        weighted_sums(simd, weights, halfway);
                }
            }
        }
    }
}

#[inline(always)]
fn weighted_sums<S: Simd>(simd: S, [first, second]: [&[f64]; 2], terms: &[Sums]) -> [Sums; 2] {
    let mut sums = [[f64x8::splat(simd, 0.0); 2]; 2];
    for ((&first, &second), Sums(term)) in first.iter().zip(second).zip(terms) {
        let halves = [f64x8::from_slice(simd, &term[..8]), f64x8::from_slice(simd, &term[8..])];
        for (sum, weight) in sums.iter_mut().zip([first, second]) {
            *sum = [halves[0].mul_add(weight, sum[0]), halves[1].mul_add(weight, sum[1])];
        }
    }
    let mut stored = [Sums::default(); 2];
    for (Sums(stored), [low, high]) in stored.iter_mut().zip(sums) {
        low.store_slice(&mut stored[..8]);
        high.store_slice(&mut stored[8..]);
    }
    stored
}
