//! The baseline: the paper's stroke histograms, compared by chi-square.

use serde::{Deserialize, Serialize};

use super::calibration::FoldScores;
use super::enrolment::{Enrolment, Members, Word};
use super::folds::Fold;
use crate::base::{Matrix, Progress, Result};
use crate::ink::Sample;
use crate::stats::mean_and_deviation;
use crate::strokes::{Alphabet, Histogram, Spelling};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Histograms {
    alphabet: Alphabet,
    /// Each writer's share of strokes in each cell.
    shares: Matrix,
}

/// An alphabet learnt from an enrolment, and all of its words in that alphabet.
pub(super) fn spell(
    enrolment: &Enrolment<'_>,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Alphabet, Vec<Spelling>)> {
    let samples: Vec<Sample> = enrolment.words.iter().map(|word| word.record.to_sample()).collect();
    let by_writer: Vec<_> =
        enrolment.members.iter().map(|own| own.iter().map(|&word| &samples[word]).collect()).collect();
    let alphabet = Alphabet::train(&by_writer, true, seed, progress)?;
    let spellings = alphabet.spell(&samples.iter().collect::<Vec<_>>());
    Ok((alphabet, spellings))
}

/// The shares of each set of words.
pub(super) fn shares(spellings: &[Spelling], sets: &[Vec<usize>]) -> Matrix {
    let shares = |set: &Vec<usize>| Histogram::of(set.iter().map(|&word| &spellings[word])).shares();
    Matrix::from_rows(Alphabet::CELLS, sets.iter().map(shares))
}

pub(super) fn chi_square(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2) / (a + b + 1e-12)).sum()
}

impl Histograms {
    pub fn learn<'a>(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<FoldScores<'a>>)> {
        let (alphabet, spellings) = spell(enrolment, seed, progress)?;
        let spellings: std::sync::Arc<[Spelling]> = spellings.into();
        let scorer = |fold: &Fold| -> FoldScores<'a> {
            let (known, asked, spellings) = (shares(&spellings, &fold.members), fold.asked_words(), spellings.clone());
            Box::new(move |rows| nearness(shares(&spellings, &Members::from([asked[rows].to_vec()])).values(), &known))
        };
        Ok((Self { alphabet, shares: shares(&spellings, &enrolment.members) }, folds.iter().map(scorer).collect()))
    }

    pub fn scores(&self, words: &[Word<'_>]) -> Vec<f32> {
        let samples: Vec<Sample> = words.iter().map(|word| word.record.to_sample()).collect();
        nearness(&Histogram::of(&self.alphabet.spell(&samples.iter().collect::<Vec<_>>())).shares(), &self.shares)
    }

    pub fn fits(&self, writers: usize) -> bool {
        self.alphabet.check().is_ok() && (self.shares.rows(), self.shares.columns()) == (writers, Alphabet::CELLS)
    }
}

/// How much nearer each writer is than the mean writer: a short query is far from everyone.
fn nearness(query: &[f32], writers: &Matrix) -> Vec<f32> {
    let distance = |row: &[f32]| row.iter().any(|&share| share > 0.0).then(|| chi_square(query, row));
    let distances: Vec<Option<f32>> = writers.iter_rows().map(distance).collect();
    let (mean, _) = mean_and_deviation(distances.iter().flatten().map(|&distance| f64::from(distance)));
    distances.iter().map(|distance| distance.map_or(0.0, |distance| mean as f32 - distance)).collect()
}
