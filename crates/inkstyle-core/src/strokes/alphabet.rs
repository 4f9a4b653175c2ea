//! The stroke alphabet: a 20 x 20 Kohonen map of strokes, and histograms of its cells.

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::{COLUMNS, Features, PARTS};
use super::segmentation::SegmentedWord;
use crate::base::{Progress, Result, seeded};
use crate::ink::geometry::norm;
use crate::ink::layout::words;
use crate::ink::{Sample, Samples};
use crate::math::{Matrix, add_scaled, soft_shares};
use crate::som::{Lattice, Map, MapSettings, Metric, Neighbourhood, Start, Topology, Updates, phases};

const LATTICE: Lattice = Lattice { rows: 20, columns: 20, topology: Topology::Rectangular };
/// Words that the alphabet learns from: about a hundred strokes a cell.
const TRAINING_WORDS: usize = 2000;
/// The variance, in each feature, with which a stroke is shared among the cells near it.
const SPREAD: f32 = 0.5;
/// Words spelt together.
const BATCH: usize = 64;

/// Prototypical strokes, numbered row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alphabet {
    map: Map,
}

/// A cell of the alphabet, for drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct CellShape {
    /// In writing order and writing sizes, from x = 0; y is 0 on the baseline and grows downwards.
    pub points: [[f64; 2]; PARTS + 1],
    /// Whether the pen is up for most of it.
    pub pen_up: bool,
}

/// How often each cell of the alphabet was used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram {
    /// One count a cell.
    pub counts: Vec<u32>,
}

/// A word in the letters of the alphabet.
#[derive(Clone)]
pub(crate) struct Spelling {
    pub cells: Vec<u16>,
    /// Each stroke's [`source`](super::VelocityStroke::source).
    sources: Vec<Option<[usize; 2]>>,
    pub timed: bool,
}

/// One stroke of a text that was made on paper.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub cell: u16,
    /// The recorded stroke and point at its middle.
    pub source: [usize; 2],
    pub follows_lift: bool,
}

impl Alphabet {
    /// The number of cells.
    pub const CELLS: usize = LATTICE.rows * LATTICE.columns;

    /// Learns from words given by writer.
    pub(crate) fn train(writers: &[Vec<&Sample>], paper: bool, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let chosen = Self::training_words(&writers.iter().map(Vec::len).collect::<Vec<_>>(), seed);
        Self::learn(
            &chosen.into_iter().map(|(writer, word)| writers[writer][word]).collect::<Vec<_>>(),
            paper,
            seed,
            progress,
        )
    }

    /// Given each writer's number of words, the writer and word of those to learn from: the same number from each
    /// writer, as far as they go.
    pub(crate) fn training_words(counts: &[usize], seed: u64) -> Vec<(usize, usize)> {
        let mut random = seeded(seed, "alphabet");
        let mut turns = Vec::new();
        for (writer, &count) in counts.iter().enumerate() {
            let mut words: Vec<_> = (0..count).map(|word| (writer, word)).collect();
            words.shuffle(&mut random);
            turns.extend(words.into_iter().enumerate().take(TRAINING_WORDS));
        }
        turns.shuffle(&mut random);
        turns.sort_by_key(|&(turn, _)| turn);
        turns.into_iter().take(TRAINING_WORDS).map(|(_, word)| word).collect()
    }

    /// Learns from the given words. `paper` trains sequentially from a random start, with a bubble neighbourhood and
    /// city-block distances.
    pub(crate) fn learn(words: &[&Sample], paper: bool, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let rows: Vec<_> = words.par_iter().flat_map_iter(|word| rows(&SegmentedWord::of(&word.ink))).collect();
        let batch = MapSettings { radii: phases(&[(5.0, 1.0, 10), (0.8, 0.3, 12)]), seed, ..MapSettings::new(LATTICE) };
        let settings = match paper {
            false => batch,
            true => MapSettings {
                radii: vec![10.0, 5.0, 3.0, 2.0, 1.0, 0.5],
                start: Start::Random,
                training: Updates::Sequential(Neighbourhood::Bubble),
                metric: Metric::CityBlock,
                ..batch
            },
        };
        progress.begin("Learning the stroke alphabet", settings.radii.len() as u64);
        Ok(Self { map: settings.train(&Matrix::from_rows(COLUMNS, rows), progress)? })
    }

    /// Checks an alphabet from a file, so that no use of it can panic.
    pub fn check(&self) -> Result<(), String> {
        let fits = self.map.lattice() == LATTICE && self.map.codebook().columns() == COLUMNS;
        fits.then_some(()).ok_or_else(|| "the stroke alphabet has the wrong size".into())
    }

    /// The sheet that the cells lie on.
    pub fn lattice(&self) -> Lattice {
        self.map.lattice()
    }

    /// Each cell's stroke.
    pub fn shapes(&self) -> Vec<CellShape> {
        let shape = |row: &[f32]| {
            let features = Features::from_row(row);
            let mut points = [[0.0, -features.heights[0]]; PARTS + 1];
            for (part, direction) in features.directions.into_iter().enumerate() {
                let step = features.length / PARTS as f64 / norm(direction).max(1e-3);
                points[part + 1] = [0, 1].map(|axis| points[part][axis] + step * direction[axis]);
            }
            CellShape { points, pen_up: features.pen_up > 0.5 }
        };
        self.map.codebook().iter_rows().map(shape).collect()
    }

    /// The histogram of all strokes in some words, lines or pages.
    pub fn histogram<'a>(&self, samples: impl Samples<'a>) -> Histogram {
        let words: Vec<_> = samples.listed().into_par_iter().flat_map_iter(words).collect();
        Histogram::of(&self.spell(&words.iter().map(AsRef::as_ref).collect::<Vec<_>>()))
    }

    /// The best cell of each stroke of each word.
    pub(crate) fn spell(&self, words: &[&Sample]) -> Vec<Spelling> {
        let batch = |words: &[&Sample]| {
            let words: Vec<SegmentedWord> = words.iter().map(|word| SegmentedWord::of(&word.ink)).collect();
            let mut cells = self.map.winners(&Matrix::from_rows(COLUMNS, words.iter().flat_map(rows))).into_iter();
            words.into_iter().map(move |word| Spelling {
                cells: cells.by_ref().take(word.strokes.len()).map(|cell| cell as u16).collect(),
                sources: word.strokes.iter().map(|stroke| stroke.source).collect(),
                timed: word.timed,
            })
        };
        words.par_chunks(BATCH).flat_map_iter(batch).collect()
    }

    /// The strokes on paper of a word, a line or a page, in writing order.
    pub(crate) fn steps(&self, text: &Sample) -> Vec<Step> {
        let (words, mut steps) = (words(text), Vec::<Step>::new());
        for (word, spelling) in words.iter().zip(self.spell(&Vec::from_iter(words.iter().map(AsRef::as_ref)))) {
            let spans = word.parent.as_ref().filter(|_| words.len() > 1).map(|parent| &parent.spans);
            for (cell, source) in spelling.cells.into_iter().zip(spelling.sources) {
                let Some([stroke, point]) = source else { continue };
                let source =
                    spans.map_or([stroke, point], |spans| [spans[stroke].stroke, spans[stroke].points.start + point]);
                steps.push(Step {
                    cell,
                    source,
                    follows_lift: steps.last().is_none_or(|last| last.source[0] != source[0]),
                });
            }
        }
        steps
    }

    /// For each cell, the share of its strokes that another hand might have put into each cell.
    pub(crate) fn confusions(&self) -> Matrix {
        soft_shares(self.map.codebook(), self.map.codebook(), SPREAD)
    }

    /// How much each word uses each cell. A stroke is shared among the cells near it, since 20 words have fewer
    /// strokes than there are cells; with `paper` it goes to the best cell alone.
    pub(super) fn usage(&self, words: &[&Sample], paper: bool) -> Matrix {
        if paper {
            let counts = |word| Histogram::of([word]).counts.iter().map(|&count| count as f32).collect::<Vec<_>>();
            return Matrix::from_rows(Self::CELLS, self.spell(words).iter().map(counts));
        }
        let usage = |word: &&Sample| {
            let strokes = Matrix::from_rows(COLUMNS, rows(&SegmentedWord::of(&word.ink)));
            let shares = soft_shares(&strokes, self.map.codebook(), SPREAD);
            let mut usage = vec![0.0; Self::CELLS];
            shares.iter_rows().for_each(|stroke| add_scaled(&mut usage, 1.0, stroke));
            usage
        };
        Matrix::from_rows(Self::CELLS, words.iter().map(usage))
    }
}

fn rows(word: &SegmentedWord) -> Vec<[f32; COLUMNS]> {
    Features::of(word).iter().map(Features::row).collect()
}

impl Histogram {
    pub(crate) fn of<'a>(words: impl IntoIterator<Item = &'a Spelling>) -> Self {
        let mut counts = vec![0; Alphabet::CELLS];
        words.into_iter().flat_map(|word| &word.cells).for_each(|&cell| counts[usize::from(cell)] += 1);
        Self { counts }
    }

    /// The number of strokes counted.
    pub fn strokes(&self) -> usize {
        self.counts.iter().map(|&count| count as usize).sum()
    }

    /// Each cell's share of the strokes.
    pub fn shares(&self) -> Vec<f32> {
        let total = self.strokes().max(1) as f32;
        self.counts.iter().map(|&count| count as f32 / total).collect()
    }

    /// The square roots of the shares: the vector by which writers are compared, in which every cell is equally noisy.
    pub fn style_vector(&self) -> Vec<f32> {
        self.shares().into_iter().map(f32::sqrt).collect()
    }

    /// The paper's figure 1: the 15 most used cells with their counts, most used first.
    pub fn top(&self) -> Vec<(usize, u32)> {
        let mut used: Vec<_> = self.counts.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect();
        used.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        used.truncate(15);
        used
    }
}
