//! How the global features vary within a writer and between writers (a two-covariance model), and so how far some ink
//! lies from one writer, or from the whole population.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::enrolment::Word;
use super::features::FEATURES;
use crate::base::{grouped, spread};
use crate::math::{Cholesky, Matrix, add_scaled, dot, quantile, weighted_means};

/// The covariance between writers gains this many times its own diagonal, over the number of writers: a few writers
/// span too few directions.
const SHRINKAGE: f32 = 4.0;
/// The share of the variance between writers that one writer shows from day to day.
const DRIFT: f32 = 0.03;
/// More words than this are not expected to lie any nearer to their writer: they share the day's drift.
const MOST_WORDS_AVERAGED: f32 = 8.0;
/// Ink is outside the population at this many times the distance of its typical writer. On real corpora about one
/// writer in 40 lies so far from their own collection.
const TIMES_THE_TYPICAL: f64 = 2.9;
/// In a mixed collection the limit is this far beyond nearly all of its own writers.
const TIMES_THE_UNUSUAL: f64 = 1.3;
/// The words in the trials that measure a writer's distance, and the writers who are measured.
const TRIAL_WORDS: usize = 5;
const MOST_WRITERS_TRIED: usize = 120;
/// A class has a mean of its own if so many characters show it.
const FEWEST_OF_A_CLASS: usize = 5;

/// For one kind of ink. All but `means` and `scales` is in standard deviations of words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Variation {
    /// The mean features of each common class, and under "" of all words.
    means: BTreeMap<Arc<str>, [f32; FEATURES]>,
    scales: [f32; FEATURES],
    /// Each writer's mean, and the weight of their words.
    writers: Matrix,
    weights: Vec<f32>,
    /// The covariance of a word of weight 1 about its writer's mean.
    within: Matrix,
    between: Matrix,
    /// The covariance of the classes' means, which a character of unknown class has as well.
    of_classes: Matrix,
    /// The distance beyond which ink is outside the population.
    limit: f64,
}

/// The mean features of some words.
pub(super) struct Place {
    at: Matrix,
    words: f32,
    weight: f32,
    /// The share of the classes' covariance that is left in it.
    unclassed: f32,
}

impl Variation {
    /// Takes each writer's words. At least two writers must have some.
    pub fn learn(writers: &[Vec<&Word<'_>>]) -> Self {
        let words = writers.concat();
        words.par_iter().for_each(|word| _ = word.features());
        let mean_of = |words: &[&Word<'_>]| {
            let means = Matrix::from_rows(FEATURES, words.iter().map(|word| word.features())).column_means();
            std::array::from_fn(|feature| means[feature])
        };
        let classes = grouped(words.iter().filter_map(|&word| Some((word.record.class.clone()?, word))));
        let common = classes.into_iter().filter(|(_, own)| own.len() >= FEWEST_OF_A_CLASS);
        let means = common.map(|(class, own)| (class, mean_of(&own))).chain([("".into(), mean_of(&words))]).collect();
        let mut model = Self { means, scales: [1.0; FEATURES], ..Self::default() };
        let unscaled =
            covariance(&Matrix::from_rows(FEATURES, words.iter().map(|word| model.standardised(word).0)), words.len());
        model.scales = std::array::from_fn(|feature| (unscaled[(feature, feature)] + 1e-6).sqrt().recip());

        let places: Vec<Place> = writers.iter().map(|own| model.place(own.iter().copied())).collect();
        let deviation = |word: &Word<'_>, place: &Place| {
            let values = model.standardised(word).0;
            Vec::from_iter(
                values.iter().zip(place.at.values()).map(|(value, mean)| (value - mean) * word.weight().sqrt()),
            )
        };
        let deviations =
            writers.iter().zip(&places).flat_map(|(own, place)| own.iter().map(|word| deviation(word, place)));
        let present: Vec<usize> = (0..writers.len()).filter(|&writer| !writers[writer].is_empty()).collect();
        let freedom = words.len() - present.len();
        model.within = covariance(&Matrix::from_rows(FEATURES, deviations), freedom);
        // With hardly more words than features, some directions would seem not to vary at all.
        let sphere = (FEATURES as f32 / freedom.max(1) as f32).powi(4)
            * words.iter().map(|word| word.weight()).sum::<f32>()
            / words.len() as f32;
        (0..FEATURES).for_each(|i| model.within[(i, i)] += sphere);
        model.writers = Matrix::from_rows(FEATURES, places.iter().map(|place| place.at.values()));
        model.weights = places.iter().map(|place| place.weight).collect();
        model.between = between(&model.writers.select_rows(&present));
        let class_means = model.means.values().map(|mean| model.scaled(mean, &model.means[""]));
        model.of_classes = covariance(&Matrix::from_rows(FEATURES, class_means), model.means.len());
        model.limit = model.limit_among(writers, &present);
        model
    }

    /// From each writer's distance to the population of all the others.
    fn limit_among(&self, writers: &[Vec<&Word<'_>>], present: &[usize]) -> f64 {
        let from_the_others = |&writer: &usize| {
            let others =
                self.writers.select_rows(&Vec::from_iter(present.iter().copied().filter(|&other| other != writer)));
            let (centre, between) = (others.column_means(), between(&others));
            let trials = writers[writer].chunks(TRIAL_WORDS).map(|words| self.place(words.iter().copied()));
            crate::math::median(
                trials.map(|place| self.distance(&place, &centre, between.clone(), place.weight.recip())),
            )
        };
        let mut distances: Vec<f64> =
            spread(present, MOST_WRITERS_TRIED).par_iter().filter_map(from_the_others).collect();
        distances.sort_by(f64::total_cmp);
        // A few writers show the population's edge poorly.
        let doubt = 1.0 + 2.0 / present.len() as f64;
        (TIMES_THE_TYPICAL * doubt * quantile(&distances, 0.5)).max(TIMES_THE_UNUSUAL * quantile(&distances, 0.97))
    }

    /// A word's features less the mean of its class, and whether that is known.
    fn standardised(&self, word: &Word<'_>) -> ([f32; FEATURES], bool) {
        let of_class = word.record.class.as_ref().and_then(|class| self.means.get(class));
        (self.scaled(word.features(), of_class.unwrap_or(&self.means[""])), of_class.is_some())
    }

    /// An unknown feature is taken to be the mean.
    fn scaled(&self, values: &[f32; FEATURES], mean: &[f32; FEATURES]) -> [f32; FEATURES] {
        std::array::from_fn(|i| if values[i].is_nan() { 0.0 } else { (values[i] - mean[i]) * self.scales[i] })
    }

    pub fn place<'a>(&self, words: impl IntoIterator<Item = &'a Word<'a>>) -> Place {
        let (found, weights): (Vec<_>, Vec<f32>) =
            words.into_iter().map(|word| (self.standardised(word), word.weight())).unzip();
        let weight = weights.iter().sum::<f32>().max(1e-6);
        let unclassed =
            found.iter().zip(&weights).filter(|((_, has_class), _)| !has_class).map(|(_, own)| (own / weight).powi(2));
        let rows = Matrix::from_rows(FEATURES, found.iter().map(|(values, _)| values));
        Place {
            at: weighted_means(&rows, &[weights.iter().copied().enumerate().collect()]),
            words: weights.len().max(1) as f32,
            weight,
            unclassed: unclassed.sum(),
        }
    }

    /// The distance from the population as a share of its limit: ink beyond 1 is outside.
    pub fn foreignness(&self, place: &Place) -> f64 {
        // One odd word, such as a row of capitals, lies farther out than a normal distribution allows.
        let allowance = 1.0 + 0.6 / f64::from(place.words);
        self.distance(place, &[0.0; FEATURES], self.between.clone(), place.weight.recip())
            / (allowance * self.limit).max(1e-9)
    }

    /// The distance from one writer: about 1 for their own ink.
    pub fn distance_from(&self, place: &Place, writer: usize) -> f64 {
        let drift = Matrix::from_fn(FEATURES, FEATURES, |i, j| f32::from(i == j) * DRIFT * self.between[(i, i)]);
        let weight = place.weight * (MOST_WORDS_AVERAGED / place.words).min(1.0);
        self.distance(place, self.writers.row(writer), drift, weight.recip() + self.weights[writer].max(1.0).recip())
    }

    /// The squared Mahalanobis distance over the number of features, under `covariance` and `noise` times that of words.
    fn distance(&self, place: &Place, from: &[f32], mut covariance: Matrix, noise: f32) -> f64 {
        add_scaled(covariance.values_mut(), noise, self.within.values());
        add_scaled(covariance.values_mut(), place.unclassed, self.of_classes.values());
        (0..FEATURES).for_each(|i| covariance[(i, i)] += 1e-4);
        let mut offset = place.at.clone();
        offset.add_to_rows(-1.0, from);
        f64::from(dot(offset.values(), Cholesky::solve(&covariance, offset.clone()).values())) / FEATURES as f64
    }

    pub fn fits(&self, writers: usize) -> bool {
        let has_rows = |matrix: &Matrix, rows: usize| (matrix.rows(), matrix.columns()) == (rows, FEATURES);
        [&self.within, &self.between, &self.of_classes].iter().all(|matrix| has_rows(matrix, FEATURES))
            && has_rows(&self.writers, writers)
            && self.weights.len() == writers
            && self.means.contains_key("")
    }
}

fn covariance(deviations: &Matrix, degrees_of_freedom: usize) -> Matrix {
    let mut products = deviations.dot_columns(deviations);
    products.values_mut().iter_mut().for_each(|value| *value /= degrees_of_freedom.max(1) as f32);
    products
}

/// The covariance of some writers' means.
fn between(means: &Matrix) -> Matrix {
    let mut centred = means.clone();
    centred.add_to_rows(-1.0, &means.column_means());
    let mut covariance = covariance(&centred, means.rows().saturating_sub(1));
    (0..FEATURES).for_each(|i| covariance[(i, i)] *= 1.0 + SHRINKAGE / means.rows().max(1) as f32);
    covariance
}
