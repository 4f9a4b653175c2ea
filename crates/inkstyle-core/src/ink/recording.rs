//! What a tablet recorded, in its own units.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::geometry::{Bounds, Point};
use crate::base::{Message, Result};

/// The pen's way from touching the paper to leaving it, or in a [`Hover`] through the air.
///
/// `times`, `pressures` and each channel are empty, or hold a value (NaN if unknown) a point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    /// `[x, y]` in the tablet's units; y grows downwards.
    pub points: Vec<[f64; 2]>,
    /// Seconds, as recorded: they may repeat, run backwards or restart at each stroke.
    pub times: Vec<f64>,
    /// Pressure in the tablet's units.
    pub pressures: Vec<f64>,
    /// Whatever else was recorded, such as tilt.
    pub channels: Vec<Channel>,
}

impl Stroke {
    /// A stroke with positions only.
    pub fn new(points: Vec<[f64; 2]>) -> Self {
        Self { points, ..Self::default() }
    }
}

/// A further quantity recorded at each point of a stroke.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    /// Its name, such as `azimuth`.
    pub name: Arc<str>,
    /// One value a point; NaN where unknown.
    pub values: Vec<f64>,
}

/// Movement recorded while the pen was up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    /// The index of the stroke that follows; the stroke count if none does.
    pub before: usize,
    /// The movement.
    pub path: Stroke,
}

/// Pen data that has not been checked yet; `Ink::try_from` checks it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// Pen-down ink in writing order.
    pub strokes: Vec<Stroke>,
    /// Pen-up movement in writing order.
    pub hover: Vec<Hover>,
    /// The declared sampling rate, in points a second.
    pub rate: Option<f64>,
    /// The declared units a millimetre along x and y.
    pub resolution: Option<[f64; 2]>,
}

impl Recording {
    /// The factor on y that makes the units square.
    pub fn aspect(&self) -> f64 {
        self.resolution.map_or(1.0, |[x, y]| x / y)
    }

    /// All pen-down points in square units.
    pub fn square_points(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let aspect = self.aspect();
        self.strokes.iter().flat_map(|stroke| &stroke.points).map(move |&[x, y]| [x, y * aspect])
    }

    /// The strokes, then the hover.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut Stroke> {
        self.strokes.iter_mut().chain(self.hover.iter_mut().map(|hover| &mut hover.path))
    }

    /// The square around the pen-down ink.
    pub(crate) fn frame(&self) -> Frame {
        let bounds = Bounds::of(self.square_points());
        let side = Some(bounds.longer_side()).filter(|side| side.is_normal()).unwrap_or(1.0);
        Frame { corner: bounds.low, aspect: self.aspect(), side }
    }
}

/// Fits ink to a size: it takes the points of a recording into the unit square, keeping their proportions.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    corner: Point,
    aspect: f64,
    /// In the tablet's units along x; 1 for a dot.
    pub side: f64,
}

impl Frame {
    pub fn fit(self, stroke: &Stroke) -> impl ExactSizeIterator<Item = Point> {
        let Self { corner: [left, top], aspect, side } = self;
        stroke.points.iter().map(move |&[x, y]| [(x - left) / side, (y * aspect - top) / side])
    }
}

/// A [`Recording`] that every method can take: it has a stroke, no stroke is empty, coordinates are finite, channels
/// fit their strokes, and its rate and resolution are positive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Recording")]
pub struct Ink(Recording);

impl Ink {
    /// The most points in a stroke.
    pub const MOST_POINTS: usize = 1_000_000;
    /// Squares and sums of larger coordinates would lose all precision, or overflow.
    pub const FARTHEST: f64 = 1e15;

    /// Ink from each stroke's `[x, y]` points; y grows downwards.
    pub fn new(strokes: impl IntoIterator<Item = Vec<[f64; 2]>>) -> Result<Self> {
        Ok(Recording { strokes: strokes.into_iter().map(Stroke::new).collect(), ..Recording::default() }.try_into()?)
    }

    /// A changed copy, checked anew.
    pub fn edited(&self, edit: impl FnOnce(&mut Recording)) -> Result<Self> {
        let mut recording = self.0.clone();
        edit(&mut recording);
        Ok(recording.try_into()?)
    }

    /// With the places of its points on paper, and nothing else.
    pub(crate) fn bare(&self) -> Self {
        let strokes = self.strokes.iter().map(|stroke| Stroke::new(stroke.points.clone())).collect();
        Self(Recording { strokes, hover: Vec::new(), ..self.0 })
    }

    /// For ink that was made from checked ink.
    pub(crate) fn trusted(recording: Recording) -> Self {
        Self(recording)
    }
}

impl Deref for Ink {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.0
    }
}

impl From<Ink> for Recording {
    fn from(ink: Ink) -> Self {
        ink.0
    }
}

impl TryFrom<Recording> for Ink {
    type Error = Message;

    fn try_from(recording: Recording) -> Result<Self, Message> {
        let Recording { strokes, hover, rate, resolution } = &recording;
        strokes.iter().chain(hover.iter().map(|hover| &hover.path)).try_for_each(check_stroke)?;
        let is_believable = |value: &f64| (1e-9..=1e9).contains(value);
        match (rate, resolution) {
            _ if strokes.is_empty() => Err("the sample has no pen-down ink".into()),
            _ if !hover.iter().map(|hover| hover.before).chain([strokes.len()]).is_sorted() => {
                Err("the hover is not in the order of the strokes".into())
            }
            (Some(rate), _) if !is_believable(rate) => {
                Err(format!("the rate is {rate}, expected points a second").into())
            }
            (_, Some(units)) if !units.iter().all(is_believable) => {
                Err(format!("the resolution is {units:?}, expected units a millimetre").into())
            }
            _ => Ok(Self(recording)),
        }
    }
}

fn check_stroke(Stroke { points, times, pressures, channels }: &Stroke) -> Result<(), String> {
    let mut further = channels.iter().map(|channel| &channel.values).chain([times, pressures]);
    match points.as_flattened().iter().find(|value| value.is_nan() || value.abs() > Ink::FARTHEST) {
        _ if points.is_empty() => Err("a stroke has no points".into()),
        _ if points.len() > Ink::MOST_POINTS => {
            Err(format!("a stroke has more points than the limit of {}", Ink::MOST_POINTS))
        }
        Some(value) => Err(format!("a coordinate is {value:e}, expected a number within {:e} of 0", Ink::FARTHEST)),
        None if further.all(|values| values.is_empty() || values.len() == points.len()) => Ok(()),
        None => Err("times, pressures and channels need one value for each point of their stroke".into()),
    }
}
