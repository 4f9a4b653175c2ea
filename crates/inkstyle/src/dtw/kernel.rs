//! One stroke against a vector of strokes, one pair to a lane.
//!
//! A cell is one integer: the sum of costs in its upper 23 bits and the path's length in its lower 9. A plain minimum
//! then picks the least sum and, among equal sums, the shortest path, so the length costs nothing to carry.
//!
//! Adding a power of two (the `ceiling`) to a cost leaves it in the mantissa as a whole number of quanta, which a
//! shift moves into place. The ceiling is the first power of two above any sum that the pair can reach, and depends
//! on that pair alone: its distance is the same at every vector width and in any company.

use fearless_simd::{Simd, prelude::*};

const LENGTH_BITS: u32 = 9;
/// The most points in a stroke whose path length can be told from [`LENGTH_BITS`] bits.
pub(super) const LONGEST: usize = 1 << LENGTH_BITS;
/// A mean cost of fewer quanta is too coarse to trust.
pub(super) const FEWEST_QUANTA: f32 = 16.0;
/// Leaves room for costs that round up.
pub(super) const HEADROOM: f32 = 2.002;
pub(super) const EXPONENT: u32 = 0x7f80_0000;
/// Query points taken in each sweep along the lanes' points; more would spill AVX2's registers.
const ROWS: usize = 3;

/// A stroke with the box around it.
#[derive(Clone, Copy)]
pub(super) struct Boxed<'a, const D: usize> {
    pub points: &'a [[f32; D]],
    low: [f32; D],
    high: [f32; D],
}

impl<'a, const D: usize> Boxed<'a, D> {
    pub fn new(points: &'a [[f32; D]]) -> Self {
        let extreme =
            |pick: fn(f32, f32) -> f32| std::array::from_fn(|axis| points.iter().map(|p| p[axis]).fold(f32::NAN, pick));
        Self { points, low: extreme(f32::min), high: extreme(f32::max) }
    }
}

/// Up to one vector of strokes, interleaved so that a load gives one coordinate of one point of each.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    lengths: Vec<u32>,
    /// The low corner, the high corner, then the points.
    values: Vec<f32>,
}

impl Lanes {
    /// Short strokes and spare lanes are padded; what is computed there is never read.
    pub fn new<const D: usize>(strokes: &[Boxed<'_, D>], width: usize) -> Self {
        let length = |stroke: &Boxed<'_, D>| stroke.points.len().min(LONGEST);
        let mut values = vec![0.0; (2 + strokes.iter().map(length).max().unwrap_or(0)) * D * width];
        let mut lengths = vec![1; width];
        for (lane, stroke) in strokes.iter().enumerate() {
            lengths[lane] = length(stroke) as u32;
            let coordinates = [&stroke.low, &stroke.high].into_iter().chain(&stroke.points[..length(stroke)]).flatten();
            coordinates.enumerate().for_each(|(slot, &value)| values[slot * width + lane] = value);
        }
        Self { lengths, values }
    }

    /// Each lane's mean cost along its best path to `query`, or NaN where the quanta are too coarse to tell.
    /// Both sides must have at most [`LONGEST`] points; `row` is scratch space.
    #[inline(always)]
    pub fn distances<S: Simd, const D: usize>(&self, simd: S, query: Boxed<'_, D>, row: &mut Vec<S::u32s>) -> S::f32s {
        self.measure::<S, D, false>(simd, query, S::f32s::splat(simd, 0.0), row).0
    }

    /// The same, but infinite in every lane once each is sure to pass its limit; also the query points taken.
    #[inline(always)]
    pub fn distances_within<S: Simd, const D: usize>(
        &self,
        simd: S,
        query: Boxed<'_, D>,
        limits: S::f32s,
        row: &mut Vec<S::u32s>,
    ) -> (S::f32s, usize) {
        self.measure::<S, D, true>(simd, query, limits, row)
    }

    #[inline(always)]
    fn measure<S: Simd, const D: usize, const ABANDONS: bool>(
        &self,
        simd: S,
        query: Boxed<'_, D>,
        limits: S::f32s,
        row: &mut Vec<S::u32s>,
    ) -> (S::f32s, usize) {
        let width = S::f32s::LEN;
        let (corners, points) = self.values.split_at(2 * D * width);
        let lengths = S::u32s::from_slice(simd, &self.lengths);
        let shortest_path = lengths.max(query.points.len() as u32);
        let mut greatest_cost = S::f32s::splat(simd, 0.0);
        for axis in 0..D {
            let low = S::f32s::from_slice(simd, &corners[axis * width..][..width]).min(query.low[axis]);
            let high = S::f32s::from_slice(simd, &corners[(D + axis) * width..][..width]).max(query.high[axis]);
            greatest_cost += (high - low) * (high - low);
        }
        let reach = greatest_cost * shortest_path.cast_signed().to_float::<S::f32s>() * HEADROOM;
        let ceiling = S::f32s::from_bits(reach.to_bits() & S::u32s::splat(simd, EXPONENT));

        let usable = ceiling.simd_gt(1e-30) & ceiling.simd_lt(1e30);
        // Every path crosses each row, and none is longer than both strokes. `D` quanta a step allow for rounding.
        let longest_path = (lengths + (query.points.len() as u32 - 1)).cast_signed().to_float::<S::f32s>();
        let hopeless = (limits / (ceiling * f32::EPSILON) + D as f32) * longest_path;

        let none = S::u32s::splat(simd, u32::MAX);
        row.clear();
        row.resize(points.len() / (D * width), none);
        let mut corner = S::u32s::splat(simd, 0);
        let (tiles, rest) = query.points.as_chunks::<ROWS>();
        for (done, tile) in (1..).zip(tiles) {
            sweep(simd, tile, points, ceiling, std::mem::replace(&mut corner, none), row);
            if ABANDONS {
                let mut least = none;
                for &cell in row.iter() {
                    least = least.min(cell);
                }
                let sums = (least >> LENGTH_BITS).cast_signed().to_float::<S::f32s>();
                if (sums.simd_gt(hopeless) & usable).all_true() {
                    return (S::f32s::splat(simd, f32::INFINITY), done * ROWS);
                }
            }
        }
        match *rest {
            [a] => sweep(simd, &[a], points, ceiling, corner, row),
            [a, b] => sweep(simd, &[a, b], points, ceiling, corner, row),
            _ => {}
        }

        let mut cell = none;
        for (lane, &length) in self.lengths[..width].iter().enumerate() {
            cell[lane] = row[length as usize - 1][lane];
        }
        let length = shortest_path + ((cell - shortest_path) & S::u32s::splat(simd, LONGEST as u32 - 1));
        let sum = (cell - length) >> LENGTH_BITS;
        let quanta = sum.cast_signed().to_float::<S::f32s>() / length.cast_signed().to_float::<S::f32s>();
        let trusted = quanta.simd_ge(FEWEST_QUANTA) & usable;
        (trusted.select(quanta * (ceiling * f32::EPSILON), S::f32s::splat(simd, f32::NAN)), query.points.len())
    }
}

/// Advances `row` by `R` query points. `diagonal` is the cell above and to the left of the first.
#[inline(always)]
fn sweep<S: Simd, const D: usize, const R: usize>(
    simd: S,
    query: &[[f32; D]; R],
    points: &[f32],
    ceiling: S::f32s,
    mut diagonal: S::u32s,
    row: &mut [S::u32s],
) {
    let width = S::f32s::LEN;
    let one_step = S::u32s::splat(simd, 1);
    let mut left = [S::u32s::splat(simd, u32::MAX); R];
    for (cell, point) in row.iter_mut().zip(points.chunks_exact(D * width)) {
        let mut above = *cell;
        let mut before = std::mem::replace(&mut diagonal, above);
        for (from, left) in query.iter().zip(&mut left) {
            let mut cost = ceiling;
            for (axis, &from) in from.iter().enumerate() {
                let gap = S::f32s::from_slice(simd, &point[axis * width..][..width]) - from;
                cost = gap.mul_add_precise(gap, cost);
            }
            above = before.min(*left).min(above) + ((cost.to_bits() << LENGTH_BITS) | one_step);
            before = std::mem::replace(left, above);
        }
        *cell = above;
    }
}
