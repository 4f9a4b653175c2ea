//! Ink as smooth movement, at even steps of time and in physical units.

use super::filter::LowPass;
use super::geometry::{self, Body, Point, norm, resample, running_totals, steps};
use super::timing::clocks;
use super::{Channel, Ink, Stroke};

/// Without timing, the points that a writing size of ink gets: about what a hand gives at [`Trajectory::RATE`].
const POINTS_A_SIZE: f64 = 14.0;
/// A recorded step never becomes more points than this, so that one wild time stamp cannot fill the memory.
const MOST_POINTS_A_STEP: usize = 64;

/// How ink is made into a [`Trajectory`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// Hz, below 50; faster movement is removed.
    pub cutoff: f64,
    /// Whether ink without timing is taken to be sampled evenly in time, at a usual pace. If not, its points are
    /// spaced evenly along it.
    pub trusts_spacing: bool,
}

/// What a [`Trajectory`]'s coordinates count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LengthUnit {
    /// The ink declares its resolution.
    Millimetre,
    /// It does not, and these are its own units.
    Tablet,
    /// The typical height of an up or down movement.
    WritingSize,
}

/// One stroke at even steps of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// Never empty; y grows downwards.
    pub points: Vec<[f64; 2]>,
    /// One a point, in the tablet's units; NaN if unknown.
    pub pressures: Vec<f64>,
    /// Tilt and whatever else was recorded. Angles wrap around, so each point takes the nearest value, unsmoothed.
    pub channels: Vec<Channel>,
    /// The hover that led here from the stroke before, as recorded: tablets keep time poorly in the air.
    pub approach: Vec<[f64; 2]>,
    /// For each point, the index of the recorded point that it lies at, with a fraction.
    pub places: Vec<f64>,
}

/// The pen's movement through some ink: resampled to [`RATE`](Self::RATE) points a second and low-pass filtered.
#[derive(Clone, Debug, PartialEq)]
pub struct Trajectory {
    /// One a stroke.
    pub tracks: Vec<Track>,
    /// The unit of the points, which start out measured from the ink's top left corner.
    pub unit: LengthUnit,
    /// False if the ink has no believable timing, so that the pace is only a usual one.
    pub timed: bool,
}

impl Track {
    /// The speed at each point, in units a second.
    pub fn speeds(&self) -> Vec<f64> {
        geometry::speeds(&self.points).map(|step| step * Trajectory::RATE).collect()
    }
}

impl Trajectory {
    /// Points a second.
    pub const RATE: f64 = 100.0;

    /// In millimetres if the ink declares its resolution, and else in the tablet's units.
    pub fn of(ink: &Ink, smoothing: Smoothing) -> Self {
        // In the unit square first, so that no sum depends on the ink's units or place.
        let (frame, clocks) = (ink.frame(), clocks(ink));
        let paths: Vec<Vec<Point>> = ink.strokes.iter().map(|stroke| frame.fit(stroke).collect()).collect();
        let timed = clocks.is_some();
        let clocks = clocks.unwrap_or_else(|| usual_clocks(&paths, smoothing.trusts_spacing));
        let filter = LowPass::new(smoothing.cutoff / Self::RATE);
        let track = |((stroke, path), clock): ((_, &Vec<Point>), &Vec<f64>)| smoothed(stroke, path, clock, &filter);
        let mut tracks: Vec<Track> = ink.strokes.iter().zip(&paths).zip(&clocks).map(track).collect();
        for hover in &ink.hover {
            if let Some(track) = tracks.get_mut(hover.before) {
                track.approach.extend(frame.fit(&hover.path));
            }
        }
        let (unit, side) = match ink.resolution {
            Some([units, _]) => (LengthUnit::Millimetre, frame.side / units),
            None => (LengthUnit::Tablet, frame.side),
        };
        Self { tracks, unit, timed }.mapped(|point| point.map(|value| value * side))
    }

    /// The same in writing sizes, with y at 0 on the baseline; and one writing size in the former unit.
    pub fn normalised(self) -> (Self, f64) {
        let Body { size, baseline } = Body::of(self.tracks.iter().map(|track| track.points.as_slice()));
        (Self { unit: LengthUnit::WritingSize, ..self.mapped(|[x, y]| [x / size, (y - baseline) / size]) }, size)
    }

    /// Sheared so that the down-strokes are upright.
    pub fn upright(self) -> Self {
        // Least squares of dx on dy: a shear of the ink changes it by exactly that shear.
        let downward = self.tracks.iter().flat_map(|track| steps(&track.points)).filter(|step| step[1] > 0.0);
        let (across, down) = downward.fold((0.0, 0.0), |(across, down), [x, y]| (across + x * y, down + y * y));
        let slant = if down > 0.0 { (across / down).clamp(-3.0, 3.0) } else { 0.0 };
        self.mapped(|[x, y]| [x - slant * y, y])
    }

    fn mapped(mut self, change: impl Fn(Point) -> Point) -> Self {
        let points = self.tracks.iter_mut().flat_map(|track| track.points.iter_mut().chain(&mut track.approach));
        points.for_each(|point| *point = change(*point));
        self
    }
}

/// `path` has the stroke's points, and `clock` the seconds at which the pen passed them.
fn smoothed(stroke: &Stroke, path: &[Point], clock: &[f64], filter: &LowPass) -> Track {
    let pressure = |index: usize| stroke.pressures.get(index).copied().unwrap_or(f64::NAN);
    let states: Vec<[f64; 4]> = path.iter().enumerate().map(|(at, &[x, y])| [x, y, pressure(at), at as f64]).collect();
    let intervals = ((clock[clock.len() - 1] * Trajectory::RATE).round() as usize).min(MOST_POINTS_A_STEP * path.len());
    let (even, places): (Vec<_>, Vec<f64>) =
        resample(&states, clock, intervals).map(|[x, y, pressure, place]| ([x, y, pressure], place)).unzip();
    let nearest = |Channel { name, values }: &Channel| Channel {
        name: name.clone(),
        values: places.iter().filter_map(|place| values.get(place.round() as usize)).copied().collect(),
    };
    let (points, pressures) = filter.apply(&even).into_iter().map(|[x, y, pressure]| ([x, y], pressure)).unzip();
    Track { points, pressures, channels: stroke.channels.iter().map(nearest).collect(), approach: Vec::new(), places }
}

/// The seconds at which a hand of usual pace would pass each point.
fn usual_clocks(paths: &[Vec<Point>], trusts_spacing: bool) -> Vec<Vec<f64>> {
    let speed = Body::of(paths.iter().map(Vec::as_slice)).size * Trajectory::RATE / POINTS_A_SIZE;
    let lengths = || paths.iter().flat_map(|path| steps(path)).map(norm);
    let mean = lengths().sum::<f64>() / lengths().count().max(1) as f64;
    let seconds = |step: Point| if trusts_spacing { mean } else { norm(step) } / speed;
    paths.iter().map(|path| running_totals(steps(path).map(seconds))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ink::{Hover, Recording};

    #[test]
    fn a_line_has_its_speed_in_millimetres_and_keeps_its_tilt_and_hover() {
        // 50 mm in half a second, at 200 Hz and 10 units a millimetre.
        let tilt = vec![Channel { name: "altitude".into(), values: vec![60.0; 101] }];
        let line = Stroke { channels: tilt, ..Stroke::new((0..=100).map(|at| [5.0 * f64::from(at), 0.0]).collect()) };
        let strokes = vec![Stroke { times: (0..=100).map(|at| f64::from(at) / 200.0).collect(), ..line }; 2];
        let hover = vec![Hover { before: 1, path: Stroke::new(vec![[250.0, 30.0]]) }];
        let ink = Recording { strokes, hover, rate: None, resolution: Some([10.0; 2]) }.try_into().unwrap();
        let Trajectory { tracks, unit, timed } = Trajectory::of(&ink, Smoothing { cutoff: 10.0, trusts_spacing: true });
        assert_eq!((unit, timed, &tracks[0].channels[0].values), (LengthUnit::Millimetre, true, &vec![60.0; 51]));
        assert!((tracks[0].speeds()[25] - 100.0).abs() < 0.01);
        assert!(norm(geometry::between(tracks[1].approach[0], [25.0, 3.0])) < 1e-9);
    }
}
