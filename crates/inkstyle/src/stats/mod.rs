//! Statistics that know nothing of ink.

mod calibration;
mod intervals;
mod linear;
mod permutation;
mod softmax;

pub(crate) use calibration::{RatioCurve, Trial, mean_and_deviation, quantile, ratio_cost};
pub use intervals::Estimate;
pub(crate) use linear::{Scatter, add_scaled, dot, normalise, weighted_means, whitening_axes};
pub(crate) use permutation::{cramers_v, group_difference, holm};
pub(crate) use softmax::soft_shares;
