//! The default recogniser for a handful of samples: kernel ridge regression on sketches, which takes no time to train.

use serde::{Deserialize, Serialize};

use super::answer::Reading;
use super::examples::Examples;
use super::views::{SKETCH_VALUES, sketch};
use crate::base::seeded;
use crate::ink::PenPath;
use crate::ink::distortion::{distorted, non_character};
use crate::math::{Cholesky, Matrix, dot};

/// With more samples than this, networks are worth their seconds.
pub(super) const MOST_SAMPLES: usize = 200;
/// The samples and their distorted copies together.
const MOST_ROWS: usize = 800;
const MOST_COPIES: usize = 10;
const NON_CHARACTERS: usize = 48;
const RIDGE: f32 = 0.03;
/// Turns a fit to zeros and ones into log odds.
const SHARPNESS: f32 = 11.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KernelRidge {
    sketches: Matrix,
    /// The classes and "none of these" by the sketches.
    weights: Matrix,
}

impl KernelRidge {
    pub fn train(examples: &Examples, seed: u64) -> Self {
        let (mut random, none) = (seeded(seed, "copies"), examples.labels.len());
        let mut rows: Vec<(Vec<f32>, usize)> = Vec::new();
        for (path, &class) in examples.paths.iter().zip(&examples.classes) {
            let copies = 1..(MOST_ROWS / examples.paths.len()).min(MOST_COPIES);
            rows.push((sketch(path), class));
            rows.extend(copies.map(|_| (sketch(&distorted(path, 0.8, &mut random)), class)));
        }
        rows.extend((0..NON_CHARACTERS).map(|_| (sketch(&non_character(&examples.paths, &mut random)), none)));
        let sketches = Matrix::from_rows(SKETCH_VALUES, rows.iter().map(|(sketch, _)| sketch));
        let mut system = likeness(&sketches, &sketches);
        // A turned character may happen to be a class, so a non-character is trusted less.
        rows.iter()
            .enumerate()
            .for_each(|(row, &(_, class))| system[(row, row)] += if class == none { 0.3 } else { RIDGE });
        let goals = Matrix::from_fn(none + 1, rows.len(), |class, row| SHARPNESS * f32::from(rows[row].1 == class));
        Self { weights: Cholesky::solve(&system, goals), sketches }
    }

    pub fn fits(&self, classes: usize) -> bool {
        let sizes = [self.sketches.columns(), self.weights.columns(), self.weights.rows()];
        self.sketches.rows() > 0 && sizes == [SKETCH_VALUES, self.sketches.rows(), classes + 1]
    }

    pub fn read(&self, paths: &[PenPath]) -> Vec<Reading> {
        let sketches = Matrix::from_rows(SKETCH_VALUES, paths.iter().map(sketch));
        let scores = likeness(&sketches, &self.sketches).dot_rows(&self.weights);
        scores.iter_rows().map(|scores| Reading { scores: scores.to_vec(), embedding: Vec::new() }).collect()
    }
}

/// The Gaussian kernel between each row of `a` and each row of `b`.
fn likeness(a: &Matrix, b: &Matrix) -> Matrix {
    let squares = |rows: &Matrix| -> Vec<f32> { rows.iter_rows().map(|row| dot(row, row)).collect() };
    let (of_a, of_b, dots) = (squares(a), squares(b), a.dot_rows(b));
    Matrix::from_fn(a.rows(), b.rows(), |i, j| (-0.8 * (of_a[i] + of_b[j] - 2.0 * dots[(i, j)])).exp())
}
