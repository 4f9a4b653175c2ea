//! A writer's movement in whole numbers, as `assets/atlas/movement.js` reads it.

use inkstyle_core::ink::Bounds;
use inkstyle_core::measures::Replay;
use serde::Serialize;

/// The units along the ink's longer side.
const SIDE: f64 = 2000.0;
/// Speed and pressure are given in so many steps, up to the 95th percentile of all writers.
const STEPS: f32 = 23.0;

/// `assets/atlas/types.d.ts` explains the fields.
#[derive(Serialize)]
pub(super) struct Movement {
    name: String,
    size: [f64; 2],
    runs: Vec<(bool, Vec<i32>)>,
    pauses: Vec<[i32; 4]>,
}

/// The values at the top of the scales of speed and pressure; `None` for one that was not recorded.
#[derive(Serialize)]
pub(super) struct Scales {
    speed: Option<f32>,
    pressure: Option<f32>,
    unit: &'static str,
}

impl Scales {
    pub fn of(replays: &[Replay]) -> Self {
        let top = |column: usize| {
            let on_paper = replays.iter().flat_map(|replay| &replay.runs).filter(|run| run.0).flat_map(|run| &run.1);
            let mut values =
                Vec::from_iter(on_paper.map(|point| point[column]).filter(|value| value.is_finite() && *value > 0.0));
            values.sort_unstable_by(f32::total_cmp);
            values.get(values.len() * 19 / 20).copied()
        };
        let unit = if replays.iter().all(|replay| replay.in_millimetres) { "mm/s" } else { "units/s" };
        Self { speed: top(3), pressure: top(4), unit }
    }
}

impl Movement {
    pub fn of(replay: &Replay, scales: &Scales) -> Self {
        let bounds = Bounds::of(replay.strokes().into_iter().flatten());
        let zoom = SIDE / bounds.longer_side().max(1e-9);
        let place = |value: f32, axis: usize| {
            ((f64::from(value) - bounds.low[axis]) * zoom).clamp(-SIDE, 2.0 * SIDE).round() as i32
        };
        // An unknown time becomes 0, so that such ink is shown whole from the start.
        let ticks = |seconds: f32| (100.0 * seconds).clamp(0.0, 1e8).round() as i32;
        let step = |value: f32, top: Option<f32>| {
            top.filter(|_| value.is_finite()).map_or(-1, |top| (STEPS * value / top).clamp(0.0, STEPS).round() as i32)
        };
        let mut last = [0; 3];
        let mut point = |&[x, y, time, speed, pressure]: &[f32; 5]| {
            let now = [place(x, 0), place(y, 1), ticks(time)];
            let before = std::mem::replace(&mut last, now);
            [
                now[0] - before[0],
                now[1] - before[1],
                now[2] - before[2],
                step(speed, scales.speed),
                step(pressure, scales.pressure),
            ]
        };
        let fields = ["session", "task"].into_iter().zip(&replay.fields);
        Self {
            name: Vec::from_iter(fields.filter_map(|(noun, value)| Some(format!("{noun} {}", value.as_ref()?))))
                .join(", "),
            size: [bounds.width(), bounds.height()].map(|side| (side * zoom).round()),
            runs: replay
                .runs
                .iter()
                .map(|(is_on_paper, points)| (*is_on_paper, points.iter().flat_map(&mut point).collect()))
                .collect(),
            pauses: replay
                .pauses
                .iter()
                .map(|&[x, y, start, seconds]| [place(x, 0), place(y, 1), ticks(start), ticks(seconds)])
                .collect(),
        }
    }
}
