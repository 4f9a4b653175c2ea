//! Vuori's preparation of a character: one size, evenly spaced points, the centre of mass at the origin.

use serde::{Deserialize, Serialize};

use super::Recording;
use super::geometry::{Point, distances_along, resample};

/// A longer stroke is resampled more coarsely, so that one enormous scribble cannot stall a run.
const MOST_POINTS_A_STROKE: usize = 256;

/// Strokes of `D`-dimensional points, as the DTW distance compares them. No stroke is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape<const D: usize = 2> {
    points: Vec<[f32; D]>,
    /// Where each stroke ends in `points`.
    ends: Vec<usize>,
}

impl<const D: usize> Shape<D> {
    /// Takes the strokes as given, leaving out empty ones.
    pub fn from_strokes(strokes: impl IntoIterator<Item = impl IntoIterator<Item = [f32; D]>>) -> Self {
        let mut shape = Self { points: Vec::new(), ends: Vec::new() };
        for stroke in strokes {
            let start = shape.points.len();
            shape.points.extend(stroke);
            if shape.points.len() > start {
                shape.ends.push(shape.points.len());
            }
        }
        shape.points.shrink_to_fit();
        shape
    }

    /// The number of strokes.
    pub fn stroke_count(&self) -> usize {
        self.ends.len()
    }

    /// One stroke's points.
    #[inline]
    pub fn stroke(&self, index: usize) -> &[[f32; D]] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.points[start..self.ends[index]]
    }

    /// The strokes in writing order.
    pub fn strokes(&self) -> impl ExactSizeIterator<Item = &[[f32; D]]> + Clone {
        (0..self.stroke_count()).map(|index| self.stroke(index))
    }

    /// The points of all strokes.
    pub fn points(&self) -> &[[f32; D]] {
        &self.points
    }
}

impl Shape {
    /// The usual spacing of points, as a share of the longer side: about 34 points a Latin character.
    pub const STEP: f64 = 0.08;

    /// Makes the units square, scales the longer side to 1, spaces the points [`STEP`](Self::STEP) apart and
    /// centres them.
    pub fn of(ink: &Recording) -> Self {
        let frame = ink.frame();
        let mut shape = Self::from_strokes(ink.strokes.iter().map(|stroke| {
            let spaced = evenly_spaced(&frame.fit(stroke).collect::<Vec<_>>());
            spaced.into_iter().map(|point| point.map(|value| value as f32))
        }));
        for axis in 0..2 {
            let mean = shape.points.iter().map(|point| point[axis]).sum::<f32>() / shape.points.len() as f32;
            shape.points.iter_mut().for_each(|point| point[axis] -= mean);
        }
        shape
    }
}

/// Points at equal distances along a stroke, as near to [`Shape::STEP`] apart as keeping both ends allows.
fn evenly_spaced(points: &[Point]) -> Vec<Point> {
    let along = distances_along(points);
    match ((along[along.len() - 1] / Shape::STEP).round() as usize).min(MOST_POINTS_A_STROKE - 1) {
        0 => points.get(points.len() / 2).into_iter().copied().collect(),
        intervals => resample(points, &along, intervals).collect(),
    }
}

impl Serialize for Shape {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.strokes())
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<De: serde::Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        Vec::<Vec<[f32; 2]>>::deserialize(deserializer).map(Self::from_strokes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ink::Stroke;

    fn ink(strokes: &[&[[f64; 2]]]) -> Recording {
        Recording {
            strokes: strokes.iter().map(|points| Stroke::new(points.to_vec())).collect(),
            ..Recording::default()
        }
    }

    #[test]
    fn a_vertical_line_with_repeated_points_is_evenly_spaced_and_centred() {
        let shape = Shape::of(&ink(&[&[[7.0, 0.0], [7.0, 0.0], [7.0, 10.0], [7.0, 10.0], [7.0, 500.0]]]));
        assert_eq!(shape.points().len(), 14);
        for (index, &[x, y]) in shape.points().iter().enumerate() {
            assert!(x == 0.0 && (y - (index as f32 / 13.0 - 0.5)).abs() < 1e-6);
        }
    }

    #[test]
    fn a_dot_is_one_point() {
        assert_eq!(Shape::of(&ink(&[&[[4.0, 4.0], [4.0, 4.0]]])).points(), [[0.0, 0.0]]);
        let i = Shape::of(&ink(&[&[[0.0, 3.0], [0.0, 9.0]], &[[0.0, 0.0], [0.1, 0.0]]]));
        assert_eq!(i.stroke(1).len(), 1);
    }

    #[test]
    fn unequal_resolutions_are_made_square() {
        let squashed = Recording { resolution: Some([10.0, 5.0]), ..ink(&[&[[0.0, 0.0], [8.0, 0.0], [8.0, 4.0]]]) };
        assert_eq!(Shape::of(&squashed), Shape::of(&ink(&[&[[0.0, 0.0], [8.0, 0.0], [8.0, 8.0]]])));
    }

    #[test]
    fn a_scribble_is_bounded() {
        let zigzag: Vec<_> = (0..100_000).map(|index| [f64::from(index % 2), 0.0]).collect();
        assert_eq!(Shape::of(&ink(&[&zigzag])).points().len(), MOST_POINTS_A_STROKE);
    }
}
