use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::Location;

/// Whether a sample is one example of a class, or a word or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// One example of a class.
    Character,
    /// A word, a line or a page.
    #[default]
    Text,
}

/// One run of the pen. `times`, `pressures` and each channel are empty, or hold a value (NaN if unknown) a point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    /// Finite `[x, y]` in the file's units; y grows downwards. Never empty.
    pub points: Vec<[f64; 2]>,
    /// Seconds, as recorded: they may repeat, run backwards or restart at each stroke.
    pub times: Vec<f64>,
    /// Pressure in the file's units.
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

/// One character, word, line or page by one writer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// The id given in the file, or else one that stays the same when other files are added.
    pub id: String,
    /// Who wrote it.
    pub writer: Arc<str>,
    /// Character or text.
    pub kind: Kind,
    /// The class of a character, or the transcription of a text.
    pub label: Option<Arc<str>>,
    /// The sitting.
    pub session: Option<Arc<str>>,
    /// What the writer was asked to do.
    pub task: Option<Arc<str>>,
    /// The declared sampling rate, in points a second.
    pub rate: Option<f64>,
    /// The declared units a millimetre along x and y; both are positive and finite.
    pub resolution: Option<[f64; 2]>,
    /// Pen-down ink in writing order. Never empty.
    pub strokes: Vec<Stroke>,
    /// Pen-up movement in writing order.
    pub hover: Vec<Hover>,
    /// Where it was read.
    pub origin: Location,
}

impl Sample {
    /// The factor on y that makes the units square.
    pub fn aspect(&self) -> f64 {
        self.resolution.map_or(1.0, |[x, y]| x / y)
    }

    /// All pen-down points in square units.
    pub fn square_points(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let aspect = self.aspect();
        self.strokes.iter().flat_map(|stroke| &stroke.points).map(move |&[x, y]| [x, y * aspect])
    }

    /// The class, if this is a labelled character.
    pub fn class(&self) -> Option<&Arc<str>> {
        self.label.as_ref().filter(|_| self.kind == Kind::Character)
    }
}

/// The smallest upright box around some points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least x and y.
    pub low: [f64; 2],
    /// The greatest x and y.
    pub high: [f64; 2],
}

impl Bounds {
    /// The box around `points`; a point at the origin if there are none.
    pub fn of(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let union = |a: Self, b: Self| Self {
            low: [a.low[0].min(b.low[0]), a.low[1].min(b.low[1])],
            high: [a.high[0].max(b.high[0]), a.high[1].max(b.high[1])],
        };
        points.into_iter().map(|point| Self { low: point, high: point }).reduce(union).unwrap_or_default()
    }

    /// The extent along x.
    pub fn width(&self) -> f64 {
        self.high[0] - self.low[0]
    }

    /// The extent along y.
    pub fn height(&self) -> f64 {
        self.high[1] - self.low[1]
    }

    /// The greater of width and height.
    pub fn longer_side(&self) -> f64 {
        self.width().max(self.height())
    }

    /// The middle of the box.
    pub fn centre(&self) -> [f64; 2] {
        [self.low[0].midpoint(self.high[0]), self.low[1].midpoint(self.high[1])]
    }
}
