use serde::{Deserialize, Serialize};

use super::{Lattice, Map, Metric, batch, sequential, start};
use crate::base::{Error, Matrix, Progress, Result, seeded};

/// The most values in a codebook (units x components).
const LARGEST_CODEBOOK: usize = 1 << 27;
/// The most units along a side.
const LONGEST_SIDE: usize = 1000;

/// Where the units are before training.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Start {
    /// Rows span one standard deviation each way along the first principal direction, columns along the second.
    #[default]
    Linear,
    /// Each component is uniform between its least and greatest value.
    Random,
    /// A given codebook, one unit a row.
    Codebook(Matrix),
}

/// How far a winner's pull reaches in sequential training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Neighbourhood {
    /// exp(-g² / 2r²) at lattice distance g.
    Gaussian,
    /// 1 within the radius, 0 beyond.
    Bubble,
}

/// How the units move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Training {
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
    pub training: Training,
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
            training: Training::default(),
            metric: Metric::default(),
            seed: 0,
        }
    }

    /// Trains a map on the rows of `data`, one [`Progress`] step an epoch; the caller begins the stage.
    ///
    /// Fails if the settings are out of range, or if `data` is empty or holds an infinity.
    pub fn train(&self, data: &Matrix, progress: &dyn Progress) -> Result<Map> {
        self.check(data)?;
        let mut random = seeded(self.seed, "map");
        let mut codebook = match &self.start {
            Start::Linear => start::linear(data, self.lattice),
            Start::Random => start::random(data, self.lattice, &mut random),
            Start::Codebook(codebook) => codebook.clone(),
        };
        match self.training {
            Training::Batch => batch::train(&mut codebook, data, self, progress)?,
            Training::Sequential(reach) => sequential::train(&mut codebook, data, self, reach, &mut random, progress)?,
        }
        Map::new(self.lattice, codebook, self.metric)
    }

    fn check(&self, data: &Matrix) -> Result<()> {
        let Lattice { rows, columns, .. } = self.lattice;
        if data.values().is_empty() {
            return Err(Error::TooLittleData("a map needs at least one row and one component".into()));
        }
        if ![rows, columns].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(Error::Settings(format!(
                "a map has 1 to {LONGEST_SIDE} rows and columns, not {rows} x {columns}"
            )));
        }
        if self.lattice.units().saturating_mul(data.columns()) > LARGEST_CODEBOOK {
            let components = data.columns();
            return Err(Error::Limit(format!("a {rows} x {columns} map of {components} components is too large")));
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
                Err(Error::Settings(format!("the starting codebook must be {rows} x {columns} x {}", data.columns())))
            }
            _ => Ok(()),
        }
    }
}
