//! Lines and pages in word-sized pieces. Lengths are in writing sizes, of which a letter has about three in ink.

use std::borrow::Cow;

use super::geometry::{Body, Point, distances_along};
use super::{Bounds, Kind, Sample, Span, Stroke};

/// More ink than this is more than a word.
const LONGEST_WORD: f64 = 70.0;
/// In a line or page, a piece ends at the first lift of the pen after this much ink.
const USUAL_WORD: f64 = 30.0;
/// Less ink than this, such as a dot, stays with its neighbour.
const SHORTEST_WORD: f64 = 4.0;
/// In a line or page, a gap this wide lies between words.
const SPACE: f64 = 0.7;
/// A gap this wide lies between words however short the sample is.
const LEAP: f64 = 3.0;

struct Part {
    span: Span,
    bounds: Bounds,
    ink: f64,
}

/// The sample itself if it is a character or about one word; else its pieces in writing order.
pub(crate) fn words(sample: &Sample) -> Vec<Cow<'_, Sample>> {
    if sample.kind == Kind::Character {
        return vec![Cow::Borrowed(sample)];
    }
    let parts = parts(sample);
    let mut left: f64 = parts.iter().map(|part| part.ink).sum();
    let (space, longest) = if left > LONGEST_WORD { (SPACE, USUAL_WORD) } else { (LEAP, f64::INFINITY) };
    let (mut starts, mut ink, mut covered) = (vec![0], 0.0, None);
    for (index, part) in parts.iter().enumerate() {
        let ends = covered.is_some_and(|covered| gap(covered, part.bounds) > space || ink > longest);
        if ends && ink.min(left) >= SHORTEST_WORD {
            starts.push(index);
            (ink, covered) = (0.0, None);
        }
        let around = covered.into_iter().chain([part.bounds]).flat_map(|bounds| [bounds.low, bounds.high]);
        (covered, ink, left) = (Some(Bounds::of(around)), ink + part.ink, left - part.ink);
    }
    if starts.len() == 1 {
        return vec![Cow::Borrowed(sample)];
    }
    starts.push(parts.len());
    let spans = |ends: &[usize]| parts[ends[0]..ends[1]].iter().map(|part| part.span.clone()).collect();
    starts.windows(2).filter_map(|ends| sample.part(spans(ends))).map(Cow::Owned).collect()
}

/// The strokes, with those longer than any word cut up.
fn parts(sample: &Sample) -> Vec<Part> {
    let aspect = sample.ink.aspect();
    let square = |run: &Stroke| run.points.iter().map(|&[x, y]| [x, y * aspect]).collect();
    let mut runs: Vec<Vec<Point>> = sample.ink.strokes.iter().map(square).collect();
    let size = Body::of(runs.iter().map(Vec::as_slice)).size;
    runs.iter_mut().flatten().flatten().for_each(|value| *value /= size);
    let mut parts = Vec::new();
    for (stroke, points) in runs.iter().enumerate() {
        let (along, mut start) = (distances_along(points), 0);
        while start < points.len() {
            let is_long = along[points.len() - 1] - along[start] > LONGEST_WORD;
            let within = |distance: &&f64| !is_long || **distance - along[start] <= USUAL_WORD;
            let end = points.len().min(start + 2 + along[start + 1..].iter().take_while(within).count());
            let bounds = Bounds::of(points[start..end].iter().copied());
            parts.push(Part { span: Span { stroke, points: start..end }, bounds, ink: along[end - 1] - along[start] });
            start = end;
        }
    }
    parts
}

/// The room between two boxes. Accents stand above their word, so height counts half.
fn gap(a: Bounds, b: Bounds) -> f64 {
    let along = |axis: usize| (a.low[axis] - b.high[axis]).max(b.low[axis] - a.high[axis]);
    along(0).max(along(1) / 2.0)
}
