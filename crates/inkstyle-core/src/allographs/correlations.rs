//! Which styles go together, and which exclude each other (the paper's section 5).

use rayon::prelude::*;

use super::StyleVectors;
use crate::math::Matrix;

/// The correlations kept for each prototype, each way.
const KEPT: usize = 6;
/// With fewer writers, two rare styles meet by chance too often.
const FEWEST_ADOPTERS: usize = 5;

/// Pearson's correlation of two prototypes' similarities, over the writers who wrote both classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correlation {
    /// The other prototype.
    pub other: usize,
    /// The coefficient.
    pub r: f32,
    /// The writers that it rests on.
    pub writers: usize,
}

/// One prototype's strongest correlations, strongest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Related {
    /// Styles of other classes that its users also use. Within a class that would only say that two look alike.
    pub together: Vec<Correlation>,
    /// Styles of any class that its users avoid.
    pub exclusive: Vec<Correlation>,
}

impl Related {
    /// For each prototype, the correlations that stand out from all those tried for it. `class_of` numbers the classes.
    pub fn find(styles: &StyleVectors, class_of: &[usize]) -> Vec<Self> {
        let adopters = styles.adopters();
        let common: Vec<usize> = (0..class_of.len()).filter(|&at| adopters[at] >= FEWEST_ADOPTERS).collect();
        let mut values = styles.similarities.select_columns(&common);
        let mut wrote = Matrix::filled(values.rows(), class_of.last().map_or(0, |last| last + 1), 0.0);
        for row in 0..values.rows() {
            for (value, &prototype) in values.row_mut(row).iter_mut().zip(&common) {
                if value.is_nan() { *value = 0.0 } else { wrote[(row, class_of[prototype])] = 1.0 }
            }
        }
        let squares = Matrix::from_fn(values.rows(), values.columns(), |row, column| values[(row, column)].powi(2));
        let (products, counts) = (values.dot_columns(&values), wrote.dot_columns(&wrote));
        let (sums, sums_of_squares) = (values.dot_columns(&wrote), squares.dot_columns(&wrote));
        // By Fisher's z, a chance correlation passes this about once in twenty prototypes.
        let threshold = (2.0 * (common.len() as f32 * 2.0).ln()).sqrt();
        let related = |a: usize| {
            let correlation = |b: usize| {
                let (class_a, class_b) = (class_of[common[a]], class_of[common[b]]);
                let n = counts[(class_a, class_b)];
                let spread = |at: usize, class: usize| sums_of_squares[(at, class)] - sums[(at, class)].powi(2) / n;
                let (spread_a, spread_b) = (spread(a, class_b), spread(b, class_a));
                let r = (products[(a, b)] - sums[(a, class_b)] * sums[(b, class_a)] / n) / (spread_a * spread_b).sqrt();
                let r = r.clamp(-1.0, 1.0);
                let stands_out = spread_a.min(spread_b) > 0.05 && r.abs().atanh() * (n - 3.0).sqrt() > threshold;
                (stands_out && (r < 0.0 || class_a != class_b)).then_some(Correlation {
                    other: common[b],
                    r,
                    writers: n as usize,
                })
            };
            let mut found: Vec<Correlation> = (0..common.len()).filter_map(correlation).collect();
            found.sort_by(|x, y| y.r.abs().total_cmp(&x.r.abs()));
            let strongest = |sign: f32| found.iter().filter(|c| c.r * sign > 0.0).take(KEPT).copied().collect();
            Self { together: strongest(1.0), exclusive: strongest(-1.0) }
        };
        (0..class_of.len())
            .into_par_iter()
            .map(|at| common.binary_search(&at).map_or_else(|_| Self::default(), related))
            .collect()
    }
}
