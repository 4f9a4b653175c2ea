//! Writing style vectors (the paper's section 2.4).

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Class, Example, Similarity};
use crate::base::grouped;
use crate::dtw::Targets;
use crate::ink::{Samples, Shape};
use crate::math::Matrix;

/// A writer uses a prototype if their mean similarity to it is above this.
const USED_ABOVE: f32 = 0.05;
/// The nearest samples kept for each prototype, one a writer.
const NEAREST_KEPT: usize = 6;

/// How the writers of one class stand to its prototypes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassScores {
    /// The writers who have a sample of the class, sorted.
    pub writers: Vec<Arc<str>>,
    /// Writers by prototypes: the mean S over the writer's samples with the prototype's stroke count, or 0.
    pub similarities: Matrix,
    /// Writers by prototypes: how many of the writer's samples it matches best.
    pub usage: Matrix,
    /// Each writer's most typical sample: the one nearest to the prototype that they use most, if they use any.
    pub typical: Vec<(Shape, Option<usize>)>,
    /// For each prototype, its nearest samples other than itself.
    pub nearest: Vec<Vec<Example>>,
    /// Each sample's summed S over the prototypes.
    pub summed: Vec<f32>,
}

impl ClassScores {
    /// [`new`](Self::new) for each label and its prototypes; a label that no sample has gets no writers.
    pub fn all<'a>(
        samples: impl Samples<'a>,
        prototypes: &[(&Arc<str>, &Targets)],
        similarity: &Similarity,
    ) -> Vec<Self> {
        let written = Class::split(samples);
        let score = |&(label, prototypes): &(&Arc<str>, &Targets)| {
            let unwritten = Class { label: label.clone(), samples: Vec::new() };
            let class = written.binary_search_by(|class| class.label.cmp(label)).map_or(&unwritten, |at| &written[at]);
            Self::new(class, prototypes, similarity)
        };
        prototypes.par_iter().map(score).collect()
    }

    /// Measures every sample of `class` against `prototypes`.
    pub fn new(class: &Class<'_>, prototypes: &Targets, similarity: &Similarity) -> Self {
        let by_writer = grouped(class.samples.iter().map(|sample| &sample.writer).zip(0..));
        let writers = by_writer.keys().map(|&writer| writer.clone()).collect();
        let shapes = class.shapes();
        let rows: Vec<Row> =
            by_writer.into_par_iter().map(|(_, own)| Row::new(&own, &shapes, prototypes, similarity)).collect();
        let count = prototypes.shapes().len();
        let nearest = |prototype: usize| {
            let mut found: Vec<(f32, usize)> = rows.iter().filter_map(|row| row.nearest[prototype]).collect();
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            found.iter().take(NEAREST_KEPT).map(|&(_, at)| Example::new(class.samples[at], &shapes[at])).collect()
        };
        Self {
            writers,
            similarities: Matrix::from_rows(count, rows.iter().map(|row| &row.similarities)),
            usage: Matrix::from_rows(count, rows.iter().map(|row| &row.usage)),
            typical: rows.iter().map(|row| (shapes[row.typical.0].clone(), row.typical.1)).collect(),
            nearest: (0..count).map(nearest).collect(),
            summed: rows.iter().flat_map(|row| &row.summed).copied().collect(),
        }
    }
}

/// One writer's part of [`ClassScores`].
struct Row {
    similarities: Vec<f32>,
    usage: Vec<f32>,
    /// For each prototype, the nearest sample that it matches best, other than its own copies.
    nearest: Vec<Option<(f32, usize)>>,
    typical: (usize, Option<usize>),
    summed: Vec<f32>,
}

impl Row {
    fn new(samples: &[usize], shapes: &[Shape], prototypes: &Targets, similarity: &Similarity) -> Self {
        let count = prototypes.shapes().len();
        let (mut sums, mut terms, mut usage) = (vec![0.0; count], vec![0.0_f32; count], vec![0.0_f32; count]);
        let (mut matches, mut summed) = (Vec::new(), Vec::new());
        for &sample in samples {
            let distances = prototypes.distances(&shapes[sample]);
            let comparable = distances.into_iter().enumerate().filter(|(_, distance)| distance.is_finite());
            let mut total = 0.0;
            for (prototype, distance) in comparable.clone() {
                let value = similarity.of(distance);
                sums[prototype] += value;
                terms[prototype] += 1.0;
                total += value;
            }
            summed.push(total);
            if let Some((prototype, distance)) = comparable.min_by(|a, b| a.1.total_cmp(&b.1)) {
                usage[prototype] += 1.0;
                matches.push((distance, sample, prototype));
            }
        }
        matches.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut nearest = vec![None; count];
        for &(distance, sample, prototype) in matches.iter().filter(|found| found.0 > 0.0) {
            nearest[prototype].get_or_insert((distance, sample));
        }
        let favourite = matches.iter().min_by_key(|found| std::cmp::Reverse(usage[found.2] as usize));
        Self {
            similarities: sums.iter().zip(terms).map(|(sum, terms)| sum / terms.max(1.0)).collect(),
            typical: favourite.map_or((samples[0], None), |&(_, sample, prototype)| (sample, Some(prototype))),
            usage,
            nearest,
            summed,
        }
    }
}

/// One writer a row and one prototype a column, class after class. NaN marks a class that the writer never wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct StyleVectors {
    /// The writers, sorted.
    pub writers: Vec<Arc<str>>,
    /// The mean similarities.
    pub similarities: Matrix,
    /// How many of the writer's samples each prototype matches best.
    pub usage: Matrix,
}

impl StyleVectors {
    /// Joins the classes side by side.
    pub fn new(classes: &[ClassScores]) -> Self {
        let mut writers: Vec<Arc<str>> = classes.iter().flat_map(|class| &class.writers).cloned().collect();
        writers.sort_unstable();
        writers.dedup();
        let columns = classes.iter().map(|class| class.usage.columns()).sum();
        let mut similarities = Matrix::filled(writers.len(), columns, f32::NAN);
        let (mut usage, mut start) = (similarities.clone(), 0);
        for class in classes {
            let span = start..start + class.usage.columns();
            for (own_row, writer) in class.writers.iter().enumerate() {
                let row = writers.partition_point(|other| other < writer);
                similarities.row_mut(row)[span.clone()].copy_from_slice(class.similarities.row(own_row));
                usage.row_mut(row)[span.clone()].copy_from_slice(class.usage.row(own_row));
            }
            start = span.end;
        }
        Self { writers, similarities, usage }
    }

    /// For each prototype, the writers whose mean similarity to it is above 0.05.
    pub fn users(&self) -> Vec<usize> {
        count_above(&self.similarities, USED_ABOVE)
    }

    /// For each prototype, the writers with a sample that it matches best.
    pub fn adopters(&self) -> Vec<usize> {
        count_above(&self.usage, 0.0)
    }

    /// The prototypes with more than one user.
    pub fn shared(&self) -> Vec<usize> {
        self.users().into_iter().enumerate().filter(|&(_, users)| users > 1).map(|(prototype, _)| prototype).collect()
    }
}

fn count_above(matrix: &Matrix, threshold: f32) -> Vec<usize> {
    let mut counts = vec![0; matrix.columns()];
    for row in matrix.iter_rows() {
        counts.iter_mut().zip(row).for_each(|(count, &value)| *count += usize::from(value > threshold));
    }
    counts
}
