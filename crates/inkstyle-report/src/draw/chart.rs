//! Line charts.

use std::fmt::Write;

use super::{Anchor, Svg, category, escaped};

const LEFT: f64 = 56.0;
const BOTTOM: f64 = 42.0;
/// With more points than this, a series has no dots.
const MOST_DOTS: usize = 24;

/// An axis. Unless ticks are given, it runs in round steps from zero or below to the greatest value.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// What it measures.
    pub title: String,
    /// The values to mark, in rising order; the first and last are the axis's ends.
    pub ticks: Vec<f64>,
    /// Whether equal ratios get equal room; needs positive `ticks`.
    pub logarithmic: bool,
}

/// One line.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// Its name in the legend; empty for none.
    pub name: String,
    /// Its points.
    pub points: Vec<[f64; 2]>,
    /// The low and high end of an interval at each point, or empty.
    pub intervals: Vec<[f64; 2]>,
}

/// Lines on two axes.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The lines.
    pub series: Vec<Series>,
    /// A dashed line across the chart at this height, with its name.
    pub level: Option<(f64, String)>,
    /// Points to mark with a dot.
    pub marks: Vec<[f64; 2]>,
}

impl Axis {
    /// A linear axis with automatic ticks.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }

    pub(crate) fn ticks(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        if self.ticks.len() >= 2 {
            return self.ticks.clone();
        }
        let (low, high) =
            values.filter(|value| value.is_finite()).fold((0.0, 1e-6), |(l, h): (f64, f64), v| (l.min(v), h.max(v)));
        let power = 10_f64.powf(((high - low) / 6.0).log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|m| (high - low) / (m * power) <= 7.0).unwrap_or(10.0) * power;
        ((low / step).floor() as i64..=(high / step - 1e-9).ceil() as i64).map(|count| count as f64 * step).collect()
    }

    /// Where a value lies between the first tick (0) and the last (1).
    fn share(&self, ticks: &[f64], value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { value.ln() } else { value };
        ((warp(value) - warp(ticks[0])) / (warp(ticks[ticks.len() - 1]) - warp(ticks[0]))).clamp(0.0, 1.0)
    }
}

/// Without the noise of floating point, and without a negative zero.
pub(crate) fn tick_label(value: f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

impl Chart {
    /// Draws the chart.
    pub fn figure(&self, [width, height]: [f64; 2], title: &str) -> Svg {
        let points = || self.series.iter().flat_map(|series| &series.points).chain(&self.marks);
        let ends = self
            .series
            .iter()
            .flat_map(|series| series.intervals.iter().flatten())
            .chain(self.level.iter().map(|level| &level.0));
        let (xs, ys) =
            (self.x.ticks(points().map(|p| p[0])), self.y.ticks(points().map(|p| p[1]).chain(ends.copied())));
        let named = self.series.iter().any(|series| !series.name.is_empty());
        let (right, top, floor) = (width - 18.0, if named { 32.0 } else { 10.0 }, height - BOTTOM);
        let place = |[x, y]: [f64; 2]| {
            [LEFT + self.x.share(&xs, x) * (right - LEFT), floor - self.y.share(&ys, y) * (floor - top)]
        };
        let path = |points: &mut dyn Iterator<Item = [f64; 2]>| {
            points.filter(|p| p[0].is_finite() && p[1].is_finite()).map(place).fold(
                String::new(),
                |mut data, [x, y]| {
                    let _ = write!(data, "{}{x:.1} {y:.1}", if data.is_empty() { "M" } else { " " });
                    data
                },
            )
        };

        let mut svg = Svg::new(width, height, title);
        for &tick in &ys {
            let y = place([xs[0], tick])[1];
            svg.line(format_args!("M{LEFT} {y:.1}H{right}"), "#8884", 1.0);
            svg.text([LEFT - 6.0, y + 4.0], Anchor::End, &tick_label(tick));
        }
        xs.iter()
            .for_each(|&tick| svg.text([place([tick, ys[0]])[0], floor + 16.0], Anchor::Middle, &tick_label(tick)));
        svg.text([LEFT.midpoint(right), height - 6.0], Anchor::Middle, &self.x.title);
        let (middle, y_title) = (top.midpoint(floor), escaped(&self.y.title));
        svg.raw(format_args!(
            r#"<text transform="translate(12 {middle:.0}) rotate(-90)" text-anchor="middle">{y_title}</text>"#
        ));
        if let Some((level, name)) = &self.level {
            let y = place([xs[0], *level])[1];
            svg.raw(format_args!(r#"<path d="M{LEFT} {y:.1}H{right}" stroke="currentColor" stroke-dasharray="4 4"/>"#));
            svg.text([right, y - 5.0], Anchor::End, name);
        }
        let mut legend_x = LEFT;
        for (series, colour) in self.series.iter().zip((0..).map(category)) {
            let edge =
                |side: usize| series.points.iter().zip(&series.intervals).map(move |(p, ends)| [p[0], ends[side]]);
            if !series.intervals.is_empty() {
                svg.area(path(&mut edge(0).chain(edge(1).rev())), &format!("{colour}33"));
            }
            svg.line(path(&mut series.points.iter().copied()), colour, 2.0);
            if series.points.len() <= MOST_DOTS {
                series.points.iter().filter(|p| p[1].is_finite()).for_each(|&point| svg.dot(place(point), 3.0, colour));
            }
            if !series.name.is_empty() {
                svg.dot([legend_x + 5.0, 12.0], 5.0, colour);
                svg.text([legend_x + 14.0, 16.0], Anchor::Start, &series.name);
                legend_x += 30.0 + 6.8 * series.name.chars().count() as f64;
            }
        }
        self.marks.iter().for_each(|&mark| svg.dot(place(mark), 3.5, category(1)));
        svg
    }
}
