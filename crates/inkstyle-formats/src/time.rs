//! The unit of times, whether or not a file states it.

use inkstyle_core::ink::{Recording, Stroke};
use jiff::civil::Date;

use super::points::number;

/// Units in a second.
pub const SECONDS: f64 = 1.0;
pub const MILLISECONDS: f64 = 1e3;

/// Time's units in a second, by their names.
const TIME_UNITS: [(f64, &[&str]); 4] = [
    (1.0, &["s", "sec", "secs", "seconds"]),
    (1e3, &["ms", "msec", "millis", "milliseconds"]),
    (1e6, &["us", "µs", "μs", "microseconds"]),
    (1e9, &["ns", "nanoseconds"]),
];

pub fn ticks(unit: &str) -> Option<f64> {
    TIME_UNITS.iter().find(|(_, names)| names.contains(&unit)).map(|&(ticks, _)| ticks)
}

/// The steps between neighbouring points, which tell the unit: tablets take 5 to 2,000 points a second.
#[derive(Default)]
pub struct TimeSteps {
    steps: Vec<f64>,
    latest: f64,
}

impl TimeSteps {
    const ENOUGH: usize = 10_000;

    /// Takes the times of one run of points.
    pub fn observe(&mut self, times: impl Iterator<Item = f64> + Clone) {
        self.latest = times.clone().take(1).fold(self.latest, f64::max);
        let steps = times.clone().zip(times.skip(1)).map(|(before, after)| after - before).filter(|&step| step > 0.0);
        self.steps.extend(steps.take(Self::ENOUGH - self.steps.len()));
    }

    fn median(&mut self) -> Option<f64> {
        let middle = self.steps.len().checked_sub(1)? / 2;
        Some(*self.steps.select_nth_unstable_by(middle, f64::total_cmp).1)
    }

    /// The one rule for times that state no unit: they count the coarsest of s, ms, µs and ns that puts the points at
    /// most a second apart. With nothing to go by, or steps of exactly 1, they count the format's `usual` unit.
    pub fn ticks(&mut self, usual: f64) -> f64 {
        // With no steps, a clock of this century still shows its unit.
        let step = self.median().or(Some(self.latest / 1e11).filter(|&step| step > 1.0)).filter(|&step| step != 1.0);
        step.map_or(usual, |step| [1.0, 1e3, 1e6].into_iter().find(|&ticks| step <= ticks).unwrap_or(1e9))
    }

    /// The usual step, if no unit makes it a tablet's.
    pub fn odd_step(&mut self) -> Option<f64> {
        let ticks = self.ticks(SECONDS);
        self.median().filter(|step| step / ticks > 0.2)
    }
}

/// Units in a second, if a sample's times are finer than seconds, as browsers and phones give them.
pub fn finer_ticks(ink: &Recording) -> Option<f64> {
    let is_slow = |run: &&Stroke| run.times.windows(2).any(|pair| pair[1] - pair[0] > 1.0);
    ink.strokes.iter().find(is_slow)?;
    let mut steps = TimeSteps::default();
    ink.strokes.iter().for_each(|run| steps.observe(run.times.iter().copied()));
    Some(steps.ticks(SECONDS)).filter(|&ticks| ticks > SECONDS)
}

/// Brings the times to seconds, from the `stated` units in a second or else from those that they plainly have.
pub fn make_seconds(ink: &mut Recording, stated: Option<f64>) {
    if let Some(ticks) = stated.or_else(|| finer_ticks(ink)) {
        ink.paths_mut().flat_map(|run| &mut run.times).for_each(|time| *time /= ticks);
    }
}

/// The seconds in `14:15:10.791`, or since 1970 in `2024-03-01 14:15:10.791`; a time zone is ignored.
pub fn clock_seconds(text: &str) -> Option<f64> {
    let (date, time) = text.split_once([' ', 'T']).map_or((None, text), |(date, time)| (Some(date), time));
    let time = time.split(['Z', '+', '-', ' ']).next().filter(|time| time.contains(':'))?.replace(',', ".");
    let seconds = time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + number(part)?))?;
    let Some(date) = date else { return Some(seconds) };
    Some(Date::strptime("%Y-%m-%d", date).ok()?.duration_since(Date::constant(1970, 1, 1)).as_secs_f64() + seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_and_dates_are_seconds() {
        assert_eq!(clock_seconds("01:02:03.5"), Some(3723.5));
        assert_eq!(clock_seconds("1970-01-01T00:00:01Z"), Some(1.0));
        assert_eq!(clock_seconds("2024-03-01 00:00:00.25+00:00"), Some(1_709_251_200.25));
        assert_eq!(clock_seconds("01/02/2024 10:00"), None);
    }
}
