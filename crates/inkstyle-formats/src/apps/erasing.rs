//! A page whose eraser is recorded as strokes of its own, which cover the ink under them.

use inkstyle_core::ink::{Bounds, Stroke};

use crate::draft::Findings;
use crate::fault::Fault;
use crate::points::Layout;
use crate::time::{MILLISECONDS, TimeSteps};

/// The most pairs of an inked point and a step of an eraser that are tried on one page: about a second's work.
const MOST_PAIRS: usize = 300_000_000;

/// x, y, time and pressure; NaN where unknown.
pub type Point = [f64; 4];

#[derive(Default)]
pub struct Page {
    strokes: Vec<(Bounds, Vec<Point>)>,
    pairs: usize,
}

fn bounds(points: &[Point]) -> Bounds {
    Bounds::of(points.iter().map(|&[x, y, ..]| [x, y]))
}

impl Page {
    pub fn draw(&mut self, points: Vec<Point>) {
        self.strokes.extend((!points.is_empty()).then(|| (bounds(&points), points)));
    }

    /// Takes out the ink within half of `width` of a path.
    pub fn erase_along(&mut self, path: &[Point], width: f64) -> Result<(), Fault> {
        let is_near = |[x, y, ..]: Point, [from, to]: [Point; 2]| {
            let ([x, y], [dx, dy]) = ([x - from[0], y - from[1]], [to[0] - from[0], to[1] - from[1]]);
            let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
            (x - along * dx).powi(2) + (y - along * dy).powi(2) <= (width / 2.0).powi(2)
        };
        let steps = || (0..path.len()).map(|at| [path[at.saturating_sub(1)], path[at]]);
        self.erase(path, width / 2.0, |point| steps().any(|step| is_near(point, step)))
    }

    /// Takes out the ink that a path goes around.
    pub fn erase_within(&mut self, path: &[Point]) -> Result<(), Fault> {
        let crosses = |[x, y, ..]: Point, a: &Point, b: &Point| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        };
        let sides = || path.iter().zip(path.iter().cycle().skip(1));
        self.erase(path, 0.0, |point| sides().filter(|(a, b)| crosses(point, a, b)).count() % 2 == 1)
    }

    fn erase(&mut self, path: &[Point], reach: f64, covers: impl Fn(Point) -> bool) -> Result<(), Fault> {
        let eraser = bounds(path);
        for (around, points) in std::mem::take(&mut self.strokes) {
            let is_apart = (0..2).any(|axis| {
                around.low[axis] > eraser.high[axis] + reach || around.high[axis] < eraser.low[axis] - reach
            });
            self.pairs += if is_apart { 1 } else { points.len() * path.len() };
            if self.pairs > MOST_PAIRS {
                return Err(Fault::new(0, "the page has more erasing than the limit"));
            } else if is_apart {
                self.strokes.push((around, points));
            } else {
                points.split(|&point| covers(point)).for_each(|left| self.draw(left.to_vec()));
            }
        }
        Ok(())
    }

    /// Adds the page as a sample, unless it is blank.
    pub fn add_to(self, findings: &mut Findings, line: u32, resolution: Option<f64>) {
        let mut steps = TimeSteps::default();
        self.strokes.iter().for_each(|(_, points)| steps.observe(points.iter().map(|point| point[2])));
        let ticks = steps.ticks(MILLISECONDS);
        let layout = Layout { width: 4, x: 0, y: 1, time: Some(2), pressure: Some(3), others: Vec::new(), ticks };
        let strokes: Vec<Stroke> =
            self.strokes.iter().map(|(_, points)| layout.stroke(points.as_flattened())).collect();
        if !strokes.is_empty() {
            let mut draft = findings.draft(line);
            (draft.sample.ink.strokes, draft.sample.ink.resolution) = (strokes, resolution.map(|units| [units; 2]));
            findings.add(Ok(draft));
        }
    }
}
