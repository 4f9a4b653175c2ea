//! Cut letters as examples of their form, free of what their neighbours add.

use super::Letter;
use super::lines::strokes_in_lines;
use crate::ink::{Bounds, Sample, Span};

/// A letter that is less sure than this is left out of a study.
const CONFIDENT: f32 = 0.5;
/// In writing sizes, how far a letter's own ink may reach to the left and to the right of its downstrokes.
const REACH: [f64; 2] = [0.15, 0.3];

fn is_joined(first: &Letter, second: &Letter) -> bool {
    first.spans.iter().any(|a| second.spans.iter().any(|b| (a.stroke, a.points.end) == (b.stroke, b.points.start)))
}

/// How many neighbours within a word are written without lifting the pen, and how many there are.
pub(crate) fn joins(letters: &[Letter]) -> [usize; 2] {
    let is_letter = |letter: &Letter| letter.label.starts_with(char::is_alphabetic);
    let pairs = letters.windows(2).filter(|pair| !pair[1].starts_word && pair.iter().all(is_letter));
    [pairs.clone().filter(|pair| is_joined(&pair[0], &pair[1])).count(), pairs.count()]
}

/// The confident letters and digits of a text, each after its number, without the ligatures that lead into and out of them.
pub(crate) fn forms(letters: &[Letter], text: &Sample) -> Vec<(usize, Sample)> {
    let strokes = strokes_in_lines(&text.ink);
    let trimmed = |(at, letter): (usize, &Letter)| {
        let has_ligature = letters[at.saturating_sub(1)..letters.len().min(at + 2)]
            .windows(2)
            .any(|pair| is_joined(&pair[0], &pair[1]));
        let mut letter = letter.clone();
        let points = |span: &Span| &strokes[span.stroke].points[span.points.clone()];
        let body =
            letter.spans.iter().filter(|span| !strokes[span.stroke].is_mark).flat_map(|span| points(span).windows(2));
        let falling = Vec::from_iter(
            body.filter(|ends| ends[1][1] - ends[0][1] > 0.5 * (ends[1][0] - ends[0][0]).max(0.0)).flatten().copied(),
        );
        let core = Bounds::of(falling.iter().copied());
        for span in
            letter.spans.iter_mut().filter(|span| has_ligature && !falling.is_empty() && !strokes[span.stroke].is_mark)
        {
            let (first, last) = (
                points(span).iter().position(|point| point[0] >= core.low[0] - REACH[0]),
                points(span).iter().rposition(|point| point[0] <= core.high[0] + REACH[1]),
            );
            if let Some((first, last)) = first.zip(last).filter(|(first, last)| first < last) {
                span.points = span.points.start + first..span.points.start + last + 1;
            }
        }
        letter
    };
    let trimmed = Vec::from_iter(letters.iter().enumerate().map(trimmed));
    let is_wanted = |letter: &Letter| letter.confidence >= CONFIDENT && letter.label.starts_with(char::is_alphanumeric);
    let samples = Letter::samples(&trimmed, text).into_iter().enumerate().filter(|&(at, _)| is_wanted(&letters[at]));
    // A shape needs nothing but the places, and a study has very many letters.
    let bare = |sample: Sample| Sample { ink: sample.ink.bare(), parent: None, ..sample };
    samples.filter_map(|(at, sample)| Some((at, bare(sample?)))).collect()
}
