//! Vuori 2002.

pub mod clustering;
