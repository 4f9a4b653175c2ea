//! Batch training. The Gaussian factors into one along the rows and one along the columns, so smoothing costs
//! units x (rows + 2 columns) and not units². It runs in f64, because the Gaussian underflows in f32.

use std::borrow::Borrow;

use fearless_simd::{Level, Simd, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::search::Known;
use super::{Lattice, MapSettings, Metric};
use crate::base::{Matrix, Progress, Result};

/// Components smoothed together, in registers.
const WIDTH: usize = 16;
/// The products of this many rows take 256 MiB.
const MOST_PRODUCT_ROWS: usize = 8192;

/// `WIDTH` components of every unit.
type Strip = Vec<[f64; WIDTH]>;

pub(super) fn train(
    codebook: &mut Matrix,
    data: &Matrix,
    settings: &MapSettings,
    progress: &dyn Progress,
) -> Result<()> {
    let known = Known::new(data, settings.metric);
    known.shift(codebook, -1.0);
    let mut form = Plain {
        sums: Totals::new(&known.values, settings),
        counts: Totals::new(&known.patterns, settings),
        known: &known,
    };
    let mut by_products = ByProducts::if_faster(&known, settings);
    let (mut winners, mut next, mut last_radius) = (Vec::new(), None, 0.0);
    let mut settled = false;
    for (epoch, &radius) in settings.radii.iter().enumerate() {
        let is_last = epoch + 1 == settings.radii.len();
        // The same winners and radius would give the same codebook again.
        if !settled || radius != last_radius || is_last {
            let found =
                next.take().unwrap_or_else(|| known.best_units::<1>(codebook, settings.metric).into_flattened());
            settled = found == winners && radius == last_radius;
            let gaussian = Gaussian::new(settings.lattice, radius);
            match by_products.as_mut().filter(|_| !is_last) {
                Some(shortcut) => next = Some(shortcut.next_winners(&found, &gaussian)),
                None => form.step(codebook, &found, &gaussian),
            }
            (winners, last_radius) = (found, radius);
        }
        progress.step(1)?;
    }
    known.shift(codebook, 1.0);
    Ok(())
}

/// The batch step as it is defined: a numerator and a denominator for each unit and component.
struct Plain<'a> {
    known: &'a Known,
    sums: Totals<&'a Matrix>,
    counts: Totals<&'a Matrix>,
}

impl Plain<'_> {
    fn step(&mut self, codebook: &mut Matrix, winners: &[usize], gaussian: &Gaussian) {
        self.sums.update(winners, gaussian);
        self.counts.update(winners, gaussian);
        codebook.par_rows_mut().enumerate().with_min_len(8).for_each_init(Vec::new, |inverses, (unit, values)| {
            dispatch!(Level::new(), _simd => {
                inverses.clear();
                for strip in &self.counts.smoothed {
                    inverses.extend(strip[unit].map(|count| if count > 1e-300 { count.recip() } else { 0.0 }));
                }
                for ((values, patterns), strip) in values.chunks_mut(WIDTH).zip(self.known.pattern_of.chunks(WIDTH)).zip(&self.sums.smoothed) {
                    for ((value, &pattern), sum) in values.iter_mut().zip(patterns).zip(&strip[unit]) {
                        let inverse: f64 = inverses[pattern];
                        *value = if inverse > 0.0 { (sum * inverse) as f32 } else { *value };
                    }
                }
            });
        });
    }
}

/// With nothing missing, a unit is a weighted mean of rows, so its product with a row is that mean of the rows'
/// products. Where there are few rows this finds each epoch's winners without forming the codebook.
struct ByProducts(Totals<Matrix>);

impl ByProducts {
    fn if_faster(known: &Known, settings: &MapSettings) -> Option<Self> {
        let (data, lattice) = (&known.values, settings.lattice);
        // Otherwise a far unit could get no weight at all, and would have to keep its old value.
        let reaches_all = |radius: &f64| (lattice.rows as f64).hypot(lattice.columns as f64) <= 25.0 * radius;
        let suits = settings.metric == Metric::Euclidean
            && settings.radii.len() > 8
            && data.rows() <= (2 * data.columns()).min(MOST_PRODUCT_ROWS)
            && known.is_complete()
            && settings.radii.iter().all(reaches_all);
        suits.then(|| Self(Totals::new(data.dot_rows(data), settings)))
    }

    /// The winners on the codebook that `winners` and `gaussian` give.
    fn next_winners(&mut self, winners: &[usize], gaussian: &Gaussian) -> Vec<usize> {
        self.0.update(winners, gaussian);
        let (strips, units) = (&self.0.smoothed, gaussian.lattice.units());
        let cells: Vec<(usize, usize)> = (0..units).map(|unit| gaussian.row_and_x(unit)).collect();
        // For each unit, its squared length, and the factor that turns its smoothed sums into twice its products.
        let measure = |weights: &mut Vec<f64>, unit: usize| {
            let (row, x) = cells[unit];
            weights.clear();
            weights.extend(
                cells.iter().map(|other| gaussian.down[row.abs_diff(other.0)] * gaussian.across[x.abs_diff(other.1)]),
            );
            let (mut total, mut square) = (0.0, 0.0);
            for (strip, winners) in strips.iter().zip(winners.chunks(WIDTH)) {
                let pulls = winners.iter().map(|&winner| weights[winner]).zip(&strip[unit]);
                let sums = pulls.fold((0.0, 0.0), |sums, (weight, sum)| (sums.0 + weight, sums.1 + weight * sum));
                (total, square) = (total + sums.0, square + sums.1);
            }
            (square / total / total, 2.0 / total)
        };
        let measures: Vec<(f64, f64)> =
            (0..units).into_par_iter().with_min_len(16).map_init(Vec::new, measure).collect();
        let best = |strip: &Strip| {
            dispatch!(Level::new(), _simd => {
                let (mut least, mut best) = ([f64::INFINITY; WIDTH], [0; WIDTH]);
                for (unit, (sums, (square, factor))) in strip.iter().zip(&measures).enumerate() {
                    for lane in 0..WIDTH {
                        let score = square - factor * sums[lane];
                        (least[lane], best[lane]) = if score < least[lane] { (score, unit) } else { (least[lane], best[lane]) };
                    }
                }
                best
            })
        };
        let mut found = strips.par_iter().with_min_len(4).map(best).collect::<Vec<[usize; WIDTH]>>().into_flattened();
        found.truncate(winners.len());
        found
    }
}

/// The sum of the rows that each unit wins, and those sums smoothed over the lattice.
struct Totals<M> {
    data: M,
    winners: Vec<usize>,
    won: Vec<Strip>,
    smoothed: Vec<Strip>,
}

impl<M: Borrow<Matrix> + Sync> Totals<M> {
    fn new(data: M, settings: &MapSettings) -> Self {
        let strips = vec![vec![[0.0; WIDTH]; settings.lattice.units()]; data.borrow().columns().div_ceil(WIDTH)];
        Self { data, winners: Vec::new(), won: strips.clone(), smoothed: strips }
    }

    /// Sums anew the units that gained or lost a row: subtracting would leave rounding dust, which the tiny
    /// denominators of far units would blow up.
    fn update(&mut self, winners: &[usize], gaussian: &Gaussian) {
        let mut changed = vec![self.winners.is_empty(); gaussian.lattice.units()];
        for (&before, &now) in self.winners.iter().zip(winners).filter(|(before, now)| before != now) {
            (changed[before], changed[now]) = (true, true);
        }
        winners.clone_into(&mut self.winners);
        let data = self.data.borrow();
        let rows: Vec<usize> = (0..winners.len()).filter(|&row| changed[winners[row]]).collect();
        let strips = self.won.par_iter_mut().zip(&mut self.smoothed).enumerate();
        strips.for_each_init(Vec::new, |halfway, (strip, (won, smoothed))| {
            dispatch!(Level::new(), simd => {
                won.iter_mut().zip(&changed).filter(|(_, changed)| **changed).for_each(|(sums, _)| sums.fill(0.0));
                for &row in &rows {
                    let values = &data.row(row)[strip * WIDTH..];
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

    /// A unit's row, and its x in half units.
    fn row_and_x(&self, unit: usize) -> (usize, usize) {
        (self.lattice.cell(unit).0, (2.0 * self.lattice.position(unit)[0]) as usize)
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
