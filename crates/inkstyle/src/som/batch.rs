//! Batch training. The Gaussian factors into one along the rows and one along the columns, so smoothing costs
//! units x (rows + 2 columns) and not units². It runs in f64, because the Gaussian underflows in f32.

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::search::Known;
use super::{Lattice, MapSettings};
use crate::base::{Matrix, Progress, Result};

/// Components smoothed together, in registers.
const WIDTH: usize = 16;

/// `WIDTH` components of every unit.
type Strip = Vec<[f64; WIDTH]>;

pub(super) fn train(
    codebook: &mut Matrix,
    data: &Matrix,
    settings: &MapSettings,
    progress: &dyn Progress,
) -> Result<()> {
    let known = Known::new(data, settings.metric);
    let (mut sums, mut counts) =
        (Totals::new(&known.values, codebook.rows()), Totals::new(&known.patterns, codebook.rows()));
    known.shift(codebook, -1.0);
    let (mut winners, mut last_radius) = (Vec::new(), 0.0);
    let mut settled = false;
    for &radius in &settings.radii {
        // The same winners and radius would give the same codebook again.
        if !settled || radius != last_radius {
            let found = known.best_units::<1>(codebook, settings.metric).into_flattened();
            settled = found == winners && radius == last_radius;
            let moves: Vec<Move> = (0..found.len())
                .map(|row| Move { row, from: winners.get(row).copied(), to: found[row] })
                .filter(|change| change.from != Some(change.to))
                .collect();
            let gaussian = Gaussian::new(settings.lattice, radius);
            sums.update(&moves, &found, &gaussian);
            counts.update(&moves, &found, &gaussian);
            codebook.par_rows_mut().enumerate().with_min_len(8).for_each(|(unit, values)| {
                let inverse = |count: f64| if count > 1e-300 { count.recip() } else { 0.0 };
                let inverses: Vec<f64> = counts.smoothed.iter().flat_map(|strip| strip[unit].map(inverse)).collect();
                for ((values, patterns), strip) in
                    values.chunks_mut(WIDTH).zip(known.pattern_of.chunks(WIDTH)).zip(&sums.smoothed)
                {
                    for ((value, &pattern), sum) in values.iter_mut().zip(patterns).zip(&strip[unit]) {
                        if inverses[pattern] > 0.0 {
                            *value = (sum * inverses[pattern]) as f32;
                        }
                    }
                }
            });
            (winners, last_radius) = (found, radius);
        }
        progress.step(1)?;
    }
    known.shift(codebook, 1.0);
    Ok(())
}

/// A row whose best unit changed.
struct Move {
    row: usize,
    from: Option<usize>,
    to: usize,
}

/// The sum of the rows that each unit wins, and those sums smoothed over the lattice.
struct Totals<'a> {
    data: &'a Matrix,
    won: Vec<Strip>,
    smoothed: Vec<Strip>,
}

impl<'a> Totals<'a> {
    fn new(data: &'a Matrix, units: usize) -> Self {
        let strips = vec![vec![[0.0; WIDTH]; units]; data.columns().div_ceil(WIDTH)];
        Self { data, won: strips.clone(), smoothed: strips }
    }

    /// Sums anew the units that gained or lost a row: subtracting would leave rounding dust, which the tiny
    /// denominators of far units would blow up.
    fn update(&mut self, moves: &[Move], winners: &[usize], gaussian: &Gaussian) {
        let mut changed = vec![false; gaussian.lattice.units()];
        for change in moves {
            changed[change.to] = true;
            changed[change.from.unwrap_or(winners[change.row])] = true;
        }
        let rows: Vec<usize> = (0..winners.len()).filter(|&row| changed[winners[row]]).collect();
        let strips = self.won.par_iter_mut().zip(&mut self.smoothed).enumerate();
        strips.for_each_init(Vec::new, |halfway, (strip, (won, smoothed))| {
            dispatch!(Level::new(), simd => {
                won.iter_mut().zip(&changed).filter(|(_, changed)| **changed).for_each(|(sums, _)| sums.fill(0.0));
                for &row in &rows {
                    let values = &self.data.row(row)[strip * WIDTH..];
                    won[winners[row]].iter_mut().zip(values).for_each(|(sum, &value)| *sum += f64::from(value));
                }
                gaussian.smooth(simd, won, halfway, smoothed);
            });
        });
    }
}

struct Gaussian {
    lattice: Lattice,
    /// By the difference in rows.
    down: Vec<f64>,
    /// By the difference in x, in half units.
    across: Vec<f64>,
}

impl Gaussian {
    fn new(lattice: Lattice, radius: f64) -> Self {
        // Weights whose product would be subnormal are slow, and count for nothing.
        let weight = |distance: f64| Some((-0.5 * (distance / radius).powi(2)).exp()).filter(|&h| h > 1e-140);
        Self {
            lattice,
            down: (0..lattice.rows).map(|rows| weight(rows as f64 * lattice.row_spacing()).unwrap_or(0.0)).collect(),
            across: (0..2 * lattice.columns).map(|halves| weight(halves as f64 / 2.0).unwrap_or(0.0)).collect(),
        }
    }

    #[inline(always)]
    fn smooth<S: Simd>(&self, simd: S, won: &Strip, halfway: &mut Strip, smoothed: &mut Strip) {
        let Lattice { rows, columns, .. } = self.lattice;
        let shift = |row: usize| (2.0 * self.lattice.shift(row)) as usize;
        halfway.resize(2 * columns, [0.0; WIDTH]);
        for row in 0..rows {
            // Even and odd rows lie at different x on a hexagonal sheet, so they are gathered apart.
            for (slot, gathered) in halfway.iter_mut().enumerate() {
                let mut sum = Sum::new(simd);
                for other in (slot % 2..rows).step_by(2) {
                    sum.add(simd, self.down[row.abs_diff(other)], &won[other * columns + slot / 2]);
                }
                sum.store(gathered);
            }
            let odd_shift = shift(1);
            for (column, smoothed) in smoothed[row * columns..][..columns].iter_mut().enumerate() {
                let (mut even, mut odd, x) = (Sum::new(simd), Sum::new(simd), 2 * column + shift(row));
                for (other, [from_even, from_odd]) in halfway.as_chunks().0.iter().enumerate() {
                    even.add(simd, self.across[x.abs_diff(2 * other)], from_even);
                    odd.add(simd, self.across[x.abs_diff(2 * other + odd_shift)], from_odd);
                }
                Sum([even.0[0] + odd.0[0], even.0[1] + odd.0[1]]).store(smoothed);
            }
        }
    }
}

/// A weighted sum of `WIDTH` components.
struct Sum<S: Simd>([f64x8<S>; 2]);

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self([f64x8::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    fn add(&mut self, simd: S, weight: f64, values: &[f64; WIDTH]) {
        self.0[0] = f64x8::from_slice(simd, &values[..8]).mul_add(weight, self.0[0]);
        self.0[1] = f64x8::from_slice(simd, &values[8..]).mul_add(weight, self.0[1]);
    }

    #[inline(always)]
    fn store(self, values: &mut [f64; WIDTH]) {
        self.0[0].store_slice(&mut values[..8]);
        self.0[1].store_slice(&mut values[8..]);
    }
}
