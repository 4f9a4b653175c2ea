//! Steps of gradient descent: orthogonalised momentum (Muon) for the convolutions, Adam for the rest.

use crate::math::{Matrix, multiply, rows_of};

/// Momentum whose singular values are all brought near 1, so that rare directions are learnt as fast as common ones.
#[derive(Default)]
pub(super) struct Muon {
    momentum: Vec<f32>,
    step: Vec<f32>,
    gram: Vec<f32>,
    factor: Vec<f32>,
    next: Vec<f32>,
}

impl Muon {
    const MOMENTUM: f32 = 0.85;
    /// The odd polynomials of the Newton-Schulz iteration: steep at first, then flat near 1.
    const POLYNOMIALS: [[f32; 3]; 3] = [[3.9, -6.4, 2.95], [3.4, -4.8, 2.05], [2.8, -3.1, 1.2]];

    pub fn step(&mut self, weights: &mut Matrix, gradient: &[f32], rate: f32, decay: f32) {
        let Self { momentum, step, gram, factor, next } = self;
        momentum.resize(gradient.len(), 0.0);
        step.clear();
        step.extend(momentum.iter_mut().zip(gradient).map(|(momentum, slope)| {
            *momentum = Self::MOMENTUM * *momentum + slope;
            Self::MOMENTUM * *momentum + slope
        }));
        // The Gram matrix of the shorter side gives the same step for less work.
        let (columns, is_wide) = (weights.columns(), weights.rows() < weights.columns());
        let side = columns.min(weights.rows());
        for (round, [linear, cubic, quintic]) in Self::POLYNOMIALS.into_iter().enumerate() {
            let tall = if is_wide { rows_of(step, columns).transpose() } else { rows_of(step, columns) };
            multiply(tall.transpose(), tall, gram);
            // The Gram matrix's norm bounds the greatest singular value more tightly than the step's own.
            let norm = if round == 0 {
                gram.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt().max(1e-20) as f32
            } else {
                1.0
            };
            gram.iter_mut().for_each(|value| *value /= norm);
            multiply(rows_of(gram, side), rows_of(gram, side), factor);
            let scale = norm.sqrt().recip();
            factor.iter_mut().zip(&*gram).for_each(|(value, gram)| *value = scale * (quintic * *value + cubic * gram));
            factor.iter_mut().step_by(side + 1).for_each(|value| *value += scale * linear);
            match is_wide {
                true => multiply(rows_of(factor, side), tall.transpose(), next),
                false => multiply(tall, rows_of(factor, side), next),
            }
            std::mem::swap(step, next);
        }
        let kept = 1.0 - rate * decay;
        weights.values_mut().iter_mut().zip(&*step).for_each(|(weight, step)| *weight = kept * *weight - rate * step);
    }
}

/// Momentum over the root of the mean squared gradient.
#[derive(Default)]
pub(super) struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32, decay: f32) {
        const MEMORY: [f32; 2] = [0.9, 0.99];
        self.means.resize(gradient.len(), 0.0);
        self.squares.resize(gradient.len(), 0.0);
        self.steps += 1;
        let [first, second] = MEMORY.map(|memory| 1.0 - memory.powi(self.steps));
        let (kept, rate) = (1.0 - rate * decay, rate * second.sqrt() / first);
        for (((weight, slope), mean), square) in
            weights.iter_mut().zip(gradient).zip(&mut self.means).zip(&mut self.squares)
        {
            // The offset keeps a silent weight's moments out of the slow subnormal numbers.
            let slope = slope + 1e-12;
            *mean += (1.0 - MEMORY[0]) * (slope - *mean);
            *square += (1.0 - MEMORY[1]) * (slope * slope - *square);
            *weight = kept * *weight - rate * *mean / (square.sqrt() + 1e-6);
        }
    }
}
