//! The aspects of handwriting that are compared. Each turns a word into many local descriptors: short vectors that
//! describe the pen around one point, one end of a stroke, or one movement.
//!
//! A tick is 10 ms, the time from one point of a [`Motion`] to the next, and lengths are in writing sizes. A factor
//! on a value says how much it counts beside a velocity, whose spread is about 1. The factors, offsets and weights
//! were chosen on words held out of real galleries. Saved galleries depend on every one of them: a change needs a
//! new variant or a new gallery version.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::ink::length;
use crate::math::Matrix;
use crate::writers::motion::{Motion, PATH_STEP, Pen, in_equal_times};

type Vector = [f32; 2];

/// Ticks that one writing size of ink usually takes; it brings velocities near 1.
pub const PACE: f32 = 15.0;
/// The factor on the height above the baseline in a window. It says more about the letter than about the hand.
const WINDOW_HEIGHT: f32 = 0.5;
/// The same at the start of a stroke or movement, where habits such as lead-ins show.
const START_HEIGHT: f32 = 0.7;
/// The factor on whether the pen is up at a window's ends, where the velocities are those of a straight lift.
const LIFT: f32 = 0.3;
/// The factor on relative pressure, which varies by about a third within a word.
const PRESSURE: f32 = 3.0;
/// A speed, as a share of the usual, below which the pen is at rest and its direction is noise.
pub const AT_REST: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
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
pub struct Descriptors {
    pub rows: Matrix,
    /// Where in the motion each one is centred.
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

    /// Its share in a score. Aspects with a descriptor at every point have the most to go by, and count most.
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

    /// The most cells in its codebook, and the variance with which a descriptor is shared among them. Where a word
    /// has few descriptors, fewer and softer cells keep its vector from being mostly chance.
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
    pub fn describe(self, motion: &Motion) -> Descriptors {
        let mut out = Builder { values: Vec::with_capacity(motion.points.len() * self.width()), ticks: Vec::new() };
        // A window's offsets count ticks, or on the path steps of equal length.
        match self {
            Self::Dynamics => out.windows(&motion.points, [-4, -3, -2, -1, 0, 1, 2, 3, 4], velocities),
            Self::Sweep => out.windows(&motion.points, [-12, -8, -5, -2, 0, 2, 5, 8, 12], velocities),
            Self::Turning => out.windows(&motion.points, [-6, -4, -2, -1, 1, 2, 4, 6], velocities_along_heading),
            Self::Rhythm => out.windows(&motion.points, [-6, -4, -2, 0, 2, 4, 6], relative_velocities),
            Self::Shape => out.windows(&motion.path(), [-6, -4, -2, 0, 2, 4, 6], directions::<7, true>),
            Self::Outline => out.windows(&motion.path(), [-12, -9, -6, -3, 0, 3, 6, 9, 12], directions::<9, false>),
            Self::Landing => out.ends(motion, End::Start),
            Self::Lifting => out.ends(motion, End::Finish),
            Self::Strokes => out.movements(motion, &motion.cuts, 1, 5),
            Self::Swings => out.movements(motion, &motion.turns(), 2, 4),
            Self::Pressure if motion.pressures.is_empty() => {}
            Self::Pressure => out.windows(&motion.points, [-6, -4, -2, 0, 2, 4, 6], |window, out| {
                out.extend(window.pens.iter().map(|pen| PRESSURE * motion.pressures[pen.tick as usize]));
                out.extend(compressed(step(window.pens[2], window.pens[4], PACE / 4.0)));
            }),
            Self::Size => {
                out.values.extend(motion.millimetres.map(f32::ln));
                out.ticks.extend(motion.millimetres.map(|_| f32::NAN));
            }
        }
        Descriptors { rows: Matrix::new(out.ticks.len(), self.width(), out.values), ticks: out.ticks }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Start,
    Finish,
}

/// Descriptors as they are made, one after another.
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
        WINDOW_HEIGHT * self.pens[N / 2].at[1]
    }

    fn lifts(&self) -> [f32; 2] {
        [LIFT * self.pens[0].up, LIFT * self.pens[N - 1].up]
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

    /// One descriptor for one end of each stroke: the velocities of its 120 ms nearest that end, the jump to the
    /// neighbouring stroke there, the height, and the log of the stroke's duration.
    fn ends(&mut self, motion: &Motion, end: End) {
        let (offsets, inwards) = ([0, 1, 2, 3, 5, 8, 12], if end == End::Start { 1 } else { -1 });
        let near_and_far = |stroke: &RangeInclusive<usize>| match end {
            End::Start => [*stroke.start(), *stroke.end()],
            End::Finish => [*stroke.end(), *stroke.start()],
        };
        for (index, stroke) in motion.strokes.iter().enumerate() {
            let ([near, _], (first, last)) = (near_and_far(stroke), stroke.clone().into_inner());
            let pen_at = |offset: isize| motion.points[near.saturating_add_signed(inwards * offset).clamp(first, last)];
            let window = Window { offsets, pens: offsets.map(pen_at) };
            let neighbour = index.checked_add_signed(-inwards).and_then(|other| motion.strokes.get(other));
            let jump = neighbour.map_or([0.0; 2], |other| step(pen_at(0), motion.points[near_and_far(other)[1]], 1.0));
            self.values.extend(window.steps(PACE).chain([jump]).flat_map(compressed));
            self.values.extend([START_HEIGHT * pen_at(0).at[1], 0.5 * ((last - first + 3) as f32).ln()]);
            self.ticks.push(pen_at(1).tick);
        }
    }

    /// One descriptor for each `count` movements in a row between `cuts`. Each movement gives its velocities in
    /// `parts` equal times, the log of its duration and whether the pen is up; the first also gives its height.
    fn movements(&mut self, motion: &Motion, cuts: &[usize], count: usize, parts: usize) {
        let describe = |ends: &[usize]| {
            let pens = in_equal_times(&motion.points[ends[0]..=ends[1]], parts);
            let steps = pens.windows(2).flat_map(|pair| compressed(step(pair[0], pair[1], parts as f32)));
            steps.chain([((ends[1] - ends[0] + 2) as f32).ln(), pens[parts / 2].up]).collect::<Vec<f32>>()
        };
        let mut movements: Vec<Vec<f32>> = cuts.windows(2).map(describe).collect();
        // Zeros stand for the movements after the word's last.
        movements.extend((1..count).map(|_| vec![0.0; 2 * parts + 2]));
        for (movements, ends) in movements.windows(count).zip(cuts.windows(2)) {
            self.values.extend(movements.iter().flatten().chain(&[START_HEIGHT * motion.points[ends[0]].at[1]]));
            self.ticks.push((ends[0] + ends[1]) as f32 / 2.0);
        }
    }
}

fn velocities<const N: usize>(window: &Window<N>, out: &mut Vec<f32>) {
    window.steps(PACE).for_each(|step| out.extend_from_slice(&compressed(step)));
    out.push(window.height());
    out.extend(window.lifts());
}

/// Turned so that the pen heads along x, which makes one bend look the same in any direction; then that heading.
fn velocities_along_heading<const N: usize>(window: &Window<N>, out: &mut Vec<f32>) {
    const HEADING: f32 = 0.7;
    let ahead = step(window.pens[N / 2 - 2], window.pens[N / 2 + 1], 1.0);
    let [cos, sin] = ahead.map(|value| value / (length(ahead) + 1e-3));
    window
        .steps(PACE)
        .map(compressed)
        .for_each(|[x, y]| out.extend_from_slice(&[x * cos + y * sin, y * cos - x * sin]));
    out.extend([HEADING * cos, HEADING * sin]);
    out.extend(window.lifts());
}

/// Over their mean speed, which leaves how the pen speeds up and slows down; then the log of that speed.
fn relative_velocities<const N: usize>(window: &Window<N>, out: &mut Vec<f32>) {
    let speed = window.steps(PACE).map(length).sum::<f32>() / (N - 1) as f32 + AT_REST;
    window.steps(PACE / speed).for_each(|step| out.extend_from_slice(&compressed(step)));
    out.extend([0.5 * speed.ln(), window.height()]);
    out.extend(window.lifts());
}

/// Steps of equal length, and if `PACED` the log of the ticks that each took.
fn directions<const N: usize, const PACED: bool>(window: &Window<N>, out: &mut Vec<f32>) {
    window.steps(1.0 / PATH_STEP).for_each(|step| out.extend_from_slice(&step));
    if PACED {
        out.extend(window.pens.windows(2).map(|pair| 0.3 * (pair[1].tick - pair[0].tick + 0.4).ln()));
    }
    out.push(window.height());
    out.extend([0, 1, N - 2, N - 1].map(|index| 0.5 * window.pens[index].up));
}

/// The vector from one pen to another, times `scale`.
pub fn step(from: Pen, to: Pen, scale: f32) -> Vector {
    [0, 1].map(|axis| (to.at[axis] - from.at[axis]) * scale)
}

/// The same direction at the square root of the length, so that slow movements count too.
pub fn compressed(vector: Vector) -> Vector {
    let scale = (length(vector) + AT_REST).sqrt().recip();
    vector.map(|value| value * scale)
}
