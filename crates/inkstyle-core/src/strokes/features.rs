//! The 14 features of a stroke.

use super::segmentation::{SegmentedWord, VelocityStroke};
use crate::ink::geometry::{Point, between, distances_along, norm, resample, steps};

/// A stroke's directions are those of this many equal parts.
pub(super) const PARTS: usize = 5;
/// The columns that the features take: each of the nine directions is a cosine and a sine, since it is circular.
pub(super) const COLUMNS: usize = 23;

// These scale the features to like ranges.
const HEIGHT: f64 = 0.8;
const NEIGHBOUR: f64 = 0.4;
const LOOP: f64 = 2.0;
const PEN_UP: f64 = 2.0;
const LENGTH: f64 = 2.5;
/// Writing sizes; heights and lengths beyond this are all alike.
const FARTHEST: f64 = 4.0;

/// What the alphabet knows of a stroke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Features {
    /// Of the start and the end, above the baseline.
    pub heights: [f64; 2],
    pub directions: [Point; PARTS],
    /// The previous stroke's last two and the next one's first two; zero where the word begins or ends.
    pub neighbours: [Point; 4],
    pub loop_area: f64,
    pub pen_up: f64,
    pub length: f64,
}

impl Features {
    /// Those of each stroke of a word.
    pub fn of(word: &SegmentedWord) -> Vec<Self> {
        let mut all: Vec<Self> = word.strokes.iter().map(Self::alone).collect();
        for (index, pair) in word.strokes.windows(2).enumerate() {
            let ([.., last_but_one, last], [first, second, ..]) = (all[index].directions, all[index + 1].directions);
            all[index].neighbours[2..].copy_from_slice(&[first, second]);
            all[index + 1].neighbours[..2].copy_from_slice(&[last_but_one, last]);
            if pair.iter().all(|stroke| stroke.pen_up < 0.5) {
                all[index].loop_area = loop_area(&pair[0].points, &pair[1].points);
            }
        }
        all
    }

    fn alone(stroke: &VelocityStroke) -> Self {
        let along = distances_along(&stroke.points);
        let corners: Vec<Point> = resample(&stroke.points, &along, PARTS).collect();
        let unit = |step: Point| step.map(|value| value / norm(step).max(1e-3));
        Self {
            heights: [-corners[0][1], -corners[PARTS][1]],
            directions: std::array::from_fn(|part| unit(between(corners[part], corners[part + 1]))),
            neighbours: [[0.0; 2]; 4],
            loop_area: 0.0,
            pen_up: stroke.pen_up,
            length: along[along.len() - 1],
        }
    }

    /// The row that the map sees.
    pub fn row(&self) -> [f32; COLUMNS] {
        let values = (self.directions.into_iter().flatten())
            .chain([LENGTH * self.length.min(FARTHEST).sqrt(), PEN_UP * self.pen_up])
            .chain(self.heights.map(|height| HEIGHT * height.clamp(-FARTHEST, FARTHEST)))
            .chain(self.neighbours.into_iter().flatten().map(|value| NEIGHBOUR * value))
            .chain([LOOP * self.loop_area.min(FARTHEST).sqrt()]);
        let mut row = [0.0; COLUMNS];
        row.iter_mut().zip(values).filter(|(_, value)| value.is_finite()).for_each(|(to, value)| *to = value as f32);
        row
    }

    /// The inverse of [`row`](Self::row).
    pub fn from_row(row: &[f32]) -> Self {
        let mut values = row.iter().map(|&value| f64::from(value));
        let mut next = |scale: f64| values.next().unwrap_or(0.0) / scale;
        Self {
            directions: std::array::from_fn(|_| [next(1.0), next(1.0)]),
            length: next(LENGTH).powi(2),
            pen_up: next(PEN_UP),
            heights: [next(HEIGHT), next(HEIGHT)],
            neighbours: std::array::from_fn(|_| [next(NEIGHBOUR), next(NEIGHBOUR)]),
            loop_area: next(LOOP).powi(2),
        }
    }
}

/// The area enclosed where `next` crosses `stroke`; 0 if it does not.
fn loop_area(stroke: &[Point], next: &[Point]) -> f64 {
    /// Longer strokes are thinned, which keeps the search for a crossing short.
    const MOST_STEPS: usize = 12;
    let thinned = |points: &[Point]| -> Vec<Point> {
        let count = MOST_STEPS.min(points.len() - 1);
        (0..=count).map(|index| points[index * (points.len() - 1) / count.max(1)]).collect()
    };
    let (stroke, next) = (thinned(stroke), thinned(next));
    let cross = |a: Point, b: Point| a[0] * b[1] - a[1] * b[0];
    for (i, step) in steps(&stroke).enumerate() {
        for (j, other) in steps(&next).enumerate().skip(usize::from(i + 2 == stroke.len())) {
            let (offset, turn) = (between(stroke[i], next[j]), cross(step, other));
            let within = |share: f64| share * turn >= 0.0 && share.abs() < turn.abs();
            if within(cross(offset, other)) && within(cross(offset, step)) {
                let share = cross(offset, other) / turn;
                let crossing = [0, 1].map(|axis| stroke[i][axis] + share * step[axis]);
                let ring: Vec<Point> =
                    stroke[i + 1..].iter().chain(&next[..=j]).map(|&p| between(crossing, p)).collect();
                return ring.windows(2).map(|pair| cross(pair[0], pair[1])).sum::<f64>().abs() / 2.0;
            }
        }
    }
    0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(strokes: &[&[Point]]) -> SegmentedWord {
        let stroke = |points: &&[Point]| VelocityStroke {
            points: points.to_vec(),
            speeds: Vec::new(),
            pen_up: 0.0,
            source: None,
        };
        SegmentedWord { strokes: strokes.iter().map(stroke).collect(), timed: true }
    }

    #[test]
    fn a_loop_has_its_area_and_its_neighbours() {
        let up = [[0.0, 0.0], [2.0, 0.0], [2.0, -0.5]];
        let down = [[2.0, -0.5], [1.0, -0.5], [1.0, 1.0]];
        let [first, second] = Features::of(&word(&[&up, &down]))[..] else { panic!("two strokes went in") };
        assert_eq!((first.heights, first.length, first.loop_area), ([0.0, 0.5], 2.5, 0.5));
        assert_eq!(first.directions, [[1.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, 0.0], [0.0, -1.0]]);
        assert_eq!(first.neighbours, [[0.0, 0.0], [0.0, 0.0], [-1.0, 0.0], [-1.0, 0.0]]);
        assert_eq!((second.neighbours[1], second.loop_area), ([0.0, -1.0], 0.0));
        assert_eq!(Features::from_row(&first.row()).row(), first.row());
    }

    #[test]
    fn an_arch_is_no_loop() {
        assert_eq!(loop_area(&[[0.0, 0.0], [0.2, -1.0], [1.0, -2.0]], &[[1.0, -2.0], [1.8, -1.0], [2.0, 0.0]]), 0.0);
    }
}
