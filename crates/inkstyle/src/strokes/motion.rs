//! A word as smooth movement: square units, even steps, one size.

use super::filter::LowPass;
use super::geometry::{Body, Point, between, norm, resample, running_totals, steps};
use super::timing::clocks;
use crate::ink::{Bounds, Sample, Stroke};

/// Points a second after resampling.
pub(crate) const RATE: f64 = 100.0;
/// Without timing, the points that a writing size of ink gets: about what a hand gives at [`RATE`].
const POINTS_A_SIZE: f64 = 14.0;
/// A recorded step never becomes more points than this.
const MOST_POINTS_A_STEP: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Preparation {
    /// Hz; faster movement is removed.
    pub cutoff: f64,
    /// Whether ink without timing is taken to be sampled evenly in time, at a usual pace. If not, its points are
    /// spaced evenly along it.
    pub trusts_spacing: bool,
}

/// One run of ink at even steps. Points are in writing sizes; y is 0 on the baseline and grows downwards.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    /// Never empty.
    pub points: Vec<Point>,
    /// One a point; NaN if unknown.
    pub pressures: Vec<f64>,
    /// The hover that led here from the track before, as recorded: tablets keep time poorly in the air.
    pub approach: Vec<Point>,
}

#[derive(Clone, Debug)]
pub(crate) struct Motion {
    /// In writing order.
    pub tracks: Vec<Track>,
    pub timed: bool,
    /// One writing size, in the sample's units along x.
    pub size: f64,
}

impl Motion {
    /// Resamples, smooths and normalises the size.
    pub fn new(sample: &Sample, preparation: Preparation) -> Self {
        // In the unit square first, so that no later sum depends on the ink's units or place.
        let (bounds, aspect) = (Bounds::of(sample.square_points()), sample.aspect());
        let side = Some(bounds.longer_side()).filter(|side| side.is_normal()).unwrap_or(1.0);
        let scaled = |value: f64| Some(value / side).filter(|value| value.is_finite()).unwrap_or(0.0);
        let framed = |path: &Stroke| {
            path.points.iter().map(|&[x, y]| between(bounds.low, [x, y * aspect]).map(scaled)).collect()
        };
        let paths: Vec<Vec<Point>> = sample.strokes.iter().map(framed).collect();

        let clocks = clocks(sample);
        let timed = clocks.is_some();
        let clocks = clocks.unwrap_or_else(|| usual_clocks(&paths, preparation.trusts_spacing));
        let filter = LowPass::new(preparation.cutoff / RATE);
        let track = |((run, path), clock): ((&Stroke, &Vec<Point>), &Vec<f64>)| {
            let pressure = |index: usize| run.pressures.get(index).copied().unwrap_or(f64::NAN);
            let states: Vec<[f64; 3]> = path.iter().enumerate().map(|(i, &[x, y])| [x, y, pressure(i)]).collect();
            let intervals = ((clock[clock.len() - 1] * RATE).round() as usize).min(MOST_POINTS_A_STEP * path.len());
            let even: Vec<_> = if states.is_empty() { states } else { resample(&states, clock, intervals).collect() };
            let (points, pressures) =
                filter.apply(&even).into_iter().map(|[x, y, pressure]| ([x, y], pressure)).unzip();
            Track { points, pressures, approach: Vec::new() }
        };
        let mut tracks: Vec<Track> = sample.strokes.iter().zip(&paths).zip(&clocks).map(track).collect();
        for hover in &sample.hover {
            if let Some(track) = tracks.get_mut(hover.before) {
                track.approach.append(&mut framed(&hover.path));
            }
        }
        tracks.retain(|track| !track.points.is_empty());

        let Body { size, baseline } = Body::of(tracks.iter().map(|track| track.points.as_slice()));
        let mut motion = Self { tracks, timed, size: size * side };
        motion.transform(|[x, y]| [x / size, (y - baseline) / size]);
        motion
    }

    /// Shears the word so that its down-strokes are upright.
    pub fn upright(mut self) -> Self {
        // Least squares of dx on dy: a shear of the ink changes it by exactly that shear.
        let downward = self.tracks.iter().flat_map(|track| steps(&track.points)).filter(|step| step[1] > 0.0);
        let (across, down) = downward.fold((0.0, 0.0), |(across, down), [x, y]| (across + x * y, down + y * y));
        let slant = if down > 0.0 { (across / down).clamp(-3.0, 3.0) } else { 0.0 };
        self.transform(|[x, y]| [x - slant * y, y]);
        self
    }

    fn transform(&mut self, change: impl Fn(Point) -> Point) {
        let points = self.tracks.iter_mut().flat_map(|track| track.points.iter_mut().chain(&mut track.approach));
        points.for_each(|point| *point = change(*point));
    }
}

/// The seconds at which a hand of usual pace would pass each point.
fn usual_clocks(paths: &[Vec<Point>], trusts_spacing: bool) -> Vec<Vec<f64>> {
    let speed = Body::of(paths.iter().map(Vec::as_slice)).size * RATE / POINTS_A_SIZE;
    let lengths = || paths.iter().flat_map(|path| steps(path)).map(norm);
    let mean = lengths().sum::<f64>() / lengths().count().max(1) as f64;
    let seconds = |step: Point| if trusts_spacing { mean } else { norm(step) } / speed;
    paths.iter().map(|path| running_totals(steps(path).map(seconds))).collect()
}
