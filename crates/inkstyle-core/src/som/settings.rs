use serde::{Deserialize, Serialize};

use super::{Lattice, Metric, is_known};
use crate::base::{Error, Result};
use crate::math::Matrix;

/// The most values in a codebook (units x components).
const LARGEST_CODEBOOK: usize = 1 << 27;
/// The most units along a side.
const LONGEST_SIDE: usize = 1000;

/// Where the units are before training.
#[derive(Clone, Debug, Default, PartialEq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Start {
    /// Rows span one standard deviation each way along the first principal direction, columns along the second.
    #[default]
    Linear,
    /// Each component is uniform between its least and greatest value.
    Random,
    /// A given codebook, one unit a row.
    #[strum(disabled)]
    Codebook(Matrix),
}

impl strum::VariantNames for Start {
    const VARIANTS: &[&str] = &["linear", "random"];
}

/// How far a winner's pull reaches in sequential training.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Neighbourhood {
    /// exp(-g² / 2r²) at lattice distance g.
    #[default]
    Gaussian,
    /// 1 within the radius, 0 beyond.
    Bubble,
}

/// How the units move.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Updates {
    /// Each epoch, every unit becomes the Gaussian-weighted mean of the rows that know each component.
    #[default]
    Batch,
    /// Each epoch, the rows pull the units one at a time in a seeded order; the rate falls from 0.5 to 0.01.
    Sequential(Neighbourhood),
}

/// Everything that determines a trained map.
#[derive(Clone, Debug, PartialEq)]
pub struct MapSettings {
    /// The sheet.
    pub lattice: Lattice,
    /// The neighbourhood radius of each epoch, in units.
    pub radii: Vec<f64>,
    /// Where the units start.
    pub start: Start,
    /// How they move.
    pub training: Updates,
    /// How a row's best unit is found.
    pub metric: Metric,
    /// Seeds the random start and the sequential order.
    pub seed: u64,
}

/// The radii of phases given as (first radius, last radius, epochs), ends included.
pub fn phases(phases: &[(f64, f64, usize)]) -> Vec<f64> {
    let phase = |&(first, last, epochs): &(f64, f64, usize)| {
        (0..epochs).map(move |epoch| first + (last - first) * epoch as f64 / (epochs.max(2) - 1) as f64)
    };
    phases.iter().flat_map(phase).collect()
}

impl MapSettings {
    /// Vuori's three phases for a 20 x 10 map, with the radii scaled to `lattice` and never below 1.
    pub fn new(lattice: Lattice) -> Self {
        let scale = lattice.rows.max(lattice.columns) as f64 / 20.0;
        let radii = phases(&[(10.0, 6.0, 10), (5.0, 3.0, 50), (2.0, 1.0, 100)]);
        Self {
            lattice,
            radii: radii.into_iter().map(|radius| (radius * scale).max(1.0)).collect(),
            start: Start::default(),
            training: Updates::default(),
            metric: Metric::default(),
            seed: 0,
        }
    }

    pub(super) fn check(&self, data: &Matrix) -> Result<()> {
        let Lattice { rows, columns, .. } = self.lattice;
        if !is_known(data.values()) {
            return Err(Error::TooLittleData("a map needs at least one value that is not missing".into()));
        }
        if ![rows, columns].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(Error::Settings(
                format!("a map has 1 to {LONGEST_SIDE} rows and columns, not {rows} x {columns}").into(),
            ));
        }
        if self.lattice.units().saturating_mul(data.columns()) > LARGEST_CODEBOOK {
            let components = data.columns();
            return Err(Error::Limit(
                format!("a {rows} x {columns} map of {components} components is too large").into(),
            ));
        }
        if !self.radii.iter().all(|radius| radius.is_finite() && *radius > 0.0) {
            return Err(Error::Settings("every radius must be a positive number".into()));
        }
        // Squared distances must fit in f32.
        if data.values().iter().any(|value| value.abs() > 1e15) {
            return Err(Error::Limit("a map's data must be finite and within 1e15, or NaN for missing".into()));
        }
        match &self.start {
            Start::Codebook(given) if (given.rows(), given.columns()) != (self.lattice.units(), data.columns()) => {
                Err(Error::Settings(
                    format!("the starting codebook must be {rows} x {columns} x {}", data.columns()).into(),
                ))
            }
            _ => Ok(()),
        }
    }
}
