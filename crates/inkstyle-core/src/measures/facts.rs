//! All that the measures of one sample are read from.

use super::MeasureSettings;
use super::crossings::Crossings;
use super::movement::{Movement, turns};
use super::outline::{Outline, paths};
use super::series::Series;
use super::style::Style;
use super::timing::Timing;
use crate::ink::geometry::{Body, Point, norm, steps};
use crate::ink::{Bounds, Sample, Smoothing, Stroke, Trajectory};

/// A quantity that the pen reports at each point.
pub(super) struct Sensor {
    pub on_paper: Series,
    pub in_air: Series,
    /// How often it turns from rising to falling or back on paper; NaN if it was not recorded.
    pub changes: f64,
}

impl Sensor {
    fn of<'a>(sample: &'a Sample, values: impl Fn(&'a Stroke) -> &'a [f64]) -> Self {
        let strokes = &sample.ink.strokes;
        // A device without the sensor reports zeros.
        if strokes.iter().flat_map(&values).all(|&value| value == 0.0 || value.is_nan()) {
            return Self { on_paper: Series::default(), in_air: Series::default(), changes: f64::NAN };
        }
        Self {
            on_paper: strokes.iter().flat_map(&values).copied().collect(),
            in_air: sample.ink.hover.iter().flat_map(|hover| values(&hover.path)).copied().collect(),
            changes: strokes.iter().map(|stroke| turns(values(stroke)).len() as f64).sum(),
        }
    }
}

/// The sizes of some paths; all are NaN if there is none.
pub(super) struct Extent {
    pub lengths: Series,
    pub widths: Series,
    pub heights: Series,
    /// Of the box around all of them.
    pub size: [f64; 2],
}

impl Extent {
    fn of(paths: &[Vec<Point>]) -> Self {
        let boxes = Vec::from_iter(paths.iter().map(|path| Bounds::of(path.iter().copied())));
        let all = Bounds::of(boxes.iter().flat_map(|bounds| [bounds.low, bounds.high]));
        Self {
            lengths: paths.iter().map(|path| steps(path).map(norm).sum::<f64>()).collect(),
            widths: boxes.iter().map(Bounds::width).collect(),
            heights: boxes.iter().map(Bounds::height).collect(),
            size: if paths.is_empty() { [f64::NAN; 2] } else { [all.width(), all.height()] },
        }
    }
}

pub(super) struct Facts {
    pub timing: Timing,
    pub on_paper: Movement,
    pub in_air: Movement,
    pub outline: Outline,
    pub crossings: Crossings,
    pub strokes: Extent,
    /// The recorded hover between the strokes.
    pub lifts: Extent,
    /// The turns of x and of y.
    pub changes: [f64; 2],
    pub points: f64,
    pub pressure: Sensor,
    /// Altitude, azimuth, and the tilt along x and y.
    pub angles: [Sensor; 4],
    pub style: Style,
}

/// A sample's strokes in its row's unit of length, the tablet's units in one of those, and the writing's size in them.
pub(super) fn scaled(sample: &Sample) -> (Vec<Vec<Point>>, f64, f64) {
    let scale = sample.ink.resolution.map_or(1.0, |[units, _]| units);
    let strokes = paths(&sample.ink, &sample.ink.strokes, scale);
    let size = Body::of(strokes.iter().map(Vec::as_slice)).size;
    (strokes, scale, size)
}

impl Facts {
    pub fn of(sample: &Sample, style: Style, settings: &MeasureSettings) -> Self {
        let (ink, smoothing) = (&sample.ink, Smoothing { cutoff: settings.cutoff, trusts_spacing: false });
        let (trajectory, (strokes, scale, size)) = (Trajectory::of(ink, smoothing), scaled(sample));
        let between = ink.hover.iter().filter(|hover| (1..ink.strokes.len()).contains(&hover.before));
        let channel = |name: &str| {
            Sensor::of(sample, |path| {
                path.channels.iter().find(|own| &*own.name == name).map_or(&[], |own| &own.values)
            })
        };
        let changes = |axis: usize| {
            strokes
                .iter()
                .map(|path| turns(&Vec::from_iter(path.iter().map(|point| point[axis] - path[0][axis]))).len() as f64)
                .sum()
        };
        Self {
            timing: Timing::of(ink, trajectory.timed, size * scale, settings.pause),
            on_paper: Movement::of(&trajectory, settings.cutoff, true),
            in_air: Movement::in_air(ink, smoothing),
            outline: Outline::of(sample, &strokes, size),
            crossings: Crossings::of(&strokes),
            strokes: Extent::of(&strokes),
            lifts: Extent::of(&paths(ink, between.map(|hover| &hover.path), scale)),
            changes: [0, 1].map(changes),
            points: strokes.iter().map(Vec::len).sum::<usize>() as f64,
            pressure: Sensor::of(sample, |stroke| &stroke.pressures),
            angles: ["altitude", "azimuth", "tilt_x", "tilt_y"].map(channel),
            style,
        }
    }

    /// A count, for each second on paper and in the air.
    pub fn rate(&self, count: f64) -> f64 {
        count / self.timing.overall()
    }

    pub fn durations(&self) -> Series {
        self.timing.strokes.iter().copied().collect()
    }

    pub fn gaps(&self) -> Series {
        self.timing.gaps.iter().copied().collect()
    }

    /// Each stroke's duration over that of the lift after it.
    pub fn stroke_to_lift(&self) -> Series {
        self.timing.strokes.iter().zip(&self.timing.gaps).map(|(stroke, gap)| stroke / gap).collect()
    }

    pub fn crossing_rates(&self) -> Series {
        self.crossings.in_each_stroke.iter().zip(&self.timing.strokes).map(|(count, seconds)| count / seconds).collect()
    }
}
