//! Which styles go together, and which exclude each other (the paper's section 5).
//!
//! A writer uses a style if it matches any of their samples best. Writers of one data source share styles, and a writer
//! with more samples shows more styles, so each is held only against those of their source with about as many samples
//! of the class. Shuffling the writers within those strata, class by class, shows how many pairs chance alone gives.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::StyleVectors;
use crate::base::{Progress, Result, grouped, seeded};
use crate::math::{Matrix, multiply, rows_of};

/// The evidence, on the scale of a z score, from which a pair is looked at.
const LEAST_EVIDENCE: f32 = 2.5;
/// Writers times styles squared, which the time grows with. Past it only the commonest styles are tested.
const MOST_WORK: f64 = 7e8;

/// Two styles of different classes, among the writers who wrote both classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correlation {
    /// The two prototypes.
    pub styles: [usize; 2],
    /// The writers who wrote both classes.
    pub writers: usize,
    /// Those of them who use each style.
    pub users: [usize; 2],
    /// Those who use both.
    pub both: usize,
    /// The least false discovery rate at which the pair is found.
    pub p_adjusted: f64,
}

impl Correlation {
    /// The phi coefficient: Pearson's r between using the one and using the other.
    pub fn r(&self) -> f64 {
        let [all, a, b, both] = [self.writers, self.users[0], self.users[1], self.both].map(|count| count as f64);
        (all * both - a * b) / (a * b * (all - a) * (all - b)).sqrt().max(1.0)
    }

    /// The same pair, seen from the other style.
    pub fn reversed(mut self) -> Self {
        self.styles.reverse();
        self.users.reverse();
        self
    }

    /// Whether it has the sign, and enough writers who use both or are missing from those.
    fn is_carried(&self, together: bool) -> bool {
        match together {
            true => self.r() > 0.0 && self.both >= Correlations::FEWEST_WRITERS,
            false => self.users[0] * self.users[1] >= (self.both + Correlations::FEWEST_WRITERS) * self.writers,
        }
    }
}

/// The pairs that chance does not explain, the surest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Correlations {
    /// Those who use the one tend to use the other.
    pub together: Vec<Correlation>,
    /// Those who use the one tend not to.
    pub apart: Vec<Correlation>,
    /// The number of styles that were tried.
    pub styles_tested: usize,
}

impl Correlations {
    /// Fewer writers share two styles by chance too often.
    pub const FEWEST_WRITERS: usize = 5;
    /// The share of the pairs found that may be chance.
    pub const FALSE_DISCOVERY_RATE: f64 = 0.05;
    /// The number of shuffles.
    pub const PERMUTATIONS: usize = 59;

    /// `class_of` numbers the prototypes' classes, and `sources` the writers' data sources. A writer without one is
    /// counted, but is no evidence.
    pub fn find(
        styles: &StyleVectors,
        class_of: &[usize],
        sources: &[Option<usize>],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let usage = Usage::new(styles, class_of, sources);
        if usage.styles.len() < 2 {
            return Ok(Self::default());
        }
        progress.begin("Comparing styles", Self::PERMUTATIONS as u64);
        let shuffled = |round: usize| {
            let mut random = seeded(seed, &format!("correlations {round}"));
            let pairs = usage.pairs(|writers| writers.shuffle(&mut random));
            progress
                .step(1)
                .map(|()| pairs.map(|pairs| Vec::from_iter(pairs.into_iter().map(|(evidence, _)| evidence))))
        };
        let by_chance: Vec<[Vec<f32>; 2]> =
            (0..Self::PERMUTATIONS).into_par_iter().map(shuffled).collect::<Result<_>>()?;
        let [together, apart] = usage.pairs(|_| {});
        let found = |pairs, side: usize| {
            let counted = |(styles, p_adjusted)| Correlation { p_adjusted, ..count(&usage.everyone, styles) };
            let kept = discoveries(pairs, by_chance.iter().flat_map(|round| &round[side]).copied().collect())
                .into_iter()
                .map(counted);
            kept.filter(|pair| pair.is_carried(side == 0))
                .map(|pair| Correlation { styles: pair.styles.map(|at| usage.styles[at]), ..pair })
                .collect()
        };
        Ok(Self { together: found(together, 0), apart: found(apart, 1), styles_tested: usage.styles.len() })
    }
}

/// The evidence for a pair, and its rows.
type Pair = (f32, [usize; 2]);

/// The pairs within the false discovery rate, with the least rate for each. There are none unless the best pair beats
/// every one of every shuffle.
fn discoveries(mut pairs: Vec<Pair>, mut by_chance: Vec<f32>) -> Vec<([usize; 2], f64)> {
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    by_chance.sort_unstable_by(|a, b| b.total_cmp(a));
    let as_strong = |pair: &Pair| by_chance.partition_point(|&other| other >= pair.0 - 1e-4);
    pairs.truncate(if pairs.first().is_some_and(|best| as_strong(best) == 0) { usize::MAX } else { 0 });
    let (mut found, mut rate) = (Vec::new(), f64::INFINITY);
    for (rank, pair) in pairs.iter().enumerate().rev() {
        rate = rate.min((as_strong(pair) + 1) as f64 / ((Correlations::PERMUTATIONS + 1) * (rank + 1)) as f64);
        found.extend((rate <= Correlations::FALSE_DISCOVERY_RATE).then_some((pair.1, rate)));
    }
    found.reverse();
    found
}

/// For each writer, as bits: whether they wrote a style's class, and whether they use the style.
type Users = Vec<[u64; 2]>;

fn users(counts: impl Iterator<Item = f32>) -> Users {
    let bits = |some: &[f32]| {
        some.iter().fold([0, 0], |[wrote, uses], &count| {
            [wrote << 1 | u64::from(!count.is_nan()), uses << 1 | u64::from(count > 0.0)]
        })
    };
    Vec::from_iter(counts).chunks(64).map(bits).collect()
}

fn count(users: &[Users], styles: [usize; 2]) -> Correlation {
    let those = |a: usize, b: usize| {
        users[styles[0]]
            .iter()
            .zip(&users[styles[1]])
            .map(|(one, other)| (one[a] & other[b]).count_ones() as usize)
            .sum()
    };
    Correlation { styles, writers: those(0, 0), users: [those(1, 0), those(0, 1)], both: those(1, 1), p_adjusted: 1.0 }
}

/// The common styles, one a row, by writers.
struct Usage {
    styles: Vec<usize>,
    /// Each class's rows, and the writers in each of its strata.
    classes: Vec<(Vec<usize>, Vec<Vec<usize>>)>,
    everyone: Vec<Users>,
    /// 1 if the writer uses it and else 0; NaN for a writer who is in no stratum.
    counts: Matrix,
    /// Whether the writer uses it, less the share of their stratum who do.
    residuals: Matrix,
    /// For two styles, the variance that chance gives the dot product of their residuals.
    variances: Matrix,
}

impl Usage {
    fn new(vectors: &StyleVectors, class_of: &[usize], sources: &[Option<usize>]) -> Self {
        let (adopters, writers) = (vectors.adopters(), sources.len());
        let mut styles =
            Vec::from_iter((0..class_of.len()).filter(|&style| adopters[style] >= Correlations::FEWEST_WRITERS));
        styles.sort_by_key(|&style| std::cmp::Reverse(adopters[style]));
        styles.truncate((MOST_WORK / writers as f64).sqrt() as usize);
        styles.sort_unstable();
        let mut counts = Matrix::filled(styles.len(), writers, f32::NAN);
        let (mut residuals, mut classes) = (Matrix::filled(styles.len(), writers, 0.0), Vec::new());
        let mut spreads = residuals.clone();
        for (class, rows) in grouped(styles.iter().map(|&style| class_of[style]).zip(0..)) {
            let columns =
                class_of.partition_point(|&other| other < class)..class_of.partition_point(|&other| other <= class);
            let stratum = |writer: usize| {
                let samples = vectors.usage.row(writer)[columns.clone()].iter().sum::<f32>();
                Some(((sources[writer].filter(|_| !samples.is_nan())?, (samples as u32).checked_ilog2()), writer))
            };
            let strata = Vec::from_iter(grouped((0..writers).filter_map(stratum)).into_values());
            for (&row, stratum) in rows.iter().flat_map(|row: &usize| strata.iter().map(move |stratum| (row, stratum)))
            {
                let uses = |writer: usize| f32::from(vectors.usage[(writer, styles[row])] > 0.0);
                let share = stratum.iter().map(|&writer| uses(writer)).sum::<f32>() / stratum.len() as f32;
                for &writer in stratum {
                    let at = (row, writer);
                    (counts[at], residuals[at], spreads[at]) =
                        (uses(writer), uses(writer) - share, share * (1.0 - share));
                }
            }
            classes.push((rows, strata));
        }
        let everyone = styles.iter().map(|&style| users(vectors.usage.column(style))).collect();
        Self { styles, classes, everyone, counts, residuals, variances: spreads.dot_rows(&spreads) }
    }

    /// The pairs that seem to go together and those that seem to exclude each other, once each class's writers have
    /// changed places as `shuffle` has them.
    fn pairs(&self, mut shuffle: impl FnMut(&mut [usize])) -> [Vec<Pair>; 2] {
        let (mut residuals, mut moved) = (self.residuals.clone(), Vec::new());
        for (rows, strata) in &self.classes {
            let mut order = Vec::from_iter(0..residuals.columns());
            for stratum in strata {
                let mut others = stratum.clone();
                shuffle(&mut others);
                stratum.iter().zip(others).for_each(|(&writer, other)| order[writer] = other);
            }
            for &row in rows {
                residuals
                    .row_mut(row)
                    .iter_mut()
                    .zip(&order)
                    .for_each(|(value, &other)| *value = self.residuals[(row, other)]);
                moved.push(users(order.iter().map(|&other| self.counts[(row, other)])));
            }
        }
        let (mut pairs, mut products) = ([Vec::new(), Vec::new()], Vec::new());
        for rows in self.classes.iter().map(|(rows, _)| rows).filter(|rows| rows[0] > 0) {
            let (earlier, own) = residuals.values().split_at(rows[0] * residuals.columns());
            let [earlier, own] =
                [earlier, &own[..rows.len() * residuals.columns()]].map(|values| rows_of(values, residuals.columns()));
            multiply(own, earlier.transpose(), &mut products);
            for (&b, excesses) in rows.iter().zip(products.chunks(rows[0])) {
                for (a, (&excess, &variance)) in excesses.iter().zip(self.variances.row(b)).enumerate() {
                    if excess.powi(2) > LEAST_EVIDENCE.powi(2) * variance + 1e-3
                        && count(&moved, [a, b]).is_carried(excess > 0.0)
                    {
                        let evidence = Some(evidence(excess, variance)).filter(|&evidence| evidence >= LEAST_EVIDENCE);
                        pairs[usize::from(excess < 0.0)].extend(evidence.map(|evidence| (evidence, [a, b])));
                    }
                }
            }
        }
        pairs
    }
}

/// A z score would make much of a few writers who share two rare styles, so an excess is weighed as a Poisson count's.
fn evidence(excess: f32, variance: f32) -> f32 {
    let variance = variance.max(1e-3);
    match excess > 0.0 {
        true => (2.0 * ((variance + excess) * (excess / variance).ln_1p() - excess)).sqrt(),
        false => -excess / variance.sqrt(),
    }
}
