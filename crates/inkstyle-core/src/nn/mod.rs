//! Small convolutional networks, trained on the CPU with the same result on any number of threads. It knows no ink.

mod convolution;
pub mod loss;
mod network;
mod optimiser;
mod training;

pub use convolution::{Frames, LayerPlan};
pub use network::{Activity, Network, Readout};
pub use training::{Lessons, Recipe, Trainer};
