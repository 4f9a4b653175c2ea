//! Cutting a word into strokes at the minima of pen speed, or without timing at the maxima of curvature.

use crate::ink::geometry::{Point, between, norm, turning_points};
use crate::ink::{Ink, Smoothing, Trajectory};

/// Handwriting has next to no movement above 10 Hz, and noise there would add minima.
const SMOOTHING: Smoothing = Smoothing { cutoff: 10.0, trusts_spacing: false };
/// Seconds; no stroke is cut shorter.
const SHORTEST_STROKE: f64 = 0.04;
/// On both sides of a cut the speed rises by this share of the word's mean speed.
const LEAST_DIP: f64 = 0.05;

/// The movement between two minima of speed.
#[derive(Clone, Debug, PartialEq)]
pub struct VelocityStroke {
    /// Upright, in writing sizes; y is 0 on the baseline and grows downwards. The last is the next stroke's first.
    pub points: Vec<[f64; 2]>,
    /// The speed at each point, [`SegmentedWord::INTERVAL`] apart, in writing sizes a second. Empty for a lift of
    /// the pen. Without timing, a stand-in that falls as curvature rises.
    pub speeds: Vec<f64>,
    /// The share of its time with the pen up. A lift is one stroke: the hover if it was recorded, else a straight line.
    pub pen_up: f64,
    /// The recorded stroke and point at its middle; `None` for a lift.
    pub source: Option<[usize; 2]>,
}

/// A word after smoothing, normalising and cutting.
#[derive(Clone, Debug, PartialEq)]
pub struct SegmentedWord {
    /// In writing order.
    pub strokes: Vec<VelocityStroke>,
    /// False if the cuts are curvature maxima.
    pub timed: bool,
}

impl SegmentedWord {
    /// Seconds from one point to the next.
    pub const INTERVAL: f64 = 1.0 / Trajectory::RATE;

    /// Prepares and cuts ink as one word.
    pub fn of(ink: &Ink) -> Self {
        let trajectory = Trajectory::of(ink, SMOOTHING).normalised().0.upright();
        let mut strokes: Vec<VelocityStroke> = Vec::new();
        for ((number, track), Cuts { speeds, at }) in trajectory.tracks.iter().enumerate().zip(cuts(&trajectory)) {
            if let Some(&from) = strokes.last().and_then(|stroke| stroke.points.last()) {
                let points = [&[from], track.approach.as_slice(), &track.points[..1]].concat();
                strokes.push(VelocityStroke { points, speeds: Vec::new(), pen_up: 1.0, source: None });
            }
            strokes.extend(at.windows(2).map(|ends| ends[0]..=ends[1]).map(|span| VelocityStroke {
                points: track.points[span.clone()].to_vec(),
                source: Some([number, track.places[span.start().midpoint(*span.end())].round() as usize]),
                speeds: speeds[span].to_vec(),
                pen_up: 0.0,
            }));
        }
        Self { strokes, timed: trajectory.timed }
    }
}

/// Where a track is cut.
pub(crate) struct Cuts {
    /// At each point.
    pub speeds: Vec<f64>,
    /// Indices of points, both ends among them.
    pub at: Vec<usize>,
}

/// The cuts of each track.
pub(crate) fn cuts(trajectory: &Trajectory) -> Vec<Cuts> {
    let speeds: Vec<Vec<f64>> = trajectory
        .tracks
        .iter()
        .map(|track| if trajectory.timed { track.speeds() } else { speeds_by_curvature(&track.points) })
        .collect();
    let mean = speeds.iter().flatten().sum::<f64>() / speeds.iter().map(Vec::len).sum::<usize>() as f64;
    let shortest = (SHORTEST_STROKE * Trajectory::RATE).round() as usize;
    let cut = |speeds: Vec<f64>| {
        let (mut at, last) = (vec![0], speeds.len() - 1);
        for (index, is_minimum) in turning_points(speeds.iter().copied(), LEAST_DIP * mean) {
            if is_minimum && index >= at[at.len() - 1] + shortest && index + shortest <= last {
                at.push(index);
            }
        }
        at.push(last);
        Cuts { speeds, at }
    };
    speeds.into_iter().map(cut).collect()
}

fn speeds_by_curvature(points: &[Point]) -> Vec<f64> {
    let speed = |index: usize| {
        let (before, after) = (points[index.saturating_sub(1)], points[(index + 1).min(points.len() - 1)]);
        speed_by_curvature(between(before, points[index]), between(points[index], after))
    };
    (0..points.len()).map(speed).collect()
}

/// A hand's speed goes as the inverse cube root of the curvature.
fn speed_by_curvature(into: Point, out: Point) -> f64 {
    let turn = (into[0] * out[1] - into[1] * out[0]).atan2(into[0] * out[0] + into[1] * out[1]).abs();
    let step = norm(into).midpoint(norm(out));
    let curvature = if norm(into).min(norm(out)) > 0.0 { turn / step } else { 0.0 };
    10.0 / (1.0 + curvature).cbrt()
}
