//! The main directions in which style varies, each as the forms that writers use from one end to the other.

use super::markers::{known_means, markers};
use crate::math::{Matrix, mean_and_deviation};

const AXES: usize = 3;
const STEPS: usize = 5;
/// The series of forms shown for an axis.
const SERIES: usize = 5;
/// A step with fewer writers would show only their own habits.
const FEWEST_A_STEP: usize = 3;

/// A principal component of the writers' styles.
#[derive(Clone, Debug, PartialEq)]
pub struct StyleAxis {
    /// Its share of the variance between the writers.
    pub share: f64,
    /// Each writer's place on it, in standard deviations.
    pub places: Vec<f32>,
    /// Series of the map's components, each with one for every fifth of the writers along the axis. For characters a
    /// series is one class's most used styles; for strokes, the ones used more than elsewhere.
    pub series: Vec<Vec<Option<usize>>>,
}

impl StyleAxis {
    /// `coordinates` are the principal ones of the writers' `directions`. `class_of` numbers the components' classes,
    /// if they have any.
    pub(super) fn all(
        vectors: &Matrix,
        directions: &Matrix,
        coordinates: &Matrix,
        class_of: Option<&[usize]>,
    ) -> Vec<Self> {
        let (writers, overall) = (vectors.rows(), vectors.column_means());
        let square = |values: &[f32]| values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>();
        let variance = square(directions.values()) / writers as f64 - square(&directions.column_means());
        let axis = |axis: usize| {
            let along = Vec::from_iter(coordinates.column(axis));
            let deviation = Some(mean_and_deviation(along.iter().copied().map(f64::from)).1)
                .filter(|&deviation| deviation > 1e-3)?;
            let mut order = Vec::from_iter(0..writers);
            order.sort_by(|&a, &b| along[a].total_cmp(&along[b]));
            let steps = Vec::from_iter(
                (0..STEPS)
                    .map(|step| known_means(vectors, &order[step * writers / STEPS..(step + 1) * writers / STEPS])),
            );
            let series = class_of.map_or_else(|| by_rank(&steps, &overall), |class_of| by_class(&steps, class_of));
            let places = along.iter().map(|place| place / deviation as f32).collect();
            Some(Self { share: (deviation.powi(2) / variance).min(1.0), places, series })
        };
        (0..AXES).filter(|_| writers >= STEPS * FEWEST_A_STEP).filter_map(axis).collect()
    }
}

fn by_rank(steps: &[Vec<f32>], overall: &[f32]) -> Vec<Vec<Option<usize>>> {
    let marks = Vec::from_iter(steps.iter().map(|means| markers(means, overall)));
    (0..SERIES).map(|rank| marks.iter().map(|marks| Some(marks.get(rank)?.component)).collect()).collect()
}

/// The classes whose most used style changes most between the two ends.
fn by_class(steps: &[Vec<f32>], class_of: &[usize]) -> Vec<Vec<Option<usize>>> {
    let components = Vec::from_iter(0..class_of.len());
    let series = |class: &[usize]| {
        let most_used = |means: &Vec<f32>| {
            class.iter().copied().filter(|&at| means[at] > 0.0).max_by(|&a, &b| means[a].total_cmp(&means[b]))
        };
        let (series, low, high) = (Vec::from_iter(steps.iter().map(most_used)), &steps[0], &steps[STEPS - 1]);
        let (first, last) = series[0].zip(series[STEPS - 1]).filter(|(first, last)| first != last)?;
        Some(((low[first] - high[first]) * (high[last] - low[last]), series))
    };
    let mut all = Vec::from_iter(components.chunk_by(|&a, &b| class_of[a] == class_of[b]).filter_map(series));
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().take(SERIES).map(|(_, series)| series).collect()
}
