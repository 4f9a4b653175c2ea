//! Shapes laid out for the vector kernel.

use std::collections::BTreeMap;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::kernel::{Boxed, LONGEST, Lanes};
use super::plain;
use crate::ink::Shape;

/// An instruction set that this machine runs. Distances do not depend on it.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(pub(super) Level);

impl Vectors {
    /// The widest that this machine has.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// All that this machine has, widest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [best.as_avx512().map(Level::Avx512), best.as_avx2().map(Level::Avx2), Some(Level::baseline())];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// The number of pairs in one vector.
    pub fn width(self) -> usize {
        fn width<S: Simd>(_: S) -> usize {
            S::f32s::LEN
        }
        dispatch!(self.0, simd => width(simd))
    }
}

/// Shapes to measure queries against, many at a time.
#[derive(Clone, Debug)]
pub struct Targets<const D: usize = 2> {
    pub(super) vectors: Vectors,
    shapes: Vec<Shape<D>>,
    /// For each stroke count, its first strokes, its second strokes and so on.
    by_stroke_count: BTreeMap<usize, Vec<Shelf>>,
}

/// One stroke of each of some shapes, shortest first, so that a vector holds strokes of like length.
#[derive(Clone, Debug)]
struct Shelf {
    /// Each stroke's length and shape.
    order: Vec<(usize, usize)>,
    blocks: Vec<Lanes>,
}

impl<const D: usize> Targets<D> {
    /// Lays `shapes` out for the widest vectors.
    pub fn new(shapes: Vec<Shape<D>>) -> Self {
        Self::with_vectors(shapes, Vectors::best())
    }

    /// Lays `shapes` out for the given vectors.
    pub fn with_vectors(shapes: Vec<Shape<D>>, vectors: Vectors) -> Self {
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        shapes
            .iter()
            .enumerate()
            .for_each(|(index, shape)| groups.entry(shape.stroke_count()).or_default().push(index));
        let width = vectors.width();
        let shelf = |members: &[usize], stroke: usize| {
            let mut order: Vec<_> = members.iter().map(|&index| (shapes[index].stroke(stroke).len(), index)).collect();
            order.sort_unstable();
            let strokes: Vec<_> = order.iter().map(|&(_, index)| Boxed::new(shapes[index].stroke(stroke))).collect();
            Shelf { order, blocks: strokes.chunks(width).map(|strokes| Lanes::new(strokes, width)).collect() }
        };
        let shelves = |(count, members): (usize, Vec<usize>)| (count, (0..count).map(|k| shelf(&members, k)).collect());
        Self { vectors, by_stroke_count: groups.into_iter().map(shelves).collect(), shapes }
    }

    /// The shapes, in the order given.
    pub fn shapes(&self) -> &[Shape<D>] {
        &self.shapes
    }

    /// D from `query` to each shape, on the calling thread.
    pub fn distances(&self, query: &Shape<D>) -> Vec<f32> {
        let mut distances = vec![0.0; self.shapes.len()];
        self.fill(query, None, &mut distances);
        distances
    }

    /// Writes D to each shape. If the query is itself shape `own`, each stroke is measured only against those before
    /// it on its shelf, which leaves the rest of each D to the other shape's turn.
    pub(super) fn fill(&self, query: &Shape<D>, own: Option<usize>, distances: &mut [f32]) {
        let count = query.stroke_count();
        let shelves = self.by_stroke_count.get(&count).map_or(&[][..], Vec::as_slice);
        distances.fill(if self.by_stroke_count.len() == 1 && !shelves.is_empty() { 0.0 } else { f32::INFINITY });
        if let (Some(shelf), true) = (shelves.first(), self.by_stroke_count.len() > 1) {
            shelf.order.iter().for_each(|&(_, index)| distances[index] = 0.0);
        }
        dispatch!(self.vectors.0, simd => self.add_strokes(simd, query, shelves, own, distances));
    }

    #[inline(always)]
    fn add_strokes<S: Simd>(&self, simd: S, query: &Shape<D>, shelves: &[Shelf], own: Option<usize>, sums: &mut [f32]) {
        let share = (query.stroke_count() as f32).recip();
        let mut columns = Vec::new();
        for (stroke, (points, shelf)) in query.strokes().zip(shelves).enumerate() {
            let boxed = Boxed::new(points);
            let end = own.map_or(shelf.order.len(), |own| shelf.order.partition_point(|&at| at < (points.len(), own)));
            for (block, members) in shelf.blocks.iter().zip(shelf.order[..end].chunks(S::f32s::LEN)) {
                let fits = points.len() <= LONGEST;
                let found =
                    if fits { block.distances(simd, boxed, &mut columns) } else { S::f32s::splat(simd, f32::NAN) };
                for (&(length, index), &found) in members.iter().zip(found.as_slice()) {
                    let doubtful = found.is_nan() || length > LONGEST;
                    sums[index] +=
                        share * if doubtful { exactly(points, self.shapes[index].stroke(stroke)) } else { found };
                }
            }
        }
    }
}

/// For the rare pair that is too long or too alike for the kernel's integers.
#[cold]
pub(super) fn exactly<const D: usize>(a: &[[f32; D]], b: &[[f32; D]]) -> f32 {
    if a == b { 0.0 } else { plain::stroke_distance(a, b) as f32 }
}
