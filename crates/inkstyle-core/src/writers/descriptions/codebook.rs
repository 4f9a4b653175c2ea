//! From a word's descriptors to one vector: how much it uses each cell of a codebook (a soft bag of words), and how
//! it differs from each (VLAD).

use serde::{Deserialize, Serialize};

use super::aspects::Aspect;
use crate::base::{Result, Silent};
use crate::math::{Matrix, add_scaled, dot, normalise, soft_shares, whitening_axes};
use crate::som::{Lattice, MapSettings, Start, Topology, phases};

/// Part of the way: fully whitened, the noisiest directions would shape the cells.
const WHITENING: f32 = 0.6;
/// A cell needs this many descriptors to learn from.
const DESCRIPTORS_A_CELL: usize = 40;
/// One descriptor in this many is enough to put the cells in order, and to measure their spread.
const THINNING: usize = 4;
/// Descriptors that are shared out together, so that their shares stay in the cache.
const IN_CACHE: usize = 384;
/// A descriptor this many standard deviations out is like nothing in the gallery, and so speaks for nobody.
const FARTHEST: f32 = 6.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Codebook {
    /// The mean descriptor.
    mean: Vec<f32>,
    /// Takes a centred descriptor to the space of the cells, in which they have a spread of 1.
    axes: Matrix,
    /// The squared length in that space beyond which a descriptor is left out.
    reach: f32,
    /// One a row.
    cells: Matrix,
    softness: f32,
    /// For each cell, the mean of the descriptors by their shares in it.
    centres: Matrix,
}

impl Codebook {
    pub fn learn(aspect: Aspect, descriptors: &Matrix) -> Result<Self> {
        let (most, softness) = aspect.cells_and_softness();
        let rows = (descriptors.rows() / DESCRIPTORS_A_CELL).clamp(4, most) / 4;
        let mean = descriptors.column_means();
        let mut centred = descriptors.clone();
        centred.add_to_rows(-1.0, &mean);
        let mut axes = whitening_axes(&centred, WHITENING);
        let white = centred.dot_rows(&axes);
        let lattice = Lattice { rows, columns: 4, topology: Topology::Rectangular };
        // A neighbourhood that shrinks to nothing ends as k-means, from a start that needs no luck.
        let some = Matrix::from_rows(white.columns(), white.iter_rows().step_by(THINNING));
        let ordering = MapSettings { radii: phases(&[(1.5, 0.3, 5)]), ..MapSettings::new(lattice) };
        let start = Start::Codebook(ordering.train(&some, &Silent)?.codebook().clone());
        let map = MapSettings { radii: vec![0.2; 5], start, ..ordering }.train(&white, &Silent)?;
        let mut cells = map.codebook().clone();
        let error =
            |(row, cell): (&[f32], usize)| row.iter().zip(cells.row(cell)).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
        let variance = white.iter_rows().map(|row| dot(row, row)).sum::<f32>() / white.rows() as f32;
        let within = some.iter_rows().zip(map.winners(&some)).map(error).sum::<f32>() / some.rows() as f32;
        let spread = (within.max(0.01 * variance).max(1e-6) / white.columns() as f32).sqrt();
        axes.values_mut().iter_mut().chain(cells.values_mut()).for_each(|value| *value /= spread);
        let reach = variance * (FARTHEST / spread).powi(2);
        let mut codebook = Self { mean, axes, reach, centres: cells.clone(), cells, softness };
        let (uses, sums) = codebook.totals(descriptors);
        codebook.centres =
            Matrix::from_fn(uses.len(), sums.columns(), |cell, i| sums[(cell, i)] / uses[cell].max(1e-6));
        Ok(codebook)
    }

    /// The length of a word's vector.
    pub fn length(&self) -> usize {
        self.cells.rows() * (self.mean.len() + 1)
    }

    /// `None` if no descriptor is within reach.
    pub fn encode(&self, descriptors: &Matrix) -> Option<Vec<f32>> {
        let (uses, mut residuals) = self.totals(descriptors);
        let total = Some(uses.iter().sum::<f32>()).filter(|&total| total > 0.5)?;
        for (cell, &used) in uses.iter().enumerate() {
            let residual = residuals.row_mut(cell);
            add_scaled(residual, -used, self.centres.row(cell));
            // Dividing by the root keeps a much used cell from drowning the rare ones.
            let scale = (used + 1.0).sqrt().recip();
            residual.iter_mut().for_each(|value| *value *= scale);
        }
        let mut vector = residuals.into_values();
        normalise(&mut vector);
        vector.extend(uses.iter().map(|used| (used / total).sqrt()));
        Some(vector)
    }

    /// For each cell, the descriptors' shares in it and their sum by those shares.
    fn totals(&self, descriptors: &Matrix) -> (Vec<f32>, Matrix) {
        let (width, cells) = (descriptors.columns(), self.cells.rows());
        let (mut uses, mut sums) = (vec![0.0; cells], Matrix::filled(cells, width, 0.0));
        for values in descriptors.values().chunks(IN_CACHE * width) {
            let mut centred = Matrix::new(values.len() / width, width, values.to_vec());
            centred.add_to_rows(-1.0, &self.mean);
            let mut white = centred.dot_rows(&self.axes);
            let is_near = |row: &&[f32]| dot(row, row) <= self.reach;
            if !white.iter_rows().all(|row| is_near(&row)) {
                white = Matrix::from_rows(width, white.iter_rows().filter(is_near));
            }
            let shares = soft_shares(&white, &self.cells, self.softness);
            shares.iter_rows().for_each(|shares| add_scaled(&mut uses, 1.0, shares));
            add_scaled(sums.values_mut(), 1.0, shares.dot_columns(&white).values());
        }
        (uses, sums)
    }

    pub fn fits(&self, aspect: Aspect) -> bool {
        let (width, cells) = (aspect.width(), self.cells.rows());
        let sizes = [&self.axes, &self.cells, &self.centres].map(|matrix| (matrix.rows(), matrix.columns()));
        cells > 0 && self.mean.len() == width && sizes == [(width, width), (cells, width), (cells, width)]
    }
}
