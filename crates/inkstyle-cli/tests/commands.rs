//! The commands as a user runs them.

mod desk;
mod files;
mod recognition;
mod safety;
mod study;
mod writers;
