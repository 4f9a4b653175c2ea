//! Augmenting a gallery: each word again as its writer might write it on another day.

use rand::RngExt;

use crate::base::Random;
use crate::ink::Sample;

/// The word a little faster or slower, wider or narrower, and more or less slanted.
pub(super) fn varied(mut word: Sample, random: &mut Random) -> Sample {
    let mut within = |most: f64| most * random.random_range(-1.0..1.0);
    let (pace, width, slant) = (within(0.4).exp(), within(0.15).exp(), within(0.2));
    word.rate = word.rate.map(|rate| rate * pace);
    for run in &mut word.strokes {
        run.times.iter_mut().for_each(|time| *time /= pace);
        run.points.iter_mut().for_each(|[x, y]| *x = *x * width + *y * slant);
    }
    word
}
