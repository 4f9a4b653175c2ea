use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The one generator; its numbers are the same on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one named purpose, so that results do not depend on which thread draws first.
pub fn seeded(seed: u64, purpose: &str) -> Random {
    Random::seed_from_u64(xxh3_64_with_seed(purpose.as_bytes(), seed))
}
