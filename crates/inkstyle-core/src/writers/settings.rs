//! How a gallery is learnt.

use serde::{Deserialize, Serialize};

use crate::base::{Error, Result};

/// What a user may choose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GallerySettings {
    /// Compare plain stroke histograms, as the 1994 paper does. Far less accurate.
    pub paper: bool,
    /// Seeds every random choice.
    pub seed: u64,
    /// How long the encoder trains, as a multiple of the usual; up to 100. With 0 there is no encoder, as in a gallery
    /// of format version 1.
    #[serde(default)]
    pub effort: f32,
}

impl Default for GallerySettings {
    fn default() -> Self {
        Self { paper: false, seed: 0, effort: 1.0 }
    }
}

impl GallerySettings {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        if (0.0..=100.0).contains(&self.effort) {
            return Ok(());
        }
        Err(Error::Settings(format!("the effort must be between 0 and 100, not {}", self.effort).into()))
    }
}
