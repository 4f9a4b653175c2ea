use std::ops::{Index, IndexMut, Range};

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::{Result, with_commas, zeros};

/// Products are split into bands of a fixed height, so their rounding does not depend on the thread count.
const BAND: usize = 96;

/// A dense matrix of `f32`, stored row by row. Where values can be missing, NaN marks them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<f32>,
}

impl Matrix {
    /// Wraps values given row by row.
    ///
    /// # Panics
    /// If there are not `rows * columns` of them.
    pub fn new(rows: usize, columns: usize, values: Vec<f32>) -> Self {
        assert_eq!(rows.checked_mul(columns), Some(values.len()), "a matrix needs rows x columns values");
        Self { rows, columns, values }
    }

    /// A matrix with one value everywhere.
    pub fn filled(rows: usize, columns: usize, value: f32) -> Self {
        Self::new(rows, columns, vec![value; rows * columns])
    }

    /// Zeros, or an error that says how much memory the `contents` needed: for sizes that grow with a square.
    pub fn try_zeros(rows: usize, columns: usize, contents: &str) -> Result<Self> {
        let purpose = || format!("{} x {} {contents}", with_commas(rows), with_commas(columns));
        Ok(Self::new(rows, columns, zeros(rows as u128 * columns as u128, purpose)?))
    }

    /// A matrix whose values are `value(row, column)`.
    pub fn from_fn(rows: usize, columns: usize, mut value: impl FnMut(usize, usize) -> f32) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| value(row, column)));
        }
        Self::new(rows, columns, values)
    }

    /// Stacks rows of `columns` values each.
    pub fn from_rows<R: AsRef<[f32]>>(columns: usize, rows: impl IntoIterator<Item = R>) -> Self {
        let rows = rows.into_iter();
        let (mut count, mut values) = (0, Vec::with_capacity(rows.size_hint().0 * columns));
        for row in rows {
            values.extend_from_slice(row.as_ref());
            count += 1;
        }
        Self::new(count, columns, values)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// All values, row by row, for changing.
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    /// Gives up the values, row by row.
    pub fn into_values(self) -> Vec<f32> {
        self.values
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// One row, for changing.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// The rows in order.
    pub fn iter_rows(&self) -> impl ExactSizeIterator<Item = &[f32]> + Clone {
        (0..self.rows).map(|row| self.row(row))
    }

    /// The rows, for changing on all cores.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        self.values.par_chunks_mut(self.columns.max(1))
    }

    /// One column, from the top.
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = f32> + Clone {
        self.iter_rows().map(move |row| row[column])
    }

    /// A copy with only the given rows, in the given order.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        Self::from_rows(self.columns, rows.iter().map(|&row| self.row(row)))
    }

    /// A copy with only the given columns, in the given order.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        Self::from_fn(self.rows, columns.len(), |row, column| self[(row, columns[column])])
    }

    /// A copy with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |row, column| self[(column, row)])
    }

    /// Each column's mean over the values that are known; 0 where none is.
    pub fn column_means(&self) -> Vec<f32> {
        let (mut sums, mut counts) = (vec![0.0_f64; self.columns], vec![0.0_f64; self.columns]);
        dispatch!(Level::new(), _simd => for row in self.iter_rows() {
            for ((sum, count), &value) in sums.iter_mut().zip(&mut counts).zip(row) {
                *sum += if value.is_nan() { 0.0 } else { f64::from(value) };
                *count += f64::from(!value.is_nan());
            }
        });
        sums.iter().zip(counts).map(|(sum, count)| (sum / count.max(1.0)) as f32).collect()
    }

    /// Adds `scale` times `values` to every row.
    pub(crate) fn add_to_rows(&mut self, scale: f32, values: &[f32]) {
        dispatch!(Level::new(), _simd => for row in self.values.chunks_exact_mut(self.columns.max(1)) {
            row.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
        });
    }

    /// The dot product of each of our rows with each row of `other`, on all cores.
    pub fn dot_rows(&self, other: &Self) -> Self {
        Self::product(self.view(), other.view().transpose())
    }

    /// The dot product of each of our columns with each column of `other`, on all cores.
    pub fn dot_columns(&self, other: &Self) -> Self {
        Self::product(self.view().transpose(), other.view())
    }

    /// [`dot_rows`](Self::dot_rows) with some rows of `other`, on the calling thread.
    pub(crate) fn dot_rows_into(&self, other: &Self, rows: Range<usize>, products: &mut [f32]) {
        multiply_into(self.view(), other.view().subrows(rows.start, rows.len()).transpose(), products);
    }

    fn product(left: MatRef<'_, f32>, right: MatRef<'_, f32>) -> Self {
        let mut product = Self::filled(left.nrows(), right.ncols(), 0.0);
        let width = right.ncols().max(1);
        product.values.par_chunks_mut(BAND * width).enumerate().for_each(|(band, values)| {
            multiply_into(left.subrows(band * BAND, values.len() / width), right, values);
        });
        product
    }

    pub(crate) fn view(&self) -> MatRef<'_, f32> {
        MatRef::from_row_major_slice(&self.values, self.rows, self.columns)
    }
}

/// Values that lie row by row, as a matrix.
pub(crate) fn rows_of(values: &[f32], columns: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / columns, columns)
}

/// Puts `left` times `right` into `product`, row by row, on the calling thread.
pub(crate) fn multiply(left: MatRef<'_, f32>, right: MatRef<'_, f32>, product: &mut Vec<f32>) {
    product.resize(left.nrows() * right.ncols(), 0.0);
    multiply_into(left, right, product);
}

fn multiply_into(left: MatRef<'_, f32>, right: MatRef<'_, f32>, product: &mut [f32]) {
    let product = MatMut::from_row_major_slice_mut(product, left.nrows(), right.ncols());
    matmul(product, Accum::Replace, left, right, 1.0, Par::Seq);
    settle_registers();
}

/// To be called after a matrix product. Its kernels leave the upper halves of the x86 vector registers in use, which
/// makes the scalar code that follows up to 40 times slower; a function that uses wide vectors clears them on leaving.
pub(super) fn settle_registers() {
    #[inline(always)]
    fn touch<S: Simd>(simd: S) {
        std::hint::black_box(S::f32s::splat(simd, 0.0));
    }
    dispatch!(Level::new(), simd => touch(simd));
}

impl Index<(usize, usize)> for Matrix {
    type Output = f32;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f32 {
        &self.values[row * self.columns + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f32 {
        &mut self.values[row * self.columns + column]
    }
}

/// A matrix in a saved file: one run of little-endian bytes loads far faster than a list of numbers.
#[derive(Serialize, Deserialize)]
struct Stored {
    rows: usize,
    columns: usize,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl From<Matrix> for Stored {
    fn from(Matrix { rows, columns, values }: Matrix) -> Self {
        Self { rows, columns, bytes: values.iter().flat_map(|value| value.to_le_bytes()).collect() }
    }
}

impl TryFrom<Stored> for Matrix {
    type Error = &'static str;

    fn try_from(Stored { rows, columns, bytes }: Stored) -> Result<Self, Self::Error> {
        let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        if rows.checked_mul(columns) != Some(values.len()) {
            return Err("a matrix does not have the size that it declares");
        }
        Ok(Self { rows, columns, values })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_their_definition_across_bands() {
        let a = Matrix::from_fn(2 * BAND + 5, 7, |row, column| ((row * 3 + column) % 11) as f32);
        let b = Matrix::from_fn(9, 7, |row, column| ((row + column * 5) % 7) as f32);
        let expected = Matrix::from_fn(a.rows(), 9, |i, j| a.row(i).iter().zip(b.row(j)).map(|(x, y)| x * y).sum());
        assert_eq!(a.dot_rows(&b), expected);
        assert_eq!(a.transposed().dot_columns(&b.transposed()), expected);
    }

    #[test]
    fn means_pass_over_missing_values() {
        let matrix = Matrix::new(2, 3, vec![1.0, f32::NAN, f32::NAN, 3.0, 5.0, f32::NAN]);
        assert_eq!(matrix.column_means(), [2.0, 5.0, 0.0]);
    }
}
