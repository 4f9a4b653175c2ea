//! The baseline: the paper's stroke histograms, compared by chi-square.

use serde::{Deserialize, Serialize};

use super::description::{Description, StretchScores};
use crate::base::{Progress, Result};
use crate::ink::Sample;
use crate::math::{Matrix, mean_and_deviation};
use crate::strokes::{Alphabet, Histogram, Spelling};
use crate::writers::enrolment::{Enrolment, Members, Word};
use crate::writers::folds::Fold;
use crate::writers::settings::GallerySettings;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histograms {
    alphabet: Alphabet,
    /// Each writer's share of strokes in each cell.
    shares: Matrix,
}

impl Description for Histograms {
    fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        GallerySettings { seed, .. }: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)> {
        let alphabet = train(enrolment, seed, progress)?;
        let spellings = spell(&alphabet, &enrolment.words);
        let of_fold = |fold: &Fold| {
            let asked = fold.asked_words().into_iter().map(|word| spellings[word].clone()).collect();
            pooled(asked, shares(&spellings, &fold.members))
        };
        Ok((Self { alphabet, shares: shares(&spellings, &enrolment.members) }, folds.iter().map(of_fold).collect()))
    }

    fn stretch_scores(&self, words: &[Word<'_>], _: usize) -> StretchScores {
        pooled(spell(&self.alphabet, words), self.shares.clone())
    }

    fn fits(&self, writers: usize) -> bool {
        self.alphabet.check().is_ok() && (self.shares.rows(), self.shares.columns()) == (writers, Alphabet::CELLS)
    }
}

impl Histograms {
    /// The similarity of each set of words on the left to each on the right.
    pub fn similarities(
        enrolment: &Enrolment<'_>,
        sides: &[Members; 2],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Matrix> {
        let spellings = spell(&train(enrolment, seed, progress)?, &enrolment.words);
        let [left, right] = sides.each_ref().map(|sets| shares(&spellings, sets));
        Ok(Matrix::from_fn(left.rows(), right.rows(), |a, b| 2.0 - chi_square(left.row(a), right.row(b))))
    }
}

fn train(enrolment: &Enrolment<'_>, seed: u64, progress: &dyn Progress) -> Result<Alphabet> {
    let samples = |own: &Vec<usize>| own.iter().map(|&word| Sample::new(enrolment.words[word].record.ink())).collect();
    let samples: Vec<Vec<Sample>> = enrolment.members.iter().map(samples).collect();
    Alphabet::train(&samples.iter().map(|own| own.iter().collect()).collect::<Vec<_>>(), true, seed, progress)
}

fn spell(alphabet: &Alphabet, words: &[Word<'_>]) -> Vec<Spelling> {
    let samples: Vec<Sample> = words.iter().map(|word| Sample::new(word.record.ink())).collect();
    alphabet.spell(&samples.iter().collect::<Vec<_>>())
}

/// The shares of each set of words.
fn shares(spellings: &[Spelling], sets: &[Vec<usize>]) -> Matrix {
    let shares = |set: &Vec<usize>| Histogram::of(set.iter().map(|&word| &spellings[word])).shares();
    Matrix::from_rows(Alphabet::CELLS, sets.iter().map(shares))
}

/// From 0 for equal shares to 2 for no cell in common.
fn chi_square(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2) / (a + b + 1e-12)).sum()
}

/// A score is how much nearer a writer is than the mean writer: a short query is far from everyone.
fn pooled(asked: Vec<Spelling>, writers: Matrix) -> StretchScores {
    Box::new(move |stretch| {
        let query = Histogram::of(&asked[stretch]).shares();
        let distance = |row: &[f32]| row.iter().any(|&share| share > 0.0).then(|| chi_square(&query, row));
        let distances: Vec<Option<f32>> = writers.iter_rows().map(distance).collect();
        let (mean, _) = mean_and_deviation(distances.iter().flatten().map(|&distance| f64::from(distance)));
        distances.iter().map(|distance| distance.map_or(0.0, |distance| mean as f32 - distance)).collect()
    })
}
