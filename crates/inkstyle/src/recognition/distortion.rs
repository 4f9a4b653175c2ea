//! Copies of a character as another hand might have written it, and ink that is no character at all.

use std::f32::consts::{PI, TAU};

use rand::RngExt;
use rand_distr::StandardNormal;

use super::trace::{Point, Trace};
use crate::base::Random;

fn normal(random: &mut Random, deviation: f32) -> f32 {
    deviation * random.sample::<f32, _>(StandardNormal).clamp(-2.5, 2.5)
}

/// A copy with other habits and another shape. `strength` 1 is about the difference between two writers.
pub(super) fn distorted(trace: &Trace, strength: f32, random: &mut Random) -> Trace {
    let mut strokes: Vec<Vec<Point>> = trace.strokes().map(<[Point]>::to_vec).collect();
    change_habits(&mut strokes, strength, random);
    let mut copy = joined(strokes);
    change_contact(&mut copy, strength, random);
    drift(&mut copy, strength, random);
    warp(&mut copy, strength, random);
    // Ink that was resampled by length keeps no trace of the pen's speed.
    if random.random_bool(0.25) {
        copy.points.iter_mut().for_each(|point| point.dwell = point.inked);
    }
    copy
}

fn joined(strokes: Vec<Vec<Point>>) -> Trace {
    let marked = |stroke: Vec<Point>| {
        stroke.into_iter().enumerate().map(|(index, point)| Point { inked: f32::from(index > 0), ..point })
    };
    Trace { points: strokes.into_iter().flat_map(marked).collect() }
}

/// Changes the strokes' order, direction, place and ends.
fn change_habits(strokes: &mut [Vec<Point>], strength: f32, random: &mut Random) {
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
                stroke.push(Point { at: [end.at[0] + reach * cosine, end.at[1] + reach * sine], ..end });
            }
        }
    }
}

/// Drags the pen from one stroke to the next, or lifts it within one.
fn change_contact(trace: &mut Trace, strength: f32, random: &mut Random) {
    let count = trace.points.len();
    for point in &mut trace.points[1..] {
        if point.inked == 0.0 && random.random::<f32>() < 0.06 * strength {
            point.inked = 1.0;
        }
    }
    if count > 8 && random.random::<f32>() < 0.05 * strength {
        trace.points[random.random_range(2..count - 2)].inked = 0.0;
    }
}

/// Lets the hand wander as it writes, which opens and closes loops.
fn drift(trace: &mut Trace, strength: f32, random: &mut Random) {
    const KNOTS: usize = 6;
    let whole = trace.length().max(3.0);
    let knots = [(); KNOTS + 1].map(|()| [(); 2].map(|()| normal(random, 0.04 * strength)));
    for (gone, point) in trace.distances().into_iter().zip(&mut trace.points) {
        let place = gone / whole * (KNOTS - 1) as f32;
        let knot = (place as usize).min(KNOTS - 1);
        let share = place - knot as f32;
        point.at =
            [0, 1].map(|axis| point.at[axis] + knots[knot][axis] * (1.0 - share) + knots[knot + 1][axis] * share);
    }
}

/// Slants, turns, stretches and bends the page.
fn warp(trace: &mut Trace, strength: f32, random: &mut Random) {
    let (centre, _) = trace.moments();
    let [slant, turn, stretch] = [0.18, 0.09, 0.16].map(|deviation| normal(random, deviation * strength));
    let bends = [(); 6].map(|()| normal(random, 0.18 * strength));
    let widening = stretch.exp();
    for point in &mut trace.points {
        let [x, y] = [0, 1].map(|axis| point.at[axis] - centre[axis]);
        let bent = |terms: &[f32]| terms[0] * x * x + 1.5 * terms[1] * x * y + terms[2] * y * y;
        let (x, y) = (widening * (x + bent(&bends[..3])), y + bent(&bends[3..]));
        point.at = [x + (slant - turn) * y, y + turn * x];
    }
}

/// Ink that is most likely none of the classes: a scribble, two characters at once, or one turned over.
pub(super) fn non_character(traces: &[Trace], random: &mut Random) -> Trace {
    let [mut first, mut second] = [(); 2].map(|()| traces[random.random_range(0..traces.len())].clone());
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

fn scribble(random: &mut Random) -> Trace {
    let (mut at, mut heading, mut turn) = ([0.0; 2], random.random_range(0.0..TAU), 0.0);
    let (jerk, pull) = (random.random_range(0.1..0.6), random.random_range(0.8..1.0));
    let point = |index| {
        turn = 0.8 * turn + normal(random, jerk);
        heading += turn + if random.random_bool(0.08) { PI } else { 0.0 };
        at = [pull * at[0] + 0.12 * heading.cos(), pull * at[1] + 0.12 * heading.sin()];
        Point { at, inked: f32::from(index > 0 && random.random_bool(0.97)), dwell: 0.0 }
    };
    let mut points: Vec<Point> = (0..120).map(point).collect();
    points.truncate(random.random_range(25..=120));
    Trace { points }
}
