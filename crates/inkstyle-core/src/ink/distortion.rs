//! Ink as another hand, or the same hand on another day, might have written it; and ink that is no character at all.

use std::f32::consts::{PI, TAU};

use rand::RngExt;

use super::geometry::Point;
use super::{Ink, PathPoint, PenPath, Recording};
use crate::base::{self, Random};

/// A smooth map of the page, which stretches, slants, turns and bends what is written on it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Warp {
    /// Each field has one entry for the new x, and one for the new y.
    pub shift: Point,
    /// The factors on x and y.
    pub linear: [[f64; 2]; 2],
    /// The factors on x², xy and y².
    pub bend: [[f64; 3]; 2],
}

impl Warp {
    /// Multiplies x by `width`, and adds `slant` times y to it.
    pub fn leaning(width: f64, slant: f64) -> Self {
        Self { linear: [[width, slant], [0.0, 1.0]], ..Self::default() }
    }

    pub fn apply(&self, [x, y]: Point) -> Point {
        [0, 1].map(|axis| {
            let ([on_x, on_y], [xx, xy, yy]) = (self.linear[axis], self.bend[axis]);
            on_x * x + on_y * y + (xx * x * x + xy * x * y + yy * y * y) + self.shift[axis]
        })
    }
}

/// The ink a little faster or slower, wider or narrower, and more or less slanted. The hand stays the same.
pub(crate) fn on_another_day(ink: &Ink, random: &mut Random) -> Ink {
    let mut within = |most: f64| most * random.random_range(-1.0..1.0);
    let (pace, warp) = (within(0.4).exp(), Warp::leaning(within(0.15).exp(), within(0.2)));
    let mut copy = Recording { rate: ink.rate.map(|rate| rate * pace), ..Recording::clone(ink) };
    for path in copy.paths_mut() {
        path.times.iter_mut().for_each(|time| *time /= pace);
        path.points.iter_mut().for_each(|point| *point = warp.apply(*point));
    }
    Ink::trusted(copy)
}

/// Without the far tails, which would turn one character into another.
fn normal(random: &mut Random, deviation: f32) -> f32 {
    deviation * base::normal(random, 1.0).clamp(-2.5, 2.5) as f32
}

/// A copy with other habits and another shape. `strength` 1 is about the difference between two writers.
pub(crate) fn distorted(path: &PenPath, strength: f32, random: &mut Random) -> PenPath {
    let mut strokes: Vec<Vec<PathPoint>> = path.strokes().map(<[PathPoint]>::to_vec).collect();
    change_habits(&mut strokes, strength, random);
    let mut copy = joined(strokes);
    change_contact(&mut copy, strength, random);
    drift(&mut copy, strength, random);
    warp(&mut copy, strength, random);
    // Ink that was resampled by length keeps no path of the pen's speed.
    if random.random_bool(0.25) {
        copy.points.iter_mut().for_each(|point| point.dwell = point.inked);
    }
    copy
}

fn joined(strokes: Vec<Vec<PathPoint>>) -> PenPath {
    let marked = |stroke: Vec<PathPoint>| {
        stroke.into_iter().enumerate().map(|(index, point)| PathPoint { inked: f32::from(index > 0), ..point })
    };
    PenPath { points: strokes.into_iter().flat_map(marked).collect() }
}

/// Changes the strokes' order, direction, place and ends.
fn change_habits(strokes: &mut [Vec<PathPoint>], strength: f32, random: &mut Random) {
    let count = strokes.len();
    if count > 1 && random.random::<f32>() < 0.1 * strength {
        strokes.swap(random.random_range(0..count), random.random_range(0..count));
    }
    if random.random::<f32>() < 0.03 * strength {
        strokes[random.random_range(0..count)].reverse();
    }
    for stroke in strokes {
        let shift = [(); 2].map(|()| normal(random, 0.03 * strength));
        stroke.iter_mut().for_each(|point| point.at = [point.at[0] + shift[0], point.at[1] + shift[1]]);
        for _end in 0..2 {
            stroke.reverse();
            let chance = random.random::<f32>() * count as f32 / strength;
            if chance < 0.15 {
                stroke.truncate(stroke.len() - random.random_range(0..=stroke.len() / 8));
            } else if chance < 0.25 {
                let (reach, (sine, cosine)) = (normal(random, 0.1), random.random_range(0.0..PI).sin_cos());
                let end = stroke[stroke.len() - 1];
                stroke.push(PathPoint { at: [end.at[0] + reach * cosine, end.at[1] + reach * sine], ..end });
            }
        }
    }
}

/// Drags the pen from one stroke to the next, or lifts it within one.
fn change_contact(path: &mut PenPath, strength: f32, random: &mut Random) {
    let count = path.points.len();
    for point in &mut path.points[1..] {
        if point.inked == 0.0 && random.random::<f32>() < 0.06 * strength {
            point.inked = 1.0;
        }
    }
    if count > 8 && random.random::<f32>() < 0.05 * strength {
        path.points[random.random_range(2..count - 2)].inked = 0.0;
    }
}

/// Lets the hand wander as it writes, which opens and closes loops.
fn drift(path: &mut PenPath, strength: f32, random: &mut Random) {
    const KNOTS: usize = 6;
    let whole = path.length().max(3.0);
    let knots = [(); KNOTS + 1].map(|()| [(); 2].map(|()| normal(random, 0.04 * strength)));
    for (gone, point) in path.distances().into_iter().zip(&mut path.points) {
        let place = gone as f32 / whole * (KNOTS - 1) as f32;
        let knot = (place as usize).min(KNOTS - 1);
        let share = place - knot as f32;
        point.at =
            [0, 1].map(|axis| point.at[axis] + knots[knot][axis] * (1.0 - share) + knots[knot + 1][axis] * share);
    }
}

/// Slants, turns, stretches and bends the page.
fn warp(path: &mut PenPath, strength: f32, random: &mut Random) {
    let (centre, _) = path.moments();
    let [slant, turn, stretch] = [0.18, 0.09, 0.16].map(|deviation| f64::from(normal(random, deviation * strength)));
    let bends = [[1.0, 1.5, 1.0]; 2].map(|terms| terms.map(|share| share * f64::from(normal(random, 0.18 * strength))));
    let linear = [[stretch.exp(), slant - turn], [turn * stretch.exp(), 1.0]];
    // The bent page is then stretched, slanted and turned.
    let bend = linear.map(|[on_x, on_y]| [0, 1, 2].map(|term| on_x * bends[0][term] + on_y * bends[1][term]));
    let warp = Warp { linear, bend, ..Warp::default() };
    for point in &mut path.points {
        point.at = warp.apply([0, 1].map(|axis| (point.at[axis] - centre[axis]).into())).map(|value| value as f32);
    }
}

/// Ink that is most likely none of the classes: a scribble, two characters at once, or one turned over.
pub(crate) fn non_character(paths: &[PenPath], random: &mut Random) -> PenPath {
    let [mut first, mut second] = [(); 2].map(|()| paths[random.random_range(0..paths.len())].clone());
    match random.random_range(0..4) {
        0 => scribble(random),
        1 => {
            let right = first.points.iter().map(|point| point.at[0]).fold(0.0, f32::max);
            let shift = (right + 0.1) * random.random_range(0.0..1.2);
            second.points.iter_mut().for_each(|point| point.at[0] += shift);
            first.points.extend(second.points);
            first
        }
        _ => {
            let (sine, cosine) = random.random_range(0.2 * TAU..0.8 * TAU).sin_cos();
            let mirror = if random.random() { 1.0 } else { -1.0 };
            for point in &mut first.points {
                let [x, y] = point.at;
                point.at = [mirror * (x * cosine - y * sine), x * sine + y * cosine];
            }
            first
        }
    }
}

fn scribble(random: &mut Random) -> PenPath {
    let (mut at, mut heading, mut turn) = ([0.0; 2], random.random_range(0.0..TAU), 0.0);
    let (jerk, pull) = (random.random_range(0.1..0.6), random.random_range(0.8..1.0));
    let point = |index| {
        turn = 0.8 * turn + normal(random, jerk);
        heading += turn + if random.random_bool(0.08) { PI } else { 0.0 };
        at = [pull * at[0] + 0.12 * heading.cos(), pull * at[1] + 0.12 * heading.sin()];
        PathPoint { at, inked: f32::from(index > 0 && random.random_bool(0.97)), dwell: 0.0 }
    };
    let mut points: Vec<PathPoint> = (0..120).map(point).collect();
    points.truncate(random.random_range(25..=120));
    PenPath { points }
}
