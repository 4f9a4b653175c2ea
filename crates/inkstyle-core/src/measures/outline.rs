//! How writing lies on the page: its slant, its lines and its gaps.

use super::facts::Series;
use super::movement::turns;
use crate::ink::geometry::Point;
use crate::ink::{Bounds, Kind, Sample};
use crate::math::{mean_and_deviation, median};
use crate::text::{Piece, pieces};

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

/// A sample's strokes in square units of `scale` tablet units.
pub(super) fn paths(sample: &Sample, scale: f64) -> Vec<Vec<Point>> {
    let aspect = sample.ink.aspect();
    sample
        .ink
        .strokes
        .iter()
        .map(|stroke| stroke.points.iter().map(|&[x, y]| [x / scale, y * aspect / scale]).collect())
        .collect()
}

/// The top and the foot of each downward movement that is at least `least` high.
fn downstrokes(paths: &[Vec<Point>], least: f64) -> Vec<[Point; 2]> {
    let of_path = |points: &Vec<Point>| {
        let turns = turns(&Vec::from_iter(points.iter().map(|point| point[1] - points[0][1])));
        let ends = Vec::from_iter(
            [0].into_iter().chain(turns.into_iter().map(|(at, _)| at)).chain([points.len() - 1]).map(|at| points[at]),
        );
        Vec::from_iter(ends.windows(2).filter(|pair| pair[1][1] - pair[0][1] >= least).map(|pair| [pair[0], pair[1]]))
    };
    paths.iter().flat_map(of_path).collect()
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
    pub fn of(sample: &Sample, scale: f64, size: f64) -> Self {
        let mut outline = Self::default();
        for [top, foot] in downstrokes(&paths(sample, scale), 0.3 * size) {
            outline.slants.add((top[0] - foot[0]).atan2(foot[1] - top[1]).to_degrees());
            outline.downstrokes.add(foot[1] - top[1]);
        }
        let lines = (sample.kind == Kind::Text).then(|| pieces(sample, None, Piece::Lines));
        for line in lines.iter().flat_map(|[lines, _]| lines) {
            outline.add_course(
                &Vec::from_iter(downstrokes(&paths(line, scale), 0.3 * size).into_iter().map(|[_, foot]| foot)),
                size,
            );
            let words = Vec::from_iter(pieces(line, None, Piece::Words)[0].iter().map(|word| paths(word, scale)));
            gaps(words.iter().map(|word| Bounds::of(word.iter().flatten().copied())))
                .for_each(|gap| outline.word_gaps.add(gap));
            words
                .iter()
                .flat_map(|word| gaps(word.iter().map(|path| Bounds::of(path.iter().copied()))))
                .for_each(|gap| outline.letter_gaps.add(gap));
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
