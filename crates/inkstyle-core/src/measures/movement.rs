//! Speed, acceleration, jerk and fluency, from the filtered trajectory.

use super::series::Series;
use super::spectrum;
use crate::ink::geometry::{Point, norm, turning_points};
use crate::ink::{Ink, Recording, Smoothing, Stroke, Track, Trajectory};

/// Points; a shorter stroke has no speed profile to judge.
const FEWEST_POINTS: usize = 8;
/// A profile changes direction if it turns back by this share of its range.
const TURN: f64 = 0.1;
/// Seconds; a longer gap in the hover means that the pen was out of the tablet's reach.
const OUT_OF_REACH: f64 = 0.1;

/// The places of one kind at which the vertical movement turns.
#[derive(Default)]
pub(super) struct Reversals {
    /// Seconds on paper since the start, depth below the top of the ink, and speed.
    pub times: Series,
    pub depths: Series,
    pub speeds: Series,
    /// From each to the next within a stroke: the advance along x, and the seconds.
    pub advances: Series,
    pub cycles: Series,
}

/// All series are empty without timing.
#[derive(Default)]
pub(super) struct Movement {
    /// Speed, acceleration and jerk: each as a magnitude in the plane, along x and along y.
    pub derivatives: [[Series; 3]; 3],
    /// One value for each stroke.
    pub speed_peaks: Series,
    pub normalised_jerk: Series,
    pub arc_length: Series,
    pub time_to_peak: Series,
    /// The tops of the pen's path, and its feet.
    pub reversals: [Reversals; 2],
    pub tremor: [f64; 2],
    speed_changes: f64,
}

fn derivative(values: &[Point]) -> Vec<Point> {
    values.windows(2).map(|pair| [0, 1].map(|axis| (pair[1][axis] - pair[0][axis]) * Trajectory::RATE)).collect()
}

/// The turns of a profile, as indices with whether each is a minimum.
pub(super) fn turns(values: &[f64]) -> Vec<(usize, bool)> {
    let (low, high) =
        values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), &value| (low.min(value), high.max(value)));
    // A profile that is flat but for rounding has no turns.
    turning_points(values.iter().copied(), (TURN * (high - low)).max(1e-3 * high.abs()))
}

impl Movement {
    pub fn of(trajectory: &Trajectory, cutoff: f64, judges_fluency: bool) -> Self {
        let (mut movement, mut clock) = (Self::default(), 0.0);
        for Track { points, .. } in trajectory.tracks.iter().filter(|_| trajectory.timed) {
            let velocity = derivative(points);
            let acceleration = derivative(&velocity);
            let jerk = derivative(&acceleration);
            for ([whole, across, down], values) in
                movement.derivatives.iter_mut().zip([&velocity, &acceleration, &jerk])
            {
                whole.extend(values.iter().copied().map(norm));
                across.extend(values.iter().map(|[x, _]| x.abs()));
                down.extend(values.iter().map(|[_, y]| y.abs()));
            }
            if judges_fluency && points.len() >= FEWEST_POINTS {
                movement.add_fluency(&velocity, &jerk, cutoff);
                movement.add_reversals(points, &velocity, clock);
            }
            clock += velocity.len() as f64 / Trajectory::RATE;
        }
        movement
    }

    /// Of the hover, as far as it has time stamps.
    pub fn in_air(ink: &Ink, smoothing: Smoothing) -> Self {
        let mut strokes = Vec::new();
        for path in ink.hover.iter().map(|hover| &hover.path) {
            let timed = Vec::from_iter(path.points.iter().copied().zip(path.times.iter().copied()));
            let runs = timed.chunk_by(|a, b| b.1 - a.1 < OUT_OF_REACH).filter(|run| run.len() >= FEWEST_POINTS);
            strokes.extend(runs.map(|run| Stroke {
                times: run.iter().map(|point| point.1).collect(),
                ..Stroke::new(run.iter().map(|point| point.0).collect())
            }));
        }
        let hover = Ink::try_from(Recording { strokes, resolution: ink.resolution, ..Recording::default() });
        hover.map_or_else(
            |_| Self::default(),
            |hover| Self::of(&Trajectory::of(&hover, smoothing), smoothing.cutoff, false),
        )
    }

    fn add_reversals(&mut self, points: &[Point], velocity: &[Point], clock: f64) {
        let turns = turns(&Vec::from_iter(points.iter().map(|point| point[1] - points[0][1])));
        for (own, are_tops) in self.reversals.iter_mut().zip([true, false]) {
            let places = Vec::from_iter(turns.iter().filter(|turn| turn.1 == are_tops).map(|turn| turn.0));
            own.times.extend(places.iter().map(|&at| clock + at as f64 / Trajectory::RATE));
            own.depths.extend(places.iter().map(|&at| points[at][1]));
            own.speeds.extend(places.iter().filter_map(|&at| velocity.get(at).copied().map(norm)));
            own.advances.extend(places.windows(2).map(|pair| points[pair[1]][0] - points[pair[0]][0]));
            own.cycles.extend(places.windows(2).map(|pair| (pair[1] - pair[0]) as f64 / Trajectory::RATE));
        }
    }

    /// The turns of the speed; NaN without timing.
    pub fn changes(&self) -> f64 {
        self.speed_changes + 0.0 * self.speed_peaks.mean()
    }

    fn add_fluency(&mut self, velocity: &[Point], jerk: &[Point], cutoff: f64) {
        let speeds = Vec::from_iter(velocity.iter().copied().map(norm));
        let (seconds, length) = (speeds.len() as f64 / Trajectory::RATE, speeds.iter().sum::<f64>() / Trajectory::RATE);
        if length <= 0.0 {
            return;
        }
        let (changes, fastest) =
            (turns(&speeds), (0..speeds.len()).max_by(|&a, &b| speeds[a].total_cmp(&speeds[b])).unwrap_or(0));
        self.speed_peaks.add(changes.iter().filter(|&&(_, is_minimum)| !is_minimum).count().max(1) as f64);
        self.speed_changes += changes.len() as f64;
        self.time_to_peak.add((fastest as f64 + 0.5) / Trajectory::RATE);
        self.arc_length.add(spectrum::arc_length(&speeds));
        let squared = jerk.iter().map(|[x, y]| x * x + y * y).sum::<f64>() / jerk.len() as f64;
        self.normalised_jerk.add((0.5 * squared * seconds.powi(6)).sqrt() / length);

        for axis in 0..2 {
            let powers = spectrum::tremor_power(&Vec::from_iter(velocity.iter().map(|point| point[axis])), cutoff);
            self.tremor = [0, 1].map(|band| self.tremor[band] + powers[band]);
        }
    }
}
