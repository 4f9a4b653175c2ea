//! How joined the writing is, and how consistent a writer's forms of each letter are.

use std::sync::Arc;

use rayon::prelude::*;

use super::series::Series;
use crate::base::{grouped, spread};
use crate::dtw::Targets;
use crate::ink::{Ink, Sample, Shape};
use crate::text::{self, Cut, Letter};

/// The letters of a writer's class that each of them is held against.
const REFERENCES: usize = 8;

/// NaN for what is not known.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub joined: f64,
    pub variation: f64,
}

impl Style {
    pub const UNKNOWN: Self = Self { joined: f64::NAN, variation: f64::NAN };

    /// Of some letters in a row, given their [`variations`].
    pub fn of(letters: &[Letter], variations: &[f64]) -> Self {
        let [joined, neighbours] = text::joins(letters);
        Self {
            joined: joined as f64 / neighbours as f64,
            variation: Series::from_iter(variations.iter().copied()).mean(),
        }
    }
}

/// For each sample and each of its letters (an isolated character is one), the mean distance to its writer's other
/// letters of that class. Only those that are `wanted` are measured, but all are held against.
pub(super) fn variations(samples: &[&Sample], cuts: &[Cut], wanted: impl Fn(&Sample) -> bool + Sync) -> Vec<Vec<f64>> {
    let of_writer = |(_, own): (_, Vec<usize>)| {
        let forms =
            Vec::from_iter(own.iter().map(|&at| text::forms(cuts[at].as_deref().unwrap_or_default(), samples[at])));
        let cut =
            own.iter().zip(&forms).flat_map(|(&at, forms)| forms.iter().map(move |(letter, form)| (at, *letter, form)));
        let all = cut.chain(own.iter().map(|&at| (at, 0, samples[at])));
        let classes = grouped(all.filter_map(|letter| Some((letter.2.class().map(Arc::clone)?, letter))));
        let mut found = Vec::new();
        for letters in classes
            .values()
            .filter(|letters| letters.len() > 1 && letters.iter().any(|letter| wanted(samples[letter.0])))
        {
            let references = spread(letters, REFERENCES);
            let targets = Targets::new(references.iter().map(|letter| in_one_stroke(letter.2)).collect());
            for &(at, letter, form) in letters.iter().filter(|letter| wanted(samples[letter.0])) {
                let distances = targets.distances(&in_one_stroke(form)).into_iter().zip(&references);
                let others = distances.filter(|(_, other)| (other.0, other.1) != (at, letter));
                found.push((
                    at,
                    letter,
                    Series::from_iter(others.map(|(distance, _)| f64::from(distance).sqrt())).mean(),
                ));
            }
        }
        found
    };
    let writers = grouped(samples.iter().map(|sample| &sample.writer).zip(0..));
    let mut variations = Vec::from_iter(cuts.iter().map(|cut| vec![f64::NAN; cut.as_ref().map_or(1, Vec::len)]));
    let found: Vec<_> = writers.into_par_iter().flat_map_iter(of_writer).collect();
    found.into_iter().for_each(|(at, letter, variation)| variations[at][letter] = variation);
    variations
}

/// So that forms with different numbers of strokes have a distance.
fn in_one_stroke(form: &Sample) -> Shape {
    Shape::of(Ink::new([form.ink.square_points().collect()]).as_ref().unwrap_or(&form.ink))
}
