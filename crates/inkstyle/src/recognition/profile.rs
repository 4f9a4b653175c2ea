//! What is kept of a writer's hand.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::trace::Trace;
use crate::base::{Saved, SavedKind};
use crate::ink::{Bounds, Sample};

/// One writer's own prototypes of the classes that they have confirmed.
///
/// It holds ink, not a recogniser's view of it, so it stays good when the recogniser is trained anew.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub(super) prototypes: Vec<Prototype>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Prototype {
    pub label: Arc<str>,
    pub trace: Trace,
    /// The logs of its width and height on the tablet.
    pub size: [f32; 2],
    /// The samples that shaped it.
    pub samples: u32,
    /// How often it was nearest to a confirmed sample of its class, less how often to one of another.
    pub merit: i32,
}

impl Profile {
    /// The most prototypes of one class.
    pub const MOST_A_CLASS: usize = 12;
    /// The most prototypes in all.
    pub const MOST: usize = 1000;

    /// The number of prototypes.
    pub fn len(&self) -> usize {
        self.prototypes.len()
    }

    /// Whether nothing has been learnt.
    pub fn is_empty(&self) -> bool {
        self.prototypes.is_empty()
    }

    /// The classes that have a prototype.
    pub fn labels(&self) -> BTreeSet<&Arc<str>> {
        self.prototypes.iter().map(|prototype| &prototype.label).collect()
    }
}

/// A writer's sizes mean something against each other, though not against another tablet's.
pub(super) fn log_size(sample: &Sample) -> [f32; 2] {
    let bounds = Bounds::of(sample.square_points());
    let log = |side: f64| (side + 0.15 * bounds.longer_side()).max(1e-30).ln().min(1e3) as f32;
    [log(bounds.width()), log(bounds.height())]
}

impl Saved for Profile {
    const KIND: SavedKind = SavedKind::Profile;
    const VERSION: u16 = 1;

    fn check(&self) -> Result<(), String> {
        let whole = |prototype: &Prototype| prototype.samples > 0 && prototype.size.iter().all(|log| log.is_finite());
        if self.len() <= Self::MOST && self.prototypes.iter().all(whole) {
            Ok(())
        } else {
            Err("the profile is malformed".into())
        }
    }
}
