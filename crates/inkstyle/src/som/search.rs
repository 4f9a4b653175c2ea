//! Finding each row's best unit, over the components that the row knows.

use std::collections::HashMap;

use fearless_simd::{Level, Simd, dispatch, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::Matrix;

/// Rows searched together; fixed, so that rounding does not depend on the thread count.
const BAND: usize = 384;

/// How unlike a row and a unit are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
        let mut missing = vec![Vec::new(); data.columns()];
        for row in 0..data.rows() {
            for ((value, centre), missing) in values.row_mut(row).iter_mut().zip(&centre).zip(&mut missing) {
                *value -= centre;
                if value.is_nan() {
                    *value = 0.0;
                    missing.push(row);
                }
            }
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

    /// A codebook moved by `sign` times the centre.
    pub fn shift(&self, codebook: &mut Matrix, sign: f32) {
        for unit in 0..codebook.rows() {
            codebook.row_mut(unit).iter_mut().zip(&self.centre).for_each(|(value, centre)| *value += sign * centre);
        }
    }

    /// Each row's `N` best units in a centred codebook, best first; ties go to the lowest number.
    pub fn best_units<const N: usize>(&self, codebook: &Matrix, metric: Metric) -> Vec<[usize; N]> {
        let units = codebook.rows();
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
        let room = BAND.min(best.len()) * units;
        let buffers = || (vec![0.0; room], vec![0.0; room]);
        best.par_chunks_mut(BAND).enumerate().for_each_init(buffers, |(scores, lengths), (band, best)| {
            let rows = band * BAND..band * BAND + best.len();
            let (scores, lengths) = (&mut scores[..best.len() * units], &mut lengths[..best.len() * units]);
            if metric != Metric::CityBlock {
                self.values.dot_rows_into(rows.clone(), codebook, scores);
                self.patterns.dot_rows_into(rows.clone(), &squares, lengths);
            }
            dispatch!(Level::new(), simd => {
                for ((row, best), (scores, lengths)) in rows.zip(best).zip(scores.chunks_mut(units).zip(lengths.chunks(units))) {
                    let pairs = scores.iter_mut().zip(lengths);
                    match metric {
                        Metric::Euclidean => pairs.for_each(|(dot, length)| *dot = length - 2.0 * *dot),
                        Metric::Angle => pairs.for_each(|(dot, length)| *dot /= -length.sqrt().max(1e-20)),
                        Metric::CityBlock => self.city_blocks(row, &by_component, scores),
                    }
                    for unit in best {
                        *unit = least(simd, scores);
                        scores[*unit] = f32::INFINITY;
                    }
                }
            });
        });
        best
    }

    #[inline(always)]
    fn city_blocks(&self, row: usize, by_component: &Matrix, distances: &mut [f32]) {
        distances.fill(0.0);
        for ((&value, &pattern), units) in
            self.values.row(row).iter().zip(&self.pattern_of).zip(by_component.iter_rows())
        {
            if self.patterns[(row, pattern)] > 0.0 {
                distances.iter_mut().zip(units).for_each(|(distance, unit)| *distance += (value - unit).abs());
            }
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

/// The index of the first least value.
#[inline(always)]
fn least<S: Simd>(simd: S, values: &[f32]) -> usize {
    let chunks = values.chunks_exact(S::f32s::LEN);
    let mut lowest = S::f32s::splat(simd, chunks.remainder().iter().copied().fold(f32::INFINITY, f32::min));
    for chunk in chunks.clone() {
        lowest = lowest.min(S::f32s::from_slice(simd, chunk));
    }
    let lowest = lowest.reduce_min();
    let mut start = 0;
    for chunk in chunks {
        if S::f32s::from_slice(simd, chunk).simd_eq(lowest).any_true() {
            break;
        }
        start += S::f32s::LEN;
    }
    values[start..].iter().position(|&value| value == lowest).map_or(0, |offset| start + offset)
}
