//! One convolution, as a gathering of patches and a matrix product (im2col).

use fearless_simd::{Level, dispatch};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::base::Random;
use crate::math::{Matrix, add_scaled, multiply, rows_of};

/// A batch of items, each a grid of frames. A sequence is a grid of one row, and items may differ in size.
#[derive(Clone, Debug, Default)]
pub struct Frames {
    /// By item, row, column and channel.
    pub values: Vec<f32>,
    /// Each item's rows and columns.
    pub sizes: Vec<[usize; 2]>,
}

/// The shape of one layer. Over a sequence, it slides along the columns only.
#[derive(Clone, Copy, Debug)]
pub struct LayerPlan {
    /// The frames that it sees along an axis.
    pub window: usize,
    /// The frames from one window to the next.
    pub stride: usize,
    /// The zeros before the first frame, and after the last.
    pub padding: usize,
    /// The values in each frame of its output.
    pub channels: usize,
}

/// How a layer slides along one axis of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Slide {
    window: usize,
    stride: usize,
    padding: usize,
}

impl Slide {
    const STILL: Self = Self { window: 1, stride: 1, padding: 0 };

    fn output(self, input: usize) -> usize {
        (input + 2 * self.padding).checked_sub(self.window).map_or(0, |room| room / self.stride + 1)
    }

    /// At one output place: the first cell of the window that is inside the input, its cell there, and how many are.
    fn overlap(self, place: usize, input: usize) -> (usize, usize, usize) {
        let skipped = self.padding.saturating_sub(place * self.stride);
        let start = place * self.stride + skipped - self.padding;
        (skipped, start, (self.window - skipped).min(input - start))
    }
}

/// A convolution followed by hard-swish. One that keeps its input's shape is residual, so that depth costs no speed
/// of learning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Convolution {
    rows: Slide,
    columns: Slide,
    /// A patch's values by the output channels.
    pub weights: Matrix,
    pub biases: Vec<f32>,
}

/// What a pass through a layer leaves for the way back.
#[derive(Default)]
pub(super) struct Pass {
    input_sizes: Vec<[usize; 2]>,
    patches: Vec<f32>,
    sums: Vec<f32>,
    pub output: Frames,
}

/// Multiplying is several times faster than dividing.
const THIRD: f32 = 1.0 / 3.0;

/// Hard-swish is `sum * gate(sum)`: a rectifier with a rounded corner.
#[inline(always)]
fn gate(sum: f32) -> f32 {
    (sum * THIRD + 0.5).clamp(0.0, 1.0)
}

impl Convolution {
    /// With random weights that keep the variance of the input.
    pub fn new(plan: LayerPlan, is_sequence: bool, channels: usize, random: &mut Random) -> Self {
        let columns = Slide { window: plan.window, stride: plan.stride, padding: plan.padding };
        let rows = if is_sequence { Slide::STILL } else { columns };
        let inputs = rows.window * columns.window * channels;
        let reach = (4.0 / inputs as f32).sqrt();
        let weights = Matrix::from_fn(inputs, plan.channels, |_, _| random.random_range(-reach..reach));
        Self { rows, columns, weights, biases: vec![0.0; plan.channels] }
    }

    fn input_channels(&self) -> usize {
        self.weights.rows() / (self.rows.window * self.columns.window)
    }

    pub fn output_size(&self, [rows, columns]: [usize; 2]) -> [usize; 2] {
        [self.rows.output(rows), self.columns.output(columns)]
    }

    /// Whether a layer from a file is whole, and takes frames of so many channels.
    pub fn fits(&self, channels: usize) -> bool {
        let slides = |Slide { window, stride, padding }| {
            (1..=256).contains(&window) && (1..=256).contains(&stride) && padding < window.div_ceil(2)
        };
        slides(self.rows)
            && slides(self.columns)
            && self.weights.rows() == self.rows.window * self.columns.window * channels
            && self.weights.columns() == self.biases.len()
            && !self.biases.is_empty()
    }

    /// For a layer over sequences that only divides their length, what by.
    pub fn even_stride(&self) -> Option<usize> {
        let Slide { window, stride, padding } = self.columns;
        (self.rows == Slide::STILL && Some(window) == padding.checked_mul(2)?.checked_add(stride)).then_some(stride)
    }

    fn is_residual(&self) -> bool {
        let keeps_size = |slide: Slide| slide.stride == 1 && slide.window == 2 * slide.padding + 1;
        keeps_size(self.rows) && keeps_size(self.columns) && self.input_channels() == self.biases.len()
    }

    /// Visits each run of values that the patches take from the input: its place in the patches, in the input, and
    /// its length.
    fn for_each_run(&self, sizes: &[[usize; 2]], mut visit: impl FnMut(usize, usize, usize)) {
        let (channels, mut patches_start, mut input_start) = (self.input_channels(), 0, 0);
        for alike in sizes.chunk_by(|a, b| a == b) {
            let ([height, width], [rows, columns]) = (alike[0], self.output_size(alike[0]));
            let mut runs = Vec::with_capacity(rows * columns * self.rows.window);
            for place in 0..rows * columns {
                let (above, top, inside) = self.rows.overlap(place / columns, height);
                let (before, left, length) = self.columns.overlap(place % columns, width);
                runs.extend((0..inside).map(|row| {
                    let within = ((above + row) * self.columns.window + before) * channels;
                    (place * self.weights.rows() + within, ((top + row) * width + left) * channels, length * channels)
                }));
            }
            for _item in alike {
                runs.iter()
                    .for_each(|&(patch, input, length)| visit(patches_start + patch, input_start + input, length));
                patches_start += rows * columns * self.weights.rows();
                input_start += height * width * channels;
            }
        }
    }

    pub fn forward(&self, input: &Frames, Pass { input_sizes, patches, sums, output }: &mut Pass) {
        // No run writes to the padding, which stays zero for as long as the sizes stay.
        if *input_sizes != input.sizes {
            input_sizes.clone_from(&input.sizes);
            output.sizes = input.sizes.iter().map(|&size| self.output_size(size)).collect();
            patches.clear();
            patches.resize(frame_count(&output.sizes) * self.weights.rows(), 0.0);
        }
        self.for_each_run(&input.sizes, |to, from, length| {
            patches[to..to + length].copy_from_slice(&input.values[from..from + length]);
        });
        affine(patches, &self.weights, &self.biases, sums);
        output.values.resize(sums.len(), 0.0);
        dispatch!(Level::new(), _simd => for (value, &sum) in output.values.iter_mut().zip(sums.iter()) {
            *value = sum * gate(sum);
        });
        if self.is_residual() {
            add_scaled(&mut output.values, 1.0, &input.values);
        }
    }

    /// Finds the gradients of weights and biases from `slopes`, that of the output.
    pub fn find_gradient(&self, pass: &mut Pass, slopes: &[f32], gradient: &mut Gradient) {
        dispatch!(Level::new(), _simd => for (sum, slope) in pass.sums.iter_mut().zip(slopes) {
            *sum = slope * (gate(*sum) + if sum.abs() < 1.5 { *sum * THIRD } else { 0.0 });
        });
        gradient.set(&pass.patches, &pass.sums, &self.weights);
    }

    /// After [`find_gradient`](Self::find_gradient), turns `slopes` into the gradient of the input.
    pub fn pass_back(&self, pass: &Pass, slopes: &mut Vec<f32>, spare: &mut Vec<f32>) {
        multiply(rows_of(&pass.sums, self.biases.len()), self.weights.view().transpose(), spare);
        if !self.is_residual() {
            slopes.clear();
            slopes.resize(frame_count(&pass.input_sizes) * self.input_channels(), 0.0);
        }
        self.for_each_run(&pass.input_sizes, |from, to, length| {
            add_scaled(&mut slopes[to..to + length], 1.0, &spare[from..from + length]);
        });
    }
}

fn frame_count(sizes: &[[usize; 2]]) -> usize {
    sizes.iter().map(|[rows, columns]| rows * columns).sum()
}

/// Each row of `inputs` times `weights`, plus `biases`.
pub(super) fn affine(inputs: &[f32], weights: &Matrix, biases: &[f32], sums: &mut Vec<f32>) {
    multiply(rows_of(inputs, weights.rows()), weights.view(), sums);
    sums.chunks_exact_mut(biases.len()).for_each(|sums| add_scaled(sums, 1.0, biases));
}

/// How the loss changes with a layer's weights and biases.
#[derive(Clone, Default)]
pub(super) struct Gradient {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Gradient {
    /// For an [`affine`] map of `inputs`, whose result has the gradient `slopes`.
    pub fn set(&mut self, inputs: &[f32], slopes: &[f32], weights: &Matrix) {
        multiply(rows_of(inputs, weights.rows()).transpose(), rows_of(slopes, weights.columns()), &mut self.weights);
        self.biases.clear();
        self.biases.resize(weights.columns(), 0.0);
        slopes.chunks_exact(weights.columns()).for_each(|slopes| add_scaled(&mut self.biases, 1.0, slopes));
    }
}
