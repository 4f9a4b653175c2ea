//! The ways to divide ink into parts, so that what is learnt from some can be tested on the others.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::base::{Numbering, grouped};

/// A field by which samples fall into parts.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SplitBy {
    /// The sitting.
    Session,
    /// What the writer was asked to do.
    Task,
}

impl SplitBy {
    /// A sample's value of this field.
    pub fn of(self, sample: &Sample) -> Option<&Arc<str>> {
        match self {
            Self::Session => sample.session.as_ref(),
            Self::Task => sample.task.as_ref(),
        }
    }
}

/// The items dealt in turn to at most `most` parts, none empty.
pub(crate) fn dealt<T: Clone>(items: &[T], most: usize) -> Vec<Vec<T>> {
    (0..most.min(items.len())).map(|part| items[part..].iter().step_by(most).cloned().collect()).collect()
}

/// The same, but the items of one key, such as a sitting, go together. Each part keeps the order given.
pub(crate) fn dealt_by<K: Ord, T>(items: impl IntoIterator<Item = (K, T)>, most: usize) -> Vec<Vec<T>> {
    let mut numbers = Numbering::default();
    grouped(items.into_iter().map(|(key, item)| (numbers.of(key) % most, item))).into_values().collect()
}

/// The items in at most `most` consecutive stretches of even length, none empty.
pub(crate) fn stretches<T: Clone>(items: &[T], most: usize) -> Vec<Vec<T>> {
    let count = items.len().min(most);
    (0..count).map(|part| items[part * items.len() / count..(part + 1) * items.len() / count].to_vec()).collect()
}

/// Whole groups, such as writers, in at most `most` parts of like size: the largest first, each to the smallest part.
pub(crate) fn balanced<T>(mut groups: Vec<Vec<T>>, most: usize) -> Vec<Vec<T>> {
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut parts: Vec<Vec<T>> = groups.iter().take(most).map(|_| Vec::new()).collect();
    for mut group in groups {
        parts.iter_mut().min_by_key(|part| part.len()).into_iter().for_each(|smallest| smallest.append(&mut group));
    }
    parts
}

/// One round of cross-validation.
pub(crate) struct Fold<'a> {
    pub train: Vec<&'a Sample>,
    pub test: Vec<&'a Sample>,
}

impl<'a> Fold<'a> {
    /// Each part is tested in turn, after training on all the others.
    pub fn each_of(parts: &[Vec<&'a Sample>]) -> Vec<Self> {
        let fold =
            |at: usize| Self { train: [&parts[..at], &parts[at + 1..]].concat().concat(), test: parts[at].clone() };
        (0..parts.len()).map(fold).collect()
    }
}
