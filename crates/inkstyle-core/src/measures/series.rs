//! A quantity that has many values in one sample, and the statistics that sum it up.

use crate::math::quantile;

/// Values in the order of writing. Unknown ones are passed over, and a statistic of too few is NaN.
#[derive(Clone, Default)]
pub(super) struct Series(Vec<f64>);

/// Each statistic's prefix, its name in a sentence, and whether it has its quantity's unit.
pub(super) const STATISTICS: [(&str, &str, bool); 11] = [
    ("mean", "mean", true),
    ("sd", "sample standard deviation", true),
    ("cv", "standard deviation over the mean", false),
    ("median", "median", true),
    ("iqr", "interquartile range", true),
    ("relative_iqr", "interquartile range over the median", false),
    ("q1", "lower quartile", true),
    ("q3", "upper quartile", true),
    ("p5", "5th percentile", true),
    ("p95", "95th percentile", true),
    ("trend", "least-squares change from one value to the next", true),
];

impl Series {
    pub fn add(&mut self, value: f64) {
        if value.is_finite() {
            self.0.push(value);
        }
    }

    /// NaN if there is no value, since then nothing was recorded.
    pub fn count(&self) -> f64 {
        if self.0.is_empty() { f64::NAN } else { self.0.len() as f64 }
    }

    pub fn sum(&self) -> f64 {
        if self.0.is_empty() { f64::NAN } else { self.0.iter().sum::<f64>() + 0.0 }
    }

    pub fn mean(&self) -> f64 {
        self.sum() / self.count()
    }

    pub fn max(&self) -> f64 {
        self.0.iter().copied().fold(f64::NAN, f64::max)
    }

    /// The sample standard deviation.
    pub fn sd(&self) -> f64 {
        let mean = self.mean();
        (self.0.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (self.count() - 1.0)).sqrt()
    }

    /// In the order of [`STATISTICS`].
    pub fn statistics(&self) -> [f64; 11] {
        if self.0.is_empty() {
            return [f64::NAN; 11];
        }
        let (mut sorted, count, mean, sd) = (self.0.clone(), self.count(), self.mean(), self.sd());
        sorted.sort_unstable_by(f64::total_cmp);
        let [p5, q1, median, q3, p95] = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| quantile(&sorted, share));
        let products: f64 = self.0.iter().zip(0_u32..).map(|(value, at)| (value - mean) * f64::from(at)).sum();
        let trend = products / (count * (count * count - 1.0) / 12.0);
        [mean, sd, sd / mean, median, q3 - q1, (q3 - q1) / median, q1, q3, p5, p95, trend]
    }
}

impl Extend<f64> for Series {
    fn extend<T: IntoIterator<Item = f64>>(&mut self, values: T) {
        let values = values.into_iter();
        self.0.reserve(values.size_hint().0);
        values.for_each(|value| self.add(value));
    }
}

impl FromIterator<f64> for Series {
    fn from_iter<T: IntoIterator<Item = f64>>(values: T) -> Self {
        let mut series = Self::default();
        series.extend(values);
        series
    }
}
