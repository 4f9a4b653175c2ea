//! The prototype recogniser that Vuori's paper has in mind: the nearest selected prototype by her distance.

use serde::{Deserialize, Serialize};

use super::answer::Reading;
use crate::allographs::{Class, Selection, select_prototypes};
use crate::base::{Progress, Result};
use crate::dtw::{Order, Targets};
use crate::ink::Shape;

/// A class's odds go by its D to this negative power.
const STEEPNESS: f32 = 5.0;
/// Classes whose D is more than this many times the least are not told apart.
const REACH: f32 = 2.0;
/// The D at which "none of these" is as likely as the nearest class.
const STRANGE: f32 = 0.1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Vec<Stored>", from = "Vec<Stored>")]
pub(super) struct NearestPrototype {
    targets: Targets,
    classes: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    class: usize,
    shape: Shape,
}

impl From<NearestPrototype> for Vec<Stored> {
    fn from(NearestPrototype { targets, classes }: NearestPrototype) -> Self {
        classes.into_iter().zip(targets.shapes()).map(|(class, shape)| Stored { class, shape: shape.clone() }).collect()
    }
}

impl From<Vec<Stored>> for NearestPrototype {
    fn from(prototypes: Vec<Stored>) -> Self {
        let (classes, shapes) = prototypes.into_iter().map(|Stored { class, shape }| (class, shape)).unzip();
        Self { targets: Targets::new(shapes), classes }
    }
}

impl NearestPrototype {
    pub fn train(classes: &[Class<'_>], seed: u64, progress: &dyn Progress) -> Result<Self> {
        let selected =
            select_prototypes(classes, &Selection { all_pairs: true, seed, ..Selection::default() }, progress)?;
        let stored = selected.into_iter().enumerate().flat_map(|(class, selected)| {
            selected.prototypes.into_iter().map(move |prototype| Stored { class, shape: prototype.example.shape })
        });
        Ok(stored.collect::<Vec<_>>().into())
    }

    pub fn fits(&self, classes: usize) -> bool {
        self.classes.iter().all(|&class| class < classes)
    }

    /// With no prototype of the shape's stroke count, "none of these" is all but certain.
    pub fn read(&self, shape: &Shape, allowed: &[bool]) -> Reading {
        let among = (0..self.classes.len()).filter(|&prototype| allowed[self.classes[prototype]]);
        let found = self.targets.search(shape, among, Order::ByBound, REACH).matches;
        let least = found.first().map_or(100.0 * STRANGE, |&(_, distance)| distance.max(1e-6));
        let score = |distance: f32| -STEEPNESS * distance.max(1e-6).ln();
        let mut scores = vec![score(2.0 * REACH * least); allowed.len()];
        found.iter().rev().for_each(|&(prototype, distance)| scores[self.classes[prototype]] = score(distance));
        scores.push(score(STRANGE));
        Reading { scores, embedding: Vec::new() }
    }
}
