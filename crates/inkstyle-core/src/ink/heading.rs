//! Which way text runs, to notice ink that was read sideways.

use serde::{Deserialize, Serialize};

use super::geometry::{Point, between, distances_along, norm};
use super::{Bounds, Recording};

/// The ink in one stretch, as a multiple of a stroke's thickness: about a letter or two.
const STRETCH: f64 = 4.0;
/// The share of the steps from one stretch to the next that go one way, in text that runs that way.
const MOST_STEPS: f64 = 0.65;

/// Evidence of the way that some text runs. That of several samples can be added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// The steps from one stretch of ink to the next, and those that go mainly down and mainly up.
    steps: [u32; 3],
    /// How far the strokes end to the right of their starts, in thicknesses.
    rightwards: f64,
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
    /// Of one sample of text.
    pub fn of(ink: &Recording) -> Self {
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
                        heading + Self { steps: [1, (y > x.abs()).into(), (-y > x.abs()).into()], rightwards: 0.0 };
                }
                (sum, inked) = ([0.0; 2], 0.0);
            }
        }
        heading.rightwards =
            strokes.iter().map(|points| points[points.len() - 1][0] - points[0][0]).sum::<f64>() / thickness;
        heading
    }

    /// `None` unless the text runs vertically, in at least `fewest` steps.
    pub fn sideways(self, fewest: u32) -> Option<Sideways> {
        let [all, down, up] = self.steps;
        // Strokes mostly end below their starts. In upright text that is turned to run down, below is to the left.
        (all >= fewest && f64::from(down.max(up)) >= MOST_STEPS * f64::from(all))
            .then_some(Sideways { runs_down: down > up, is_mirrored: (down > up) == (self.rightwards > 0.0) })
    }
}

impl std::ops::Add for Heading {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            steps: [0, 1, 2].map(|way| self.steps[way] + other.steps[way]),
            rightwards: self.rightwards + other.rightwards,
        }
    }
}
