//! The paper's two analyses: each writer's words in two halves, joined by a tree and named by discriminants.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::index;
use serde::{Deserialize, Serialize};

use super::StrokeSettings;
use super::alphabet::{Alphabet, Histogram};
use super::tree::{Dendrogram, Leaf};
use crate::base::{Result, grouped, seeded, with_commas, zeros};
use crate::ink::splits::dealt;
use crate::ink::{Sample, SplitBy};
use crate::math::{Matrix, Scatter, weighted_means};

const WORDS_A_HALF: usize = 20;
/// The paper's statistics package could take no more.
const RANDOM_CELLS: usize = 40;
/// The scatter of words is shrunk halfway to a sphere.
const RIDGE: f32 = 1.0;

/// One writer's use of the alphabet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriterStrokes {
    /// The writer.
    pub id: Arc<str>,
    /// The number of words, after lines and pages were split.
    pub words: usize,
    /// Over all of the writer's text.
    pub histogram: Histogram,
    /// The half that the discriminants learn from and the half that they name, or why there are none.
    pub halves: Result<[Half; 2], Untested>,
}

/// Up to 20 of a writer's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Half {
    /// `even` or `odd`, or the session or task.
    pub name: Arc<str>,
    /// The number of words.
    pub words: usize,
    /// Their strokes.
    pub histogram: Histogram,
}

/// Why a writer has no two halves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Untested {
    /// There is one word only.
    #[error("only one word")]
    OneWord,
    /// Fewer than two sessions or tasks are named.
    #[error("no second {0}")]
    OnePart(SplitBy),
}

/// Whether each writer's halves find each other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OddEvenTest {
    /// The tested writers, as indices into [`StrokeAnalysis::writers`](super::StrokeAnalysis::writers). Empty unless
    /// at least two writers have halves.
    pub writers: Vec<usize>,
    /// The tree of their halves.
    pub dendrogram: Dendrogram,
    /// For each tested writer, whether the halves were joined to each other first.
    pub paired: Vec<bool>,
    /// For each tested writer, whom discriminants learnt on the first halves name for the second.
    pub named: Vec<usize>,
    /// With `paper`, the same on 40 random cells.
    pub named_on_random_cells: Option<Vec<usize>>,
}

/// A half's name, and its words as indices into its writer's.
pub(super) type Chosen = (Arc<str>, Vec<usize>);

/// 40 consecutive words from a seeded start, dealt in turn; or 20 from each of the two fullest sessions or tasks.
pub(super) fn choose(words: &[&Sample], settings: &StrokeSettings) -> Result<[Chosen; 2], Untested> {
    let mut random = seeded(settings.seed, &format!("halves of {}", words[0].writer));
    let mut consecutive = |mut all: Vec<usize>, count: usize| {
        all.drain(..random.random_range(0..=all.len().saturating_sub(count)));
        all.truncate(count);
        all
    };
    let Some(field) = settings.split_by else {
        let chosen = consecutive((0..words.len()).collect(), 2 * WORDS_A_HALF);
        let [odd, even] = dealt(&chosen, 2).try_into().map_err(|_| Untested::OneWord)?;
        return Ok([("even".into(), even), ("odd".into(), odd)]);
    };
    let mut parts =
        Vec::from_iter(grouped(words.iter().zip(0..).filter_map(|(word, index)| Some((field.of(word)?, index)))));
    parts.sort_by_key(|(_, words)| std::cmp::Reverse(words.len().min(WORDS_A_HALF)));
    let halves = parts.into_iter().take(2).map(|(name, words)| (name.clone(), consecutive(words, WORDS_A_HALF)));
    halves.collect::<Vec<_>>().try_into().map_err(|_| Untested::OnePart(field))
}

impl OddEvenTest {
    /// `usage` has a matrix for each half of each writer who has halves.
    pub(super) fn run(writers: &[WriterStrokes], usage: &[Matrix], settings: &StrokeSettings) -> Result<Self> {
        let (mut tested, mut leaves) = (Vec::new(), Vec::new());
        for (writer, WriterStrokes { id, halves, .. }) in writers.iter().enumerate() {
            tested.extend(halves.is_ok().then_some(writer));
            let leaf =
                |(half, Half { name, .. }): (usize, &Half)| Leaf { writer, half, name: format!("{id}-{name}").into() };
            leaves.extend(halves.iter().flatten().enumerate().map(leaf));
        }
        if tested.len() < 2 {
            return Ok(Self::default());
        }
        let dendrogram = Dendrogram::average_linkage(leaves, half_distances(usage, settings.paper)?);
        let mut paired = vec![false; tested.len()];
        for &[a, b] in dendrogram.merges.iter().map(|merge| &merge.children) {
            if a / 2 == b / 2 && a / 2 < tested.len() {
                paired[a / 2] = true;
            }
        }
        let name = |cells: &[usize]| -> Result<_> {
            Ok(discriminate(usage, cells)?.into_iter().map(|named| tested[named]).collect())
        };
        let random_cells =
            || index::sample(&mut seeded(settings.seed, "cells"), Alphabet::CELLS, RANDOM_CELLS).into_vec();
        let named = name(&(0..Alphabet::CELLS).collect::<Vec<_>>())?;
        let named_on_random_cells = settings.paper.then(|| name(&random_cells())).transpose()?;
        Ok(Self { writers: tested, dendrogram, paired, named, named_on_random_cells })
    }

    /// How many writers' halves were joined first.
    pub fn halves_paired(&self) -> usize {
        self.paired.iter().filter(|&&paired| paired).count()
    }

    /// How many writers the discriminants on all cells named.
    pub fn discriminant_correct(&self) -> usize {
        self.correct(&self.named)
    }

    /// With `paper`, how many writers the discriminants on 40 random cells named.
    pub fn random_cells_correct(&self) -> Option<usize> {
        self.named_on_random_cells.as_ref().map(|named| self.correct(named))
    }

    fn correct(&self, named: &[usize]) -> usize {
        self.writers.iter().zip(named).filter(|(writer, named)| writer == named).count()
    }
}

/// For each half the mean of its words' style vectors over some cells, and the deviations of all words from those
/// means. A word counts by its number of strokes.
fn means_and_deviations<'a>(
    halves: impl Iterator<Item = &'a Matrix> + Clone,
    cells: &[usize],
) -> Result<(Matrix, Matrix)> {
    let mut deviations = Matrix::try_zeros(halves.clone().map(Matrix::rows).sum(), cells.len(), "counts of strokes")?;
    let (mut means, mut row) = (Vec::new(), 0);
    for usage in halves {
        let strokes: Vec<(usize, f32)> = usage.iter_rows().map(|word| word.iter().sum()).enumerate().collect();
        let root = |word: usize, i: usize| (usage[(word, cells[i])] / strokes[word].1.max(1.0)).sqrt();
        let words = Matrix::from_fn(usage.rows(), cells.len(), root);
        let mean = weighted_means(&words, std::slice::from_ref(&strokes)).into_values();
        for (word, (_, strokes)) in words.iter_rows().zip(&strokes) {
            let values = word.iter().zip(&mean).map(|(value, mean)| (value - mean) * strokes.sqrt());
            deviations.row_mut(row).iter_mut().zip(values).for_each(|(deviation, value)| *deviation = value);
            row += 1;
        }
        means.push(mean);
    }
    Ok((Matrix::from_rows(cells.len(), means), deviations))
}

/// The distance from each half to each later one. Nothing here knows which halves belong together.
fn half_distances(halves: &[Matrix], paper: bool) -> Result<Vec<f32>> {
    let (means, deviations) = means_and_deviations(halves.iter(), &Vec::from_iter(0..Alphabet::CELLS))?;
    // Directions in which the words of one half vary count for less.
    let scatter = if paper { Scatter::sphere() } else { Scatter::new(deviations, RIDGE) };
    // An unusual hand's halves lie farther apart than two plain hands do, so distance shrinks away from the centre.
    let (centre, mut scales) = (Matrix::new(1, Alphabet::CELLS, means.column_means()), Vec::new());
    scatter.squared_distances(&means, &centre, |_, square| {
        scales.push(if paper { 1.0 } else { square[0].max(1e-9).powf(-0.25) })
    });
    let count = halves.len() as u128;
    let mut distances =
        zeros(count * (count - 1) / 2, || format!("the tree of {} writers", with_commas(halves.len() / 2)))?;
    let mut unfilled = distances.iter_mut();
    scatter.squared_distances(&means, &means, |half, squares| {
        for ((square, scale), distance) in squares.iter().zip(&scales).skip(half + 1).zip(&mut unfilled) {
            *distance = (square * (scales[half] * scale)).sqrt();
        }
    });
    Ok(distances)
}

/// One vector a writer has no scatter within writers, so the discriminants learn from the single words.
fn discriminate(halves: &[Matrix], cells: &[usize]) -> Result<Vec<usize>> {
    let (asked, _) = means_and_deviations(halves.iter().skip(1).step_by(2), cells)?;
    let (learnt, deviations) = means_and_deviations(halves.iter().step_by(2), cells)?;
    let mut named = Vec::new();
    Scatter::new(deviations, RIDGE).squared_distances(&asked, &learnt, |_, squares| {
        named.extend((0..squares.len()).min_by(|&a, &b| squares[a].total_cmp(&squares[b])));
    });
    Ok(named)
}
