//! Whole matrices of distances, on all cores.

use rayon::prelude::*;

use super::Targets;
use crate::base::{Error, Progress, Result, gibibytes, with_commas};
use crate::ink::Shape;
use crate::math::Matrix;

/// The most bytes in one matrix: all pairs of 46,340 shapes.
const LARGEST: u128 = 8 << 30;
/// The side of a tile that stays in cache while it is mirrored.
const TILE: usize = 32;

/// Refuses a matrix of distances that is too large, before any memory is taken.
pub fn check_size(rows: usize, columns: usize) -> Result<()> {
    let bytes = rows as u128 * columns as u128 * size_of::<f32>() as u128;
    if bytes > LARGEST {
        let ([rows, columns], [needed, most]) = ([rows, columns].map(with_commas), [bytes, LARGEST].map(gibibytes));
        let message = format!("{rows} x {columns} distances would take {needed:.1} GiB, past the limit of {most} GiB");
        return Err(Error::Limit(message.into()));
    }
    Ok(())
}

/// D between every two of the targets. Checks for cancellation, but counts no steps.
pub fn all_pairs<const D: usize>(targets: &Targets<D>, progress: &dyn Progress) -> Result<Matrix> {
    let count = targets.shapes().len();
    let mut matrix = rows(targets.shapes(), count, progress, |own, shape, row| targets.fill(shape, Some(own), row))?;
    for top in (0..count).step_by(TILE) {
        for left in (0..=top).step_by(TILE) {
            for row in top..count.min(top + TILE) {
                for column in left..row.min(left + TILE) {
                    let whole = matrix[(row, column)] + matrix[(column, row)];
                    (matrix[(row, column)], matrix[(column, row)]) = (whole, whole);
                }
            }
        }
    }
    Ok(matrix)
}

/// D from each query (a row) to each target (a column). Checks for cancellation, but counts no steps.
pub fn cross<const D: usize>(queries: &[Shape<D>], targets: &Targets<D>, progress: &dyn Progress) -> Result<Matrix> {
    rows(queries, targets.shapes().len(), progress, |_, shape, row| targets.fill(shape, None, row))
}

fn rows<const D: usize>(
    queries: &[Shape<D>],
    columns: usize,
    progress: &dyn Progress,
    fill: impl Fn(usize, &Shape<D>, &mut [f32]) + Sync,
) -> Result<Matrix> {
    check_size(queries.len(), columns)?;
    let mut matrix = Matrix::try_zeros(queries.len(), columns, "distances")?;
    matrix.par_rows_mut().zip(queries).enumerate().with_max_len(16).try_for_each(|(index, (row, query))| {
        fill(index, query, row);
        progress.step(0)
    })?;
    Ok(matrix)
}
