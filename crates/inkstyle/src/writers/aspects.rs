//! The aspects of handwriting that are compared. Each turns a word into many small descriptors.
//!
//! Saved galleries depend on every number here: a change needs a new variant or a new gallery version.

use serde::{Deserialize, Serialize};

use super::trace::{PATH_STEP, Pen, Trace, in_equal_times};
use crate::base::Matrix;

type Vector = [f32; 2];

/// Ticks that one writing size of ink usually takes; it brings velocities near 1.
const PACE: f32 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Aspect {
    /// Velocities over 80 ms around each point.
    Dynamics,
    /// Velocities over 240 ms.
    Sweep,
    /// Velocities over 120 ms, turned to the pen's heading.
    Turning,
    /// Velocities over 120 ms, divided by their mean speed.
    Rhythm,
    /// Directions and paces over one writing size of ink.
    Shape,
    /// Directions over two writing sizes of ink.
    Outline,
    /// How the pen comes to the paper and sets off.
    Landing,
    /// How it leaves, and where it goes.
    Lifting,
    /// Strokes between minima of speed.
    Strokes,
    /// Pairs of up and down movements.
    Swings,
    /// Changes of pressure, with the movement.
    Pressure,
    /// The writing size in millimetres.
    Size,
}

/// The descriptors of one word.
pub(super) struct Descriptors {
    pub rows: Matrix,
    /// Where in the trace each one is centred.
    pub ticks: Vec<f32>,
}

impl Aspect {
    pub const ALL: [Self; 12] = [
        Self::Dynamics,
        Self::Sweep,
        Self::Turning,
        Self::Rhythm,
        Self::Shape,
        Self::Outline,
        Self::Landing,
        Self::Lifting,
        Self::Strokes,
        Self::Swings,
        Self::Pressure,
        Self::Size,
    ];

    /// Its share in a score.
    pub fn weight(self) -> f32 {
        match self {
            Self::Dynamics | Self::Sweep | Self::Turning | Self::Shape => 1.0,
            Self::Rhythm => 0.7,
            Self::Outline | Self::Lifting | Self::Strokes | Self::Swings | Self::Pressure => 0.5,
            Self::Landing => 0.4,
            Self::Size => 0.3,
        }
    }

    /// Its share in the cosine of two inks. Size has so few dimensions that its cosine is nearly all or nothing.
    pub fn pair_weight(self) -> f32 {
        if self == Self::Size { 0.02 } else { self.weight() }
    }

    /// The most cells in its codebook, and how softly a descriptor is shared among them.
    pub fn cells_and_softness(self) -> (usize, f32) {
        match self {
            Self::Dynamics | Self::Sweep | Self::Turning | Self::Rhythm | Self::Shape | Self::Outline => (64, 2.5),
            Self::Strokes | Self::Swings | Self::Pressure => (32, 4.0),
            Self::Landing | Self::Lifting => (16, 4.0),
            Self::Size => (4, 4.0),
        }
    }

    /// The length of a descriptor.
    pub fn width(self) -> usize {
        match self {
            Self::Dynamics | Self::Sweep => 19,
            Self::Turning => 18,
            Self::Rhythm | Self::Landing | Self::Lifting => 16,
            Self::Shape => 23,
            Self::Outline => 21,
            Self::Strokes => 13,
            Self::Swings => 21,
            Self::Pressure => 9,
            Self::Size => 1,
        }
    }

    /// Empty if the word does not have this aspect.
    pub fn describe(self, trace: &Trace) -> Descriptors {
        let mut out = Builder { values: Vec::with_capacity(trace.points.len() * self.width()), ticks: Vec::new() };
        match self {
            Self::Dynamics => out.windows(&trace.points, [-4, -3, -2, -1, 0, 1, 2, 3, 4], velocities),
            Self::Sweep => out.windows(&trace.points, [-12, -8, -5, -2, 0, 2, 5, 8, 12], velocities),
            Self::Turning => out.windows(&trace.points, [-6, -4, -2, -1, 1, 2, 4, 6], turning),
            Self::Rhythm => out.windows(&trace.points, [-6, -4, -2, 0, 2, 4, 6], rhythm),
            Self::Shape => out.windows(&trace.path(), [-6, -4, -2, 0, 2, 4, 6], |w, out| shape(w, true, out)),
            Self::Outline => {
                out.windows(&trace.path(), [-12, -9, -6, -3, 0, 3, 6, 9, 12], |w, out| shape(w, false, out))
            }
            Self::Landing => out.ends(trace, 1),
            Self::Lifting => out.ends(trace, -1),
            Self::Strokes => out.movements(trace, &trace.cuts, 1, 5),
            Self::Swings => out.movements(trace, &trace.turns(), 2, 4),
            Self::Pressure if trace.pressures.is_empty() => {}
            Self::Pressure => out.windows(&trace.points, [-6, -4, -2, 0, 2, 4, 6], |window, out| {
                out.extend(window.pens.iter().map(|pen| 3.0 * trace.pressures[pen.tick as usize]));
                out.extend(compressed(step(window.pens[2], window.pens[4], PACE / 4.0)));
            }),
            Self::Size => {
                out.values.extend(trace.millimetres.map(f32::ln));
                out.ticks.extend(trace.millimetres.map(|_| f32::NAN));
            }
        }
        Descriptors { rows: Matrix::new(out.ticks.len(), self.width(), out.values), ticks: out.ticks }
    }
}

struct Builder {
    values: Vec<f32>,
    ticks: Vec<f32>,
}

/// The pen at some offsets from a point.
struct Window<const N: usize> {
    offsets: [isize; N],
    pens: [Pen; N],
}

impl<const N: usize> Window<N> {
    /// The steps from each pen to the next, scaled as if each were `span` points long.
    fn steps(&self, span: f32) -> impl Iterator<Item = Vector> + Clone {
        (1..N).map(move |i| step(self.pens[i - 1], self.pens[i], span / (self.offsets[i] - self.offsets[i - 1]) as f32))
    }

    fn height(&self) -> f32 {
        0.5 * self.pens[N / 2].at[1]
    }

    fn lifts(&self) -> [f32; 2] {
        [0.3 * self.pens[0].up, 0.3 * self.pens[N - 1].up]
    }
}

impl Builder {
    /// One descriptor for each point of ink.
    fn windows<const N: usize>(&mut self, line: &[Pen], offsets: [isize; N], add: impl Fn(&Window<N>, &mut Vec<f32>)) {
        for (index, pen) in line.iter().enumerate().filter(|(_, pen)| pen.up < 0.5) {
            let mut pens = [*pen; N];
            for (pen, offset) in pens.iter_mut().zip(offsets) {
                *pen = line[index.saturating_add_signed(offset).min(line.len() - 1)];
            }
            add(&Window { offsets, pens }, &mut self.values);
            self.ticks.push(pen.tick);
        }
    }

    /// One descriptor for the start of each run (`inwards` is 1) or for its end (-1).
    fn ends(&mut self, trace: &Trace, inwards: isize) {
        let offsets = [0, 1, 2, 3, 5, 8, 12];
        for (index, run) in trace.runs.iter().enumerate() {
            let ends = |run: &std::ops::RangeInclusive<usize>| match inwards {
                1 => [*run.start(), *run.end()],
                _ => [*run.end(), *run.start()],
            };
            let inside =
                |offset: isize| ends(run)[0].saturating_add_signed(inwards * offset).clamp(*run.start(), *run.end());
            let window = Window { offsets, pens: offsets.map(|offset| trace.points[inside(offset)]) };
            let neighbour = index.checked_add_signed(-inwards).and_then(|other| trace.runs.get(other));
            let jump = neighbour.map_or([0.0; 2], |other| step(window.pens[0], trace.points[ends(other)[1]], 1.0));
            self.values.extend(window.steps(PACE).chain([jump]).flat_map(compressed));
            self.values.extend([0.7 * window.pens[0].at[1], 0.5 * ((run.end() - run.start() + 3) as f32).ln()]);
            self.ticks.push(trace.points[inside(1)].tick);
        }
    }

    /// One descriptor for each `count` movements in a row between `cuts`, each in `parts` equal times.
    fn movements(&mut self, trace: &Trace, cuts: &[usize], count: usize, parts: usize) {
        let describe = |ends: &[usize]| {
            let pens = in_equal_times(&trace.points[ends[0]..=ends[1]], parts);
            let steps = pens.windows(2).flat_map(|pair| compressed(step(pair[0], pair[1], parts as f32)));
            steps.chain([((ends[1] - ends[0] + 2) as f32).ln(), pens[parts / 2].up]).collect::<Vec<f32>>()
        };
        let mut movements: Vec<Vec<f32>> = cuts.windows(2).map(describe).collect();
        movements.extend((1..count).map(|_| vec![0.0; 2 * parts + 2]));
        for (movements, ends) in movements.windows(count).zip(cuts.windows(2)) {
            self.values.extend(movements.iter().flatten().chain(&[0.7 * trace.points[ends[0]].at[1]]));
            self.ticks.push((ends[0] + ends[1]) as f32 / 2.0);
        }
    }
}

fn velocities<const N: usize>(window: &Window<N>, out: &mut Vec<f32>) {
    window.steps(PACE).for_each(|step| out.extend_from_slice(&compressed(step)));
    out.push(window.height());
    out.extend(window.lifts());
}

fn turning<const N: usize>(window: &Window<N>, out: &mut Vec<f32>) {
    let ahead = step(window.pens[N / 2 - 2], window.pens[N / 2 + 1], 1.0);
    let [cos, sin] = ahead.map(|value| value / (length(ahead) + 1e-3));
    window
        .steps(PACE)
        .map(compressed)
        .for_each(|[x, y]| out.extend_from_slice(&[x * cos + y * sin, y * cos - x * sin]));
    out.extend([0.7 * cos, 0.7 * sin]);
    out.extend(window.lifts());
}

fn rhythm<const N: usize>(window: &Window<N>, out: &mut Vec<f32>) {
    let speed = window.steps(PACE).map(length).sum::<f32>() / (N - 1) as f32 + 0.05;
    window.steps(PACE / speed).for_each(|step| out.extend_from_slice(&compressed(step)));
    out.extend([0.5 * speed.ln(), window.height()]);
    out.extend(window.lifts());
}

fn shape<const N: usize>(window: &Window<N>, paced: bool, out: &mut Vec<f32>) {
    window.steps(1.0 / PATH_STEP).for_each(|step| out.extend_from_slice(&step));
    if paced {
        out.extend(window.pens.windows(2).map(|pair| 0.3 * (pair[1].tick - pair[0].tick + 0.4).ln()));
    }
    out.push(window.height());
    out.extend([0, 1, N - 2, N - 1].map(|index| 0.5 * window.pens[index].up));
}

pub(super) fn step(from: Pen, to: Pen, scale: f32) -> Vector {
    [0, 1].map(|axis| (to.at[axis] - from.at[axis]) * scale)
}

fn length([x, y]: Vector) -> f32 {
    (x * x + y * y).sqrt()
}

/// The same direction at the square root of the length, so that slow movements count too.
pub(super) fn compressed(vector: Vector) -> Vector {
    let scale = (length(vector) + 0.05).sqrt().recip();
    vector.map(|value| value * scale)
}
