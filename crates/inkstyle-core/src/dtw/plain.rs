//! The distance as the paper states it, in f64.

use crate::ink::Shape;

/// D between two shapes, one cell at a time. [`Targets`](super::Targets) is the fast way to many of them.
pub fn distance<const D: usize>(a: &Shape<D>, b: &Shape<D>) -> f64 {
    if a.stroke_count() != b.stroke_count() {
        return f64::INFINITY;
    }
    let total: f64 = a.strokes().zip(b.strokes()).map(|(a, b)| stroke_distance(a, b)).sum();
    total / a.stroke_count().max(1) as f64
}

/// Ordered by sum, then by length.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Path {
    sum: f64,
    length: usize,
}

pub(super) fn stroke_distance<const D: usize>(a: &[[f32; D]], b: &[[f32; D]]) -> f64 {
    const NONE: Path = Path { sum: f64::INFINITY, length: 0 };
    let better = |x: Path, y: Path| if y < x { y } else { x };
    let mut row = vec![NONE; b.len()];
    let mut corner = Path { sum: 0.0, length: 0 };
    for p in a {
        let (mut diagonal, mut left) = (std::mem::replace(&mut corner, NONE), NONE);
        for (q, above) in b.iter().zip(&mut row) {
            let cost: f64 = p.iter().zip(q).map(|(&p, &q)| (f64::from(p) - f64::from(q)).powi(2)).sum();
            let best = better(better(diagonal, *above), left);
            left = Path { sum: best.sum + cost, length: best.length + 1 };
            diagonal = std::mem::replace(above, left);
        }
    }
    row.last().map_or(0.0, |path| path.sum / path.length as f64)
}
