//! A character as one line: its strokes in writing order, joined by the jumps of the lifted pen.

use serde::{Deserialize, Serialize};

use super::geometry::{resample, running_totals};
use super::{Ink, Recording, Shape, Stroke};
use crate::math::Matrix;

/// Points nearer than this share of the longer side add only the tablet's noise.
const FINEST_STEP: f32 = 0.03;
/// A longer scribble is thinned, so that it cannot stall a run.
const MOST_POINTS: usize = 1024;

/// The pen's way through one character, with no unit and no place. It has at least one point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Matrix", try_from = "Matrix")]
pub(crate) struct PenPath {
    pub points: Vec<PathPoint>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PathPoint {
    pub at: [f32; 2],
    /// The share of the way from the point before that was inked: 0 at the start of a stroke.
    pub inked: f32,
    /// The tablet's points per length on that way, which tells a cusp from a small loop.
    pub dwell: f32,
}

impl PathPoint {
    pub fn step_from(&self, before: &Self) -> [f32; 2] {
        [self.at[0] - before.at[0], self.at[1] - before.at[1]]
    }
}

pub(crate) fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

impl PenPath {
    /// Fits the ink into the unit square.
    pub fn of(ink: &Ink) -> Self {
        let (frame, mut points) = (ink.frame(), Vec::<PathPoint>::new());
        for stroke in &ink.strokes {
            let mut last_kept = 0;
            for (index, at) in frame.fit(stroke).map(|at| at.map(|value| value as f32)).enumerate() {
                let point = PathPoint { at, inked: f32::from(index > 0), dwell: 0.0 };
                let gap = points.last().map_or(0.0, |last| length(point.step_from(last)));
                if index == 0 || gap >= FINEST_STEP || (gap > 0.0 && index + 1 == stroke.points.len()) {
                    points.push(PathPoint { dwell: (index - last_kept) as f32 / gap.max(0.02), ..point });
                    last_kept = index;
                }
            }
        }
        Self { points: points.iter().step_by(points.len().div_ceil(MOST_POINTS)).copied().collect() }
    }

    pub fn to_shape(&self) -> Shape {
        let stroke = |points: &[PathPoint]| Stroke::new(points.iter().map(|point| point.at.map(f64::from)).collect());
        Shape::of(&Recording { strokes: self.strokes().map(stroke).collect(), ..Recording::default() })
    }

    pub fn strokes(&self) -> impl Iterator<Item = &[PathPoint]> {
        self.points.chunk_by(|_, next| next.inked > 0.0)
    }

    /// The length of the whole line, jumps included.
    pub fn length(&self) -> f32 {
        self.step_lengths().sum()
    }

    fn step_lengths(&self) -> impl Iterator<Item = f32> {
        self.points.windows(2).map(|pair| length(pair[1].step_from(&pair[0])))
    }

    /// For each point, the length of the line up to it.
    pub fn distances(&self) -> Vec<f64> {
        running_totals(self.step_lengths().map(f64::from))
    }

    /// `count` points, at least two, at equal distances along the line.
    pub fn resampled(&self, count: usize) -> Self {
        let along = self.distances();
        let spacing = along[along.len() - 1] / (count - 1) as f64;
        // Contact and dwell are summed along the line, so that each new point gets their means over its step.
        let mut before = [0.0; 3];
        let summed = |(point, &gone): (&PathPoint, &f64)| {
            let [last, inked, dwell] = before;
            before =
                [gone, inked + (gone - last) * f64::from(point.inked), dwell + (gone - last) * f64::from(point.dwell)];
            [point.at[0].into(), point.at[1].into(), before[1], before[2]]
        };
        let sums: Vec<[f64; 4]> = self.points.iter().zip(&along).map(summed).collect();
        let mut before = None;
        let point = |[x, y, inked, dwell]: [f64; 4]| {
            let [inked, dwell] = match before.replace([inked, dwell]) {
                None => [0.0; 2],
                Some(last) if spacing > 1e-9 => [inked - last[0], dwell - last[1]].map(|sum| (sum / spacing) as f32),
                Some(_) => [1.0; 2],
            };
            PathPoint { at: [x as f32, y as f32], inked, dwell }
        };
        Self { points: resample(&sums, &along, count - 1).map(point).collect() }
    }

    /// The centre of the points and their standard deviation along each axis. Jumps count a little, so that a
    /// character of dots has a size.
    pub fn moments(&self) -> ([f32; 2], [f32; 2]) {
        let (mut total, mut sums, mut squares) = (0.0, [0.0; 2], [0.0; 2]);
        for point in &self.points {
            let weight = 0.3 + point.inked;
            total += weight;
            for axis in 0..2 {
                sums[axis] += weight * point.at[axis];
                squares[axis] += weight * point.at[axis] * point.at[axis];
            }
        }
        let centre = sums.map(|sum| sum / total);
        (centre, [0, 1].map(|axis| (squares[axis] / total - centre[axis] * centre[axis]).max(1e-5).sqrt()))
    }

    /// Moves each point `share` of the way to the point that is as far along `other`.
    pub fn move_towards(&mut self, other: &Self, share: f32) {
        const PLACES: usize = 256;
        let (distances, whole, goals) = (self.distances(), self.length().max(1e-9), other.resampled(PLACES + 1));
        for (point, gone) in self.points.iter_mut().zip(distances) {
            let goal = goals.points[((gone as f32 / whole * PLACES as f32).round() as usize).min(PLACES)];
            let step = goal.step_from(point);
            point.at = [0, 1].map(|axis| point.at[axis] + share * step[axis]);
        }
    }
}

impl From<PenPath> for Matrix {
    fn from(path: PenPath) -> Self {
        Self::from_rows(4, path.points.iter().map(|&PathPoint { at: [x, y], inked, dwell }| [x, y, inked, dwell]))
    }
}

impl TryFrom<Matrix> for PenPath {
    type Error = &'static str;

    fn try_from(matrix: Matrix) -> Result<Self, Self::Error> {
        let fits = matrix.columns() == 4 && (1..=MOST_POINTS).contains(&matrix.rows());
        if !fits || !matrix.values().iter().all(|value| value.abs() < 1e20) {
            return Err("a prototype's ink is malformed");
        }
        let point = |&[x, y, inked, dwell]: &[f32; 4]| PathPoint { at: [x, y], inked, dwell };
        Ok(Self { points: matrix.values().as_chunks().0.iter().map(point).collect() })
    }
}
