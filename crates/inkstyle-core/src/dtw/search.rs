//! The nearest shapes, without measuring all of them in full. The pruning never changes the answer.

use fearless_simd::{Simd, dispatch, prelude::*};

use super::Targets;
use super::kernel::{Boxed, FEWEST_QUANTA, LONGEST, Lanes, rounding};
use super::targets::exactly;
use crate::ink::Shape;

/// Covers the rounding of the bounds' own sums.
const MARGIN: f32 = 1.001;

/// The order in which a search tries shapes. The sooner it meets a near one, the more it can prune.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The least lower bound first.
    ByBound,
    /// As the caller lists them.
    AsGiven,
}

/// The outcome of a search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Found {
    /// The shapes within reach and their D, nearest first; ties go to the lower index.
    pub matches: Vec<(usize, f32)>,
    /// The pairs of points whose cost was found. Unlike the matches, this depends on the vectors' width.
    pub cells: u64,
}

/// A shape that may still be within reach.
#[derive(Clone, Copy)]
struct Runner {
    index: usize,
    /// Its share of D from the strokes measured so far.
    measured: f32,
    /// A lower bound on the share from the others.
    bound: f32,
}

/// A lower bound on two strokes' mean cost: any path matches their starts and their ends, and is no longer than both
/// together. It allows for the kernel's rounding.
fn lower_bound<const D: usize>(a: &[[f32; D]], b: &[[f32; D]]) -> f32 {
    let cost = |p: &[f32; D], q: &[f32; D]| p.iter().zip(q).map(|(p, q)| (p - q) * (p - q)).sum::<f32>();
    let longest_path = a.len() + b.len() - 1;
    let ends = if longest_path > 1 { cost(&a[a.len() - 1], &b[b.len() - 1]) } else { 0.0 };
    let bound = (cost(&a[0], &b[0]) + ends) / (longest_path as f32 * (1.0 + rounding(D) / FEWEST_QUANTA));
    if bound.is_finite() { bound } else { 0.0 }
}

impl<const D: usize> Targets<D> {
    /// The nearest shape and its distance, if any has the query's stroke count. Ties go to the first.
    pub fn nearest(&self, query: &Shape<D>) -> Option<(usize, f32)> {
        self.search(query, 0..self.shapes().len(), Order::ByBound, 1.0).matches.first().copied()
    }

    /// The shapes `among` these whose D is at most `reach` (1 or more) times the least, on the calling thread.
    /// Indices past the last shape are passed over.
    pub fn search(&self, query: &Shape<D>, among: impl IntoIterator<Item = usize>, order: Order, reach: f32) -> Found {
        let share = (query.stroke_count() as f32).recip();
        let runner = |index: usize| {
            let shape = self.shapes().get(index).filter(|shape| shape.stroke_count() == query.stroke_count())?;
            let bounds = query.strokes().zip(shape.strokes()).map(|(a, b)| share * lower_bound(a, b));
            Some(Runner { index, measured: 0.0, bound: bounds.sum() })
        };
        let mut runners: Vec<Runner> = among.into_iter().filter_map(runner).filter(|_| share.is_finite()).collect();
        if order == Order::ByBound {
            runners.sort_unstable_by_key(|runner| (u64::from(runner.bound.to_bits()) << 32) | runner.index as u64);
        }
        dispatch!(self.vectors.0, simd => self.race(simd, query, &runners, reach.max(1.0)))
    }

    /// Measures the runners a vector at a time, dropping each as soon as it is sure to be out of reach.
    #[inline(always)]
    fn race<S: Simd>(&self, simd: S, query: &Shape<D>, runners: &[Runner], reach: f32) -> Found {
        let (width, share) = (S::f32s::LEN, (query.stroke_count() as f32).recip());
        let strokes: Vec<Boxed<'_, D>> = query.strokes().map(Boxed::new).collect();
        let (mut found, mut least, mut waiting) = (Found::default(), f32::INFINITY, runners.iter());
        let (mut heat, mut rivals, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let limit = reach * least * MARGIN + f32::MIN_POSITIVE;
            heat.extend(waiting.by_ref().filter(|runner| runner.bound <= limit).take(width).copied());
            if heat.is_empty() {
                break;
            }
            for (stroke, &own) in strokes.iter().enumerate() {
                let mut limits = S::f32s::splat(simd, -1.0);
                rivals.clear();
                for (lane, runner) in heat.iter_mut().enumerate() {
                    let rival = self.shapes()[runner.index].stroke(stroke);
                    runner.bound -= share * lower_bound(own.points, rival);
                    limits[lane] = (limit - runner.measured - runner.bound) / share;
                    rivals.push(Boxed::new(rival));
                }
                let (distances, rows) = match own.points.len() {
                    ..=LONGEST => Lanes::new(&rivals, width).distances_within(simd, own, limits, &mut columns),
                    rows => (S::f32s::splat(simd, f32::NAN), rows),
                };
                for ((runner, rival), &distance) in heat.iter_mut().zip(&rivals).zip(distances.as_slice()) {
                    let doubtful = distance.is_nan() || rival.points.len() > LONGEST;
                    runner.measured += share * if doubtful { exactly(own.points, rival.points) } else { distance };
                    found.cells += (rows * rival.points.len()) as u64;
                }
                heat.retain(|runner| runner.measured + runner.bound <= limit && runner.measured.is_finite());
                if heat.is_empty() {
                    break;
                }
            }
            for Runner { index, measured, .. } in heat.drain(..) {
                least = least.min(measured);
                found.matches.push((index, measured));
            }
        }
        found.matches.retain(|&(_, distance)| distance <= reach * least);
        found.matches.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        found
    }
}
