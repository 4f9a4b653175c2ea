//! Which way text runs and characters stand, to notice ink that was read sideways or upside down.

use serde::{Deserialize, Serialize};

use super::geometry::{Point, between, distances_along, norm, steps};
use super::{Bounds, Recording};

/// The ink in one stretch, as a multiple of a stroke's thickness: about a letter or two.
const STRETCH: f64 = 4.0;
/// The share of the steps from one stretch to the next that go one way, in text that runs that way.
const MOST_STEPS: f64 = 0.65;

/// The share of characters' strokes that rise, from which they are upside down. In upright corpora it is about 3%.
const MOST_RISING: f64 = 0.75;

/// Evidence of the way that some ink lies. That of several samples can be added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// The steps from one stretch of ink to the next, and those that go mainly down and mainly up.
    steps: [u32; 3],
    /// How far the pen turns clockwise, less how far it turns the other way, in radians.
    clockwise: f64,
    /// The characters' strokes that end clearly below their starts, and clearly above.
    slopes: [u32; 2],
}

/// How text that runs vertically lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sideways {
    /// Whether it runs down the page, and not up.
    pub runs_down: bool,
    /// Whether it seems to be a mirror image too, which no turn can mend.
    pub is_mirrored: bool,
}

impl Heading {
    /// Of one character.
    pub fn of_character(ink: &Recording) -> Self {
        let mut heading = Self::default();
        for points in ink.strokes.iter().map(|stroke| &stroke.points) {
            let fall = points[points.len() - 1][1] - points[0][1];
            if fall.abs() > 0.3 * Bounds::of(points.iter().copied()).longer_side() {
                heading.slopes[usize::from(fall < 0.0)] += 1;
            }
        }
        heading
    }

    /// Of one sample of text.
    pub fn of_text(ink: &Recording) -> Self {
        let frame = ink.frame();
        let strokes: Vec<Vec<Point>> = ink.strokes.iter().map(|stroke| frame.fit(stroke).collect()).collect();
        let distances: Vec<Vec<f64>> = strokes.iter().map(|points| distances_along(points)).collect();
        let (mut weighted, mut length) = (0.0, 0.0);
        for (points, along) in strokes.iter().zip(&distances) {
            // The lesser side of a stroke's box is a letter's size whichever way the text runs; a line has next to none.
            let bounds = Bounds::of(points.iter().copied());
            weighted += along[along.len() - 1] * (bounds.width().min(bounds.height()) + 0.1 * bounds.longer_side());
            length += along[along.len() - 1];
        }
        let (thickness, mut heading) = ((weighted / length).max(1e-6), Self::default());
        let (mut sum, mut inked, mut last) = ([0.0; 2], 0.0, None);
        for pair in strokes.iter().flat_map(|points| points.windows(2)) {
            let step = norm(between(pair[0], pair[1]));
            (sum, inked) = ([0, 1].map(|axis| sum[axis] + step * pair[1][axis]), inked + step);
            if inked >= STRETCH * thickness {
                let centre = sum.map(|sum| sum / inked);
                if let Some([x, y]) = last.replace(centre).map(|last| between(last, centre)) {
                    heading =
                        heading + Self { steps: [1, (y > x.abs()).into(), (-y > x.abs()).into()], ..Self::default() };
                }
                (sum, inked) = ([0.0; 2], 0.0);
            }
        }
        heading.clockwise = strokes.iter().map(|points| turning(points)).sum();
        heading
    }

    /// Whether at least `fewest` strokes of characters show them upside down: all common scripts are written downwards.
    pub fn is_upside_down(self, fewest: u32) -> bool {
        let [falling, rising] = self.slopes;
        falling + rising >= fewest && f64::from(rising) >= MOST_RISING * f64::from(falling + rising)
    }

    /// `None` unless the text runs vertically, in at least `fewest` steps.
    pub fn sideways(self, fewest: u32) -> Option<Sideways> {
        let [all, down, up] = self.steps;
        // The loops of Latin script turn anticlockwise for 99 of 100 writers, and only a mirror changes that.
        (all >= fewest && f64::from(down.max(up)) >= MOST_STEPS * f64::from(all))
            .then_some(Sideways { runs_down: down > up, is_mirrored: self.clockwise > 0.0 })
    }
}

/// The sum of a stroke's turns. Those past a right angle are cusps, whose sense is chance.
fn turning(points: &[Point]) -> f64 {
    let moves = steps(points).filter(|step| *step != [0.0; 2]);
    let turn = |([x, y], [dx, dy]): (Point, Point)| {
        Some(x * dx + y * dy).filter(|&along| along > 0.0).map(|along| (x * dy - y * dx).atan2(along))
    };
    moves.clone().zip(moves.skip(1)).filter_map(turn).sum()
}

impl std::ops::Add for Heading {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            steps: [0, 1, 2].map(|way| self.steps[way] + other.steps[way]),
            clockwise: self.clockwise + other.clockwise,
            slopes: [0, 1].map(|way| self.slopes[way] + other.slopes[way]),
        }
    }
}
