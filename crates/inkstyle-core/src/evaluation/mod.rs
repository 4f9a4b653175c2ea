//! Cross-validation on the user's own data.

pub mod adaptation;
pub mod reading;
pub mod recognition;
mod tally;
mod validation;
pub mod writers;

pub use validation::Validation;
