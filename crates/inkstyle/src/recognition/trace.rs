//! A character as one line: its strokes in writing order, joined by the jumps of the lifted pen.

use serde::{Deserialize, Serialize};

use crate::base::Matrix;
use crate::ink::{Bounds, Sample, Shape, Stroke};

/// Points nearer than this share of the longer side add only the tablet's noise.
const FINEST_STEP: f32 = 0.03;
/// A longer scribble is thinned, so that it cannot stall a run.
const MOST_POINTS: usize = 1024;

/// The pen's way through one character, with no unit and no place. It has at least one point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Matrix", try_from = "Matrix")]
pub(super) struct Trace {
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub at: [f32; 2],
    /// The share of the way from the point before that was inked: 0 at the start of a stroke.
    pub inked: f32,
    /// The tablet's points per length on that way, which tells a cusp from a small loop.
    pub dwell: f32,
}

impl Point {
    pub fn step_from(&self, before: &Self) -> [f32; 2] {
        [self.at[0] - before.at[0], self.at[1] - before.at[1]]
    }
}

pub(super) fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

impl Trace {
    /// Fits the sample into the unit square.
    pub fn of(sample: &Sample) -> Self {
        let bounds = Bounds::of(sample.square_points());
        let (aspect, [left, top], side) = (sample.aspect(), bounds.low, bounds.longer_side());
        let mut points: Vec<Point> = Vec::new();
        for stroke in &sample.strokes {
            let mut last_kept = 0;
            for (index, &[x, y]) in stroke.points.iter().enumerate() {
                let at = [(x - left) / side, (y * aspect - top) / side];
                let at = at.map(|value| if value.is_finite() { value as f32 } else { 0.0 });
                let point = Point { at, inked: f32::from(index > 0), dwell: 0.0 };
                let gap = points.last().map_or(0.0, |last| length(point.step_from(last)));
                if index == 0 || gap >= FINEST_STEP || (gap > 0.0 && index + 1 == stroke.points.len()) {
                    points.push(Point { dwell: (index - last_kept) as f32 / gap.max(0.02), ..point });
                    last_kept = index;
                }
            }
        }
        let thinned = points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1));
        Self { points: if points.is_empty() { vec![Point::default()] } else { thinned.copied().collect() } }
    }

    pub fn to_shape(&self) -> Shape {
        let stroke = |points: &[Point]| Stroke::new(points.iter().map(|point| point.at.map(f64::from)).collect());
        Shape::of(&Sample { strokes: self.strokes().map(stroke).collect(), ..Sample::default() })
    }

    pub fn strokes(&self) -> impl Iterator<Item = &[Point]> {
        self.points.chunk_by(|_, next| next.inked > 0.0)
    }

    /// The length of the whole line, jumps included.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|pair| length(pair[1].step_from(&pair[0]))).sum()
    }

    /// For each point, the length of the line up to it.
    pub fn distances(&self) -> Vec<f32> {
        let (mut before, mut gone) = (self.points[0], 0.0);
        let advance = |point: &Point| {
            gone += length(point.step_from(&std::mem::replace(&mut before, *point)));
            gone
        };
        self.points.iter().map(advance).collect()
    }

    /// `count` points, at least two, at equal distances along the line.
    pub fn resampled(&self, count: usize) -> Self {
        let spacing = self.length() / (count - 1) as f32;
        let mut points = Vec::with_capacity(count);
        points.push(Point { at: self.points[0].at, ..Point::default() });
        // The way gone since the last point was set, and the sums of contact and dwell over it.
        let (mut gone, mut inked, mut dwell) = (0.0, 0.0, 0.0);
        for pair in self.points.windows(2).filter(|_| spacing > 1e-9) {
            let step = pair[1].step_from(&pair[0]);
            let (whole, mut used) = (length(step), 0.0);
            while gone + whole - used >= spacing && whole > 0.0 && points.len() < count {
                let more = spacing - gone;
                used += more;
                points.push(Point {
                    at: [0, 1].map(|axis| pair[0].at[axis] + step[axis] * used / whole),
                    inked: (inked + more * pair[1].inked) / spacing,
                    dwell: (dwell + more * pair[1].dwell) / spacing,
                });
                (gone, inked, dwell) = (0.0, 0.0, 0.0);
            }
            gone += whole - used;
            inked += (whole - used) * pair[1].inked;
            dwell += (whole - used) * pair[1].dwell;
        }
        let [inked, dwell] = [inked, dwell].map(|sum| if gone > 0.0 { sum / gone } else { 1.0 });
        points.resize(count, Point { at: self.points[self.points.len() - 1].at, inked, dwell });
        Self { points }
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
            let goal = goals.points[((gone / whole * PLACES as f32).round() as usize).min(PLACES)];
            let step = goal.step_from(point);
            point.at = [0, 1].map(|axis| point.at[axis] + share * step[axis]);
        }
    }
}

impl From<Trace> for Matrix {
    fn from(trace: Trace) -> Self {
        Self::from_rows(4, trace.points.iter().map(|&Point { at: [x, y], inked, dwell }| [x, y, inked, dwell]))
    }
}

impl TryFrom<Matrix> for Trace {
    type Error = &'static str;

    fn try_from(matrix: Matrix) -> Result<Self, Self::Error> {
        let fits = matrix.columns() == 4 && (1..=MOST_POINTS).contains(&matrix.rows());
        if !fits || !matrix.values().iter().all(|value| value.abs() < 1e20) {
            return Err("a prototype's ink is malformed");
        }
        let point = |&[x, y, inked, dwell]: &[f32; 4]| Point { at: [x, y], inked, dwell };
        Ok(Self { points: matrix.values().as_chunks().0.iter().map(point).collect() })
    }
}
