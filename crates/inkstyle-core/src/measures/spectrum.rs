//! Measures of a movement's frequencies.

use std::f64::consts::TAU;

use crate::ink::Trajectory;

/// Hz. Pathological and physiological tremor lie here.
const TREMOR: std::ops::RangeInclusive<f64> = 4.0..=12.0;
/// The points of one window of Welch's method, and the fewest that can show tremor: two seconds and a half of one.
const WINDOW: [usize; 2] = [200, 50];

/// The squared magnitude of a signal's Fourier transform at one frequency, by Goertzel's recurrence.
fn power(signal: &[f64], hertz: f64) -> f64 {
    let factor = 2.0 * (TAU * hertz / Trajectory::RATE).cos();
    let [last, before] = signal.iter().fold([0.0; 2], |[last, before], value| [value + factor * last - before, last]);
    (last * last + before * before - factor * last * before).max(0.0)
}

/// The power of a velocity in the tremor band, and at all frequencies up to `cutoff`.
pub(super) fn tremor_power(velocity: &[f64], cutoff: f64) -> [f64; 2] {
    let mut powers = [0.0; 2];
    for window in velocity.chunks(WINDOW[0]).filter(|window| window.len() >= WINDOW[1]) {
        let (count, mean) = (window.len() as f64, window.iter().sum::<f64>() / window.len() as f64);
        let tapered = Vec::from_iter(
            window
                .iter()
                .zip(0_u32..)
                .map(|(value, at)| (value - mean) * (1.0 - (TAU * (f64::from(at) + 0.5) / count).cos())),
        );
        for hertz in (1_u32..).map(|bin| f64::from(bin) * Trajectory::RATE / count).take_while(|&hertz| hertz <= cutoff)
        {
            let power = power(&tapered, hertz) / count;
            powers = [powers[0] + f64::from(TREMOR.contains(&hertz)) * power, powers[1] + power];
        }
    }
    powers
}

/// The spectral arc length of a speed profile (SPARC; Balasubramanian et al. 2015): about -1.4 for one smooth movement,
/// and lower for a broken one.
pub(super) fn arc_length(speeds: &[f64]) -> f64 {
    /// The published limits: the highest frequency in Hz, and the least magnitude that counts.
    const HIGHEST: f64 = 10.0;
    const LEAST: f64 = 0.05;
    let bins = (speeds.len() / 2).clamp(24, 160);
    let magnitudes = Vec::from_iter((0..=bins).map(|bin| power(speeds, HIGHEST * bin as f64 / bins as f64).sqrt()));
    let Some(last) =
        magnitudes.iter().rposition(|&magnitude| magnitude > LEAST * magnitudes[0]).filter(|&last| last > 0)
    else {
        return f64::NAN;
    };
    -magnitudes[..=last]
        .windows(2)
        .map(|pair| f64::hypot(1.0 / last as f64, (pair[1] - pair[0]) / magnitudes[0]))
        .sum::<f64>()
}
