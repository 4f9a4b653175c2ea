//! All that the measures of one sample are read from.

use super::MeasureSettings;
use super::crossings::Crossings;
use super::movement::{Movement, turns};
use super::outline::{Outline, paths};
use super::timing::Timing;
use crate::ink::geometry::{Body, norm, steps};
use crate::ink::{Bounds, Sample, Smoothing, Stroke, Trajectory};

/// The mean and the spread of some values, by Welford's method. Unknown values are passed over.
#[derive(Clone, Copy, Default)]
pub(super) struct Series {
    count: f64,
    mean: f64,
    squares: f64,
    greatest: f64,
}

impl Series {
    pub fn add(&mut self, value: f64) {
        if value.is_finite() {
            let off = value - self.mean;
            self.greatest = if self.count == 0.0 { value } else { self.greatest.max(value) };
            self.count += 1.0;
            self.mean += off / self.count;
            self.squares += off * (value - self.mean);
        }
    }

    pub fn mean(self) -> f64 {
        if self.count > 0.0 { self.mean } else { f64::NAN }
    }

    pub fn max(self) -> f64 {
        if self.count > 0.0 { self.greatest } else { f64::NAN }
    }

    /// The sample standard deviation.
    pub fn sd(self) -> f64 {
        if self.count > 1.0 { (self.squares / (self.count - 1.0)).sqrt() } else { f64::NAN }
    }
}

impl FromIterator<f64> for Series {
    fn from_iter<T: IntoIterator<Item = f64>>(values: T) -> Self {
        let mut series = Self::default();
        values.into_iter().for_each(|value| series.add(value));
        series
    }
}

/// A quantity that the pen reports at each point on paper.
pub(super) struct Sensor {
    pub values: Series,
    /// How often it turns from rising to falling or back; NaN if it was not recorded.
    pub changes: f64,
}

impl Sensor {
    fn of<'a>(strokes: &'a [Stroke], values: impl Fn(&'a Stroke) -> &'a [f64]) -> Self {
        let all = Series::from_iter(strokes.iter().flat_map(&values).copied());
        // A device without the sensor reports one constant.
        let is_recorded = all.count > 0.0 && (all.squares > 0.0 || all.mean != 0.0);
        let changes = strokes.iter().map(|stroke| turns(values(stroke)).len() as f64).sum();
        if is_recorded { Self { values: all, changes } } else { Self { values: Series::default(), changes: f64::NAN } }
    }
}

pub(super) struct Facts {
    pub timing: Timing,
    pub on_paper: Movement,
    pub in_air: Movement,
    pub outline: Outline,
    pub crossings: Crossings,
    pub bounds: Bounds,
    pub length: f64,
    /// Each stroke's length, width and height.
    pub strokes: [Series; 3],
    /// The turns of x and of y.
    pub changes: [f64; 2],
    pub points: f64,
    pub pressure: Sensor,
    /// Altitude, azimuth, and the tilt along x and y.
    pub angles: [Sensor; 4],
}

impl Facts {
    pub fn of(sample: &Sample, settings: &MeasureSettings) -> Self {
        let (ink, smoothing) = (&sample.ink, Smoothing { cutoff: settings.cutoff, trusts_spacing: false });
        let (trajectory, scale) = (Trajectory::of(ink, smoothing), ink.resolution.map_or(1.0, |[units, _]| units));
        let paths = paths(sample, scale);
        let size = Body::of(paths.iter().map(Vec::as_slice)).size;
        let lengths = Vec::from_iter(paths.iter().map(|path| steps(path).map(norm).sum::<f64>()));
        let boxes = Vec::from_iter(paths.iter().map(|path| Bounds::of(path.iter().copied())));
        let channel = |name: &str| {
            Sensor::of(&ink.strokes, |stroke| {
                stroke.channels.iter().find(|own| &*own.name == name).map_or(&[], |own| &own.values)
            })
        };
        let changes = |axis: usize| {
            paths
                .iter()
                .map(|path| turns(&Vec::from_iter(path.iter().map(|point| point[axis] - path[0][axis]))).len() as f64)
                .sum()
        };
        Self {
            timing: Timing::of(ink, trajectory.timed, size * scale, settings.pause),
            on_paper: Movement::of(&trajectory, settings.cutoff, true),
            in_air: Movement::in_air(ink, smoothing),
            outline: Outline::of(sample, scale, size),
            crossings: Crossings::of(&paths),
            bounds: Bounds::of(boxes.iter().flat_map(|bounds| [bounds.low, bounds.high])),
            length: lengths.iter().sum::<f64>() + 0.0,
            strokes: [
                lengths.into_iter().collect(),
                boxes.iter().map(Bounds::width).collect(),
                boxes.iter().map(Bounds::height).collect(),
            ],
            changes: [0, 1].map(changes),
            points: paths.iter().map(Vec::len).sum::<usize>() as f64,
            pressure: Sensor::of(&ink.strokes, |stroke| &stroke.pressures),
            angles: ["altitude", "azimuth", "tilt_x", "tilt_y"].map(channel),
        }
    }
}
