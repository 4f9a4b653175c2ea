//! The prototypes of each class (the paper's section 2.2).

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Class;
use super::candidates::Offer;
use super::group::Group;
use super::selection::{MOST_CLUSTERED, Prototype, Selection};
use crate::base::{Error, Progress, Result, Setting};
use crate::dtw;
use crate::ink::Shape;

/// The styles of one class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassPrototypes {
    /// The class.
    pub label: Arc<str>,
    /// The prototypes, those with most writers first.
    pub prototypes: Vec<Prototype>,
    /// D from each sample to its best prototype, without the prototypes themselves and samples that have none.
    pub best_distances: Vec<f32>,
    /// For each stroke count, what there is to choose from by hand.
    pub offers: Vec<Offer>,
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
        prototypes.sort_by_key(|prototype| std::cmp::Reverse((prototype.writers, prototype.samples)));
        for (number, prototype) in (1..).zip(&mut prototypes) {
            prototype.name = format!("{}#{number}", class.label);
        }
        Ok(Self { label: class.label.clone(), prototypes, best_distances, offers })
    }

    /// The prototypes' ink.
    pub fn shapes(&self) -> Vec<Shape> {
        self.prototypes.iter().map(|prototype| prototype.example.shape.clone()).collect()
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
    let explained = |error, class: &Class<'_>| match error {
        Error::Limit(limit) if selection.all_pairs => {
            let message = limit.after(format_args!("class {:?} is too large for all pairs: ", class.label));
            Error::Limit(message.remedy(Setting::Paper, "false", "to cluster it by rounds"))
        }
        other => other,
    };
    let mut largest = 0;
    for class in classes.iter().filter(|_| selection.all_pairs) {
        let size = class.groups().iter().map(Vec::len).max().unwrap_or(0);
        dtw::check_size(size, size).map_err(|error| explained(error, class))?;
        largest = largest.max(size);
    }
    progress.begin("Finding styles", classes.iter().map(|class| class.samples.len() as u64).sum());
    let select = |class| ClassPrototypes::select(class, selection, progress).map_err(|error| explained(error, class));
    // Large matrices are made one at a time, each on all cores, to bound the memory.
    if largest > 2 * MOST_CLUSTERED {
        classes.iter().map(select).collect()
    } else {
        classes.par_iter().map(select).collect()
    }
}
