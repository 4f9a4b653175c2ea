//! What the encoder's networks see of a word: the pen's velocity, direction, turn, height and lifts at each tick.

use rand::RngExt;

use super::aspects::{AT_REST, PACE, compressed, step};
use crate::base::Random;
use crate::ink::length;
use crate::writers::motion::Pen;

/// The values in a frame.
pub const CHANNELS: usize = 12;

/// Empty frames before and after a whole word, so that its ends are seen as they were in training.
const MARGIN: usize = 8;

/// A stretch of a word, and how it is distorted.
pub struct Crop {
    /// The tick of the first frame. It may lie between two points, or before the word.
    start: f32,
    pub frames: usize,
    /// Ticks from one frame to the next.
    pace: f32,
    /// The factors on x and y.
    scale: [f32; 2],
    /// The factor on y that is added to x.
    slant: f32,
    /// Writing sizes added to the height.
    rise: f32,
}

impl Crop {
    /// All of a word as it is, in at least `fewest` frames.
    pub fn whole(points: &[Pen], fewest: usize) -> Self {
        let frames = fewest.max(points.len() + 2 * MARGIN);
        // It starts on a point: between two, the fastest movement would be averaged away.
        let start = -(((frames - points.len()) / 2) as f32);
        Self { start, frames, pace: 1.0, scale: [1.0; 2], slant: 0.0, rise: 0.0 }
    }

    /// Size and baseline are varied most, because a short word shows them poorly. Pace, width and slant are part of
    /// the hand: varying them more lost accuracy even on ink from other days.
    pub fn random(points: &[Pen], frames: usize, random: &mut Random) -> Self {
        let mut within = |most: f32| most * random.random_range(-1.0..1.0);
        let (pace, size) = (within(0.03).exp(), within(0.25).exp());
        let room = points.len() as f32 - frames as f32 * pace;
        let start = room / 2.0 + within(room.abs() / 2.0 + MARGIN as f32);
        Self {
            start,
            frames,
            pace,
            scale: [size * within(0.08).exp(), size],
            slant: size * within(0.08),
            rise: within(0.2),
        }
    }

    /// The tick at a frame.
    pub fn tick(&self, frame: f32) -> f32 {
        self.start + frame * self.pace
    }

    /// Adds the frames to `values`. The factors bring each channel's spread near 1.
    pub fn draw(&self, points: &[Pen], values: &mut Vec<f32>) {
        let last = points.len() - 1;
        let pen_at = |frame: f32| {
            let tick = self.tick(frame).clamp(0.0, last as f32);
            let (from, to, share) =
                (points[tick as usize], points[last.min(tick as usize + 1)], tick - (tick as usize) as f32);
            let [x, y] = [0, 1].map(|axis| from.at[axis] + share * (to.at[axis] - from.at[axis]));
            Pen {
                at: [self.scale[0] * x + self.slant * y, self.scale[1] * y],
                up: from.up + share * (to.up - from.up),
                tick,
            }
        };
        let velocity = |from: Pen, to: Pen| step(from, to, PACE);
        let (mut pen, mut before) = (pen_at(0.0), velocity(pen_at(-1.0), pen_at(0.0)));
        for frame in (0..self.frames).map(|frame| frame as f32) {
            let next = pen_at(frame + 1.0);
            let ahead = velocity(pen, next);
            let (speed_before, speed, down) = (length(before) + AT_REST, length(ahead) + AT_REST, 1.0 - pen.up);
            let turn = (before[0] * ahead[1] - before[1] * ahead[0]) / (speed_before * speed);
            let ([x, y], [push_x, push_y]) =
                (compressed(ahead), compressed([ahead[0] - before[0], ahead[1] - before[1]]));
            let inside: [f32; CHANNELS] = [
                x,
                y,
                ahead[0] / speed,
                ahead[1] / speed,
                2.0 * (speed.sqrt() - 0.9),
                2.0 * down * turn / (turn.abs() + 0.1).sqrt(),
                1.5 * down * push_x,
                1.5 * down * push_y,
                4.0 * down * (speed - speed_before) / (speed + speed_before),
                (pen.at[1] + self.rise + 0.5).clamp(-3.0, 3.0),
                2.0 * pen.up,
                0.0,
            ];
            let outside = std::array::from_fn(|channel| f32::from(channel == CHANNELS - 1));
            values.extend(if pen.tick == self.tick(frame) { inside } else { outside });
            (pen, before) = (next, ahead);
        }
    }
}
