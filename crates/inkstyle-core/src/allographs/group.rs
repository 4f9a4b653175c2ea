use super::clustering::Level;
use super::{Class, Example};
use crate::ink::Shape;
use crate::math::Matrix;

/// The samples of one class and stroke count.
pub(super) struct Group<'a> {
    pub class: &'a Class<'a>,
    /// The shapes of the whole class.
    pub shapes: &'a [Shape],
    pub members: &'a [usize],
    /// The samples that a style needs.
    pub support: usize,
    pub must_have_one: bool,
}

impl Group<'_> {
    pub fn example(&self, sample: usize) -> Example {
        Example::new(self.class.samples[sample], &self.shapes[sample])
    }
}

/// Some samples of a group, clustered four ways.
pub(super) struct Clustered {
    /// The samples' numbers in their class.
    pub samples: Vec<usize>,
    pub distances: Matrix,
    /// Each algorithm's levels, from the finest in which no two centres are too alike.
    pub levels: Vec<Vec<Level>>,
}
