//! SHA-256 sums, by which a report names its inputs.

use inkstyle_core::ink::Sample;
use serde_json::json;
use sha2::{Digest, Sha256};

/// The sum of some bytes, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The sum of all in the samples that an answer can depend on, whatever files held them. Each sample gives its writer,
/// kind, class, session, rate and resolution as a line of JSON; then each stroke's number of points, x and y, times and
/// pressures, as little-endian f64.
pub fn ink_digest(samples: &[Sample]) -> String {
    let mut bytes = Vec::new();
    for sample @ Sample { writer, kind, session, ink, .. } in samples {
        bytes.extend(format!("{}\n", json!([writer, kind, sample.class(), session, ink.rate, ink.resolution])).bytes());
        for stroke in &ink.strokes {
            let count = [stroke.points.len() as f64];
            let values = count.iter().chain(stroke.points.as_flattened()).chain(&stroke.times).chain(&stroke.pressures);
            bytes.extend(values.flat_map(|value| value.to_le_bytes()));
        }
    }
    digest(&bytes)
}
