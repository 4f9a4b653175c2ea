//! Taking an attribute's effect out of the writers' vectors.

use serde::{Deserialize, Serialize};

use crate::base::grouped;
use crate::math::{Matrix, add_scaled};
use crate::som::most_alike;

/// How the writers with each value of an attribute differ from all writers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Adjustment {
    /// One row for each value; the writers who have none count as one more.
    effects: Matrix,
    /// Each writer's row in `effects`.
    of_writer: Vec<usize>,
}

impl Adjustment {
    /// Moves each value's writers so that their mean is that of all.
    pub fn take_out(vectors: &mut Matrix, values: &[Option<usize>]) -> Self {
        let (groups, overall) = (grouped(values.iter().zip(0..)), vectors.column_means());
        let effect = |rows: &Vec<usize>| {
            let differences =
                vectors.select_rows(rows).column_means().into_iter().zip(&overall).map(|(own, all)| own - all);
            Vec::from_iter(differences.map(|difference| if difference.is_nan() { 0.0 } else { difference }))
        };
        let (effects, keys) =
            (Matrix::from_rows(vectors.columns(), groups.values().map(effect)), Vec::from_iter(groups.keys().copied()));
        let adjustment =
            Self { effects, of_writer: values.iter().map(|value| keys.partition_point(|key| *key < value)).collect() };
        adjustment.add(vectors, -1.0, 0..);
        adjustment
    }

    /// New writers' values are unknown, so each is taken to have that of the most alike among the `adjusted` writers.
    pub fn take_out_of_new(&self, new: &mut Matrix, adjusted: &Matrix) {
        let mut as_written = adjusted.clone();
        self.add(&mut as_written, 1.0, 0..);
        let alike = most_alike::<1>(new, &as_written);
        self.add(new, -1.0, alike.into_iter().map(|[writer]| writer));
    }

    fn add(&self, vectors: &mut Matrix, scale: f32, like: impl Iterator<Item = usize>) {
        for (row, writer) in (0..vectors.rows()).zip(like) {
            add_scaled(vectors.row_mut(row), scale, self.effects.row(self.of_writer[writer]));
        }
    }

    pub fn fits(&self, vectors: &Matrix) -> bool {
        (self.of_writer.len(), self.effects.columns()) == (vectors.rows(), vectors.columns())
            && self.of_writer.iter().all(|&row| row < self.effects.rows())
    }
}
