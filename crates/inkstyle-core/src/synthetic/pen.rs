//! Moves a pen through knots as a hand does: slower in bends (the two-thirds power law), and stopping at corners.

use super::forms::Knot;

/// Pieces of curve between two knots.
pub(super) const PIECES: usize = 8;
/// On a straighter line than this radius, the hand goes no faster.
const WIDEST_BEND: f64 = 12.0;
/// The distance over which the pen gathers speed from rest.
const RUN_UP: f64 = 1.6;

/// The pen's positions at equal times. `pace` is the distance between two of them on a bend of radius 1.
pub(super) fn trace(knots: &[Knot], pace: f64) -> Vec<[f64; 2]> {
    let mut points = vec![knots[0].at];
    let (mut start, mut clock) = (0, 0.0);
    for end in (1..knots.len()).filter(|&end| knots[end].corner || end + 1 == knots.len()) {
        let curve = spline(&knots[start..=end]);
        let steps: Vec<[f64; 2]> =
            curve.windows(2).map(|pair| [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]).collect();
        let norm = |[x, y]: [f64; 2]| (x * x + y * y).sqrt().max(1e-9);
        let (length, mut passed) = (steps.iter().copied().map(norm).sum::<f64>(), 0.0);
        for (index, &step) in steps.iter().enumerate() {
            let (before, after, size) =
                (steps[index.saturating_sub(1)], steps[(index + 1).min(steps.len() - 1)], norm(step));
            let turn = norm([0, 1].map(|axis| after[axis] / norm(after) - before[axis] / norm(before)));
            let radius = 1.0 / (turn / (2.0 * size) + 1.0 / WIDEST_BEND);
            let from_rest = (passed + size / 2.0).min(length - passed - size / 2.0);
            let duration = size / (pace * radius.cbrt() * (from_rest / RUN_UP).clamp(0.02, 1.0).sqrt());
            while points.len() as f64 <= clock + duration {
                let share = (points.len() as f64 - clock) / duration;
                points.push([0, 1].map(|axis| curve[index][axis] + share * step[axis]));
            }
            (clock, passed) = (clock + duration, passed + size);
        }
        start = end;
    }
    points.push(knots[knots.len() - 1].at);
    points
}

/// A Catmull-Rom curve whose tangents scale with each span, so that short spans do not overshoot.
pub(super) fn spline(knots: &[Knot]) -> Vec<[f64; 2]> {
    let at = |index: usize| knots[index.min(knots.len() - 1)].at;
    let gap = |a: usize, b: usize| ((at(b)[0] - at(a)[0]).powi(2) + (at(b)[1] - at(a)[1]).powi(2)).sqrt();
    let mut curve = vec![at(0)];
    for span in 0..knots.len() - 1 {
        let tangent = |knot: usize| {
            let before = knot.saturating_sub(1);
            let scale = 1.15 * gap(span, span + 1) / (gap(before, knot) + gap(knot, knot + 1)).max(1e-9);
            [0, 1].map(|axis| scale * (at(knot + 1)[axis] - at(before)[axis]))
        };
        let (from, to, leaving, arriving) = (at(span), at(span + 1), tangent(span), tangent(span + 1));
        curve.extend((1..=PIECES).map(|piece| {
            let t = piece as f64 / PIECES as f64;
            let eased = t * t * (3.0 - 2.0 * t);
            [0, 1].map(|i| {
                from[i] + eased * (to[i] - from[i]) + t * (1.0 - t) * ((1.0 - t) * leaving[i] - t * arriving[i])
            })
        }));
    }
    curve
}
