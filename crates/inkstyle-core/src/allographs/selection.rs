//! The paper's rule for choosing by hand, automated: of the four clusterings' pooled centres, keep enough that every
//! style is present, and none that is too like another.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Example;
use super::candidates::{Offer, PrototypeCandidate};
use super::clustering::Algorithm;
use super::group::{Clustered, Group};
use crate::base::{Error, Progress, Result, seeded};
use crate::dtw::{self, Targets};
use crate::math::Matrix;

/// A larger group is clustered by rounds: some of it, then what is still far from every prototype.
pub(super) const MOST_CLUSTERED: usize = 1000;
const MOST_ROUNDS: usize = 6;
/// A sample counts for a centre up to this many times the D that tells two styles apart.
const REACH: f32 = 2.0;
/// In a drawing from a larger group, fewer samples than this may be chance; a later round will see them again.
const LEAST_DRAWN_SUPPORT: usize = 3;

/// How prototypes are chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// How unlike two shapes must be to count as two styles: the root of D, as a share of a character's size.
    /// Smaller gives more and finer styles.
    pub style_distance: f64,
    /// Whether even the largest groups are clustered whole, from all pairs, as in the paper.
    pub all_pairs: bool,
    /// The ids of samples to take as the prototypes, in place of the automatic choice.
    pub by_hand: Option<BTreeSet<String>>,
    /// Seeds CMeans 1 and the drawing from large groups.
    pub seed: u64,
}

impl Default for Selection {
    fn default() -> Self {
        Self { style_distance: 0.13, all_pairs: false, by_hand: None, seed: 0 }
    }
}

impl Selection {
    /// Fails if the settings are out of range.
    pub fn check(&self) -> Result<()> {
        if (0.01..=1.0).contains(&self.style_distance) {
            return Ok(());
        }
        Err(Error::Settings(
            format!("the style distance must be between 0.01 and 1, not {}", self.style_distance).into(),
        ))
    }
}

/// One way of writing a class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prototype {
    /// The class and its number within it, such as `a#3`; numbers go by how many writers use it.
    pub name: String,
    /// The sample that stands for the style.
    pub example: Example,
    /// The clusterings that had it as a centre.
    pub found_by: Vec<Algorithm>,
    /// How many samples it matches best.
    pub samples: usize,
    /// How many writers those have.
    pub writers: usize,
}

pub(super) struct Outcome {
    pub prototypes: Vec<Prototype>,
    pub best_distances: Vec<f32>,
    pub offer: Offer,
}

impl Clustered {
    /// Every centre of any level, with the algorithms that found it.
    fn pool(&self) -> BTreeMap<usize, Vec<Algorithm>> {
        let mut pool: BTreeMap<usize, Vec<Algorithm>> = BTreeMap::new();
        for (&algorithm, levels) in Algorithm::ALL.iter().zip(&self.levels) {
            let mut found = vec![false; self.samples.len()];
            levels.iter().flat_map(|level| &level.centres).for_each(|&centre| found[centre] = true);
            (0..found.len()).filter(|&at| found[at]).for_each(|centre| pool.entry(centre).or_default().push(algorithm));
        }
        pool
    }
}

impl Group<'_> {
    pub fn select(&self, selection: &Selection, progress: &dyn Progress) -> Result<Outcome> {
        let gap = selection.style_distance.powi(2) as f32;
        let most = if selection.all_pairs { usize::MAX } else { MOST_CLUSTERED };
        let mut nearest = vec![(usize::MAX, f32::INFINITY); self.shapes.len()];
        let mut chosen: Vec<(usize, Vec<Algorithm>)> = Vec::new();
        let mut far = self.members.to_vec();
        let cluster = |far: &[usize], round| {
            self.cluster(self.draw(far, most, selection.seed, round), gap, selection.seed, progress)
        };
        let first = cluster(&far, 0)?;
        for round in 0..MOST_ROUNDS {
            let later = (round > 0).then(|| cluster(&far, round)).transpose()?;
            let clustered = later.as_ref().unwrap_or(&first);
            let (pool, whole) = (clustered.pool(), clustered.samples.len() == far.len());
            let share = (self.support * clustered.samples.len()).div_ceil(far.len());
            let support = if whole { share } else { share.max(LEAST_DRAWN_SUPPORT) };
            let so_far = clustered.samples.iter().map(|&sample| nearest[sample].1).collect();
            let mut centres = cover(&clustered.distances, pool.keys().copied(), so_far, gap, support);
            if centres.is_empty() && round == 0 && self.must_have_one {
                centres.extend(clustered.levels[0].last().map(|level| level.centres[0]));
            }
            let found =
                Vec::from_iter(centres.into_iter().map(|centre| (clustered.samples[centre], pool[&centre].clone())));
            self.assign(found.iter().map(|&(sample, _)| sample).collect(), &mut nearest);
            far.retain(|&sample| nearest[sample].1 >= gap);
            let done = whole || found.is_empty() || far.len() < self.support;
            chosen.extend(found);
            if done {
                break;
            }
        }
        let served = |nearest: &[(usize, f32)], prototype: usize| {
            Vec::from_iter(self.members.iter().copied().filter(|&member| nearest[member].0 == prototype))
        };
        let mut offer = Offer::new(self, &first, chosen.len());
        if let Some(ids) = &selection.by_hand {
            // The automatic choice stays on offer, so that a prototype which was dropped can be taken back.
            for (sample, found_by) in &chosen {
                offer.add(PrototypeCandidate {
                    example: self.example(*sample),
                    found_by: found_by.clone(),
                    cluster_size: served(&nearest, *sample).len(),
                });
            }
            let centres = first.pool().into_iter().map(|(centre, found_by)| (first.samples[centre], found_by));
            let mut found_by: BTreeMap<usize, Vec<Algorithm>> = centres.chain(chosen).collect();
            let wanted = Vec::from_iter(
                self.members.iter().copied().filter(|&sample| ids.contains(&self.class.samples[sample].id)),
            );
            chosen = wanted.iter().map(|&sample| (sample, found_by.remove(&sample).unwrap_or_default())).collect();
            nearest.fill((usize::MAX, f32::INFINITY));
            self.assign(wanted, &mut nearest);
        }
        let prototype = |(sample, found_by): (usize, Vec<Algorithm>)| {
            let served = served(&nearest, sample);
            let writers = BTreeSet::from_iter(served.iter().map(|&member| &self.class.samples[member].writer)).len();
            Prototype { name: String::new(), example: self.example(sample), found_by, samples: served.len(), writers }
        };
        let best_distances = self.members.iter().map(|&sample| nearest[sample].1).filter(|d| d.is_normal()).collect();
        Ok(Outcome { prototypes: chosen.into_iter().map(prototype).collect(), best_distances, offer })
    }

    /// At most `most` of `samples`, each writer in proportion.
    fn draw(&self, samples: &[usize], most: usize, seed: u64, round: usize) -> Vec<usize> {
        if samples.len() <= most {
            return samples.to_vec();
        }
        let mut random = seeded(seed, &format!("draw {} {round}", self.class.label));
        let mut order: Vec<_> =
            samples.iter().map(|&at| (&self.class.samples[at].writer, random.random::<u32>(), at)).collect();
        order.sort_unstable();
        let within = |stretch: usize| stretch * order.len() / most..(stretch + 1) * order.len() / most;
        (0..most).map(|stretch| order[random.random_range(within(stretch))].2).collect()
    }

    fn targets(&self, samples: &[usize]) -> Targets {
        Targets::new(samples.iter().map(|&sample| self.shapes[sample].clone()).collect())
    }

    fn cluster(&self, samples: Vec<usize>, gap: f32, seed: u64, progress: &dyn Progress) -> Result<Clustered> {
        let distances = dtw::all_pairs(&self.targets(&samples), progress)?;
        let levels = Algorithm::ALL.par_iter().map(|algorithm| algorithm.cluster(&distances, gap, seed)).collect();
        Ok(Clustered { samples, distances, levels })
    }

    /// Lets each member take a new prototype as its nearest.
    fn assign(&self, prototypes: Vec<usize>, nearest: &mut [(usize, f32)]) {
        // The members fill the lanes, since a few prototypes would leave most of them empty.
        let stretches = self.members.par_chunks(MOST_CLUSTERED).flat_map_iter(|members| {
            let mut best: Vec<_> = members.iter().map(|&member| nearest[member]).collect();
            let targets = self.targets(members);
            for &prototype in &prototypes {
                for (best, distance) in best.iter_mut().zip(targets.distances(&self.shapes[prototype])) {
                    *best = if distance < best.1 { (prototype, distance) } else { *best };
                }
            }
            best
        });
        let found: Vec<_> = stretches.collect();
        self.members.iter().zip(found).for_each(|(&member, best)| nearest[member] = best);
    }
}

/// Takes, again and again, the centre that brings the samples nearest, among those that are at least `gap` from all
/// taken and would win `support` samples. `nearest` is each sample's D to the prototypes that there are already.
fn cover(
    distances: &Matrix,
    pool: impl Iterator<Item = usize>,
    nearest: Vec<f32>,
    gap: f32,
    support: usize,
) -> Vec<usize> {
    let mut nearest: Vec<f32> = nearest.into_iter().map(|distance| distance.min(REACH * gap)).collect();
    // Gains only fall, so one that is still the greatest when brought up to date is the best.
    let mut queue: BinaryHeap<(u32, usize)> = pool.map(|centre| (u32::MAX, centre)).collect();
    let mut taken = Vec::new();
    while let Some((_, centre)) = queue.pop() {
        if nearest[centre] < gap {
            continue;
        }
        let gains = nearest.iter().zip(distances.row(centre)).map(|(now, then)| now - then).filter(|&gain| gain > 0.0);
        let (won, gain) = gains.fold((0, 0.0_f32), |(won, total), gain| (won + 1, total + gain));
        if won < support {
            continue;
        }
        if queue.peek().is_some_and(|&next| next > (gain.to_bits(), centre)) {
            queue.push((gain.to_bits(), centre));
        } else {
            nearest.iter_mut().zip(distances.row(centre)).for_each(|(now, &then)| *now = now.min(then));
            taken.push(centre);
        }
    }
    taken
}
