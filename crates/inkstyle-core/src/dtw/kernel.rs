//! One stroke against a vector of strokes, one pair to a lane.
//!
//! A cell is one integer: the sum of costs in its upper 23 bits and the path's length in its lower 9. A plain minimum
//! then picks the least sum and, among equal sums, the shortest path, so the length costs nothing to carry.
//!
//! Both strokes are first put on a grid of 16-bit integers, two axes to a lane, so that one subtraction and one
//! multiply-and-add give a cost. The grid is the finest on which no sum can overflow, and depends on the pair alone:
//! its distance is the same at every vector width and in any company.

use fearless_simd::{Simd, prelude::*};

const LENGTH_BITS: u32 = 9;
/// The most points in a stroke whose path length can be told from [`LENGTH_BITS`] bits.
pub(super) const LONGEST: usize = 1 << LENGTH_BITS;
/// Costs are rounded to multiples of this many squared grid steps.
pub(super) const QUANTUM: u32 = 1 << LENGTH_BITS;
/// A mean cost of fewer quanta is too coarse to trust.
pub(super) const FEWEST_QUANTA: f32 = 16.0;
/// What a cell can hold, less room for costs that round up.
pub(super) const CAPACITY: f32 = 4.28e9;
/// A grid is made for at least this many steps, which keeps a gap within 16 bits.
pub(super) const FEWEST_STEPS: u32 = 4;
/// A grid's scale has four significant bits, so that round coordinates lie on it exactly.
pub(super) const SCALE_BITS: u32 = 0x7ff0_0000;
/// Adding this leaves the nearest integer in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;
/// Query points taken in each sweep along the lanes' points.
const ROWS: usize = 4;

/// The most by which rounding lifts a mean cost of [`FEWEST_QUANTA`], in quanta.
pub(super) const fn rounding(axes: usize) -> f32 {
    (axes + 1) as f32 / 2.0
}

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

/// One point of each lane, and the last cell found for it.
#[derive(Clone, Copy)]
pub(super) struct Column<S: Simd, const D: usize> {
    point: Point<S, D>,
    cell: S::u32s,
}

/// Two axes in each vector, so the second half is unused: an array's length cannot be computed from `D`.
type Point<S, const D: usize> = [<S as Simd>::i16s; D];

/// Each lane's grid.
struct Grid<S: Simd, const D: usize> {
    scale: S::f32s,
    origins: [S::f32s; D],
}

impl<S: Simd, const D: usize> Grid<S, D> {
    /// What is left of [`ROUNDER`] in a coordinate cancels in a gap.
    #[inline(always)]
    fn place(&self, coordinates: [S::f32s; D], point: &mut Point<S, D>) {
        let mut steps = [self.scale.to_bits(); D];
        for axis in 0..D {
            steps[axis] = (coordinates[axis] - self.origins[axis]).mul_add_precise(self.scale, ROUNDER).to_bits();
        }
        for (packed, pair) in point.iter_mut().zip(steps.chunks(2)) {
            let bits = if let [first, second] = *pair { first + (second << 16) } else { pair[0] };
            *packed = bits.bitcast();
        }
    }
}

/// Up to one vector of strokes, interleaved so that a load gives one coordinate of one point of each.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    lengths: Vec<u32>,
    /// The fewest points in a stroke.
    shortest: usize,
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
        Self { lengths, shortest: strokes.iter().map(length).min().unwrap_or(1), values }
    }

    /// Each lane's mean cost along its best path to `query`, or NaN where the quanta are too coarse to tell.
    /// Both sides must have at most [`LONGEST`] points; `columns` is scratch space.
    #[inline(always)]
    pub fn distances<S: Simd, const D: usize>(
        &self,
        simd: S,
        query: Boxed<'_, D>,
        columns: &mut Vec<Column<S, D>>,
    ) -> S::f32s {
        self.measure::<S, D, false>(simd, query, S::f32s::splat(simd, 0.0), columns).0
    }

    /// The same, but infinite in every lane once each is sure to pass its limit; also the query points taken.
    #[inline(always)]
    pub fn distances_within<S: Simd, const D: usize>(
        &self,
        simd: S,
        query: Boxed<'_, D>,
        limits: S::f32s,
        columns: &mut Vec<Column<S, D>>,
    ) -> (S::f32s, usize) {
        self.measure::<S, D, true>(simd, query, limits, columns)
    }

    /// The grid on which `steps` steps across the box around both strokes just fit in a cell.
    #[inline(always)]
    fn grid<S: Simd, const D: usize>(&self, simd: S, query: Boxed<'_, D>, steps: S::u32s) -> Grid<S, D> {
        let width = S::f32s::LEN;
        let (mut origins, highs) = (load::<S, D>(simd, &self.values), load::<S, D>(simd, &self.values[D * width..]));
        let mut greatest_cost = S::f32s::splat(simd, 0.0);
        for axis in 0..D {
            origins[axis] = origins[axis].min(query.low[axis]);
            let side = highs[axis].max(query.high[axis]) - origins[axis];
            greatest_cost += side * side;
        }
        let finest = (S::f32s::splat(simd, CAPACITY) / (greatest_cost * float::<S>(steps.max(FEWEST_STEPS)))).sqrt();
        Grid { scale: S::f32s::from_bits(finest.to_bits() & S::u32s::splat(simd, SCALE_BITS)), origins }
    }

    #[inline(always)]
    fn measure<S: Simd, const D: usize, const ABANDONS: bool>(
        &self,
        simd: S,
        query: Boxed<'_, D>,
        limits: S::f32s,
        columns: &mut Vec<Column<S, D>>,
    ) -> (S::f32s, usize) {
        let lengths = S::u32s::from_slice(simd, &self.lengths);
        let shortest_path = lengths.max(query.points.len() as u32);
        let grid = self.grid(simd, query, shortest_path);
        let usable = grid.scale.simd_gt(1e-12) & grid.scale.simd_lt(1e17);
        let quanta_a_unit = grid.scale * grid.scale * (QUANTUM as f32).recip();
        // Every path crosses each row, and none is longer than both strokes.
        let hopeless = (limits * quanta_a_unit + rounding(D)) * float::<S>(lengths + (query.points.len() as u32 - 1));

        let none = S::u32s::splat(simd, u32::MAX);
        let points = self.values.chunks_exact(D * S::f32s::LEN).skip(2);
        columns.resize(columns.len().max(points.len()), Column { point: [none.bitcast(); D], cell: none });
        let columns = &mut columns[..points.len()];
        for (column, point) in columns.iter_mut().zip(points) {
            grid.place(load(simd, point), &mut column.point);
            column.cell = none;
        }
        let mut corner = S::u32s::splat(simd, 0);
        let (tiles, rest) = query.points.as_chunks::<ROWS>();
        for (done, tile) in (1..).zip(tiles) {
            sweep(simd, tile, &grid, std::mem::replace(&mut corner, none), columns);
            if ABANDONS {
                let mut least = none;
                for column in columns.iter() {
                    least = least.min(column.cell);
                }
                if (float::<S>(least >> LENGTH_BITS).simd_gt(hopeless) & usable).all_true() {
                    return (S::f32s::splat(simd, f32::INFINITY), done * ROWS);
                }
            }
        }
        match *rest {
            [a] => sweep(simd, &[a], &grid, corner, columns),
            [a, b] => sweep(simd, &[a, b], &grid, corner, columns),
            [a, b, c] => sweep(simd, &[a, b, c], &grid, corner, columns),
            _ => {}
        }

        let mut cell = none;
        for (length, column) in (self.shortest as u32..).zip(&columns[self.shortest - 1..]) {
            cell = lengths.simd_eq(length).select(column.cell, cell);
        }
        let length = shortest_path + ((cell - shortest_path) & S::u32s::splat(simd, QUANTUM - 1));
        let (sum, length) = (float::<S>((cell - length) >> LENGTH_BITS), float::<S>(length));
        let trusted = sum.simd_ge(length * FEWEST_QUANTA) & usable;
        (trusted.select(sum / (length * quanta_a_unit), S::f32s::splat(simd, f32::NAN)), query.points.len())
    }
}

/// The first point in some interleaved values.
#[inline(always)]
fn load<S: Simd, const D: usize>(simd: S, values: &[f32]) -> [S::f32s; D] {
    let mut point = [S::f32s::splat(simd, 0.0); D];
    for (axis, coordinate) in point.iter_mut().enumerate() {
        *coordinate = S::f32s::from_slice(simd, &values[axis * S::f32s::LEN..][..S::f32s::LEN]);
    }
    point
}

#[inline(always)]
fn float<S: Simd>(whole: S::u32s) -> S::f32s {
    whole.cast_signed().to_float()
}

/// Advances the columns' cells by `R` query points. `diagonal` is the cell above and to the left of the first.
#[inline(always)]
fn sweep<S: Simd, const D: usize, const R: usize>(
    simd: S,
    query: &[[f32; D]; R],
    grid: &Grid<S, D>,
    mut diagonal: S::u32s,
    columns: &mut [Column<S, D>],
) {
    let mut rows = [[S::i16s::splat(simd, 0); D]; R];
    for (row, point) in rows.iter_mut().zip(query) {
        grid.place(point.map(|value| S::f32s::splat(simd, value)), row);
    }
    let (half, low_bits) = (S::u32s::splat(simd, (QUANTUM / 2).wrapping_neg()), S::u32s::splat(simd, QUANTUM - 1));
    let mut left = [S::u32s::splat(simd, u32::MAX); R];
    for column in columns {
        let mut above = column.cell;
        let mut before = std::mem::replace(&mut diagonal, above);
        for (row, left) in rows.iter().zip(&mut left) {
            let mut negated = half;
            for (&from, &to) in row.iter().zip(&column.point).take(D.div_ceil(2)) {
                negated -= (to - from).pairwise_dot_product(to - from).cast_unsigned();
            }
            // Setting the low bits of a negated cost both rounds it and counts the step.
            above = before.min(*left).min(above) - (negated | low_bits);
            before = std::mem::replace(left, above);
        }
        column.cell = above;
    }
}
