//! Rows kept in one byte a value.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::Matrix;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompactRows {
    columns: usize,
    /// What one step is worth in each row.
    scales: Vec<f32>,
    /// Signed steps, row by row.
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
}

impl CompactRows {
    pub fn of(matrix: &Matrix) -> Self {
        let scale = |row: &[f32]| row.iter().fold(1e-20_f32, |most, value| most.max(value.abs())) / 127.0;
        let scales: Vec<f32> = matrix.iter_rows().map(scale).collect();
        let rows = matrix.iter_rows().zip(&scales);
        let steps = rows.flat_map(|(row, scale)| row.iter().map(move |value| (value / scale).round() as i8 as u8));
        Self { columns: matrix.columns(), steps: steps.collect(), scales }
    }

    pub fn has_size(&self, rows: usize, columns: usize) -> bool {
        (self.scales.len(), self.columns, Some(self.steps.len())) == (rows, columns, rows.checked_mul(columns))
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        self.steps(row).iter().map(move |&step| f32::from(step as i8) * self.scales[row])
    }

    fn steps(&self, row: usize) -> &[u8] {
        &self.steps[row * self.columns..][..self.columns]
    }

    /// The dot product of `vector` with each row.
    pub fn dots(&self, vector: &[f32]) -> Vec<f32> {
        (0..self.scales.len()).into_par_iter().with_min_len(256).map(|row| self.dot(row, vector)).collect()
    }

    pub fn dot(&self, row: usize, vector: &[f32]) -> f32 {
        const LANES: usize = 32;
        let product = |step: u8, value: f32| f32::from(step as i8) * value;
        let ((steps, last_steps), (values, last_values)) =
            (self.steps(row).as_chunks::<LANES>(), vector.as_chunks::<LANES>());
        let sums = dispatch!(Level::new(), _simd => {
            let mut sums = [0.0; LANES];
            for (steps, values) in steps.iter().zip(values) {
                for lane in 0..LANES {
                    sums[lane] += product(steps[lane], values[lane]);
                }
            }
            sums
        });
        let rest = last_steps.iter().zip(last_values).map(|(&step, &value)| product(step, value));
        self.scales[row] * sums.into_iter().chain(rest).sum::<f32>()
    }
}
