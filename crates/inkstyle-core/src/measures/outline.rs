//! How writing lies on the page: its slant, its lines and its gaps.

use super::movement::turns;
use super::series::Series;
use crate::ink::geometry::Point;
use crate::ink::{Bounds, Ink, Kind, Sample, Stroke};
use crate::math::{mean_and_deviation, median};
use crate::text::words_in_lines;

/// The feet of downstrokes that show a line's course.
const FEWEST_FEET: usize = 5;

#[derive(Default)]
pub(super) struct Outline {
    /// For each downstroke: degrees to the right of upright, and its height.
    pub slants: Series,
    pub downstrokes: Series,
    /// For each line: the degrees by which it rises, and how far the feet of its letters stray from it.
    pub slopes: Series,
    pub wobbles: Series,
    /// From left to right, between words and between the strokes of one word.
    pub word_gaps: Series,
    pub letter_gaps: Series,
}

/// Some of an ink's strokes or hover in square units of `scale` tablet units.
pub(super) fn paths<'a>(ink: &Ink, runs: impl IntoIterator<Item = &'a Stroke>, scale: f64) -> Vec<Vec<Point>> {
    let [across, down] = [1.0 / scale, ink.aspect() / scale];
    runs.into_iter().map(|run| run.points.iter().map(|&[x, y]| [x * across, y * down]).collect()).collect()
}

/// The top and the foot of each downward movement that is at least `least` high.
fn downstrokes(points: &[Point], least: f64) -> Vec<[Point; 2]> {
    let turns = turns(&Vec::from_iter(points.iter().map(|point| point[1] - points[0][1])));
    let ends = Vec::from_iter(
        [0].into_iter().chain(turns.into_iter().map(|(at, _)| at)).chain([points.len() - 1]).map(|at| points[at]),
    );
    Vec::from_iter(ends.windows(2).filter(|pair| pair[1][1] - pair[0][1] >= least).map(|pair| [pair[0], pair[1]]))
}

/// The gaps that some boxes leave from left to right.
fn gaps(boxes: impl Iterator<Item = Bounds>) -> impl Iterator<Item = f64> {
    let (mut boxes, mut right) = (Vec::from_iter(boxes), f64::NAN);
    boxes.sort_by(|a, b| a.low[0].total_cmp(&b.low[0]));
    let gap = move |bounds: Bounds| {
        let further = right.max(bounds.high[0]);
        bounds.low[0] - std::mem::replace(&mut right, further)
    };
    boxes.into_iter().map(gap).filter(|&gap| gap > 0.0)
}

impl Outline {
    /// `size` is the writing's, in the same units as the result.
    pub fn of(sample: &Sample, strokes: &[Vec<Point>], size: f64) -> Self {
        let mut outline = Self::default();
        let falls = Vec::from_iter(strokes.iter().map(|stroke| downstrokes(stroke, 0.3 * size)));
        for [top, foot] in falls.iter().flatten() {
            outline.slants.add((top[0] - foot[0]).atan2(foot[1] - top[1]).to_degrees());
            outline.downstrokes.add(foot[1] - top[1]);
        }
        let around = |word: &[usize]| Bounds::of(word.iter().flat_map(|&stroke| &strokes[stroke]).copied());
        for line in (sample.kind == Kind::Text).then(|| words_in_lines(&sample.ink)).iter().flatten() {
            let mut own = line.concat();
            own.sort_unstable();
            outline.add_course(
                &Vec::from_iter(own.iter().flat_map(|&stroke| &falls[stroke]).map(|[_, foot]| *foot)),
                size,
            );
            outline.word_gaps.extend(gaps(line.iter().map(|word| around(word))));
            outline.letter_gaps.extend(line.iter().flat_map(|word| gaps(word.chunks(1).map(around))));
        }
        outline
    }

    /// Fits a line to the feet by medians (Theil and Sen), which descenders do not pull down.
    fn add_course(&mut self, feet: &[Point], size: f64) {
        let rises = feet
            .iter()
            .zip(&feet[feet.len() / 2..])
            .filter(|(a, b)| b[0] - a[0] > size)
            .map(|(a, b)| (b[1] - a[1]) / (b[0] - a[0]));
        let Some(slope) = median(rises).filter(|_| feet.len() >= FEWEST_FEET) else { return };
        let levels = feet.iter().map(|[x, y]| y - slope * x);
        let usual = median(levels.clone()).unwrap_or(0.0);
        self.slopes.add(-slope.atan().to_degrees());
        self.wobbles.add(mean_and_deviation(levels.filter(|level| (level - usual).abs() < 0.5 * size)).1);
    }
}
