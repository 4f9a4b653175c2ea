//! Observations by writer, since the uncertainty comes from having these writers and not others.

use std::sync::Arc;

use crate::base::Numbering;
use crate::math::Estimate;

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    places: Numbering<Arc<str>>,
    groups: Vec<Vec<f64>>,
}

impl Tally {
    pub fn add(&mut self, writer: &Arc<str>, observation: impl Into<f64>) {
        let place = self.places.of(writer.clone());
        self.groups.resize_with(self.groups.len().max(place + 1), Vec::new);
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
