//! The prototypes of each class (the paper's section 2.2).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::candidates::Offer;
use super::clustering::Algorithm;
use super::selection::{Group, MOST_CLUSTERED};
use crate::base::{Error, Location, Progress, Result};
use crate::dtw::{self, Targets};
use crate::ink::{Sample, Shape};

/// The labelled characters of one class.
#[derive(Clone, Debug)]
pub struct Class<'a> {
    /// The label.
    pub label: Arc<str>,
    /// The samples, in the order read.
    pub samples: Vec<&'a Sample>,
}

impl<'a> Class<'a> {
    /// Sorts the labelled characters among `samples` into classes, in the order of their labels.
    pub fn split(samples: impl IntoIterator<Item = &'a Sample>) -> Vec<Self> {
        let mut classes: BTreeMap<&Arc<str>, Vec<&Sample>> = BTreeMap::new();
        for sample in samples {
            if let Some(label) = sample.class() {
                classes.entry(label).or_default().push(sample);
            }
        }
        classes.into_iter().map(|(label, samples)| Self { label: label.clone(), samples }).collect()
    }

    /// Each sample, prepared for the distance.
    pub fn shapes(&self) -> Vec<Shape> {
        self.samples.par_iter().map(|sample| Shape::of(sample)).collect()
    }

    /// The numbers of the samples with each stroke count.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        self.samples
            .iter()
            .enumerate()
            .for_each(|(at, sample)| groups.entry(sample.strokes.len()).or_default().push(at));
        groups.into_values().collect()
    }
}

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

/// A prepared sample that knows where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// The sample's id.
    pub id: String,
    /// Who wrote it.
    pub writer: Arc<str>,
    /// Where it was read.
    pub origin: Location,
    /// Its prepared ink.
    pub shape: Shape,
}

impl Example {
    pub(super) fn new(sample: &Sample, shape: &Shape) -> Self {
        Self {
            id: sample.id.clone(),
            writer: sample.writer.clone(),
            origin: sample.origin.clone(),
            shape: shape.clone(),
        }
    }
}

/// One way of writing a class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prototype {
    /// The class and its number within it, such as `a#3`; numbers go by how many samples it matches best.
    pub name: String,
    /// The sample that stands for the style.
    pub example: Example,
    /// The clusterings that had it as a centre.
    pub found_by: Vec<Algorithm>,
    /// How many samples it matches best.
    pub samples: usize,
}

/// The styles of one class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassPrototypes {
    /// The class.
    pub label: Arc<str>,
    /// The prototypes, most used first.
    pub prototypes: Vec<Prototype>,
    /// D from each sample to its best prototype, without the prototypes themselves and samples that have none.
    pub best_distances: Vec<f32>,
    /// For each stroke count, what there is to choose from by hand.
    pub offers: Vec<Offer>,
}

impl Selection {
    /// Fails if the settings are out of range.
    pub fn check(&self) -> Result<()> {
        if (0.01..=1.0).contains(&self.style_distance) {
            return Ok(());
        }
        Err(Error::Settings(format!("the style distance must be between 0.01 and 1, not {}", self.style_distance)))
    }
}

impl ClassPrototypes {
    /// Clusters each stroke count of a class four ways and chooses among the centres; one [`Progress`] step a sample.
    pub fn select(class: &Class<'_>, selection: &Selection, progress: &dyn Progress) -> Result<Self> {
        let (shapes, groups) = (class.shapes(), class.groups());
        let largest = groups.iter().map(Vec::len).max().unwrap_or(0);
        let (mut prototypes, mut best_distances, mut offers) = (Vec::new(), Vec::new(), Vec::new());
        for members in &groups {
            // However diverse a class is, its commonest stroke count gets a prototype.
            let support = least_support(class.samples.len()).min(largest);
            let group = Group { class, shapes: &shapes, members, support, must_have_one: members.len() == largest };
            let outcome = group.select(selection, progress)?;
            prototypes.extend(outcome.prototypes);
            best_distances.extend(outcome.best_distances);
            offers.push(outcome.offer);
            progress.step(members.len() as u64)?;
        }
        prototypes.sort_by_key(|prototype| std::cmp::Reverse(prototype.samples));
        for (number, prototype) in (1..).zip(&mut prototypes) {
            prototype.name = format!("{}#{number}", class.label);
        }
        Ok(Self { label: class.label.clone(), prototypes, best_distances, offers })
    }

    /// The prototypes, laid out for the distance.
    pub fn targets(&self) -> Targets {
        Targets::new(self.prototypes.iter().map(|prototype| prototype.example.shape.clone()).collect())
    }
}

/// The samples that a style needs: a thousandth of its class. In a class of some size a lone sample is more often a
/// slip or a wrong label than a style.
fn least_support(class_size: usize) -> usize {
    class_size.div_ceil(1000).max(if class_size < 200 { 1 } else { 2 })
}

/// The prototypes of every class. Under [`Selection::all_pairs`], refuses at once a group that would not fit in memory.
pub fn select_prototypes(
    classes: &[Class<'_>],
    selection: &Selection,
    progress: &dyn Progress,
) -> Result<Vec<ClassPrototypes>> {
    selection.check()?;
    let mut largest = 0;
    for class in classes.iter().filter(|_| selection.all_pairs) {
        let size = class.groups().iter().map(Vec::len).max().unwrap_or(0);
        let explained = |limit| {
            Error::Limit(format!("class {:?} is too large for all pairs: {limit}; leave out --paper", class.label))
        };
        dtw::check_size(size, size).map_err(explained)?;
        largest = largest.max(size);
    }
    progress.begin("Finding styles", classes.iter().map(|class| class.samples.len() as u64).sum());
    let select = |class| ClassPrototypes::select(class, selection, progress);
    // Large matrices are made one at a time, each on all cores, to bound the memory.
    if largest > 2 * MOST_CLUSTERED {
        classes.iter().map(select).collect()
    } else {
        classes.par_iter().map(select).collect()
    }
}
