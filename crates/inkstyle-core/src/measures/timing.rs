//! Durations and pauses, from the time stamps as they were recorded. What they cannot give is NaN.

use crate::ink::geometry::{between, norm};
use crate::ink::{Recording, Stroke};

/// The pen rests while it stays within this share of the writing's size.
const AT_REST: f64 = 0.02;

/// A stop on paper: where it is, and its seconds from its stroke's start and in all.
pub(super) struct Rest {
    pub stroke: usize,
    pub point: usize,
    pub start: f64,
    pub seconds: f64,
}

pub(super) struct Timing {
    /// Each stroke's seconds on paper.
    pub strokes: Vec<f64>,
    /// The seconds between each two strokes.
    pub gaps: Vec<f64>,
    /// The rests that are longer than the threshold; `None` without timing.
    pub rests: Option<Vec<Rest>>,
    pub threshold: f64,
}

/// The first and last times of a stroke, if it has any that do not run backwards.
pub(super) fn ends(stroke: &Stroke) -> Option<[f64; 2]> {
    let known = || stroke.times.iter().copied().filter(|time| time.is_finite());
    Some([known().next()?, known().next_back()?]).filter(|[first, last]| first <= last)
}

impl Timing {
    /// `is_paced` says whether the points' spacing follows the pen's speed, and `size` is in the tablet's units.
    pub fn of(ink: &Recording, is_paced: bool, size: f64, threshold: f64) -> Self {
        let stamped = Vec::from_iter(ink.strokes.iter().map(ends));
        let is_stamped =
            stamped.iter().flatten().flatten().any(|&time| Some(time) != stamped[0].map(|[first, _]| first));
        let interval = ink.rate.filter(|_| is_paced).map_or(f64::NAN, f64::recip);
        let duration = |(stroke, ends): (&Stroke, &Option<[f64; 2]>)| match ends.filter(|_| is_stamped) {
            Some([first, last]) => last - first,
            None => interval * (stroke.points.len() - 1) as f64,
        };
        let gap = |pair: &[Option<[f64; 2]>]| {
            pair[0].zip(pair[1]).map(|([_, left], [back, _])| back - left).filter(|_| is_stamped).unwrap_or(f64::NAN)
        };
        let strokes = Vec::from_iter(ink.strokes.iter().zip(&stamped).map(duration));
        let mut rests = Vec::new();
        for (number, stroke) in ink.strokes.iter().enumerate() {
            let (time, mut since) =
                (|at: usize| stroke.times.get(at).copied().filter(|_| is_stamped).unwrap_or(interval * at as f64), 0);
            for at in 1..=stroke.points.len() {
                if stroke
                    .points
                    .get(at)
                    .is_none_or(|&point| norm(between(stroke.points[since], point)) > AT_REST * size)
                {
                    // Many tablets report nothing while the pen is still, so a rest lasts until the next point.
                    let seconds = time(at.min(stroke.points.len() - 1)) - time(since);
                    rests.extend((seconds > threshold).then(|| Rest {
                        stroke: number,
                        point: since,
                        start: time(since) - time(0),
                        seconds,
                    }));
                    since = at;
                }
            }
        }
        let is_timed = strokes.iter().all(|seconds| seconds.is_finite());
        // A tablet's clock slips now and then; one that often runs backwards starts anew with each stroke.
        let mut gaps = Vec::from_iter(stamped.windows(2).map(gap));
        let slip = if 10 * gaps.iter().filter(|&&gap| gap < 0.0).count() <= gaps.len() { 0.0 } else { f64::NAN };
        gaps.iter_mut().filter(|gap| **gap < 0.0).for_each(|gap| *gap = slip);
        Self { gaps, rests: is_timed.then_some(rests), strokes, threshold }
    }

    pub fn on_paper(&self) -> f64 {
        self.strokes.iter().sum()
    }

    pub fn in_air(&self) -> f64 {
        // One stroke spends no time in the air, but only if time was kept at all.
        self.gaps.iter().sum::<f64>() + 0.0 * self.on_paper()
    }

    pub fn overall(&self) -> f64 {
        self.on_paper() + self.in_air()
    }

    /// The sum of some `value` of the pauses on paper.
    pub fn of_rests(&self, value: fn(f64) -> f64) -> f64 {
        self.rests.as_ref().map_or(f64::NAN, |rests| rests.iter().map(|rest| value(rest.seconds)).sum::<f64>() + 0.0)
    }

    /// The same for those in the air.
    pub fn of_pauses(&self, value: fn(f64) -> f64) -> f64 {
        self.gaps.iter().copied().filter(|&gap| gap > self.threshold).map(value).sum::<f64>() + 0.0 * self.in_air()
    }
}
