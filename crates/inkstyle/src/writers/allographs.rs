//! A labelled character against the enrolled characters of its class. Each distance counts by its ratio to the usual
//! distance, so a rare form that two inks share weighs more than a common one.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::aspects::{compressed, step};
use super::enrolment::{Enrolment, Members, Word};
use super::trace::{Pen, Trace, in_equal_lengths};
use crate::base::spread;

/// A character is this many steps of equal length.
const STEPS: usize = 20;
const LENGTH: usize = 3 * (STEPS + 1) + 2 * STEPS;
/// Characters kept of one writer and class.
const MOST_A_WRITER: usize = 5;
/// Characters by which the usual distance is measured.
const PEERS: usize = 48;
/// The share of a form's likeness to everyone that is taken off its likeness to a query.
const COMMONNESS: f32 = 0.6;
/// How much more a writer's likest character counts than their others.
const SHARPNESS: f32 = 5.0;
/// Beside the aspects' weights.
const WEIGHT: f32 = 16.0;

/// A character's course, in 32nds. It leaves timing to the aspects, and so holds from one tablet to another.
pub(super) type Form = [u8; LENGTH];

pub(super) fn form(points: &[Pen]) -> Form {
    let pens = in_equal_lengths(points, STEPS);
    let mean = |of: &dyn Fn(&Pen) -> f32| pens.iter().map(of).sum::<f32>() / pens.len() as f32;
    let centre = Pen { at: [0, 1].map(|axis| mean(&|pen| pen.at[axis])), ..pens[0] };
    let scale = mean(&|&pen| step(centre, pen, 1.0).iter().map(|x| x * x).sum()).sqrt().max(1e-3).recip();
    let places = pens.iter().flat_map(|&pen| step(centre, pen, scale).into_iter().chain([pen.up]));
    let headings = pens.windows(2).flat_map(|pair| compressed(step(pair[0], pair[1], scale * STEPS as f32 / 6.0)));
    let values: Vec<f32> = places.chain(headings).collect();
    std::array::from_fn(|index| (values[index] * 32.0 + 128.5) as u8)
}

/// Less the logarithm of the distance.
pub(super) fn likeness(a: &Form, b: &Form) -> f32 {
    let squares: i32 = a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - i32::from(b)).pow(2)).sum();
    -((squares as f32).sqrt() / 32.0 + 0.25).ln()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Allographs {
    classes: BTreeMap<Arc<str>, Class>,
}

/// The enrolled characters of one class, by writer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Class {
    writers: Vec<u32>,
    #[serde(with = "serde_bytes")]
    forms: Vec<u8>,
    /// The mean likeness of each to other writers' characters.
    commonness: Vec<f32>,
}

impl Allographs {
    pub fn learn(enrolment: &Enrolment<'_>, members: &Members) -> Self {
        let mut classes = BTreeMap::<&Arc<str>, Vec<(u32, &Trace)>>::new();
        for (writer, words) in (0..).zip(members) {
            for Word { record, trace } in words.iter().map(|&word| &enrolment.words[word]) {
                if let Some(class) = &record.class {
                    classes.entry(class).or_default().push((writer, trace));
                }
            }
        }
        Self { classes: classes.into_par_iter().map(|(class, all)| (class.clone(), Class::new(&all))).collect() }
    }

    /// Each writer's score; 0 where there is nothing to compare.
    pub fn scores(&self, word: &Word<'_>, writers: usize) -> Vec<f32> {
        let mut scores = vec![0.0; writers];
        let Some(class) = word.record.class.as_ref().and_then(|class| self.classes.get(class)) else { return scores };
        let asked = form(&word.trace.points);
        let forms = class.forms.as_chunks().0.iter().zip(&class.commonness);
        let mut each = forms.map(|(form, common)| likeness(&asked, form) - COMMONNESS * common);
        // A writer's likest character counts most, but having more of them is no advantage.
        let soft_best = |own: &[u32]| {
            let sum: f32 = each.by_ref().take(own.len()).map(|likeness| (SHARPNESS * likeness).exp()).sum();
            (own[0] as usize, (sum / own.len() as f32).ln() / SHARPNESS)
        };
        let found: Vec<(usize, f32)> = class.writers.chunk_by(|a, b| a == b).map(soft_best).collect();
        let usual = found.iter().map(|(_, score)| score).sum::<f32>() / found.len() as f32;
        found.into_iter().for_each(|(writer, score)| scores[writer] = WEIGHT * (score - usual));
        scores
    }

    pub fn fits(&self, writers: usize) -> bool {
        self.classes.values().all(|class| {
            let count = class.writers.len();
            (class.forms.len(), class.commonness.len()) == (count * LENGTH, count)
                && class.writers.iter().all(|&writer| (writer as usize) < writers)
        })
    }
}

impl Class {
    fn new(characters: &[(u32, &Trace)]) -> Self {
        let kept = characters.chunk_by(|a, b| a.0 == b.0).flat_map(|own| spread(own, MOST_A_WRITER));
        let kept: Vec<(u32, Form)> = kept.map(|(writer, trace)| (writer, form(&trace.points))).collect();
        let peers = spread(&kept, PEERS);
        let commonness = |(writer, form): &(u32, Form)| {
            let others = peers.iter().filter(|(other, _)| other != writer);
            others.clone().map(|(_, other)| likeness(form, other)).sum::<f32>() / others.count().max(1) as f32
        };
        Self {
            writers: kept.iter().map(|&(writer, _)| writer).collect(),
            forms: kept.iter().flat_map(|&(_, form)| form).collect(),
            commonness: kept.iter().map(commonness).collect(),
        }
    }
}
