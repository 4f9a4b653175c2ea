//! Text as a network sees it: frames at even steps along the ink. Timing plays no part, so every tablet looks the same.

use rand::RngExt;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lines::{Run, strokes_in_lines, with_marks_in_place};
use crate::base::{Random, normal};
use crate::ink::geometry::{Point, between, blurred, distances_along, resample};
use crate::ink::{Bounds, Recording};
use crate::nn::Frames;

pub(super) const CHANNELS: usize = 20;
/// The ink in a frame, in writing sizes: about a seventh of a letter.
const FRAME: f64 = 0.45;
const STEPS_A_FRAME: usize = 3;
/// In writing sizes, the steps of a path that is to be blurred.
const HASTE_STEP: f64 = 0.12;
/// The frames to each side over which the middle of the line, and of the letter, is taken.
const REACH: [usize; 2] = [24, 5];
/// About 3,000 letters; more is cut off, so that one scribble cannot fill the memory.
pub(super) const MOST_FRAMES: usize = 24_000;

/// A sample's ink in the order of reading.
#[derive(Clone, Debug)]
pub(super) struct Script(pub Vec<Run>);

/// Where a frame lies in its sample.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub stroke: usize,
    /// The indices of the points at its start and its end, with fractions.
    pub points: [f32; 2],
    pub starts_stroke: bool,
    pub starts_line: bool,
    pub is_mark: bool,
}

/// Another hand's version of the same writing.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    linear: [[f64; 2]; 2],
    /// For x and y: the amplitude, the frequencies along x and y, and the phase of a wave.
    waves: [[f64; 4]; 2],
    /// The steps to each side over which the path is averaged, as a hurried hand does.
    haste: usize,
    /// How far each stroke strays from its place, and the seed of their directions.
    straying: (f64, u64),
}

impl Variant {
    pub const PLAIN: Self =
        Self { linear: [[1.0, 0.0], [0.0, 1.0]], waves: [[0.0; 4]; 2], haste: 0, straying: (0.0, 0) };

    pub fn random(strength: f64, random: &mut Random) -> Self {
        let [size, width, slant, tilt] =
            [0.14, 0.17, 0.17, 0.04].map(|deviation| normal(random, strength * deviation).clamp(-0.4, 0.4));
        let mut wave = || {
            [
                normal(random, 0.09 * strength),
                random.random_range(0.5..3.0),
                random.random_range(-3.0..3.0),
                random.random_range(0.0..6.3),
            ]
        };
        Self { linear: [[(size + width).exp(), slant], [tilt, size.exp()]], waves: [wave(), wave()], ..Self::PLAIN }
    }

    /// The same by a less careful hand.
    pub fn hurried(self, random: &mut Random) -> Self {
        let haste = random.random_range(0..=6_usize).saturating_sub(3);
        Self { haste, straying: (random.random_range(0.0..0.2), random.random()), ..self }
    }

    /// A run's points, each with its index in the recorded stroke.
    fn points(&self, run: &Run) -> Vec<[f64; 3]> {
        let (reach, seed) = self.straying;
        let phases =
            xxh3_64_with_seed(&run.stroke.to_le_bytes(), seed).to_le_bytes().map(|byte| f64::from(byte as i8) / 128.0);
        let shift = [phases[0], phases[1]].map(|phase| phase * reach * if run.is_mark { 3.0 } else { 1.0 });
        let numbered = |(&point, at): (&Point, usize)| {
            let [x, y] = self.apply(point);
            [x + shift[0], y + shift[1], at as f64]
        };
        let points = Vec::from_iter(run.points.iter().zip(run.first..).map(numbered));
        if self.haste == 0 {
            return points;
        }
        let along = distances_along(&run.points);
        let steps = (along[along.len() - 1] / HASTE_STEP).ceil().clamp(1.0, MOST_FRAMES as f64) as usize;
        blurred(&Vec::from_iter(resample(&points, &along, steps)), self.haste)
    }

    fn apply(&self, [x, y]: Point) -> Point {
        let wave = |[amplitude, along, down, phase]: [f64; 4]| {
            if amplitude == 0.0 { 0.0 } else { amplitude * f64::from(((along * x + down * y + phase) as f32).sin()) }
        };
        [0, 1].map(|axis| self.linear[axis][0] * x + self.linear[axis][1] * y + wave(self.waves[axis]))
    }
}

/// Linear near 0, and within 2.
fn squashed(value: f64) -> f32 {
    (2.0 * value / (1.5 + value.abs())) as f32
}

impl Script {
    pub fn of(ink: &Recording) -> Self {
        Self(with_marks_in_place(&strokes_in_lines(ink)))
    }

    /// About how many frames it has.
    pub fn length(&self) -> usize {
        self.0.iter().map(|run| (super::lines::length(&run.points) / FRAME).round().max(1.0) as usize).sum()
    }

    /// Adds the frames to `input` as one item, with `margin` empty ones at each end, and gives their places.
    pub fn add_to(&self, input: &mut Frames, variant: &Variant, margin: usize) -> Vec<Place> {
        let (mut frames, mut places, mut centres) = (Vec::<[f32; CHANNELS]>::new(), Vec::new(), Vec::new());
        let (mut pen, mut line, mut right) = (None, usize::MAX, 0.0);
        for (number, run) in self.0.iter().enumerate() {
            let numbered = variant.points(run);
            let points = Vec::from_iter(numbered.iter().map(|&[x, y, _]| [x, y]));
            let (along, bounds) = (distances_along(&points), Bounds::of(points.iter().copied()));
            let count = ((along[along.len() - 1] / FRAME).round() as usize).max(1);
            if frames.len() + count > MOST_FRAMES {
                break;
            }

            let even = Vec::from_iter(resample(&numbered, &along, count * STEPS_A_FRAME));
            let starts_line = !run.is_mark && std::mem::replace(&mut line, run.line) != run.line;
            if starts_line {
                (pen, right) = (None, bounds.low[0] - 1.5);
            }
            let goes_on =
                self.0[number + 1..].iter().find(|next| !next.is_mark).is_some_and(|next| next.stroke == run.stroke);
            for (at, steps) in even.windows(STEPS_A_FRAME + 1).step_by(STEPS_A_FRAME).enumerate() {
                let (mut frame, starts_stroke) = ([0.0; CHANNELS], at == 0 && run.first == 0);
                for (step, ends) in steps.windows(2).enumerate() {
                    let scale = STEPS_A_FRAME as f64 / FRAME;
                    frame[2 * step..][..2]
                        .copy_from_slice(&[0, 1].map(|axis| (scale * (ends[1][axis] - ends[0][axis])) as f32));
                }
                let centre = [0, 1].map(|axis| steps[1][axis].midpoint(steps[2][axis]));
                if starts_stroke {
                    let jump = pen.map_or([1.5, 0.0], |pen| between(pen, points[0]));
                    frame[6..12].copy_from_slice(&[
                        1.5,
                        squashed(jump[0]),
                        squashed(jump[1]),
                        squashed(2.0 * (bounds.low[0] - right)),
                        squashed(bounds.width()),
                        squashed(bounds.height()),
                    ]);
                }
                frame[12..16].copy_from_slice(
                    &[at + 1 == count && !goes_on, run.is_mark, starts_line && at == 0, true].map(f32::from),
                );
                frame[16] = squashed(2.0 * (centre[0] - right));
                right = if run.is_mark { right } else { steps.iter().fold(right, |right, point| right.max(point[0])) };
                let ends = [steps[0][2] as f32, steps[STEPS_A_FRAME][2] as f32];
                places.push(Place {
                    stroke: run.stroke,
                    points: ends,
                    starts_stroke,
                    starts_line: starts_line && at == 0,
                    is_mark: run.is_mark,
                });
                frames.push(frame);
                centres.push(centre);
            }
            pen = points.last().copied().filter(|_| !run.is_mark).or(pen);
        }
        add_positions(&mut frames, &places, &centres);
        let blank = || std::iter::repeat_n(0.0, margin * CHANNELS);
        input.values.extend(blank().chain(frames.as_flattened().iter().copied()).chain(blank()));
        input.sizes.push([1, frames.len() + 2 * margin]);
        places
    }
}

/// Each frame's height on its line, and its place among the frames around it.
fn add_positions(frames: &mut [[f32; CHANNELS]], places: &[Place], centres: &[Point]) {
    let mut start = 0;
    for line in places.chunk_by(|_, next| !next.starts_line) {
        let mut sums = vec![[0.0; 3]];
        for (place, [x, y]) in line.iter().zip(&centres[start..]) {
            let (weight, [sum_x, sum_y, total]) = (if place.is_mark { 1e-3 } else { 1.0 }, sums[sums.len() - 1]);
            sums.push([sum_x + weight * x, sum_y + weight * y, total + weight]);
        }
        for at in 0..line.len() {
            let off = |axis: usize, reach: usize| {
                let (from, to) = (sums[at.saturating_sub(reach)], sums[(at + reach + 1).min(line.len())]);
                centres[start + at][axis] - (to[axis] - from[axis]) / (to[2] - from[2])
            };
            frames[start + at][17..].copy_from_slice(
                &[off(1, REACH[0]), off(1, REACH[1]), off(0, REACH[1])].map(|off| (2.0 * off).clamp(-4.0, 4.0) as f32),
            );
        }
        start += line.len();
    }
}
