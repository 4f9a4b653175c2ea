//! When each point was written, if that can be believed.

use std::ops::RangeInclusive;

use super::geometry::{norm, running_totals, steps};
use super::{Recording, Stroke};

/// Points a second. Slower ink cannot show a stroke's speed, and no tablet is faster.
const BELIEVABLE_RATES: RangeInclusive<f64> = 20.0..=2000.0;
/// Seconds. A longer rest is shortened, so that one wild time stamp cannot make millions of points.
const LONGEST_GAP: f64 = 0.25;

/// For each stroke, the seconds from its first point to each of its points; `None` without believable timing.
pub(super) fn clocks(ink: &Recording) -> Option<Vec<Vec<f64>>> {
    let interval = stamped_interval(ink);
    let declared = ink.rate.filter(|rate| BELIEVABLE_RATES.contains(rate)).map(f64::recip);
    let usual = interval.or(declared).filter(|_| !is_evenly_spaced(ink) || interval.is_some())?;
    let clock = |path: &Stroke| {
        let stamped = interval.and_then(|_| stamped_gaps(path));
        running_totals(stamped.unwrap_or_else(|| vec![usual; path.points.len().saturating_sub(1)]).into_iter())
    };
    Some(ink.strokes.iter().map(clock).collect())
}

/// The mean seconds between points, if the time stamps cover most of the ink and give a believable rate.
fn stamped_interval(ink: &Recording) -> Option<f64> {
    let all: usize = ink.strokes.iter().map(|run| run.points.len().saturating_sub(1)).sum();
    let gaps: Vec<f64> = ink.strokes.iter().filter_map(stamped_gaps).flatten().collect();
    let interval = gaps.iter().sum::<f64>() / gaps.len() as f64;
    (2 * gaps.len() > all && BELIEVABLE_RATES.contains(&interval.recip())).then_some(interval)
}

/// The seconds between a run's points. Points whose stamps repeat, are unknown or are out of order share the time
/// between the good stamps around them.
fn stamped_gaps(run: &Stroke) -> Option<Vec<f64>> {
    let times = Some(&run.times).filter(|times| times.len() == run.points.len())?;
    if 4 * times.windows(2).filter(|pair| pair[1] < pair[0]).count() > times.len() {
        return None;
    }
    let mut known = times.iter().copied().enumerate().filter(|(_, time)| time.is_finite());
    let (mut anchor, mut gaps) = (known.next()?, Vec::with_capacity(times.len()));
    for (index, time) in known {
        if time > anchor.1 {
            gaps.resize(index, ((time - anchor.1) / (index - anchor.0) as f64).min(LONGEST_GAP));
            anchor = (index, time);
        } else if time < anchor.1 - LONGEST_GAP {
            // The clock was reset, or the last stamp was wild.
            anchor.1 = time;
        }
    }
    gaps.resize(times.len() - 1, *gaps.last()?);
    Some(gaps)
}

/// Ink that was resampled by distance has lost its speed, whatever rate it declares.
fn is_evenly_spaced(ink: &Recording) -> bool {
    let aspect = ink.aspect();
    let lengths = ink.strokes.iter().flat_map(|run| steps(&run.points)).map(|[x, y]| norm([x, y * aspect]));
    let (count, sum, squares) =
        lengths.fold((0.0, 0.0, 0.0), |(n, sum, squares), x| (n + 1.0, sum + x, squares + x * x));
    count >= 20.0 && squares * count < 1.02 * sum * sum
}
