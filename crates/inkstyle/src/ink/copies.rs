//! Ink that is stored twice.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use super::Sample;

/// Anyone may make the same dot or dash twice.
const FEWEST_TELLING_POINTS: usize = 10;

impl Sample {
    /// Equal for samples of one kind with the very same coordinates.
    pub(crate) fn fingerprint(&self) -> u128 {
        let mut bytes = vec![self.kind as u8];
        for stroke in &self.strokes {
            bytes.extend((stroke.points.len() as u64).to_le_bytes());
            // Adding zero makes -0 and 0 the same.
            bytes.extend(stroke.points.as_flattened().iter().flat_map(|value| (value + 0.0).to_le_bytes()));
        }
        xxh3_128(&bytes)
    }

    /// Whether it has so much ink that an equal sample must be a copy.
    pub(crate) fn is_unrepeatable(&self) -> bool {
        self.square_points().nth(FEWEST_TELLING_POINTS - 1).is_some()
    }
}

/// A test for samples in turn: whether each is other than a copy of an earlier one. A copy would pass for proof of a
/// steady hand.
pub(crate) fn first_of_its_ink() -> impl FnMut(&Sample) -> bool {
    let mut seen = HashSet::new();
    move |sample| !sample.is_unrepeatable() || seen.insert(sample.fingerprint())
}
