//! SHA-256 sums, by which a report names its inputs.

use inkstyle_core::ink::Sample;
use sha2::{Digest, Sha256};

/// The sum of some bytes, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The sum of the pen-down ink as it was read, whatever files held it: each run's number of points, then its x and
/// y, times and pressures, all as little-endian f64.
pub fn ink_digest(samples: &[Sample]) -> String {
    let mut bytes = Vec::new();
    for run in samples.iter().flat_map(|sample| &sample.ink.strokes) {
        let count = [run.points.len() as f64];
        let values = count.iter().chain(run.points.as_flattened()).chain(&run.times).chain(&run.pressures);
        bytes.extend(values.flat_map(|value| value.to_le_bytes()));
    }
    digest(&bytes)
}
