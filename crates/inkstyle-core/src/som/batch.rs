//! Batch training: each epoch finds the rows' best units, and makes every unit a weighted mean of the rows.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::search::Known;
use super::smoothing::{Gaussian, Strip, Totals, WIDTH};
use super::tracking::Tracker;
use super::{MapSettings, Metric};
use crate::base::{Progress, Result};
use crate::math::Matrix;

/// The products of this many rows take 256 MiB.
const MOST_PRODUCT_ROWS: usize = 8192;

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
    let mut tracker = by_products.is_none().then(|| Tracker::if_faster(data, &known, settings)).flatten();
    let (mut winners, mut next, mut last_radius) = (Vec::new(), None, 0.0);
    let mut settled = false;
    for (epoch, &radius) in settings.radii.iter().enumerate() {
        let is_last = epoch + 1 == settings.radii.len();
        // The same winners and radius would give the same codebook again.
        if !settled || radius != last_radius || is_last {
            let found = next.take().unwrap_or_else(|| match &mut tracker {
                Some(tracker) => tracker.winners(codebook),
                None => known.best_units::<1>(codebook, settings.metric).into_flattened(),
            });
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
    sums: Totals,
    counts: Totals,
}

impl Plain<'_> {
    fn step(&mut self, codebook: &mut Matrix, winners: &[usize], gaussian: &Gaussian) {
        self.sums.update(winners, gaussian);
        self.counts.update(winners, gaussian);
        let pattern_of = &self.known.pattern_of;
        let room = || (vec![[0.0; WIDTH]; self.counts.smoothed.len()], vec![0.0; pattern_of.len()]);
        let units = codebook.par_rows_mut().enumerate().with_min_len(8);
        units.for_each_init(room, |(inverses, means), (unit, values)| {
            dispatch!(Level::new(), _simd => {
                for (inverses, strip) in inverses.iter_mut().zip(&self.counts.smoothed) {
                    for (inverse, &count) in inverses.iter_mut().zip(&strip[unit].0) {
                        *inverse = if count > 1e-300 { count.recip() } else { 0.0 };
                    }
                }
                let inverses = inverses.as_flattened();
                means.iter_mut().zip(pattern_of).for_each(|(mean, &pattern)| *mean = inverses[pattern]);
                for (means, strip) in means.chunks_mut(WIDTH).zip(&self.sums.smoothed) {
                    for (mean, sum) in means.iter_mut().zip(&strip[unit].0) {
                        *mean = if *mean > 0.0 { sum * *mean } else { f64::NAN };
                    }
                }
                // A unit that no row reaches keeps its value.
                for (value, &mean) in values.iter_mut().zip(&*means) {
                    *value = if mean.is_nan() { *value } else { mean as f32 };
                }
            });
        });
    }
}

/// With nothing missing, a unit is a weighted mean of rows, so its product with a row is that mean of the rows'
/// products. Where there are few rows this finds each epoch's winners without forming the codebook.
struct ByProducts(Totals);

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
        suits.then(|| Self(Totals::new(&data.dot_rows(data), settings)))
    }

    /// The winners on the codebook that `winners` and `gaussian` give.
    fn next_winners(&mut self, winners: &[usize], gaussian: &Gaussian) -> Vec<usize> {
        self.0.update(winners, gaussian);
        let (strips, units) = (&self.0.smoothed, gaussian.lattice.units());
        // For each unit, its squared length, and the factor that turns its smoothed sums into twice its products.
        let measure = |weights: &mut Vec<f64>, unit: usize| {
            gaussian.weights_from(unit, weights);
            let (mut total, mut square) = (0.0, 0.0);
            for (strip, winners) in strips.iter().zip(winners.chunks(WIDTH)) {
                let pulls = winners.iter().map(|&winner| weights[winner]).zip(&strip[unit].0);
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
                        let score = square - factor * sums.0[lane];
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
