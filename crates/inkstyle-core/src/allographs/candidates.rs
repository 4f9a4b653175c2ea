//! What the four clusterings offer to someone who chooses prototypes by hand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Example;
use super::clustering::{ALWAYS_GIVEN, Algorithm, Indices, Level};
use super::group::{Clustered, Group};

/// The level on offer has this many clusters more than selection kept, so that there is always something to add.
const FINER: usize = 2;

/// The centres and indices of one class and stroke count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// The stroke count.
    pub strokes: usize,
    /// The samples in the group.
    pub samples: usize,
    /// Each algorithm's indices.
    pub curves: Vec<Curve>,
    /// Each algorithm's centres where either index is best, and at a count just above what selection kept.
    pub candidates: Vec<PrototypeCandidate>,
}

/// One algorithm's indices against the number of clusters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// The number of clusters and its indices, from two clusters upwards.
    pub points: Vec<(usize, Indices)>,
    /// The number of clusters that Davies-Bouldin prefers, and the one that Calinski-Harabasz does.
    pub preferred: Option<[usize; 2]>,
}

/// A centre that could be a prototype.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrototypeCandidate {
    /// The sample.
    pub example: Example,
    /// The algorithms that offer it.
    pub found_by: Vec<Algorithm>,
    /// The size of its largest cluster in those levels, scaled to the whole group.
    pub cluster_size: usize,
}

impl Offer {
    pub(super) fn add(&mut self, candidate: PrototypeCandidate) {
        if self.candidates.iter().all(|other| other.example.id != candidate.example.id) {
            self.candidates.push(candidate);
        }
    }

    pub(super) fn new(group: &Group<'_>, clustered: &Clustered, kept: usize) -> Self {
        let mut offered: BTreeMap<usize, (Vec<Algorithm>, usize)> = BTreeMap::new();
        let mut curves = Vec::new();
        for (&algorithm, levels) in Algorithm::ALL.iter().zip(&clustered.levels) {
            let curve = Curve::new(algorithm, levels, kept.max(ALWAYS_GIVEN));
            let finer = (kept + FINER).min(levels.len());
            let wanted = |count| count == finer || curve.preferred.is_some_and(|counts| counts.contains(&count));
            for level in levels.iter().filter(|level| wanted(level.centres.len())) {
                for (&centre, &size) in level.centres.iter().zip(&level.sizes) {
                    let (found_by, largest) = offered.entry(centre).or_default();
                    found_by.extend(Some(algorithm).filter(|_| found_by.last() != Some(&algorithm)));
                    *largest = size.max(*largest);
                }
            }
            curves.push(curve);
        }
        let candidate = |(centre, (found_by, size)): (usize, (_, usize))| PrototypeCandidate {
            example: group.example(clustered.samples[centre]),
            found_by,
            cluster_size: size * group.members.len() / clustered.samples.len(),
        };
        let mut candidates: Vec<PrototypeCandidate> = offered.into_iter().map(candidate).collect();
        candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.cluster_size));
        Self {
            strokes: group.shapes[group.members[0]].stroke_count(),
            samples: group.members.len(),
            curves,
            candidates,
        }
    }
}

impl Curve {
    fn new(algorithm: Algorithm, levels: &[Level], most: usize) -> Self {
        let scored = levels.iter().rev().filter_map(|level| Some((level.centres.len(), level.indices?)));
        let points: Vec<(usize, Indices)> = scored.take_while(|&(count, _)| count <= most).collect();
        let least = |cost: fn(&Indices) -> f64| Some(points.iter().min_by(|a, b| cost(&a.1).total_cmp(&cost(&b.1)))?.0);
        let preferred = least(|i| i.davies_bouldin).zip(least(|i| -i.calinski_harabasz)).map(Into::into);
        Self { algorithm, points, preferred }
    }
}
