//! What real hands do to a school's forms: they hurry, retrace, lift the pen or drag it, and take strokes in another order.

use rand::RngExt;

use super::forms::Knot;
use crate::base::{Random, normal};

fn knot(at: [f64; 2]) -> Knot {
    Knot { at, corner: false }
}

/// Lifts the pen at some corners, and changes the order and direction of some strokes.
pub(super) fn change_strokes(strokes: &mut Vec<Vec<Knot>>, random: &mut Random) {
    let lifts = if random.random_bool(0.15) { 0.6 } else { 0.0 };
    for stroke in std::mem::take(strokes) {
        let mut start = 0;
        for end in (1..stroke.len()).filter(|&end| stroke[end].corner && end + 1 < stroke.len()) {
            if random.random_bool(lifts) {
                strokes.push(stroke[std::mem::replace(&mut start, end)..=end].to_vec());
            }
        }
        strokes.push(stroke[start..].to_vec());
    }
    for stroke in strokes.iter_mut().filter(|stroke| stroke.len() == 2) {
        let [across, up] = [0, 1].map(|axis| stroke[1].at[axis] - stroke[0].at[axis]);
        // Left-handers draw bars from the right, and most people draw a lone line downwards.
        let chance = if across.abs() > 2.0 * up.abs() {
            0.1
        } else if up > 0.0 && lifts > 0.0 {
            0.6
        } else {
            0.03
        };
        if random.random_bool(chance) {
            stroke.reverse();
        }
    }
    if random.random_bool(0.15) {
        let [a, b] = [(); 2].map(|()| random.random_range(0..strokes.len()));
        strokes.swap(a, b);
    }
    // A stem that goes up is often first drawn down.
    if let [first, second, ..] = strokes[0][..]
        && second.at[1] > first.at[1] + 3.0
        && second.at[0] < first.at[0] + 1.5
        && random.random_bool(0.2)
    {
        strokes[0][0].corner = true;
        strokes[0].insert(0, knot([second.at[0] + normal(random, 0.3), second.at[1] - random.random_range(0.0..2.0)]));
    }
}

/// Rounds some corners off, and opens some into small loops.
pub(super) fn change_corners(stroke: &mut Vec<Knot>, random: &mut Random) {
    let mut at = 1;
    while at + 1 < stroke.len() {
        let chance = if stroke[at].corner { random.random::<f64>() } else { 1.0 };
        if chance < 0.25 {
            let [before, after] = [at - 1, at + 1].map(|other| {
                let step = [0, 1].map(|axis| stroke[other].at[axis] - stroke[at].at[axis]);
                step.map(|value| value / step[0].hypot(step[1]).max(1.0))
            });
            // The pen passes to one side of the corner and returns on the other; a side against the turn makes a loop.
            let (side, tip) = (normal(random, 0.4), stroke[at].at);
            let beside = |[x, y]: [f64; 2], side: f64| knot([tip[0] + 0.9 * x - side * y, tip[1] + 0.9 * y + side * x]);
            stroke.splice(at..=at, [beside(before, side), knot(tip), beside(after, -side)]);
            at += 2;
        }
        at += 1;
    }
}

/// The strokes that lead into and out of a small letter, as when it was learnt joined.
pub(super) fn add_ligatures(stroke: &mut Vec<Knot>, random: &mut Random) {
    let (first, last) = (stroke[0].at, stroke[stroke.len() - 1].at);
    let (left, right) =
        stroke.iter().fold((f64::MAX, f64::MIN), |(left, right), knot| (left.min(knot.at[0]), right.max(knot.at[0])));
    if stroke.len() > 1 && random.random_bool(0.12) && last[1] > -1.0 && last[1] < 5.5 {
        let end = stroke.len() - 1;
        stroke[end].corner = last[0] < stroke[end - 1].at[0] - 0.5;
        stroke.push(knot([
            right + random.random_range(0.6..2.6),
            last[1].max(0.0) + random.random_range(0.0..2.5) * f64::from(last[1] < 3.0),
        ]));
    }
    if stroke.len() > 1 && random.random_bool(0.12) && first[1] > 0.0 {
        stroke[0].corner = stroke[1].at[0] < first[0] || stroke[1].at[1] < first[1] - 2.0;
        stroke
            .insert(0, knot([left - random.random_range(0.5..3.0), first[1].min(5.0) * random.random_range(0.0..0.9)]));
    }
}
