//! Colour-blind-safe scales that work on light and dark pages.

use super::{Anchor, Svg};

/// Okabe and Ito's colours, then Tol's.
const CATEGORIES: [&str; 12] = [
    "#1a7fc1", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5fc7", "#999933", "#a8386b", "#44aa99",
    "#8c6d4f", "#ddcc77",
];

/// The colour of the category with this number.
pub fn category(number: usize) -> &'static str {
    CATEGORIES[number % CATEGORIES.len()]
}

/// Viridis in steps, from dark at `low` to light at `high`.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    /// The value of the darkest step.
    pub low: f32,
    /// The value of the lightest step.
    pub high: f32,
}

impl Ramp {
    /// The number of steps.
    pub const STEPS: usize = 24;

    /// The ramp from the least of `values` to the greatest.
    pub fn over(values: impl Iterator<Item = f32>) -> Self {
        let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)));
        Self { low, high }
    }

    /// The step that a value falls in.
    pub fn step(self, value: f32) -> usize {
        (((value - self.low) / (self.high - self.low).max(1e-9) * Self::STEPS as f32) as usize).min(Self::STEPS - 1)
    }

    /// A step's colour.
    pub fn colour(step: usize) -> String {
        format!("#{:x}", colorous::VIRIDIS.eval_rational(step, Self::STEPS))
    }

    /// Draws a legend 192 pixels wide, with a word for each end beneath it.
    pub fn legend(svg: &mut Svg, [x, y]: [f64; 2], [low, high]: [&str; 2]) {
        for step in 0..Self::STEPS {
            svg.area(format_args!("M{:.0} {y:.0}h8.5v10h-8.5z", x + 8.0 * step as f64), &Self::colour(step));
        }
        svg.text([x, y + 24.0], Anchor::Start, low);
        svg.text([x + 192.0, y + 24.0], Anchor::End, high);
    }
}
