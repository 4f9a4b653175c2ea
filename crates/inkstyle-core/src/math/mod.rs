//! Linear algebra and statistics that know nothing of ink.

mod calibration;
mod intervals;
mod linear;
mod matrix;
mod partition;
mod permutation;
mod principal;
mod regression;
mod softmax;
mod summaries;

pub(crate) use calibration::{RatioCurve, Trial, ratio_cost};
pub use intervals::Estimate;
pub(crate) use linear::{Cholesky, Scatter, add_scaled, dot, normalise, weighted_means};
pub use matrix::Matrix;
pub(crate) use matrix::{multiply, rows_of};
pub(crate) use partition::{WardTree, nearest_centres, silhouette};
pub(crate) use permutation::{PERMUTATIONS, cramers_v, group_difference, holm};
pub(crate) use principal::{Covariance, principal_coordinates, whitening_axes};
pub(crate) use regression::{Coefficient, false_discovery_rates, least_squares};
pub(crate) use softmax::{log_add, log_softmax, soft_shares, softmax};
pub use summaries::median;
pub(crate) use summaries::{mean_and_deviation, quantile};
