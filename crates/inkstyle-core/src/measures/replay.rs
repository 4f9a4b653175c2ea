//! A sample in few enough points to be replayed in a page, at the pace at which it was written.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::facts::scaled;
use super::outline::paths;
use super::timing::{Timing, ends};
use crate::ink::geometry::{Point, distances_along};
use crate::ink::{Sample, Smoothing, Stroke, Trajectory};

/// Lengths are in the unit of the sample's measures, and times in seconds from its start. What is unknown is NaN.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    /// Who wrote it.
    pub writer: Arc<str>,
    /// Its session and task.
    pub fields: [Option<Arc<str>>; 2],
    /// Whether lengths are millimetres.
    pub in_millimetres: bool,
    /// The strokes and the hover between them, in order, each after whether it is on paper. A point has x, y, the time,
    /// the speed since the point before, and the pressure.
    pub runs: Vec<(bool, Vec<[f32; 5]>)>,
    /// Each pause's x, y, start and duration.
    pub pauses: Vec<[f32; 4]>,
}

impl Replay {
    pub(crate) fn of(sample: &Sample, most_points: usize, pause: f64) -> Self {
        let (ink, (strokes, scale, size)) = (&sample.ink, scaled(sample));
        let is_paced = Trajectory::of(ink, Smoothing { cutoff: 15.0, trusts_spacing: false }).timed;
        let timing = Timing::of(ink, is_paced, size * scale, pause);
        // The hover matters less, and gets a third of the points.
        let points = |runs: &mut dyn Iterator<Item = &Stroke>| runs.map(|run| run.points.len()).sum::<usize>();
        let step = (points(&mut ink.strokes.iter()) + points(&mut ink.hover.iter().map(|hover| &hover.path)) / 3)
            .div_ceil(most_points);
        let (mut runs, mut pauses, mut clock) = (Vec::new(), Vec::new(), 0.0);
        let (mut hovers, mut rests) = (ink.hover.iter().peekable(), timing.rests.iter().flatten().peekable());
        for (number, (stroke, path)) in ink.strokes.iter().zip(&strokes).enumerate().take(most_points) {
            let gap = number.checked_sub(1).map_or(0.0, |before| timing.gaps[before].max(0.0));
            if let Some(&[x, y]) = strokes[number.saturating_sub(1)].last().filter(|_| gap > pause) {
                pauses.push([x, y, clock, gap].map(|value| value as f32));
            }
            while let Some(hover) = hovers.next_if(|hover| hover.before <= number) {
                let path = paths(ink, [&hover.path], scale).concat();
                runs.extend(
                    (number > 0 && !path.is_empty())
                        .then(|| (false, thinned(&hover.path, &path, 3 * step, [clock, gap]))),
                );
            }
            clock += gap;
            let seconds = timing.strokes[number];
            while let Some(rest) = rests.next_if(|rest| rest.stroke == number) {
                let [x, y] = path[rest.point];
                pauses.push([x, y, clock + rest.start, rest.seconds].map(|value| value as f32));
            }
            runs.push((true, thinned(stroke, path, step, [clock, seconds])));
            clock += seconds;
        }
        let fields = [sample.session.clone(), sample.task.clone()];
        Self { writer: sample.writer.clone(), fields, in_millimetres: ink.resolution.is_some(), runs, pauses }
    }

    /// The strokes on paper.
    pub fn strokes(&self) -> Vec<Vec<[f64; 2]>> {
        let place = |point: &[f32; 5]| [point[0], point[1]].map(f64::from);
        self.runs
            .iter()
            .filter(|(is_on_paper, _)| *is_on_paper)
            .map(|(_, points)| points.iter().map(place).collect())
            .collect()
    }
}

/// One point in `step` of a run that lasts so many `seconds` from `start`, and its last.
fn thinned(run: &Stroke, path: &[Point], step: usize, [start, seconds]: [f64; 2]) -> Vec<[f32; 5]> {
    let (along, last, stamps) = (distances_along(path), path.len() - 1, ends(run).filter(|[first, last]| first < last));
    let time = |at: usize| {
        let stamped = stamps.zip(run.times.get(at)).map(|([first, last], time)| (time - first) / (last - first));
        start
            + seconds
                * stamped.filter(|share| share.is_finite()).unwrap_or(at as f64 / last.max(1) as f64).clamp(0.0, 1.0)
    };
    let point = |at: usize| {
        let (before, pressure) = (at.saturating_sub(step.max(3)), run.pressures.get(at).copied().unwrap_or(f64::NAN));
        [path[at][0], path[at][1], time(at), (along[at] - along[before]) / (time(at) - time(before)), pressure]
            .map(|value| value as f32)
    };
    (0..last).step_by(step).chain([last]).map(point).collect()
}
