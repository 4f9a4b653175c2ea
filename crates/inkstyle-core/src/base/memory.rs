//! Allocations that grow faster than the input, which must fail with an error and not end the process.

use super::{Error, Result};

/// `count` zeros. `purpose` starts the message if the system refuses the memory.
pub(crate) fn zeros(count: u128, purpose: impl FnOnce() -> String) -> Result<Vec<f32>> {
    let values = usize::try_from(count).ok().and_then(|count| bytemuck::allocation::try_zeroed_vec(count).ok());
    values.ok_or_else(|| {
        let needed = gibibytes(count * size_of::<f32>() as u128);
        Error::Limit(format!("{} would take {needed:.1} GiB of memory, and the system refused it", purpose()).into())
    })
}

pub(crate) fn gibibytes(bytes: u128) -> f64 {
    bytes as f64 / f64::from(1 << 30)
}
