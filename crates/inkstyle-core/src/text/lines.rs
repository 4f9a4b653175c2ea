//! Text in the order of reading: line by line, upright, with late dots, bars and accents moved to their place.
//! Lengths are in writing sizes.

use crate::ink::geometry::{Body, Point, between, norm, steps};
use crate::ink::{Bounds, Recording};

/// A stroke whose top lies this far below the middle of a line, back to the left, starts the next line.
const BELOW_THE_LINE: f64 = 0.85;
/// A dot or a comma does so only from this far below.
const FAR_BELOW: f64 = 2.0;
/// A stroke is late if its middle lies this far left of the rightmost ink, and it has no more ink than a long bar.
const LEFT_BEHIND: f64 = 0.9;
const LONGEST_MARK: f64 = 4.5;
/// A stroke no larger than this is a dot.
const DOT: f64 = 0.4;
/// The latest ink, by which a line's middle is judged.
const RECENT_INK: f64 = 12.0;

/// Some points of one stroke.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub stroke: usize,
    /// The index of its first point in the stroke; past 0, it goes on after a mark.
    pub first: usize,
    pub points: Vec<Point>,
    pub line: usize,
    /// Whether it was added to earlier ink.
    pub is_mark: bool,
}

/// A line as far as it is written.
struct Line {
    /// The y of its recent ink, and how much ink that rests on.
    middle: f64,
    ink: f64,
    left: f64,
    right: f64,
}

pub(super) fn length(points: &[Point]) -> f64 {
    steps(points).map(norm).sum()
}

/// Each stroke whole, in the order of writing.
pub(super) fn strokes_in_lines(ink: &Recording) -> Vec<Run> {
    let frame = ink.frame();
    let mut strokes: Vec<Vec<Point>> = ink.strokes.iter().map(|stroke| frame.fit(stroke).collect()).collect();
    let size = Body::of(strokes.iter().map(Vec::as_slice)).size.max(1e-3);
    strokes.iter_mut().flatten().flatten().for_each(|value| *value /= size);
    let mut runs = in_lines(strokes);
    // Least squares of dx on dy over the steep downward steps.
    let steep = runs.iter().flat_map(|run| steps(&run.points)).filter(|[x, y]| *y > 0.0 && x.abs() < 1.5 * y);
    let (across, down) = steep.fold((0.0, 1.0), |(across, down), [x, y]| (across + x, down + y));
    runs.iter_mut().flat_map(|run| &mut run.points).for_each(|[x, y]| *x -= across / down * *y);
    find_marks(&mut runs);
    runs
}

fn in_lines(strokes: Vec<Vec<Point>>) -> Vec<Run> {
    let mut lines: Vec<Line> = Vec::new();
    let place = |(stroke, points): (usize, Vec<Point>)| {
        let (bounds, ink) = (Bounds::of(points.iter().copied()), length(&points));
        let [x, y] = bounds.centre();
        let over = |line: &Line| (line.left - 0.5..line.right + 0.5).contains(&x);
        let earlier = (0..lines.len())
            .filter(|&at| over(&lines[at]))
            .min_by(|&a, &b| (lines[a].middle - y).abs().total_cmp(&(lines[b].middle - y).abs()));
        let went_back = |line: &usize| {
            ink < LONGEST_MARK
                && *line + 1 < lines.len()
                && lines.last().is_some_and(|last| y < last.middle - FAR_BELOW)
        };
        if let Some(line) = earlier.filter(went_back).filter(|&line| (lines[line].middle - y).abs() < 1.5) {
            return Run { stroke, first: 0, points, line, is_mark: true };
        }
        let is_new = |last: &Line| {
            let below = if ink < 1.0 || last.ink < 1.0 { FAR_BELOW } else { BELOW_THE_LINE };
            (bounds.low[1] > last.middle + below && bounds.low[0] < last.right - 0.3)
                || (bounds.high[1] < last.middle - 1.5 * FAR_BELOW)
        };
        if lines.last().is_none_or(is_new) {
            lines.push(Line { middle: y, ink: 0.0, left: bounds.low[0], right: bounds.high[0] });
        }
        let line = lines.len() - 1;
        let own = &mut lines[line];
        for pair in points.windows(2) {
            let step = norm(between(pair[0], pair[1]));
            own.ink = (own.ink + step).min(RECENT_INK.max(step));
            own.middle += step / own.ink.max(1e-9) * (pair[1][1] - own.middle);
        }
        (own.left, own.right) = (own.left.min(bounds.low[0]), own.right.max(bounds.high[0]));
        Run { stroke, first: 0, points, line, is_mark: false }
    };
    strokes.into_iter().enumerate().map(place).collect()
}

fn find_marks(runs: &mut [Run]) {
    let mut before: Option<(usize, f64, f64)> = None;
    for run in runs.iter_mut().filter(|run| !run.is_mark) {
        let bounds = Bounds::of(run.points.iter().copied());
        let [x, y] = bounds.centre();
        if let Some((_, right, middle)) = before.filter(|&(line, ..)| line == run.line) {
            let is_late = x < right - LEFT_BEHIND && length(&run.points) < LONGEST_MARK;
            run.is_mark = is_late || (bounds.longer_side() < DOT && x < right + 0.1 && y < middle - 0.3);
        }
        if !run.is_mark {
            let right = before
                .filter(|&(line, ..)| line == run.line)
                .map_or(bounds.high[0], |(_, right, _)| right.max(bounds.high[0]));
            before = Some((run.line, right, y));
        }
    }
}

/// The same with each mark after the downstroke that it stands over, under or across.
pub(super) fn with_marks_in_place(strokes: &[Run]) -> Vec<Run> {
    /// The strokes before a mark among which its place is looked for.
    const LOOKED_BACK: usize = 120;
    let mut places: Vec<Vec<(usize, &Run)>> = vec![Vec::new(); strokes.len()];
    for mark in strokes.iter().filter(|run| run.is_mark) {
        let centre = Bounds::of(mark.points.iter().copied()).centre();
        let hosts =
            strokes[..mark.stroke].iter().rev().filter(|run| !run.is_mark && run.line == mark.line).take(LOOKED_BACK);
        let off = |&(host, at): &(&Run, usize)| {
            let [x, y] = between(centre, host.points[at]);
            x * x + 0.15 * y * y
        };
        let points = hosts.flat_map(|host| (0..host.points.len()).map(move |at| (host, at)));
        let (host, at) = points.min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or((&strokes[0], 0));
        places[host.stroke].push((next_foot(&host.points, at), mark));
    }
    let mut runs = Vec::new();
    for (host, mut marks) in strokes.iter().zip(places).filter(|(run, _)| !run.is_mark) {
        marks.sort_by_key(|&(at, _)| at);
        let mut first = 0;
        for together in marks.chunk_by(|a, b| a.0 == b.0) {
            runs.push(Run { first, points: host.points[first..=together[0].0].to_vec(), ..*host });
            runs.extend(together.iter().map(|&(_, mark)| mark.clone()));
            first = together[0].0;
        }
        if marks.is_empty() || first + 1 < host.points.len() {
            runs.push(Run { first, points: host.points[first..].to_vec(), ..*host });
        }
    }
    runs
}

/// From a point on, the lowest one before the pen rises again; or the last, if that is near.
fn next_foot(points: &[Point], from: usize) -> usize {
    let (mut top, mut foot) = (points[from][1], from);
    for (at, &[x, y]) in points.iter().enumerate().skip(from) {
        let has_fallen = points[foot][1] > top + 0.15;
        if (has_fallen && y < points[foot][1] - 0.1) || x > points[from][0] + 0.8 {
            return foot.max(1).min(points.len() - 1);
        } else if !has_fallen && y < top {
            (top, foot) = (y, at);
        } else if y >= points[foot][1] {
            foot = at;
        }
    }
    points.len() - 1
}
