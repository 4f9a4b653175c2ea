use super::{Map, MapSettings, Start, Updates, batch, sequential, start};
use crate::base::{Progress, Result, seeded};
use crate::math::Matrix;

impl MapSettings {
    /// Trains a map on the rows of `data`, one [`Progress`] step an epoch; the caller begins the stage.
    ///
    /// Fails if the settings are out of range, or if `data` holds an infinity or no value at all.
    pub fn train(&self, data: &Matrix, progress: &dyn Progress) -> Result<Map> {
        self.check(data)?;
        let mut random = seeded(self.seed, "map");
        let mut codebook = match &self.start {
            Start::Linear => start::linear(data, self.lattice),
            Start::Random => start::random(data, self.lattice, &mut random),
            Start::Codebook(codebook) => codebook.clone(),
        };
        match self.training {
            Updates::Batch => batch::train(&mut codebook, data, self, progress)?,
            Updates::Sequential(reach) => sequential::train(&mut codebook, data, self, reach, &mut random, progress)?,
        }
        Map::new(self.lattice, codebook, self.metric)
    }
}
