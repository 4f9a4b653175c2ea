//! Measures of polylines.

pub(crate) type Point = [f64; 2];

/// The smallest upright box around some points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least x and y.
    pub low: [f64; 2],
    /// The greatest x and y.
    pub high: [f64; 2],
}

impl Bounds {
    /// The box around `points`; a point at the origin if there are none.
    pub fn of(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let union = |a: Self, b: Self| Self {
            low: [a.low[0].min(b.low[0]), a.low[1].min(b.low[1])],
            high: [a.high[0].max(b.high[0]), a.high[1].max(b.high[1])],
        };
        points.into_iter().map(|point| Self { low: point, high: point }).reduce(union).unwrap_or_default()
    }

    /// The extent along x.
    pub fn width(&self) -> f64 {
        self.high[0] - self.low[0]
    }

    /// The extent along y.
    pub fn height(&self) -> f64 {
        self.high[1] - self.low[1]
    }

    /// The greater of width and height.
    pub fn longer_side(&self) -> f64 {
        self.width().max(self.height())
    }

    /// The middle of the box.
    pub fn centre(&self) -> [f64; 2] {
        [self.low[0].midpoint(self.high[0]), self.low[1].midpoint(self.high[1])]
    }
}

/// The vector from one point to another.
#[inline]
pub(crate) fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

#[inline]
pub(crate) fn norm([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

/// The vectors from each point to the next.
pub(crate) fn steps(points: &[Point]) -> impl Iterator<Item = Point> + Clone {
    points.windows(2).map(|pair| between(pair[0], pair[1]))
}

/// The distance along the line to each of its points.
pub(crate) fn distances_along(points: &[Point]) -> Vec<f64> {
    running_totals(steps(points).map(norm))
}

/// 0, then the sum after each value.
pub(crate) fn running_totals(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut total = 0.0;
    let add = |value| {
        total += value;
        total
    };
    std::iter::once(0.0).chain(values).map(add).collect()
}

/// The values at `intervals + 1` even steps from the first position to the last. Positions start at 0 and never fall.
pub(crate) fn resample<const N: usize>(
    values: &[[f64; N]],
    positions: &[f64],
    intervals: usize,
) -> impl Iterator<Item = [f64; N]> {
    let last = values.len() - 1;
    let mut before = 0;
    (0..=intervals).map(move |index| {
        let target = positions[last] * index as f64 / intervals.max(1) as f64;
        while before + 1 < last && positions[before + 1] < target {
            before += 1;
        }
        let after = last.min(before + 1);
        let gap = positions[after] - positions[before];
        let share = if gap > 0.0 { (target - positions[before]) / gap } else { 0.0 };
        std::array::from_fn(|i| values[before][i] + share * (values[after][i] - values[before][i]))
    })
}

/// The length of a step at each point of a line: the mean of the steps to and from it, taken as vectors.
pub(crate) fn speeds(points: &[Point]) -> impl Iterator<Item = f64> {
    (0..points.len()).map(|index| {
        let (before, after) = (index.saturating_sub(1), (index + 1).min(points.len() - 1));
        norm(between(points[before], points[after])) / (after - before).max(1) as f64
    })
}

/// The indices at which `values` turn and then move back by more than `least`, between the two ends, each with
/// whether it is a minimum.
pub(crate) fn turning_points(values: impl Iterator<Item = f64>, least: f64) -> Vec<(usize, bool)> {
    let (mut turns, mut rising) = (Vec::new(), None);
    let (mut low, mut high) = ((0, f64::INFINITY), (0, f64::NEG_INFINITY));
    for (index, value) in values.enumerate() {
        if value < low.1 {
            low = (index, value);
        }
        if value > high.1 {
            high = (index, value);
        }
        if rising != Some(true) && value > low.1 + least {
            turns.extend(rising.map(|_| (low.0, true)));
            (rising, high) = (Some(true), (index, value));
        } else if rising != Some(false) && value < high.1 - least {
            turns.extend(rising.map(|_| (high.0, false)));
            (rising, low) = (Some(false), (index, value));
        }
    }
    turns
}

/// How large some writing is and where it stands, from its up and down movements alone: no shear changes them, and
/// a page measures as its words do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    /// The typical height of a movement; positive.
    pub size: f64,
    /// The typical y of a movement's lower end.
    pub baseline: f64,
}

impl Body {
    pub fn of<'a>(runs: impl Iterator<Item = &'a [Point]>) -> Self {
        /// Reversals below this share of a run's height are noise.
        const NOISE: f64 = 0.05;
        /// Flat ink, such as a dash, is measured by this share of its width.
        const FLAT: f64 = 0.02;
        let (mut weights, mut log_heights, mut bottoms, mut widest, mut level) = (0.0, 0.0, 0.0, 0.0_f64, 0.0);
        for run in runs.filter(|run| !run.is_empty()) {
            let bounds = Bounds::of(run.iter().copied());
            (widest, level) = (widest.max(bounds.width()), bounds.high[1]);
            let turns = turning_points(run.iter().map(|point| point[1]), NOISE * bounds.height());
            let mut from = run[0][1];
            for to in turns.iter().map(|&(index, _)| run[index][1]).chain([run[run.len() - 1][1]]) {
                let height = (to - from).abs();
                if height > 0.0 {
                    weights += height;
                    log_heights += height * height.ln();
                    bottoms += height * from.max(to);
                }
                from = to;
            }
        }
        let (height, baseline) =
            if weights > 0.0 { ((log_heights / weights).exp(), bottoms / weights) } else { (0.0, level) };
        let size = if weights < FLAT * widest { FLAT * widest } else { height };
        Self { size: if size.is_normal() { size } else { 1.0 }, baseline }
    }
}

/// A moving average over so many points to each side, which does to a path what speed does. Its ends stay.
pub(crate) fn blurred<const N: usize>(points: &[[f64; N]], reach: usize) -> Vec<[f64; N]> {
    let mean = |at: usize| {
        let reach = reach.min(at).min(points.len() - 1 - at);
        std::array::from_fn(|axis| {
            points[at - reach..=at + reach].iter().map(|point| point[axis]).sum::<f64>() / (2 * reach + 1) as f64
        })
    };
    (0..points.len()).map(mean).collect()
}
