//! Where ink crosses itself, and the loops that this closes.

use super::series::Series;
use crate::ink::geometry::{Point, between};

/// The steps that one step is tried against; only a scribble has more that overlap it from left to right.
const MOST_TRIED: usize = 400;

#[derive(Default)]
pub(super) struct Crossings {
    pub in_each_stroke: Vec<f64>,
    pub between_strokes: f64,
    pub loop_areas: Series,
}

fn cross([x, y]: Point, [dx, dy]: Point) -> f64 {
    x * dy - y * dx
}

impl Crossings {
    /// Sweeps over the steps from left to right.
    pub fn of(strokes: &[Vec<Point>]) -> Self {
        let all = strokes.iter().enumerate().flat_map(|(stroke, points)| {
            points.windows(2).enumerate().map(move |(at, ends)| (stroke, at, ends[0], ends[1]))
        });
        let mut steps = Vec::from_iter(all.filter(|(.., from, to)| from != to));
        steps.sort_unstable_by(|a, b| {
            a.2[0].min(a.3[0]).total_cmp(&b.2[0].min(b.3[0])).then((a.0, a.1).cmp(&(b.0, b.1)))
        });
        let mut crossings = Self { in_each_stroke: vec![0.0; strokes.len()], ..Self::default() };
        for (rank, &(stroke, at, from, to)) in steps.iter().enumerate() {
            let overlapping = steps[rank + 1..]
                .iter()
                .take(MOST_TRIED)
                .take_while(|other| other.2[0].min(other.3[0]) <= from[0].max(to[0]));
            for &(other_stroke, other_at, start, end) in overlapping {
                let parts = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
                    (cross(between(a, b), between(a, c)) > 0.0) != (cross(between(a, b), between(a, d)) > 0.0)
                };
                let is_next = stroke == other_stroke && (from == end || to == start);
                if is_next || !parts([from, to], [start, end]) || !parts([start, end], [from, to]) {
                    continue;
                } else if stroke != other_stroke {
                    crossings.between_strokes += 1.0;
                    continue;
                }
                let ring = &strokes[stroke][at.min(other_at) + 1..=at.max(other_at)];
                crossings.in_each_stroke[stroke] += 1.0;
                crossings.loop_areas.add(
                    ring.windows(2)
                        .take(MOST_TRIED)
                        .map(|ends| cross(between(ring[0], ends[0]), between(ring[0], ends[1])))
                        .sum::<f64>()
                        .abs()
                        / 2.0,
                );
            }
        }
        crossings
    }
}
