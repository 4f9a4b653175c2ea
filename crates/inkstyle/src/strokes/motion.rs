//! A word as smooth movement: square units, even steps, one size.

use super::filter::LowPass;
use super::geometry::{Body, Point, between, norm, resample, running_totals, steps};
use super::timing::clocks;
use crate::ink::{Bounds, Sample, Stroke};

/// Points a second after resampling.
pub(crate) const RATE: f64 = 100.0;
/// Without timing, the points a writing size of ink gets: about what a hand gives at [`RATE`].
const POINTS_A_SIZE: f64 = 14.0;
/// Without timing, a recorded step never becomes more points than this.
const MOST_POINTS_A_STEP: usize = 64;

/// x, y, pressure (NaN if unknown), and 1 with the pen up.
type State = [f64; 4];

#[derive(Clone, Copy)]
pub(crate) struct Preparation {
    /// Hz; faster movement is removed.
    pub cutoff: f64,
    /// Whether recorded hover joins the runs around it.
    pub follows_hover: bool,
    /// Whether ink without timing is taken to be sampled evenly in time, at a usual pace.
    pub trusts_spacing: bool,
}

/// An unbroken record of the pen, at even steps of time, or of distance if there is no timing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track {
    /// In writing sizes; y is 0 on the baseline and grows downwards.
    pub points: Vec<Point>,
    pub pressures: Vec<f64>,
    pub pen_up: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Motion {
    /// In writing order; none is empty.
    pub tracks: Vec<Track>,
    pub timed: bool,
    /// One writing size, in the sample's units along x.
    pub size: f64,
}

impl Motion {
    /// Resamples, smooths and normalises the size.
    pub fn new(sample: &Sample, preparation: Preparation) -> Self {
        let bounds = Bounds::of(sample.square_points());
        let side = Some(bounds.longer_side()).filter(|side| side.is_normal()).unwrap_or(1.0);
        let frame = Frame { aspect: sample.aspect(), corner: bounds.low, side };
        let clocks = clocks(sample);
        let even = match &clocks {
            Some(clocks) => even_in_time(sample, &frame, clocks, preparation.follows_hover),
            None => at_a_usual_pace(sample, &frame, preparation.trusts_spacing),
        };
        let filter = LowPass::new(preparation.cutoff / RATE);
        let track = |states: &Vec<State>| {
            let smooth = filter.apply(states);
            Track {
                points: smooth.iter().map(|state| [state[0], state[1]]).collect(),
                pressures: smooth.iter().map(|state| state[2]).collect(),
                pen_up: states.iter().map(|state| state[3] > 0.5).collect(),
            }
        };
        let mut tracks: Vec<Track> = even.iter().map(track).collect();
        let Body { size, baseline } = Body::of(tracks.iter().flat_map(Track::ink));
        for point in tracks.iter_mut().flat_map(|track| &mut track.points) {
            *point = [point[0] / size, (point[1] - baseline) / size];
        }
        Self { tracks, timed: clocks.is_some(), size: size * side }
    }

    /// Shears the word so that its down-strokes are upright.
    pub fn upright(mut self) -> Self {
        // Least squares of dx on dy: a shear of the ink changes it by exactly that shear.
        let downward = self.tracks.iter().flat_map(Track::ink).flat_map(steps).filter(|step| step[1] > 0.0);
        let (across, down) = downward.fold((0.0, 0.0), |(across, down), [x, y]| (across + x * y, down + y * y));
        let slant = if down > 0.0 { (across / down).clamp(-3.0, 3.0) } else { 0.0 };
        self.tracks.iter_mut().flat_map(|track| &mut track.points).for_each(|point| point[0] -= slant * point[1]);
        self
    }
}

impl Track {
    /// The stretches with the pen down.
    fn ink(&self) -> impl Iterator<Item = &[Point]> {
        let mut start = 0;
        self.pen_up.chunk_by(|a, b| a == b).filter_map(move |stretch| {
            start += stretch.len();
            (!stretch[0]).then(|| &self.points[start - stretch.len()..start])
        })
    }
}

/// Puts a sample's ink in the unit square, so that no later sum depends on its units or place.
struct Frame {
    aspect: f64,
    corner: Point,
    side: f64,
}

impl Frame {
    fn points(&self, path: &Stroke) -> Vec<Point> {
        let place = |&[x, y]: &Point| between(self.corner, [x, y * self.aspect]).map(|value| value / self.side);
        let finite = |value: f64| if value.is_finite() { value } else { 0.0 };
        path.points.iter().map(|point| place(point).map(finite)).collect()
    }

    fn states(&self, path: &Stroke, pen_up: bool) -> Vec<State> {
        let pressure = |index: usize| path.pressures.get(index).copied().unwrap_or(f64::NAN);
        self.points(path).iter().enumerate().map(|(i, &[x, y])| [x, y, pressure(i), f64::from(pen_up)]).collect()
    }
}

fn even_in_time(sample: &Sample, frame: &Frame, clocks: &[Vec<f64>], follows_hover: bool) -> Vec<Vec<State>> {
    let (run_clocks, hover_clocks) = clocks.split_at(sample.strokes.len());
    let mut hovers = sample.hover.iter().zip(hover_clocks).filter(|_| follows_hover).peekable();
    let mut records: Vec<Record> = Vec::new();
    for (index, (run, clock)) in sample.strokes.iter().zip(run_clocks).enumerate() {
        let mut air = Record::default();
        while let Some((hover, clock)) = hovers.next_if(|(hover, _)| hover.before <= index) {
            air.append(&frame.states(&hover.path, true), clock);
        }
        let ink = frame.states(run, false);
        match records.last_mut().filter(|before| air.joins(&before.states, &ink)) {
            Some(record) => {
                record.append(&air.states, &air.times);
                record.append(&ink, clock);
            }
            None if ink.is_empty() => {}
            None => records.push(Record { states: ink, times: clock.clone() }),
        }
    }
    let even = |Record { states, times }: &Record| {
        resample(states, times, (times[times.len() - 1] * RATE).round() as usize).collect()
    };
    records.iter().map(even).collect()
}

fn at_a_usual_pace(sample: &Sample, frame: &Frame, trusts_spacing: bool) -> Vec<Vec<State>> {
    let runs = || sample.strokes.iter().filter(|run| !run.points.is_empty());
    let paths: Vec<Vec<Point>> = runs().map(|run| frame.points(run)).collect();
    let step = Body::of(paths.iter().map(Vec::as_slice)).size / POINTS_A_SIZE;
    let all_steps = || paths.iter().flat_map(|path| steps(path));
    let mean_step = all_steps().map(norm).sum::<f64>() / all_steps().count().max(1) as f64;
    let even = |(run, path): (&Stroke, &Vec<Point>)| {
        let along = running_totals(steps(path).map(|step| if trusts_spacing { mean_step } else { norm(step) }));
        let intervals = ((along[along.len() - 1] / step).round() as usize).min(MOST_POINTS_A_STEP * path.len());
        resample(&frame.states(run, false), &along, intervals).collect()
    };
    runs().zip(&paths).map(even).collect()
}

/// Points as recorded, with their seconds from the first.
#[derive(Default)]
struct Record {
    states: Vec<State>,
    times: Vec<f64>,
}

impl Record {
    /// The clocks of two runs may have nothing in common, so the later one follows at the usual interval.
    fn append(&mut self, states: &[State], clock: &[f64]) {
        let start = match self.times.last() {
            Some(end) => end + (end + clock[clock.len() - 1]) / (self.times.len() + clock.len() - 2).max(1) as f64,
            None => 0.0,
        };
        self.states.extend_from_slice(states);
        self.times.extend(clock.iter().take(states.len()).map(|time| start + time));
    }

    /// Whether this hover is the way from one run to the next, and not a few points before the pen left the
    /// tablet's reach: no one step may be most of the way.
    fn joins(&self, before: &[State], after: &[State]) -> bool {
        let (Some(from), Some(to), true) = (before.last(), after.first(), self.states.len() >= 3) else { return false };
        let way: Vec<Point> = [from].into_iter().chain(&self.states).chain([to]).map(|s| [s[0], s[1]]).collect();
        let (longest, total) = steps(&way).map(norm).fold((0.0, 0.0), |(most, sum), x| (x.max(most), sum + x));
        longest <= 0.5 * total
    }
}
