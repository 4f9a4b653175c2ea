//! The paper's two analyses: each writer's words in two halves, joined by a tree and named by discriminants.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::index;
use serde::{Deserialize, Serialize};

use super::alphabet::{Alphabet, Histogram};
use super::analysis::StrokeSettings;
use super::tree::{Dendrogram, Leaf};
use super::writer::WriterStrokes;
use crate::base::{Matrix, seeded};
use crate::ink::Sample;
use crate::stats::{Scatter, weighted_means};

const WORDS_A_HALF: usize = 20;
/// The paper's statistics package could take no more.
const RANDOM_CELLS: usize = 40;
/// The scatter of words is shrunk halfway to a sphere.
const RIDGE: f32 = 1.0;

/// A field by which a writer's samples fall into parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SplitBy {
    /// The sitting.
    Session,
    /// What the writer was asked to do.
    Task,
}

impl SplitBy {
    /// A sample's value of this field.
    pub fn of(self, sample: &Sample) -> Option<&Arc<str>> {
        match self {
            Self::Session => sample.session.as_ref(),
            Self::Task => sample.task.as_ref(),
        }
    }
}

impl fmt::Display for SplitBy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Session { "session" } else { "task" })
    }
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
        let half = |name: &str, first: usize| (name.into(), chosen.iter().skip(first).step_by(2).copied().collect());
        return if chosen.len() < 2 { Err(Untested::OneWord) } else { Ok([half("even", 1), half("odd", 0)]) };
    };
    let mut parts = BTreeMap::<&Arc<str>, Vec<usize>>::new();
    for (index, part) in words.iter().enumerate().filter_map(|(index, word)| Some((index, field.of(word)?))) {
        parts.entry(part).or_default().push(index);
    }
    let mut parts: Vec<_> = parts.into_iter().collect();
    parts.sort_by_key(|(_, words)| std::cmp::Reverse(words.len().min(WORDS_A_HALF)));
    let halves = parts.into_iter().take(2).map(|(name, words)| (name.clone(), consecutive(words, WORDS_A_HALF)));
    halves.collect::<Vec<_>>().try_into().map_err(|_| Untested::OnePart(field))
}

impl OddEvenTest {
    /// `usage` has a matrix for each half of each writer who has halves.
    pub(super) fn run(writers: &[WriterStrokes], usage: &[Matrix], settings: &StrokeSettings) -> Self {
        let (mut tested, mut leaves) = (Vec::new(), Vec::new());
        for (writer, WriterStrokes { id, halves, .. }) in writers.iter().enumerate() {
            tested.extend(halves.is_ok().then_some(writer));
            let leaf =
                |(half, Half { name, .. }): (usize, &Half)| Leaf { writer, half, name: format!("{id}-{name}").into() };
            leaves.extend(halves.iter().flatten().enumerate().map(leaf));
        }
        if tested.len() < 2 {
            return Self::default();
        }
        let dendrogram = Dendrogram::average_linkage(leaves, half_distances(usage, settings.paper));
        let mut paired = vec![false; tested.len()];
        for &[a, b] in dendrogram.merges.iter().map(|merge| &merge.children) {
            if a / 2 == b / 2 && a / 2 < tested.len() {
                paired[a / 2] = true;
            }
        }
        let name = |cells: &[usize]| discriminate(usage, cells).into_iter().map(|named| tested[named]).collect();
        let random_cells =
            || index::sample(&mut seeded(settings.seed, "cells"), Alphabet::CELLS, RANDOM_CELLS).into_vec();
        let named = name(&(0..Alphabet::CELLS).collect::<Vec<_>>());
        let named_on_random_cells = settings.paper.then(|| name(&random_cells()));
        Self { writers: tested, dendrogram, paired, named, named_on_random_cells }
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
fn means_and_deviations<'a>(halves: impl Iterator<Item = &'a Matrix>, cells: &[usize]) -> (Matrix, Matrix) {
    let (mut means, mut deviations) = (Vec::new(), Vec::new());
    for usage in halves {
        let strokes: Vec<(usize, f32)> = usage.iter_rows().map(|word| word.iter().sum()).enumerate().collect();
        let root = |word: usize, i: usize| (usage[(word, cells[i])] / strokes[word].1.max(1.0)).sqrt();
        let words = Matrix::from_fn(usage.rows(), cells.len(), root);
        let mean = weighted_means(&words, std::slice::from_ref(&strokes)).into_values();
        for (word, (_, strokes)) in words.iter_rows().zip(&strokes) {
            deviations.extend(word.iter().zip(&mean).map(|(value, mean)| (value - mean) * strokes.sqrt()));
        }
        means.push(mean);
    }
    (Matrix::from_rows(cells.len(), means), Matrix::new(deviations.len() / cells.len(), cells.len(), deviations))
}

/// The squared distances between all halves. Nothing here knows which halves belong together.
fn half_distances(halves: &[Matrix], paper: bool) -> Matrix {
    let (means, deviations) = means_and_deviations(halves.iter(), &Vec::from_iter(0..Alphabet::CELLS));
    if paper {
        return Scatter::sphere(Alphabet::CELLS).squared_distances(&means, &means);
    }
    // Directions in which the words of one half vary count for less.
    let scatter = Scatter::new(deviations, RIDGE);
    let mut distances = scatter.squared_distances(&means, &means);
    // An unusual hand's halves lie farther apart than two plain hands do, so distance shrinks away from the centre.
    let from_centre = scatter.squared_distances(&means, &Matrix::new(1, Alphabet::CELLS, means.column_means()));
    let scales: Vec<f32> = from_centre.column(0).map(|square| square.max(1e-9).powf(-0.25)).collect();
    for (half, scale) in scales.iter().enumerate() {
        distances.row_mut(half).iter_mut().zip(&scales).for_each(|(square, other)| *square *= scale * other);
    }
    distances
}

/// One vector a writer has no scatter within writers, so the discriminants learn from the single words.
fn discriminate(halves: &[Matrix], cells: &[usize]) -> Vec<usize> {
    let (learnt, deviations) = means_and_deviations(halves.iter().step_by(2), cells);
    let (asked, _) = means_and_deviations(halves.iter().skip(1).step_by(2), cells);
    let nearest = |row: &[f32]| (0..row.len()).min_by(|&a, &b| row[a].total_cmp(&row[b])).unwrap_or(0);
    Scatter::new(deviations, RIDGE).squared_distances(&asked, &learnt).iter_rows().map(nearest).collect()
}
