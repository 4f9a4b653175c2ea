//! Observations by writer, since the uncertainty comes from having these writers and not others.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::stats::Estimate;

#[derive(Clone, Debug, Default)]
pub(in crate::evaluation) struct Tally {
    places: BTreeMap<Arc<str>, usize>,
    groups: Vec<Vec<f64>>,
}

impl Tally {
    pub fn add(&mut self, writer: &Arc<str>, observation: impl Into<f64>) {
        let place = *self.places.entry(writer.clone()).or_insert(self.groups.len());
        self.groups.resize_with(self.places.len(), Vec::new);
        self.groups[place].push(observation.into());
    }

    pub fn observations(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }

    pub fn writers(&self) -> usize {
        self.groups.len()
    }

    /// Of observations that are true or false; `None` without any.
    pub fn rate(&self) -> Option<Estimate> {
        Estimate::rate(&self.groups, 0)
    }

    /// `None` without observations.
    pub fn mean(&self) -> Option<Estimate> {
        Estimate::mean(&self.groups, 0)
    }
}
