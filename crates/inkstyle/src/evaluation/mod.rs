//! Cross-validation on the user's own data.

pub mod adaptation;
pub mod recognition;
pub mod writers;
