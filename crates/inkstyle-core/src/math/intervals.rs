//! 95% intervals for means over observations that come in groups, such as queries by writer.

use rand::RngExt;
use serde::Serialize;

use super::quantile;
use crate::base::seeded;

const RESAMPLES: usize = 1000;

/// A figure with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// The mean of all observations, with an interval from resampling whole groups. `None` without observations.
    pub(crate) fn mean(groups: &[Vec<f64>], seed: u64) -> Option<Self> {
        let filled = groups.iter().filter(|group| !group.is_empty());
        let totals: Vec<[f64; 2]> = filled.map(|group| [group.iter().sum(), group.len() as f64]).collect();
        let mean = |chosen: &mut dyn Iterator<Item = [f64; 2]>| {
            chosen.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).map(|[sum, count]| sum / count)
        };
        let value = mean(&mut totals.iter().copied())?;
        let mut random = seeded(seed, "bootstrap");
        let resample = |_| mean(&mut totals.iter().map(|_| totals[random.random_range(0..totals.len())]));
        let mut means: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
        means.sort_by(f64::total_cmp);
        Some(Self { value, low: quantile(&means, 0.025), high: quantile(&means, 0.975) })
    }

    /// The same for observations between 0 and 1, and never narrower than Wilson's interval: resampling finds no
    /// doubt at all where nothing went wrong.
    pub(crate) fn rate(groups: &[Vec<f64>], seed: u64) -> Option<Self> {
        let Self { value, low, high } = Self::mean(groups, seed)?;
        let doubt = 1.96_f64.powi(2) / groups.iter().map(Vec::len).sum::<usize>() as f64;
        let (middle, reach) = (value + doubt / 2.0, (doubt * (value * (1.0 - value) + doubt / 4.0)).sqrt());
        let [least, most] = [middle - reach, middle + reach].map(|end| (end / (1.0 + doubt)).clamp(0.0, 1.0));
        Some(Self { value, low: low.min(least), high: high.max(most) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clean_record_still_has_doubt() {
        let rate = Estimate::rate(&vec![vec![1.0; 5]; 2], 0).unwrap();
        assert_eq!((rate.value, (rate.low * 1e4).round(), rate.high), (1.0, 7225.0, 1.0));
        assert_eq!(Estimate::rate(&[Vec::new()], 0), None);
    }

    #[test]
    fn errors_of_one_group_count_as_one_piece_of_evidence() {
        let groups: Vec<Vec<f64>> = (0..10).map(|group| vec![f64::from(group > 0); 100]).collect();
        let rate = Estimate::rate(&groups, 0).unwrap();
        assert!(rate.value == 0.9 && rate.low <= 0.7 && rate.high == 1.0, "{rate:?}");
    }
}
