//! Ordering and pruning the prototypes by a writer's estimated style vector (the paper's conclusions).
//!
//! Half of a writer's samples of each class give the vector, and the other half are recognised.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::population::{KNOWN_CLASSES, KnownStyles};
use crate::base::{Progress, Random, Result, counted, seeded};
use crate::dtw::{Order, Targets};
use crate::evaluation::tally::Tally;
use crate::ink::{Sample, Shape};
use crate::math::Estimate;

/// The samples of a writer on which searches are counted.
const MOST_SEARCHED: usize = 20;
const KEPT_PERCENT: [usize; 2] = [50, 25];
/// The classes that the paper expects pruning to tell apart.
const LOOK_ALIKES: [&str; 3] = ["0", "O", "o"];

/// What the prototypes are ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ranking {
    Chance,
    PopulationMean,
    /// The vector as estimated from at most this many classes.
    Estimated(usize),
    LowerBound,
}

impl Ranking {
    fn name(self) -> String {
        match self {
            Self::Chance => "chance".into(),
            Self::PopulationMean => "population mean".into(),
            Self::Estimated(usize::MAX) => "estimate from all classes".into(),
            Self::Estimated(count) => format!("estimate from {}", counted(count, "class")),
            Self::LowerBound => "lower bound".into(),
        }
    }
}

/// The work of an exact search that takes the prototypes in one order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ordering {
    /// What they are ordered by.
    pub by: String,
    /// The pairs of points measured, as a share of those in a search without pruning.
    pub work: Estimate,
}

/// The errors with only the highest ranked prototypes of each class.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pruning {
    /// What they are ranked by; `None` for the row that keeps all.
    pub by: Option<String>,
    /// The share kept of each class, rounded up to whole prototypes.
    pub kept: f64,
    /// Over all classes.
    pub error: Estimate,
    /// Among the samples of 0, O and o, those taken for another of the three; `None` unless the data has two of them.
    pub look_alike_error: Option<Estimate>,
}

/// The percentage of the prototypes left out, and what chose them.
type Cut = (usize, Option<Ranking>);

#[derive(Default)]
pub(super) struct Trials {
    work: BTreeMap<Ranking, Tally>,
    /// All errors, and those between the look-alikes.
    errors: BTreeMap<Cut, [Tally; 2]>,
}

/// The prototypes of all classes together.
struct Prototypes<'a> {
    population: &'a KnownStyles,
    targets: Targets,
    labels: Vec<&'a Arc<str>>,
}

/// What became of one sample.
struct Outcome<'a> {
    /// The share of the cells that is measured under each ranking.
    work: Vec<(Ranking, f64)>,
    answers: Vec<(Cut, Option<&'a Arc<str>>)>,
}

impl Trials {
    pub fn add(
        &mut self,
        population: &KnownStyles,
        test: &[&Sample],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (mut turns, mut shown, mut asked) = (BTreeMap::new(), Vec::new(), BTreeMap::<_, Vec<&Sample>>::new());
        for &sample in test {
            let is_shown =
                turns.entry((&sample.writer, &sample.label)).and_modify(|turn| *turn ^= true).or_insert(true);
            if *is_shown { shown.push(sample) } else { asked.entry(&sample.writer).or_default().push(sample) }
        }
        let (vectors, prototypes) = (population.style_vectors(&shown), Prototypes::new(population));
        let has_look_alikes = population.labels.iter().filter(|label| is_look_alike(label)).count() > 1;
        let mut random = seeded(seed, "rankings");
        progress.begin("Ordering and pruning", asked.values().map(|samples| samples.len() as u64).sum());
        for (writer, vector) in vectors.writers.iter().zip(vectors.similarities.iter_rows()) {
            let Some(samples) = asked.get(writer) else { continue };
            for (sample, Outcome { work, answers }) in
                samples.iter().zip(prototypes.try_out(vector, samples, &mut random))
            {
                for (ranking, share) in work {
                    self.work.entry(ranking).or_default().add(writer, share);
                }
                for (pruning, answer) in answers {
                    let ([errors, look_alikes], wrong) =
                        (self.errors.entry(pruning).or_default(), answer != sample.class());
                    errors.add(writer, wrong);
                    if has_look_alikes && sample.class().is_some_and(|label| is_look_alike(label)) {
                        look_alikes.add(writer, wrong && answer.is_some_and(|label| is_look_alike(label)));
                    }
                }
            }
            progress.step(samples.len() as u64)?;
        }
        Ok(())
    }

    pub fn ordering(&self) -> Vec<Ordering> {
        self.work
            .iter()
            .filter_map(|(ranking, tally)| Some(Ordering { by: ranking.name(), work: tally.mean()? }))
            .collect()
    }

    pub fn pruning(&self) -> Vec<Pruning> {
        let row = |(&(left_out, ranking), [errors, look_alikes]): (&Cut, &[Tally; 2])| {
            let (by, kept) = (ranking.map(Ranking::name), (100 - left_out) as f64 / 100.0);
            Some(Pruning { by, kept, error: errors.rate()?, look_alike_error: look_alikes.rate() })
        };
        self.errors.iter().filter_map(row).collect()
    }
}

fn is_look_alike(label: &str) -> bool {
    LOOK_ALIKES.contains(&label)
}

impl<'a> Prototypes<'a> {
    fn new(population: &'a KnownStyles) -> Self {
        let shapes = population.targets.iter().flat_map(|class| class.shapes().iter().cloned()).collect();
        let labels = population.labels.iter().zip(&population.spans).flat_map(|(label, span)| vec![label; span.len()]);
        Self { population, targets: Targets::new(shapes), labels: labels.collect() }
    }

    /// All prototypes, highest first, by the mean and by each estimate; the mean breaks ties.
    fn rankings(&self, vector: &[f32], random: &mut Random) -> Vec<(Ranking, Vec<usize>)> {
        let (means, written) = (self.population.predictor.means(), self.population.written(vector, random));
        let ranked = |values: &[f32]| {
            let mut order: Vec<usize> = (0..values.len()).collect();
            order.sort_by(|&a, &b| values[b].total_cmp(&values[a]).then(means[b].total_cmp(&means[a])));
            order
        };
        let counts =
            KNOWN_CLASSES.into_iter().filter(|&count| count < self.population.labels.len()).chain([usize::MAX]);
        let estimate = |count: usize| self.population.estimate(vector, &written[..count.min(written.len())]);
        let estimates = counts.map(|count| (Ranking::Estimated(count), ranked(&estimate(count))));
        [(Ranking::PopulationMean, ranked(means))].into_iter().chain(estimates).collect()
    }

    /// The first `percent` of each class in `order`.
    fn kept(&self, order: &[usize], percent: usize) -> Vec<usize> {
        let spans = &self.population.spans;
        let mut room: Vec<usize> = spans.iter().map(|span| (span.len() * percent).div_ceil(100)).collect();
        let fits = |prototype: &usize| {
            let room = &mut room[spans.partition_point(|span| span.end <= *prototype)];
            std::mem::replace(room, room.saturating_sub(1)) > 0
        };
        order.iter().copied().filter(fits).collect()
    }

    fn try_out(&self, vector: &[f32], samples: &[&Sample], random: &mut Random) -> Vec<Outcome<'a>> {
        let (mut rankings, mut all): (_, Vec<usize>) =
            (self.rankings(vector, random), (0..self.labels.len()).collect());
        let mut prunings = vec![((0, None), all.clone())];
        for percent in KEPT_PERCENT {
            prunings.extend(rankings.iter().map(|(by, order)| ((100 - percent, Some(*by)), self.kept(order, percent))));
        }
        all.shuffle(random);
        rankings.extend([(Ranking::Chance, all.clone()), (Ranking::LowerBound, all)]);
        let outcome = |(number, sample): (usize, &&Sample)| {
            let shape = Shape::of(&sample.ink);
            let distances = self.targets.distances(&shape);
            let answer = |kept: &[usize]| {
                let comparable = kept.iter().filter(|&&prototype| distances[prototype].is_finite());
                comparable.min_by(|&&a, &&b| distances[a].total_cmp(&distances[b])).map(|&nearest| self.labels[nearest])
            };
            Outcome {
                work: if number < MOST_SEARCHED { self.work(&shape, &rankings) } else { Vec::new() },
                answers: prunings.iter().map(|(pruning, kept)| (*pruning, answer(kept))).collect(),
            }
        };
        samples.par_iter().enumerate().map(outcome).collect()
    }

    fn work(&self, shape: &Shape, rankings: &[(Ranking, Vec<usize>)]) -> Vec<(Ranking, f64)> {
        let comparable = self.targets.shapes().iter().filter(|other| other.stroke_count() == shape.stroke_count());
        let pairs = comparable.flat_map(|other| other.strokes().zip(shape.strokes()));
        let all: f64 = pairs.map(|(a, b)| (a.len() * b.len()) as f64).sum();
        let search = |(ranking, order): &(Ranking, Vec<usize>)| {
            let how = if *ranking == Ranking::LowerBound { Order::ByBound } else { Order::AsGiven };
            (*ranking, self.targets.search(shape, order.iter().copied(), how, 1.0).cells as f64 / all)
        };
        rankings.iter().filter(|_| all > 0.0).map(search).collect()
    }
}
