//! Ordinary least squares, with t intervals.

use faer::Mat;
use faer::linalg::solvers::DenseSolveCore;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A column that the earlier ones explain but for this share of its length adds nothing.
const COLLINEAR: f64 = 1e-9;

/// One coefficient, with its 95% interval and its two-sided p.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Coefficient {
    pub estimate: f64,
    pub interval: [f64; 2],
    pub p: f64,
}

/// The coefficient of each column. `None` if the columns are collinear, or leave no residual.
pub(crate) fn least_squares(columns: &[Vec<f64>], values: &[f64]) -> Option<Vec<Coefficient>> {
    let freedom = values.len().checked_sub(columns.len()).filter(|&freedom| freedom > 0)? as f64;
    let (design, observed) = (
        Mat::from_fn(values.len(), columns.len(), |row, column| columns[column][row]),
        Mat::from_fn(values.len(), 1, |row, _| values[row]),
    );
    let parts = design.qr();
    let triangle = parts.thin_R().to_owned();
    (0..columns.len()).all(|at| triangle[(at, at)].abs() > COLLINEAR * design.col(at).norm_l2()).then_some(())?;
    let inverse = triangle.partial_piv_lu().inverse();
    let estimates = &inverse * (parts.compute_thin_Q().transpose() * &observed);
    let deviation = Some((&observed - &design * &estimates).norm_l2())
        .filter(|&left| left > COLLINEAR * observed.norm_l2())?
        / freedom.sqrt();
    let student = StudentsT::new(0.0, 1.0, freedom).ok()?;
    let reach = student.inverse_cdf(0.975);
    let coefficient = |at: usize| {
        let (estimate, error) = (estimates[(at, 0)], deviation * inverse.row(at).norm_l2());
        Coefficient {
            estimate,
            interval: [estimate - reach * error, estimate + reach * error],
            p: 2.0 * student.sf((estimate / error).abs()),
        }
    };
    Some((0..columns.len()).map(coefficient).collect())
}

/// Benjamini and Hochberg's correction: the least false discovery rate at which each test is significant.
pub(crate) fn false_discovery_rates(p_values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut rates, mut least) = (p_values.to_vec(), 1.0_f64);
    for (rank, &test) in order.iter().enumerate().rev() {
        least = least.min(p_values[test] * order.len() as f64 / (rank + 1) as f64);
        rates[test] = least;
    }
    rates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_groups_give_students_t_test() {
        // The difference is 3, its standard error the root of 2/3, and t at 97.5% with 4 degrees of freedom 2.776445.
        let columns = [vec![1.0; 6], vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0]];
        let found = least_squares(&columns, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap()[1];
        assert!(
            (found.interval[1] - 3.0 - 2.776_445_105 * (2.0_f64 / 3.0).sqrt()).abs() < 1e-7
                && (found.p - 0.021_311_641).abs() < 1e-7
        );
        assert_eq!(least_squares(&[vec![1.0; 3], vec![2.0; 3]], &[1.0, 2.0, 4.0]), None);
        assert_eq!(false_discovery_rates(&[0.5, 0.125, 0.375]), [0.5, 0.375, 0.5]);
    }
}
