//! Every measure: its column, its unit, its formula and where it comes from.

use super::facts::Facts;

/// One column of the table of measures.
pub struct Measure {
    /// The column's name.
    pub name: &'static str,
    /// Its unit, where `L` is the row's `length_unit`; empty for a count or a ratio.
    pub unit: &'static str,
    /// Its name in a sentence.
    pub words: &'static str,
    /// How it is computed.
    pub formula: &'static str,
    /// Who defined it for handwriting.
    pub source: &'static str,
    pub(super) value: fn(&Facts) -> f64,
}

const DROTAR: &str = "Drotár et al. 2016";
const ALAMARGOT: &str = "Alamargot et al. 2006";
const TEULINGS: &str = "Teulings et al. 1997";
const SPARC: &str = "Balasubramanian et al. 2015";
const FEATURES: &str = "handwriting-features";
const OURS: &str = "inkstyle";

macro_rules! measures {
    ($($name:literal $unit:literal $words:literal $formula:literal $source:ident $value:expr;)*) => {
        /// The measures, in the order of their columns.
        pub const MEASURES: &[Measure] = &[$(Measure { name: $name, unit: $unit, words: $words, formula: $formula, source: $source, value: $value }),*];
    };
}

measures! {
    "paper_time_s" "s" "time on paper" "The sum over the strokes of the last time less the first" DROTAR |f| f.timing.on_paper();
    "air_time_s" "s" "time in the air" "The sum of the gaps between strokes" DROTAR |f| f.timing.in_air();
    "total_time_s" "s" "total time" "On paper and in the air" DROTAR |f| f.timing.overall();
    "air_to_paper" "" "ratio of air time to paper time" "Time in the air over time on paper" DROTAR |f| f.timing.in_air() / f.timing.on_paper();
    "lifts" "" "number of pen lifts" "The strokes less one" FEATURES |f| f.timing.gaps.len() as f64;
    "lifts_per_s" "1/s" "rate of pen lifts" "Lifts over total time" FEATURES |f| f.rate(f.timing.gaps.len() as f64);
    "stroke_time_s" "s" "duration of a stroke" "The mean over the strokes" DROTAR |f| f.durations().mean();
    "stroke_time_sd_s" "s" "variation in the duration of strokes" "The standard deviation over the strokes" DROTAR |f| f.durations().sd();
    "lift_time_s" "s" "duration of a pen lift" "The mean gap between strokes" DROTAR |f| f.gaps().mean();
    "stroke_to_lift" "" "ratio of a stroke's duration to the next lift's" "The mean over the strokes" FEATURES |f| f.stroke_to_lift().mean();
    "strokes_per_s" "1/s" "tempo" "Strokes over time on paper" FEATURES |f| f.timing.strokes.len() as f64 / f.timing.on_paper();
    "paper_pauses" "" "number of pauses on paper" "Times that the pen stays within 2% of the writing's size for longer than the pause threshold" ALAMARGOT |f| f.timing.of_rests(|_| 1.0);
    "paper_pause_time_s" "s" "time in pauses on paper" "The sum of those pauses" ALAMARGOT |f| f.timing.of_rests(|seconds| seconds);
    "air_pauses" "" "number of pauses in the air" "Gaps between strokes that are longer than the pause threshold" ALAMARGOT |f| f.timing.of_pauses(|_| 1.0);
    "air_pause_time_s" "s" "time in pauses in the air" "The sum of those gaps" ALAMARGOT |f| f.timing.of_pauses(|seconds| seconds);
    "bursts" "" "number of bursts" "The pauses of both kinds, and one" ALAMARGOT bursts;
    "burst_time_s" "s" "duration of a burst" "Total time less the pauses, over the bursts" ALAMARGOT |f| (f.timing.overall() - f.timing.of_rests(|seconds| seconds) - f.timing.of_pauses(|seconds| seconds)) / bursts(f);
    "length" "L" "length of the ink" "The sum of the steps on paper, unfiltered" DROTAR |f| f.strokes.lengths.sum();
    "width" "L" "width" "Of the box around the ink" FEATURES |f| f.strokes.size[0];
    "height" "L" "height" "Of the box around the ink" FEATURES |f| f.strokes.size[1];
    "stroke_length" "L" "length of a stroke" "The mean over the strokes" DROTAR |f| f.strokes.lengths.mean();
    "stroke_length_sd" "L" "variation in the length of strokes" "The standard deviation over the strokes" DROTAR |f| f.strokes.lengths.sd();
    "stroke_width" "L" "width of a stroke" "The mean width of a stroke's box" DROTAR |f| f.strokes.widths.mean();
    "stroke_width_sd" "L" "variation in the width of strokes" "The standard deviation over the strokes" DROTAR |f| f.strokes.widths.sd();
    "stroke_height" "L" "height of a stroke" "The mean height of a stroke's box" DROTAR |f| f.strokes.heights.mean();
    "stroke_height_sd" "L" "variation in the height of strokes" "The standard deviation over the strokes" DROTAR |f| f.strokes.heights.sd();
    "air_length" "L" "length of the path in the air" "The sum of the steps of the recorded hover between strokes" DROTAR |f| f.lifts.lengths.sum();
    "air_width" "L" "width of the path in the air" "Of the box around that hover" FEATURES |f| f.lifts.size[0];
    "air_height" "L" "height of the path in the air" "Of the box around that hover" FEATURES |f| f.lifts.size[1];
    "downstroke_height" "L" "height of a downstroke" "The mean fall from a top of the pen's path to the next foot" TEULINGS |f| f.outline.downstrokes.mean();
    "downstroke_height_sd" "L" "variation in the height of downstrokes" "The standard deviation over the downstrokes" TEULINGS |f| f.outline.downstrokes.sd();
    "slant_deg" "degrees" "slant" "The mean angle of the downstrokes to the right of upright" OURS |f| f.outline.slants.mean();
    "slant_sd_deg" "degrees" "variation in slant" "The standard deviation over the downstrokes" OURS |f| f.outline.slants.sd();
    "line_slope_deg" "degrees" "slope of the line" "The mean rise of a Theil-Sen line through the feet of each line's downstrokes" OURS |f| f.outline.slopes.mean();
    "line_wobble" "L" "wobble of the line" "The standard deviation of those feet about that line, without descenders" OURS |f| f.outline.wobbles.mean();
    "letter_gap" "L" "gap within words" "The mean free width between the strokes of a word" OURS |f| f.outline.letter_gaps.mean();
    "letter_gap_sd" "L" "variation in the gaps within words" "The standard deviation of those gaps" OURS |f| f.outline.letter_gaps.sd();
    "word_gap" "L" "gap between words" "The mean free width between the words of a line" OURS |f| f.outline.word_gaps.mean();
    "word_gap_sd" "L" "variation in the gaps between words" "The standard deviation of those gaps" OURS |f| f.outline.word_gaps.sd();
    "loop_area" "L²" "area of a loop" "The mean area that a stroke encloses where it crosses itself" OURS |f| f.crossings.loop_areas.mean();
    "loop_area_sd" "L²" "variation in the area of loops" "The standard deviation of those areas" OURS |f| f.crossings.loop_areas.sd();
    "self_crossings" "" "number of crossings within strokes" "Places where a stroke crosses itself" FEATURES |f| f.crossings.in_each_stroke.iter().sum();
    "stroke_crossings" "" "number of crossings between strokes" "Places where two strokes cross" FEATURES |f| f.crossings.between_strokes;
    "self_crossings_per_s" "1/s" "rate of crossings within strokes" "Their number over total time" FEATURES |f| f.rate(f.crossings.in_each_stroke.iter().sum());
    "stroke_crossings_per_s" "1/s" "rate of crossings between strokes" "Their number over total time" FEATURES |f| f.rate(f.crossings.between_strokes);
    "x_changes" "" "number of turns to the left or right" "Reversals of x by over a tenth of its range in the stroke" FEATURES |f| f.changes[0];
    "y_changes" "" "number of turns up or down" "The same for y" FEATURES |f| f.changes[1];
    "x_changes_per_s" "1/s" "rate of turns to the left or right" "Their number over time on paper" FEATURES |f| f.changes[0] / f.timing.on_paper();
    "y_changes_per_s" "1/s" "rate of turns up or down" "Their number over time on paper" FEATURES |f| f.changes[1] / f.timing.on_paper();
    "speed_mean" "L/s" "speed" "Length over time on paper" DROTAR |f| f.strokes.lengths.sum() / f.timing.on_paper();
    "speed_sd" "L/s" "variation in speed" "The standard deviation of the filtered speed on paper" DROTAR |f| f.on_paper.derivatives[0][0].sd();
    "speed_max" "L/s" "peak speed" "The greatest filtered speed on paper" DROTAR |f| f.on_paper.derivatives[0][0].max();
    "speed_x_mean" "L/s" "horizontal speed" "The mean size of dx/dt on paper" DROTAR |f| f.on_paper.derivatives[0][1].mean();
    "speed_y_mean" "L/s" "vertical speed" "The mean size of dy/dt on paper" DROTAR |f| f.on_paper.derivatives[0][2].mean();
    "acceleration_mean" "L/s²" "acceleration" "The mean magnitude of the second derivative on paper" DROTAR |f| f.on_paper.derivatives[1][0].mean();
    "acceleration_x_mean" "L/s²" "horizontal acceleration" "The same along x" DROTAR |f| f.on_paper.derivatives[1][1].mean();
    "acceleration_y_mean" "L/s²" "vertical acceleration" "The same along y" DROTAR |f| f.on_paper.derivatives[1][2].mean();
    "jerk_mean" "L/s³" "jerk" "The mean magnitude of the third derivative on paper" DROTAR |f| f.on_paper.derivatives[2][0].mean();
    "jerk_x_mean" "L/s³" "horizontal jerk" "The same along x" DROTAR |f| f.on_paper.derivatives[2][1].mean();
    "jerk_y_mean" "L/s³" "vertical jerk" "The same along y" DROTAR |f| f.on_paper.derivatives[2][2].mean();
    "air_speed_mean" "L/s" "speed in the air" "The mean filtered speed of the recorded hover" DROTAR |f| f.in_air.derivatives[0][0].mean();
    "air_speed_x_mean" "L/s" "horizontal speed in the air" "The same along x" DROTAR |f| f.in_air.derivatives[0][1].mean();
    "air_speed_y_mean" "L/s" "vertical speed in the air" "The same along y" DROTAR |f| f.in_air.derivatives[0][2].mean();
    "air_acceleration_mean" "L/s²" "acceleration in the air" "The mean magnitude of the hover's second derivative" DROTAR |f| f.in_air.derivatives[1][0].mean();
    "air_acceleration_x_mean" "L/s²" "horizontal acceleration in the air" "The same along x" DROTAR |f| f.in_air.derivatives[1][1].mean();
    "air_acceleration_y_mean" "L/s²" "vertical acceleration in the air" "The same along y" DROTAR |f| f.in_air.derivatives[1][2].mean();
    "air_jerk_mean" "L/s³" "jerk in the air" "The mean magnitude of the hover's third derivative" DROTAR |f| f.in_air.derivatives[2][0].mean();
    "air_jerk_x_mean" "L/s³" "horizontal jerk in the air" "The same along x" DROTAR |f| f.in_air.derivatives[2][1].mean();
    "air_jerk_y_mean" "L/s³" "vertical jerk in the air" "The same along y" DROTAR |f| f.in_air.derivatives[2][2].mean();
    "speed_peaks" "" "number of speed peaks in a stroke" "The mean number of maxima from which the speed falls by a tenth of its range" DROTAR |f| f.on_paper.speed_peaks.mean();
    "speed_changes" "" "number of changes in speed" "Those maxima and the minima between them" DROTAR |f| f.on_paper.changes();
    "speed_changes_per_s" "1/s" "rate of changes in speed" "Those changes over time on paper" DROTAR |f| f.on_paper.changes() / f.timing.on_paper();
    "time_to_peak_speed_s" "s" "time to peak speed" "The mean time from a stroke's start to its greatest speed" TEULINGS |f| f.on_paper.time_to_peak.mean();
    "cycle_time_s" "s" "duration of a down-and-up movement" "The mean time from one top of the pen's path to the next" FEATURES |f| f.on_paper.reversals[0].cycles.mean();
    "cycle_advance" "L" "advance in a down-and-up movement" "The mean step to the right from one top to the next" FEATURES |f| f.on_paper.reversals[0].advances.mean();
    "turn_speed" "L/s" "speed at the tops of strokes" "The mean filtered speed at each top of the pen's path" FEATURES |f| f.on_paper.reversals[0].speeds.mean();
    "normalised_jerk" "" "normalised jerk" "The mean over the strokes of √(½ ∫jerk² dt · duration⁵ / length²); 19 for a minimum-jerk stroke" TEULINGS |f| f.on_paper.normalised_jerk.mean();
    "spectral_arc_length" "" "smoothness (spectral arc length)" "The mean over the strokes of SPARC, up to 10 Hz with a threshold of 0.05; nearer to 0 is smoother" SPARC |f| f.on_paper.arc_length.mean();
    "tremor_share" "" "share of movement in the tremor band" "The velocity's power from 4 to 12 Hz over that up to the cut-off, in strokes of half a second or more" OURS |f| f.on_paper.tremor[0] / f.on_paper.tremor[1];
    "pressure_mean" "tablet" "pressure" "The mean over the points on paper" DROTAR |f| f.pressure.on_paper.mean();
    "pressure_sd" "tablet" "variation in pressure" "The standard deviation over those points" DROTAR |f| f.pressure.on_paper.sd();
    "pressure_changes" "" "number of changes in pressure" "Reversals by over a tenth of its range in the stroke" DROTAR |f| f.pressure.changes;
    "pressure_changes_per_s" "1/s" "rate of changes in pressure" "Their number over time on paper" DROTAR |f| f.pressure.changes / f.timing.on_paper();
    "altitude_mean" "tablet" "altitude of the pen" "The mean over the points on paper" FEATURES |f| f.angles[0].on_paper.mean();
    "altitude_sd" "tablet" "variation in the pen's altitude" "The standard deviation over those points" FEATURES |f| f.angles[0].on_paper.sd();
    "altitude_changes" "" "number of changes in the pen's altitude" "Reversals by over a tenth of its range in the stroke" FEATURES |f| f.angles[0].changes;
    "altitude_changes_per_s" "1/s" "rate of changes in the pen's altitude" "Their number over time on paper" FEATURES |f| f.angles[0].changes / f.timing.on_paper();
    "azimuth_mean" "tablet" "azimuth of the pen" "The arithmetic mean over the points on paper" FEATURES |f| f.angles[1].on_paper.mean();
    "azimuth_sd" "tablet" "variation in the pen's azimuth" "The standard deviation over those points" FEATURES |f| f.angles[1].on_paper.sd();
    "azimuth_changes" "" "number of changes in the pen's azimuth" "Reversals by over a tenth of its range in the stroke" FEATURES |f| f.angles[1].changes;
    "azimuth_changes_per_s" "1/s" "rate of changes in the pen's azimuth" "Their number over time on paper" FEATURES |f| f.angles[1].changes / f.timing.on_paper();
    "tilt_x_mean" "tablet" "sideways tilt of the pen" "The mean over the points on paper" OURS |f| f.angles[2].on_paper.mean();
    "tilt_x_sd" "tablet" "variation in the pen's sideways tilt" "The standard deviation over those points" OURS |f| f.angles[2].on_paper.sd();
    "tilt_y_mean" "tablet" "forward tilt of the pen" "The mean over the points on paper" OURS |f| f.angles[3].on_paper.mean();
    "tilt_y_sd" "tablet" "variation in the pen's forward tilt" "The standard deviation over those points" OURS |f| f.angles[3].on_paper.sd();
    "joined_share" "" "share of letters that are joined" "Among neighbouring letters of a word, those with no pen lift between them; needs labelled text" OURS |f| f.style.joined;
    "form_variation" "" "variation in the forms of letters" "The mean root of the DTW distance from each letter, at unit size, to up to 8 of its writer's others of that class; needs labels" OURS |f| f.style.variation;
}

fn bursts(facts: &Facts) -> f64 {
    1.0 + facts.timing.of_rests(|_| 1.0) + facts.timing.of_pauses(|_| 1.0)
}
