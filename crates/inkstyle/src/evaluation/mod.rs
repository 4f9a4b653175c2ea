//! Cross-validation on the user's own data.

pub mod writers;
