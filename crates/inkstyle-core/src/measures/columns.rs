//! The columns of a table of measures: the usual ones, and on request the statistics of each quantity that has many values.

use std::sync::LazyLock;

use super::MEASURES;
use super::facts::Facts;
use super::series::{STATISTICS, Series};

/// What a column means; see [`Measure`](super::Measure).
pub struct Column {
    /// Its name, unit, name in a sentence, formula and source.
    pub about: [String; 5],
}

impl Column {
    /// Whether it depends on the unit of length.
    pub fn has_length(&self) -> bool {
        self.about[1].starts_with('L')
    }
}

/// A name, a unit, what it is, and its values.
type Quantity = (&'static str, &'static str, &'static str, fn(&Facts) -> Series);

macro_rules! quantities {
    ($($name:literal $unit:literal $words:literal $values:expr;)*) => {
        const QUANTITIES: &[Quantity] = &[$(($name, $unit, $words, $values)),*];
    };
}

quantities! {
    "speed" "L/s" "speed on paper" |f| f.on_paper.derivatives[0][0].clone();
    "speed_x" "L/s" "horizontal speed on paper" |f| f.on_paper.derivatives[0][1].clone();
    "speed_y" "L/s" "vertical speed on paper" |f| f.on_paper.derivatives[0][2].clone();
    "acceleration" "L/s²" "acceleration on paper" |f| f.on_paper.derivatives[1][0].clone();
    "acceleration_x" "L/s²" "horizontal acceleration on paper" |f| f.on_paper.derivatives[1][1].clone();
    "acceleration_y" "L/s²" "vertical acceleration on paper" |f| f.on_paper.derivatives[1][2].clone();
    "jerk" "L/s³" "jerk on paper" |f| f.on_paper.derivatives[2][0].clone();
    "jerk_x" "L/s³" "horizontal jerk on paper" |f| f.on_paper.derivatives[2][1].clone();
    "jerk_y" "L/s³" "vertical jerk on paper" |f| f.on_paper.derivatives[2][2].clone();
    "air_speed" "L/s" "speed in the air" |f| f.in_air.derivatives[0][0].clone();
    "air_speed_x" "L/s" "horizontal speed in the air" |f| f.in_air.derivatives[0][1].clone();
    "air_speed_y" "L/s" "vertical speed in the air" |f| f.in_air.derivatives[0][2].clone();
    "air_acceleration" "L/s²" "acceleration in the air" |f| f.in_air.derivatives[1][0].clone();
    "air_acceleration_x" "L/s²" "horizontal acceleration in the air" |f| f.in_air.derivatives[1][1].clone();
    "air_acceleration_y" "L/s²" "vertical acceleration in the air" |f| f.in_air.derivatives[1][2].clone();
    "air_jerk" "L/s³" "jerk in the air" |f| f.in_air.derivatives[2][0].clone();
    "air_jerk_x" "L/s³" "horizontal jerk in the air" |f| f.in_air.derivatives[2][1].clone();
    "air_jerk_y" "L/s³" "vertical jerk in the air" |f| f.in_air.derivatives[2][2].clone();
    "pressure" "tablet" "pressure" |f| f.pressure.on_paper.clone();
    "altitude" "tablet" "altitude of the pen on paper" |f| f.angles[0].on_paper.clone();
    "azimuth" "tablet" "azimuth of the pen on paper" |f| f.angles[1].on_paper.clone();
    "air_altitude" "tablet" "altitude of the pen in the air" |f| f.angles[0].in_air.clone();
    "air_azimuth" "tablet" "azimuth of the pen in the air" |f| f.angles[1].in_air.clone();
    "stroke_length" "L" "length of each stroke" |f| f.strokes.lengths.clone();
    "stroke_width" "L" "width of each stroke" |f| f.strokes.widths.clone();
    "stroke_height" "L" "height of each stroke" |f| f.strokes.heights.clone();
    "lift_length" "L" "length of each hover between strokes" |f| f.lifts.lengths.clone();
    "lift_width" "L" "width of each hover between strokes" |f| f.lifts.widths.clone();
    "lift_height" "L" "height of each hover between strokes" |f| f.lifts.heights.clone();
    "stroke_time" "s" "duration of each stroke" Facts::durations;
    "lift_time" "s" "duration of each pen lift" Facts::gaps;
    "stroke_to_lift" "" "duration of each stroke over that of the lift after it" Facts::stroke_to_lift;
    "paper_pause" "s" "duration of each pause on paper" |f| f.timing.rests.iter().flatten().map(|rest| rest.seconds).collect();
    "self_crossings" "" "number of crossings within each stroke" |f| f.crossings.in_each_stroke.iter().copied().collect();
    "self_crossing_rate" "1/s" "rate of crossings within each stroke" Facts::crossing_rates;
    "top_time" "s" "time on paper before each top of the pen's path" |f| f.on_paper.reversals[0].times.clone();
    "top_depth" "L" "depth of each top below the top of the ink" |f| f.on_paper.reversals[0].depths.clone();
    "top_speed" "L/s" "speed at each top" |f| f.on_paper.reversals[0].speeds.clone();
    "top_advance" "L" "horizontal advance from each top to the next in its stroke" |f| f.on_paper.reversals[0].advances.clone();
    "top_interval" "s" "time from each top to the next in its stroke" |f| f.on_paper.reversals[0].cycles.clone();
    "foot_time" "s" "time on paper before each foot of the pen's path" |f| f.on_paper.reversals[1].times.clone();
    "foot_depth" "L" "depth of each foot below the top of the ink" |f| f.on_paper.reversals[1].depths.clone();
    "foot_speed" "L/s" "speed at each foot" |f| f.on_paper.reversals[1].speeds.clone();
    "foot_advance" "L" "horizontal advance from each foot to the next in its stroke" |f| f.on_paper.reversals[1].advances.clone();
    "foot_interval" "s" "time from each foot to the next in its stroke" |f| f.on_paper.reversals[1].cycles.clone();
}

/// [`MEASURES`], and then each statistic of each quantity.
pub static COLUMNS: LazyLock<Vec<Column>> = LazyLock::new(|| {
    let usual = MEASURES.iter().map(|own| [own.name, own.unit, own.words, own.formula, own.source].map(String::from));
    let statistics = QUANTITIES.iter().flat_map(|&(name, unit, words, _)| {
        STATISTICS.map(|(prefix, statistic, has_unit)| {
            let unit = if has_unit { unit } else { "" };
            [
                format!("{prefix}_{name}"),
                unit.into(),
                words.into(),
                format!("The {statistic}"),
                "handwriting-features".into(),
            ]
        })
    });
    usual.chain(statistics).map(|about| Column { about }).collect()
});

/// The values of the usual columns, or of all.
pub(super) fn values(facts: &Facts, with_statistics: bool) -> impl Iterator<Item = f64> {
    let statistics =
        QUANTITIES.iter().filter(move |_| with_statistics).flat_map(|quantity| quantity.3(facts).statistics());
    MEASURES.iter().map(|measure| (measure.value)(facts)).chain(statistics)
}
