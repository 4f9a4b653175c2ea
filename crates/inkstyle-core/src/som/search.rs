//! Finding each row's best unit, over the components that the row knows.

use std::collections::HashMap;
use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::{Covariance, Matrix};

/// Rows searched together; fixed, so that rounding does not depend on the thread count.
const BAND: usize = 384;
/// The most lanes in a vector.
const WIDEST: usize = 16;

/// How unlike a row and a unit are.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Metric {
    /// The straight-line distance.
    #[default]
    Euclidean,
    /// The sum of absolute differences.
    CityBlock,
    /// The angle between the two vectors, in radians.
    Angle,
}

impl Metric {
    /// The distance over the components that both know, with no rescaling.
    pub fn between(self, a: &[f32], b: &[f32]) -> f32 {
        dispatch!(Level::new(), _simd => self.inlined(a, b))
    }

    #[inline(always)]
    pub(super) fn inlined(self, a: &[f32], b: &[f32]) -> f32 {
        match self {
            Self::Euclidean => sum_of(a, b, |x, y| or_zero((x - y) * (x - y))).sqrt(),
            Self::CityBlock => sum_of(a, b, |x, y| or_zero((x - y).abs())),
            Self::Angle => {
                let lengths = known_sum(a, b, |x, _| x * x).sqrt() * known_sum(a, b, |_, y| y * y).sqrt();
                (known_sum(a, b, |x, y| x * y) / lengths.max(f32::MIN_POSITIVE)).clamp(-1.0, 1.0).acos()
            }
        }
    }
}

/// 0 for NaN, in one instruction.
#[inline(always)]
fn or_zero(term: f32) -> f32 {
    if term > 0.0 { term } else { 0.0 }
}

#[inline(always)]
fn known_sum(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    sum_of(a, b, move |x, y| if x.is_nan() | y.is_nan() { 0.0 } else { term(x, y) })
}

/// Running sums let the compiler use vectors without changing the result between machines: many for long rows, then
/// a few for what is left.
#[inline(always)]
fn sum_of(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    let ((a_long, a), (b_long, b)) = (a.as_chunks::<64>(), b.as_chunks::<64>());
    let ((a_short, a_rest), (b_short, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    if !a_long.is_empty() {
        let mut many = [0.0; 64];
        add_lanes(&mut many, a_long, b_long, term);
        add_lanes(&mut sums, many.as_chunks().0, many.as_chunks().0, |sum, _| sum);
    }
    add_lanes(&mut sums, a_short, b_short, term);
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(&x, &y)| term(x, y)).sum::<f32>()
}

#[inline(always)]
fn add_lanes<const N: usize>(sums: &mut [f32; N], a: &[[f32; N]], b: &[[f32; N]], term: impl Fn(f32, f32) -> f32) {
    for (a, b) in a.iter().zip(b) {
        for lane in 0..N {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
}

/// Data made ready for matrix products.
pub(super) struct Known {
    /// Subtracted from the data, so that products do not cancel away the differences.
    pub centre: Vec<f32>,
    /// The centred data, with 0 for missing.
    pub values: Matrix,
    /// Components missing in the same rows share a pattern; in style vectors, each class has one.
    pub pattern_of: Vec<usize>,
    /// Rows by patterns: 1 where known, else 0.
    pub patterns: Matrix,
}

impl Known {
    pub fn new(data: &Matrix, metric: Metric) -> Self {
        Self::about(data, metric, data)
    }

    /// Centres the data on the mean of `reference`.
    pub fn about(data: &Matrix, metric: Metric, reference: &Matrix) -> Self {
        let centre = if metric == Metric::Angle { vec![0.0; data.columns()] } else { reference.column_means() };
        let mut values = data.clone();
        values.add_to_rows(-1.0, &centre);
        let (columns, mut missing) = (data.columns(), vec![Vec::new(); data.columns()]);
        for (at, value) in values.values_mut().iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
            *value = 0.0;
            missing[at % columns].push(at / columns);
        }
        let mut numbers = HashMap::new();
        let number = |rows| {
            let next = numbers.len();
            *numbers.entry(rows).or_insert(next)
        };
        let pattern_of = missing.iter().map(number).collect();
        let mut patterns = Matrix::filled(data.rows(), numbers.len(), 1.0);
        for (rows, pattern) in numbers {
            rows.iter().for_each(|&row| patterns[(row, pattern)] = 0.0);
        }
        Self { centre, values, pattern_of, patterns }
    }

    pub fn is_complete(&self) -> bool {
        self.patterns.values().iter().all(|&is_known| is_known > 0.0)
    }

    /// Each entry is over the rows that know both components, and 0 for two that are never known together.
    pub fn covariance(&self) -> Covariance<'_> {
        if self.is_complete() {
            return Covariance::of(&self.values);
        }
        let counts = self.patterns.dot_columns(&self.patterns);
        let mut covariances = self.values.dot_columns(&self.values);
        covariances.par_rows_mut().zip(&self.pattern_of).for_each(|(row, &pattern)| {
            row.iter_mut()
                .zip(&self.pattern_of)
                .for_each(|(value, &other)| *value /= counts[(pattern, other)].max(1.0));
        });
        Covariance::Whole(covariances)
    }

    /// A codebook moved by `sign` times the centre.
    pub fn shift(&self, codebook: &mut Matrix, sign: f32) {
        codebook.add_to_rows(sign, &self.centre);
    }

    /// Each row's `N` best units in a centred codebook, best first; ties go to the lowest number.
    pub fn best_units<const N: usize>(&self, codebook: &Matrix, metric: Metric) -> Vec<[usize; N]> {
        let (units, is_complete) = (codebook.rows(), self.is_complete());
        let mut squares = Matrix::filled(units, self.patterns.columns(), 0.0);
        squares.par_rows_mut().enumerate().for_each(|(unit, squares)| {
            dispatch!(Level::new(), _simd => {
            let mut values = codebook.row(unit);
            for run in self.pattern_of.chunk_by(|a, b| a == b) {
                let (these, rest) = values.split_at(run.len());
                squares[run[0]] +=
                    if let [value] = these { value * value } else { known_sum(these, these, |x, _| x * x) };
                values = rest;
            }
            });
        });
        let by_component = if metric == Metric::CityBlock { codebook.transposed() } else { Matrix::default() };
        let mut best = vec![[0; N]; self.values.rows()];
        let buffers = <[Vec<f32>; 2]>::default;
        best.par_chunks_mut(BAND).enumerate().for_each_init(buffers, |[dots, lengths], (band, best)| {
            // Units by rows, so that a vector follows several rows through the units. The last one reads past the end.
            let (rows, size) = (band * BAND..band * BAND + best.len(), units * best.len());
            dots.resize(size + WIDEST, 0.0);
            if metric == Metric::CityBlock {
                dispatch!(Level::new(), _simd => self.city_blocks(rows, &by_component, &mut dots[..size]));
            } else {
                codebook.dot_rows_into(&self.values, rows.clone(), &mut dots[..size]);
                if !is_complete {
                    lengths.resize(size + WIDEST, 0.0);
                    squares.dot_rows_into(&self.patterns, rows, &mut lengths[..size]);
                }
            }
            let lengths = if is_complete { squares.values() } else { lengths };
            dispatch!(Level::new(), simd => rank(simd, metric, units, dots, (lengths, is_complete), best));
        });
        best
    }

    #[inline(always)]
    fn city_blocks(&self, rows: Range<usize>, by_component: &Matrix, scores: &mut [f32]) {
        let mut distances = vec![0.0; by_component.columns()];
        for (column, row) in rows.clone().enumerate() {
            distances.fill(0.0);
            for ((&value, &pattern), units) in
                self.values.row(row).iter().zip(&self.pattern_of).zip(by_component.iter_rows())
            {
                if self.patterns[(row, pattern)] > 0.0 {
                    distances.iter_mut().zip(units).for_each(|(distance, unit)| *distance += (value - unit).abs());
                }
            }
            scores[column..]
                .iter_mut()
                .step_by(rows.len())
                .zip(&distances)
                .for_each(|(score, &distance)| *score = distance);
        }
    }
}

/// For each query, the `N` references that depart from their mean in the most alike way, best first.
///
/// This is the angle about the mean, with what a reference does not know taken as the mean. Unlike a distance over
/// shared components, it does not favour a reference that shares few. If references run out, 0 fills the rest.
pub(crate) fn most_alike<const N: usize>(queries: &Matrix, references: &Matrix) -> Vec<[usize; N]> {
    let references = Known::new(references, Metric::Euclidean);
    let mut centred = queries.clone();
    references.shift(&mut centred, -1.0);
    Known::new(&centred, Metric::Angle).best_units(&references.values, Metric::Angle)
}

/// Finds each row's best units from their dot products and the units' squared lengths, which are one a unit if
/// `are_shared`. City-block distances come in place of the products.
#[inline(always)]
fn rank<S: Simd, const N: usize>(
    simd: S,
    metric: Metric,
    units: usize,
    dots: &[f32],
    (lengths, are_shared): (&[f32], bool),
    best: &mut [[usize; N]],
) {
    let (rows, width) = (best.len(), S::f32s::LEN);
    for (start, best) in (0..).step_by(width).zip(best.chunks_mut(width)) {
        let mut leaders = [(S::f32s::splat(simd, f32::INFINITY), S::u32s::splat(simd, 0)); N];
        for unit in 0..units {
            let at = unit * rows + start;
            let mut score = S::f32s::from_slice(simd, &dots[at..at + width]);
            if metric != Metric::CityBlock {
                let length = match are_shared {
                    true => S::f32s::splat(simd, lengths[unit]),
                    false => S::f32s::from_slice(simd, &lengths[at..at + width]),
                };
                score = if metric == Metric::Angle { -score / length.sqrt().max(1e-20) } else { length - score * 2.0 };
            }
            let mut carried = (score, S::u32s::splat(simd, unit as u32));
            for leader in &mut leaders {
                let (leads, before) = (score.simd_lt(leader.0), *leader);
                *leader = (leads.select(carried.0, before.0), leads.select(carried.1, before.1));
                carried = (leads.select(before.0, carried.0), leads.select(before.1, carried.1));
            }
        }
        for (lane, best) in best.iter_mut().enumerate() {
            *best = std::array::from_fn(|place| leaders[place].1[lane] as usize);
        }
    }
}
