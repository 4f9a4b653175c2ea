//! One convolution, as a gathering of patches and a matrix product.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use serde::{Deserialize, Serialize};

use crate::base::Matrix;
use crate::base::settle_registers;
use crate::stats::add_scaled;

/// How a layer slides along one axis of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Slide {
    pub input: usize,
    pub window: usize,
    pub stride: usize,
    /// The zeros before the first cell, and after the last.
    pub padding: usize,
}

impl Slide {
    pub fn output(self) -> usize {
        (self.input + 2 * self.padding - self.window) / self.stride + 1
    }

    /// At one output place: the first cell of the window that is inside the input, its cell there, and how many are.
    fn overlap(self, place: usize) -> (usize, usize, usize) {
        let skipped = self.padding.saturating_sub(place * self.stride);
        let start = place * self.stride + skipped - self.padding;
        (skipped, start, (self.window - skipped).min(self.input - start))
    }
}

/// Values are laid out by sample, row, column and channel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Layer {
    pub rows: Slide,
    pub columns: Slide,
    /// A patch's values by the output channels.
    pub weights: Matrix,
    pub biases: Vec<f32>,
}

/// What a pass through a layer leaves for the way back.
#[derive(Default)]
pub(super) struct Pass {
    patches: Vec<f32>,
    sums: Vec<f32>,
    pub output: Vec<f32>,
}

pub(super) fn rows_of(values: &[f32], columns: usize) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(values, values.len() / columns, columns)
}

/// Puts `left` times `right` into `product`, row by row.
pub(super) fn multiply(left: MatRef<'_, f32>, right: MatRef<'_, f32>, product: &mut Vec<f32>) {
    product.resize(left.nrows() * right.ncols(), 0.0);
    let product = MatMut::from_row_major_slice_mut(product, left.nrows(), right.ncols());
    matmul(product, Accum::Replace, left, right, 1.0, Par::Seq);
    settle_registers();
}

/// The activation is `sum * gate(sum)`: a rectifier with a rounded corner.
fn gate(sum: f32) -> f32 {
    (sum / 3.0 + 0.5).clamp(0.0, 1.0)
}

impl Layer {
    /// Rows, columns and channels of the input.
    pub fn input(&self) -> [usize; 3] {
        [self.rows.input, self.columns.input, self.weights.rows() / (self.rows.window * self.columns.window)]
    }

    /// Rows, columns and channels of the output.
    pub fn output(&self) -> [usize; 3] {
        [self.rows.output(), self.columns.output(), self.biases.len()]
    }

    /// Whether the layer is whole and takes an input of this size.
    pub fn fits(&self, input: [usize; 3]) -> bool {
        let slides = |slide: Slide| {
            let sizes = [slide.input, slide.window, slide.stride];
            sizes.iter().all(|size| (1..=256).contains(size))
                && 2 * slide.padding.min(256) < slide.window
                && slide.window <= slide.input + 2 * slide.padding
        };
        slides(self.rows)
            && slides(self.columns)
            && self.input() == input
            && self.weights.rows() == self.rows.window * self.columns.window * input[2]
            && self.weights.columns() == self.biases.len()
            && !self.biases.is_empty()
    }

    /// A layer that keeps its input's size adds to it, so that depth costs no speed of learning.
    fn is_residual(&self) -> bool {
        self.input() == self.output()
    }

    /// The runs of values that one sample's patches take from its input: place in the patches, in the input, length.
    fn runs(&self) -> Vec<(usize, usize, usize)> {
        let ([_, width, channels], [rows, columns, _]) = (self.input(), self.output());
        let mut runs = Vec::with_capacity(rows * columns * self.rows.window);
        for place in 0..rows * columns {
            let (above, top, height) = self.rows.overlap(place / columns);
            let (before, left, length) = self.columns.overlap(place % columns);
            runs.extend((0..height).map(|row| {
                let within = ((above + row) * self.columns.window + before) * channels;
                (place * self.weights.rows() + within, ((top + row) * width + left) * channels, length * channels)
            }));
        }
        runs
    }

    /// The values of one sample in the input and in the patches.
    fn strides(&self) -> (usize, usize) {
        (self.input().iter().product(), self.rows.output() * self.columns.output() * self.weights.rows())
    }

    pub fn forward(&self, input: &[f32], pass: &mut Pass) {
        let (runs, (input_size, patches_size)) = (self.runs(), self.strides());
        // No run ever writes to the padding, which therefore stays zero from one pass to the next.
        pass.patches.resize(input.len() / input_size * patches_size, 0.0);
        for (input, patches) in input.chunks_exact(input_size).zip(pass.patches.chunks_exact_mut(patches_size)) {
            for &(to, from, length) in &runs {
                patches[to..to + length].copy_from_slice(&input[from..from + length]);
            }
        }
        multiply(
            rows_of(&pass.patches, self.weights.rows()),
            rows_of(self.weights.values(), self.biases.len()),
            &mut pass.sums,
        );
        for sums in pass.sums.chunks_exact_mut(self.biases.len()) {
            add(sums, &self.biases);
        }
        pass.output.clear();
        pass.output.extend(pass.sums.iter().map(|&sum| sum * gate(sum)));
        if self.is_residual() {
            add(&mut pass.output, input);
        }
    }

    /// Finds the gradients of weights and biases from `slopes`, that of the output. If `further`, `slopes` becomes
    /// the gradient of the input.
    pub fn backward(
        &self,
        pass: &mut Pass,
        slopes: &mut Vec<f32>,
        gradient: &mut Gradient,
        further: bool,
        spare: &mut Vec<f32>,
    ) {
        for (sum, slope) in pass.sums.iter_mut().zip(&*slopes) {
            *sum = slope * (gate(*sum) + if sum.abs() < 1.5 { *sum / 3.0 } else { 0.0 });
        }
        gradient.set(&pass.patches, &pass.sums, &self.weights);
        if !further {
            return;
        }
        let outputs = self.biases.len();
        multiply(rows_of(&pass.sums, outputs), rows_of(self.weights.values(), outputs).transpose(), spare);
        let (runs, (input_size, patches_size)) = (self.runs(), self.strides());
        if !self.is_residual() {
            slopes.clear();
            slopes.resize(spare.len() / patches_size * input_size, 0.0);
        }
        for (slopes, patches) in slopes.chunks_exact_mut(input_size).zip(spare.chunks_exact(patches_size)) {
            for &(from, to, length) in &runs {
                add(&mut slopes[to..to + length], &patches[from..from + length]);
            }
        }
    }
}

/// How the loss changes with a layer's weights and biases.
#[derive(Clone, Default)]
pub(super) struct Gradient {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Gradient {
    /// For the product of `inputs` and `weights`, whose own gradient is `slopes`.
    pub fn set(&mut self, inputs: &[f32], slopes: &[f32], weights: &Matrix) {
        multiply(rows_of(inputs, weights.rows()).transpose(), rows_of(slopes, weights.columns()), &mut self.weights);
        self.biases.clear();
        self.biases.resize(weights.columns(), 0.0);
        slopes.chunks_exact(weights.columns()).for_each(|slopes| add(&mut self.biases, slopes));
    }
}

#[inline]
pub(super) fn add(sums: &mut [f32], terms: &[f32]) {
    add_scaled(sums, 1.0, terms);
}
