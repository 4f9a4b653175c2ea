//! A second-order Butterworth low-pass, run forwards and backwards so that it shifts nothing in time.

use std::f64::consts::{PI, SQRT_2};

/// Points mirrored at each end, as in SciPy's `filtfilt`.
const PADDING: usize = 9;

pub(super) struct LowPass {
    forward: [f64; 3],
    feedback: [f64; 2],
}

impl LowPass {
    /// `cutoff` is a share of the sampling rate, below one half.
    pub fn new(cutoff: f64) -> Self {
        let k = (PI * cutoff).tan();
        let scale = 1.0 / (1.0 + SQRT_2 * k + k * k);
        Self {
            forward: [1.0, 2.0, 1.0].map(|weight| weight * k * k * scale),
            feedback: [2.0 * (k * k - 1.0) * scale, (1.0 - SQRT_2 * k + k * k) * scale],
        }
    }

    /// Filters each of the `N` channels.
    pub fn apply<const N: usize>(&self, signal: &[[f64; N]]) -> Vec<[f64; N]> {
        let [first, _, .., last] = signal else { return signal.to_vec() };
        let padding = PADDING.min(signal.len() - 1);
        let mirrored = |end: &[f64; N], point: &[f64; N]| std::array::from_fn(|i| 2.0 * end[i] - point[i]);
        let mut padded = Vec::with_capacity(signal.len() + 2 * padding);
        padded.extend(signal[1..=padding].iter().rev().map(|point| mirrored(first, point)));
        padded.extend_from_slice(signal);
        padded.extend(signal.iter().rev().skip(1).take(padding).map(|point| mirrored(last, point)));
        for _direction in 0..2 {
            self.pass(&mut padded);
            padded.reverse();
        }
        padded.truncate(padding + signal.len());
        padded.drain(..padding);
        padded
    }

    /// Starts as if the first value had always been there.
    fn pass<const N: usize>(&self, signal: &mut [[f64; N]]) {
        let ([b0, b1, b2], [a1, a2]) = (self.forward, self.feedback);
        let mut state = signal[0].map(|first| [(1.0 - b0) * first, (b2 - a2) * first]);
        for point in signal {
            for (value, [near, far]) in point.iter_mut().zip(&mut state) {
                let input = *value;
                *value = b0 * input + *near;
                *near = b1 * input + *far - a1 * *value;
                *far = b2 * input - a2 * *value;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_scipy() {
        // scipy.signal.filtfilt(*scipy.signal.butter(2, 10, fs=100), [7 * i * i % 23 for i in range(24)])
        #[rustfmt::skip]
        let expected = [
            0.009628596, 4.915260959, 9.495129442, 13.377794905, 16.188021453, 17.743855046, 18.106137834,
            17.508182108, 16.414598531, 15.409419579, 14.841443007, 14.662114365, 14.662252516, 14.84178293,
            15.409719894, 16.41441234, 17.506843441, 18.102853212, 17.738009545, 16.17981222, 13.369244707,
            9.491356112, 4.925534043, 0.047217426,
        ];
        let signal: Vec<_> = (0..24).map(|i| [f64::from(7 * i * i % 23)]).collect();
        let filtered = LowPass::new(0.1).apply(&signal);
        assert_eq!(filtered.len(), expected.len());
        for ([found], expected) in filtered.into_iter().zip(expected) {
            assert!((found - expected).abs() < 1e-8, "{found} is not {expected}");
        }
    }

    #[test]
    fn a_constant_of_any_length_stays() {
        for length in 0..12 {
            let filtered = LowPass::new(0.1).apply(&vec![[5.0]; length]);
            assert!(filtered.len() == length && filtered.iter().all(|[value]| (value - 5.0).abs() < 1e-12));
        }
    }
}
