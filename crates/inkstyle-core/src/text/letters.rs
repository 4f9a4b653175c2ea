//! The letters, words and lines of a text as samples of their own.

use std::sync::Arc;

use serde::Deserialize;

use super::Letter;
use super::lines::{Run, length, strokes_in_lines};
use crate::base::grouped;
use crate::ink::{Bounds, Ink, Kind, LetterPlace, Sample, Span};

/// In writing sizes: a gap between words, and the height from which a stroke is a drawing.
const SPACE: f64 = 0.6;
const DRAWING: f64 = 5.0;

impl Letter {
    /// Each of a text's `letters` as a character sample, whose parent has its place in its word.
    pub fn samples(letters: &[Self], text: &Sample) -> Vec<Option<Sample>> {
        let mut samples = Vec::new();
        for word in letters.chunk_by(|_, next| !next.starts_word) {
            let spelt: Arc<str> = String::from_iter(word.iter().map(|letter| &*letter.label)).into();
            for (position, letter) in word.iter().enumerate() {
                let neighbours = [position.wrapping_sub(1), position + 1].map(|at| Some(word.get(at)?.label.clone()));
                let id = format!("{}/{}", text.id, samples.len() + 1);
                let sample = text.part(letter.spans.clone()).map(|part| Sample {
                    id,
                    kind: Kind::Character,
                    label: Some(letter.label.clone()),
                    ..part
                });
                samples.push(sample.map(|mut sample| {
                    sample.parent.iter_mut().for_each(|parent| {
                        parent.place =
                            Some(LetterPlace { word: spelt.clone(), position, neighbours: neighbours.clone() })
                    });
                    sample
                }));
            }
        }
        samples
    }
}

/// The letter that has a recorded stroke's point.
pub(crate) fn owner(letters: &[Letter], [stroke, point]: [usize; 2]) -> Option<usize> {
    letters
        .iter()
        .position(|letter| letter.spans.iter().any(|span| span.stroke == stroke && span.points.contains(&point)))
}

/// What a page is cut into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Piece {
    /// Lines of text.
    Lines,
    /// Words.
    Words,
}

/// A text's lines or words, and apart from them its drawings. Given its `letters`, the pieces get their labels.
pub fn pieces(text: &Sample, letters: Option<&[Letter]>, piece: Piece) -> [Vec<Sample>; 2] {
    let runs = strokes_in_lines(&text.ink);
    let whole =
        |runs: &[&Run]| Vec::from_iter(runs.iter().map(|run| Span { stroke: run.stroke, points: 0..run.points.len() }));
    let (labelled, drawings) = match letters {
        Some(letters) => (by_letters(letters, &runs, piece), Vec::new()),
        None => {
            let (lines, drawn) = lines_and_drawings(&runs);
            let groups =
                lines.into_iter().flat_map(|line| if piece == Piece::Words { by_gaps(line) } else { vec![line] });
            (
                groups.map(|group| (whole(&group), None)).collect(),
                drawn.chunks(1).map(|run| (whole(run), None)).collect(),
            )
        }
    };
    let noun = if piece == Piece::Lines { "line" } else { "word" };
    [(labelled, noun), (drawings, "drawing")].map(|(groups, noun)| {
        let sample = |((mut spans, label), number): ((Vec<Span>, _), usize)| {
            spans.sort_by_key(|span| (span.stroke, span.points.start));
            spans.dedup_by(|next, last| {
                (last.stroke, last.points.end) == (next.stroke, next.points.start) && {
                    last.points.end = next.points.end;
                    true
                }
            });
            Some(Sample { id: format!("{}/{noun}{number}", text.id), label, ..text.part(spans)? })
        };
        groups.into_iter().zip(1..).filter_map(sample).collect()
    })
}

fn lines_and_drawings(runs: &[Run]) -> (Vec<Vec<&Run>>, Vec<&Run>) {
    let (drawn, written): (_, Vec<&Run>) =
        runs.iter().partition(|run| Bounds::of(run.points.iter().copied()).height() > DRAWING);
    (grouped(written.into_iter().map(|run| (run.line, run))).into_values().collect(), drawn)
}

/// For each line and each of its words, the numbers of their strokes. Drawings are left out.
pub(crate) fn words_in_lines(ink: &Ink) -> Vec<Vec<Vec<usize>>> {
    let numbers = |word: Vec<&Run>| word.iter().map(|run| run.stroke).collect();
    lines_and_drawings(&strokes_in_lines(ink))
        .0
        .into_iter()
        .map(|line| by_gaps(line).into_iter().map(numbers).collect())
        .collect()
}

fn by_letters(letters: &[Letter], runs: &[Run], piece: Piece) -> Vec<(Vec<Span>, Option<Arc<str>>)> {
    let line = |letter: &Letter| letter.spans.first().map(|span| runs[span.stroke].line);
    let group = |letters: &[Letter]| {
        let label = String::from_iter(
            letters.iter().flat_map(|letter| [if letter.starts_word { " " } else { "" }, &letter.label]),
        );
        (letters.iter().flat_map(|letter| letter.spans.clone()).collect(), Some(label.trim().into()))
    };
    letters
        .chunk_by(|last, next| line(last) == line(next) && !(piece == Piece::Words && next.starts_word))
        .map(group)
        .collect()
}

/// A line's strokes by word. Where letters stand far apart, as in print, a space must be wider than those gaps.
fn by_gaps(mut line: Vec<&Run>) -> Vec<Vec<&Run>> {
    let bounds = |run: &Run| Bounds::of(run.points.iter().copied());
    line.sort_by(|a, b| bounds(a).low[0].total_cmp(&bounds(b).low[0]));
    let mut right = f64::INFINITY;
    let gap = |run: &&Run| {
        let gap = bounds(run).low[0] - right;
        right = if right.is_finite() { right.max(bounds(run).high[0]) } else { bounds(run).high[0] };
        gap
    };
    let gaps = Vec::from_iter(line.iter().map(gap));
    let is_print = line.iter().map(|run| length(&run.points)).sum::<f64>() < 3.0 * line.len() as f64;
    let usual = crate::math::median(gaps.iter().copied().filter(|&gap| gap > 0.0 && is_print)).unwrap_or(0.0);
    let mut words: Vec<Vec<&Run>> = Vec::new();
    for (run, gap) in line.into_iter().zip(gaps) {
        match words.last_mut().filter(|_| gap <= SPACE.max(1.8 * usual)) {
            Some(word) => word.push(run),
            None => words.push(vec![run]),
        }
    }
    words
}
