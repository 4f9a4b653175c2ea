use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The one generator; its numbers are the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one named purpose, so that results do not depend on which thread draws first.
pub fn seeded(seed: u64, purpose: &str) -> Random {
    Random::seed_from_u64(xxh3_64_with_seed(purpose.as_bytes(), seed))
}

/// A draw from the normal distribution about 0.
pub(crate) fn normal(random: &mut Random, deviation: f64) -> f64 {
    deviation * random.sample::<f64, _>(StandardNormal)
}
