//! A word as one line of movement, with each lift of the pen drawn straight: hover depends on the tablet.

use std::ops::RangeInclusive;

use crate::ink::geometry::{self, Point, distances_along, turning_points};
use crate::ink::{Ink, LengthUnit, Smoothing, Track, Trajectory};
use crate::strokes::segmentation::cuts;

/// Hz. Much of a hand's character lies above the 10 Hz that cutting into strokes keeps.
const CUTOFF: f64 = 25.0;
/// Hz. The encoder finds a hand's marks even in its fastest movement, which would blur the aspects' codebooks.
const HIGHEST_CUTOFF: f64 = 45.0;
/// Writing sizes; a smaller reversal is no turn.
const LEAST_TURN: f64 = 0.02;
/// Points given to a lift of the pen.
const LIFT: usize = 7;
/// Writing sizes between the points of [`Motion::path`].
pub(super) const PATH_STEP: f32 = 0.08;
/// Writing sizes; nothing in a word is farther from its start.
const FARTHEST: f64 = 200.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    /// In writing sizes; y is 0 on the baseline and grows downwards.
    pub at: [f32; 2],
    /// 1 with the pen up, else 0.
    pub up: f32,
    /// The index, perhaps fractional, in [`Motion::points`].
    pub tick: f32,
}

pub(super) struct Motion {
    /// 100 a second; never empty.
    pub points: Vec<Pen>,
    /// The points with the pen down.
    pub strokes: Vec<RangeInclusive<usize>>,
    /// The minima of speed and the ends of the strokes.
    pub cuts: Vec<usize>,
    /// At each point, over the word's mean. Empty unless it was recorded and varies.
    pub pressures: Vec<f32>,
    /// The writing size, if the units are known.
    pub millimetres: Option<f32>,
    /// The amount of ink: its travel up and down, in writing sizes. A letter has about three, a dot or a dash none.
    pub amount: f32,
}

impl Motion {
    pub fn of(ink: &Ink) -> Self {
        Self::filtered(ink, CUTOFF)
    }

    /// With the same ticks.
    pub fn unsmoothed(ink: &Ink) -> Self {
        Self::filtered(ink, HIGHEST_CUTOFF)
    }

    fn filtered(ink: &Ink, cutoff: f64) -> Self {
        let trajectory = Trajectory::of(ink, Smoothing { cutoff, trusts_spacing: true });
        let (is_in_millimetres, (trajectory, size)) =
            (trajectory.unit == LengthUnit::Millimetre, trajectory.normalised());
        let (mut points, mut strokes, mut all_cuts) = (Vec::<Pen>::new(), Vec::new(), Vec::new());
        for (track, cuts) in trajectory.tracks.iter().zip(cuts(&trajectory)) {
            let place = |point: &Point| point.map(|value| value.clamp(-FARTHEST, FARTHEST) as f32);
            if let Some(&Pen { at: from, tick, .. }) = points.last() {
                let to = place(&track.points[0]);
                let at = |step: f32| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / (LIFT + 1) as f32);
                points.extend((1..=LIFT).map(|step| Pen { at: at(step as f32), up: 1.0, tick: tick + step as f32 }));
            }
            let start = points.len();
            points.extend((start..).zip(&track.points).map(|(i, point)| Pen {
                at: place(point),
                up: 0.0,
                tick: i as f32,
            }));
            strokes.push(start..=points.len() - 1);
            all_cuts.extend(cuts.at.iter().map(|cut| start + cut));
        }
        let travel =
            trajectory.tracks.iter().flat_map(|track| geometry::steps(&track.points)).map(|step| step[1].abs());
        Self {
            pressures: relative_pressures(&trajectory.tracks),
            millimetres: Some(size as f32).filter(|size| is_in_millimetres && size.is_normal()),
            amount: travel.sum::<f64>() as f32,
            points,
            strokes,
            cuts: all_cuts,
        }
    }

    /// The same line at even steps of distance.
    pub fn path(&self) -> Vec<Pen> {
        let along = distances(&self.points);
        let intervals = ((along[along.len() - 1] / f64::from(PATH_STEP)).round() as usize).min(16 * along.len());
        resample(&self.points, &along, intervals)
    }

    /// The tops and bottoms of the up and down movements, and the ends of the strokes.
    pub fn turns(&self) -> Vec<usize> {
        let turns = |run: &RangeInclusive<usize>| {
            let heights = self.points[run.clone()].iter().map(|pen| f64::from(pen.at[1]));
            let (first, last) = run.clone().into_inner();
            let inner = turning_points(heights, LEAST_TURN).into_iter().map(move |(index, _)| first + index);
            [first].into_iter().chain(inner).chain([last])
        };
        self.strokes.iter().flat_map(turns).collect()
    }
}

/// The distance along a line to each of its points.
fn distances(points: &[Pen]) -> Vec<f64> {
    distances_along(&points.iter().map(|pen| pen.at.map(f64::from)).collect::<Vec<_>>())
}

/// The pen at even steps of `positions`, which has one for each point.
fn resample(points: &[Pen], positions: &[f64], intervals: usize) -> Vec<Pen> {
    let values: Vec<_> = points.iter().map(|pen| [pen.at[0], pen.at[1], pen.up, pen.tick].map(f64::from)).collect();
    let even = geometry::resample(&values, positions, intervals).map(|values| values.map(|value| value as f32));
    even.map(|[x, y, up, tick]| Pen { at: [x, y], up, tick }).collect()
}

/// The pen at even steps of distance.
pub(super) fn in_equal_lengths(points: &[Pen], intervals: usize) -> Vec<Pen> {
    resample(points, &distances(points), intervals)
}

/// The pen at even steps of time.
pub(super) fn in_equal_times(points: &[Pen], intervals: usize) -> Vec<Pen> {
    resample(points, &(0..points.len()).map(|index| index as f64).collect::<Vec<_>>(), intervals)
}

fn relative_pressures(tracks: &[Track]) -> Vec<f32> {
    let all = || tracks.iter().flat_map(|track| &track.pressures);
    let mean = all().sum::<f64>() / all().count() as f64;
    if !(mean.is_normal() && mean > 0.0 && all().any(|pressure| (pressure / mean - 1.0).abs() > 0.01)) {
        return Vec::new();
    }
    let relative = |track: &Track| track.pressures.iter().map(|p| (p / mean).clamp(0.0, 4.0) as f32).collect();
    tracks.iter().map(relative).collect::<Vec<Vec<f32>>>().join(&[0.0; LIFT][..])
}
