//! Two ways of looking at a character, which make different mistakes.

use serde::{Deserialize, Serialize};

use crate::ink::{PathPoint, PenPath, length};
use crate::math::normalise;

/// What a network sees. Saved recognisers depend on these definitions: add a view, never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum View {
    /// The movement: position, heading, turn, contact and dwell at evenly spaced points, jumps included.
    Path { points: usize },
    /// The picture: ink by orientation and the strokes' ends on a square grid. Stroke order and direction hardly
    /// show in it.
    Picture { side: usize },
}

const PATH_CHANNELS: usize = 9;
/// Level, upright, falling and rising ink, then these two.
const PICTURE_CHANNELS: usize = 6;
const ENDS: usize = 4;
const JUMPS: usize = 5;

impl View {
    /// Rows, columns and channels.
    pub fn size(self) -> [usize; 3] {
        match self {
            Self::Path { points } => [1, points, PATH_CHANNELS],
            Self::Picture { side } => [side, side, PICTURE_CHANNELS],
        }
    }

    pub fn is_drawable(self) -> bool {
        let (Self::Path { points: size } | Self::Picture { side: size }) = self;
        (2..=256).contains(&size)
    }

    pub fn values(self) -> usize {
        self.size().iter().product()
    }

    pub fn draw(self, path: &PenPath, values: &mut [f32]) {
        match self {
            Self::Path { points } => movement(path, points, values),
            Self::Picture { side } => picture(path, side, values),
        }
    }
}

const SKETCHED_POINTS: usize = 24;
/// Position, heading and contact.
const SKETCHED_CHANNELS: usize = 5;
const SKETCHED_SIDE: usize = 8;
pub(super) const SKETCH_VALUES: usize =
    SKETCHED_POINTS * SKETCHED_CHANNELS + SKETCHED_SIDE * SKETCHED_SIDE * PICTURE_CHANNELS;

/// Both views in brief, to be compared with no learning: unlike characters are a squared distance of 1 or 2 apart.
pub(super) fn sketch(path: &PenPath) -> Vec<f32> {
    let mut steps = [0.0; SKETCHED_POINTS * PATH_CHANNELS];
    movement(path, SKETCHED_POINTS, &mut steps);
    let brief = steps.chunks_exact(PATH_CHANNELS).flat_map(|point| &point[..SKETCHED_CHANNELS]);
    let mut values: Vec<f32> = brief.map(|value| value / 12.0).collect();
    values.resize(SKETCH_VALUES, 0.0);
    let grid = &mut values[SKETCHED_POINTS * SKETCHED_CHANNELS..];
    picture(path, SKETCHED_SIDE, grid);
    normalise(grid);
    values
}

fn movement(path: &PenPath, count: usize, values: &mut [f32]) {
    let line = path.resampled(count + 1);
    let (centre, spread) = line.moments();
    let (radius, spacing) = (length(spread), (path.length() / count as f32).max(1e-6));
    let total = |of: fn(&PathPoint) -> f32| line.points.iter().map(of).sum::<f32>();
    let usual_dwell = total(|point| point.dwell) / (total(|point| point.inked) + 1e-3);
    let mut before = None;
    for (pair, values) in line.points.windows(2).zip(values.as_chunks_mut::<PATH_CHANNELS>().0) {
        let [x, y] = [0, 1].map(|axis| pair[0].at[axis].midpoint(pair[1].at[axis]) - centre[axis]);
        // A step around a cusp is shorter than the spacing, which shows the cusp.
        let [dx, dy] = pair[1].step_from(&pair[0]).map(|step| step / spacing);
        let [bx, by] = before.replace([dx, dy]).unwrap_or([dx, dy]);
        let (sine, cosine) = (bx * dy - by * dx, bx * dx + by * dy);
        let across = x / (spread[0] + 0.2 * radius);
        let PathPoint { inked, dwell, .. } = pair[1];
        let slowness = ((dwell + 1e-3) / (usual_dwell * inked + 1e-3)).max(0.1).ln().min(2.0);
        *values =
            [1.4 * x / radius, 1.4 * y / radius, dx, dy, 2.0 - 2.0 * inked, 2.0 * sine, 1.0 - cosine, across, slowness];
    }
}

fn picture(path: &PenPath, side: usize, values: &mut [f32]) {
    let (centre, spread) = path.resampled(2 * side).moments();
    // A narrow character is widened, though not so far that it stops being narrow.
    let widest = spread[0].max(spread[1]);
    let scale = spread.map(|spread| side as f32 / (4.2 * (spread.max(0.15 * widest) * widest).sqrt()));
    let mut placed = path.clone();
    for point in &mut placed.points {
        point.at = [0, 1].map(|axis| (point.at[axis] - centre[axis]) * scale[axis] + (side - 1) as f32 / 2.0);
    }
    values.fill(0.0);
    let mut add = |at: [f32; 2], amounts: &[(usize, f32)]| {
        let [x, y] = at.map(|value| value.clamp(0.0, side as f32 - 1.001));
        let (column, row) = (x as usize, y as usize);
        let (right, below) = (x - column as f32, y - row as f32);
        let corners = [
            (0, (1.0 - right) * (1.0 - below)),
            (1, right * (1.0 - below)),
            (side, (1.0 - right) * below),
            (side + 1, right * below),
        ];
        for (offset, share) in corners {
            let cell = (row * side + column + offset) * PICTURE_CHANNELS;
            amounts.iter().for_each(|&(channel, amount)| values[cell + channel] += share * amount);
        }
    };
    let steps = ((1.25 * placed.length()) as usize).clamp(2, 16 * side);
    for pair in placed.resampled(steps).points.windows(2) {
        let [dx, dy] = pair[1].step_from(&pair[0]);
        let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        let (upright, slanted) = (if dx.abs() > dy.abs() { 0 } else { 1 }, if dx * dy > 0.0 { 2 } else { 3 });
        let ink = pair[1].inked;
        let middle = [0, 1].map(|axis| pair[0].at[axis].midpoint(pair[1].at[axis]));
        add(
            middle,
            &[
                (upright, ink * (long - short)),
                (slanted, ink * short * std::f32::consts::SQRT_2),
                (JUMPS, 0.5 * (1.0 - ink) * long),
            ],
        );
    }
    for stroke in placed.strokes() {
        add(stroke[0].at, &[(ENDS, 1.0)]);
        add(stroke[stroke.len() - 1].at, &[(ENDS, 1.0)]);
    }
    values.iter_mut().for_each(|value| *value = 3.0 * value.max(0.0).sqrt());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ink::Ink;

    fn drawn(view: View, strokes: &[[[f64; 2]; 2]]) -> Vec<f32> {
        let ink = Ink::new(strokes.iter().map(|ends| ends.to_vec())).unwrap();
        let mut values = vec![0.0; view.values()];
        view.draw(&PenPath::of(&ink), &mut values);
        values
    }

    #[test]
    fn the_path_shows_heading_and_jumps() {
        let values = drawn(View::Path { points: 3 }, &[[[0.0, 0.0], [0.0, 5.0]], [[5.0, 5.0], [5.0, 0.0]]]);
        let found = values.chunks(PATH_CHANNELS).flat_map(|point| &point[2..7]);
        let expected = [[0.0, 1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 2.0, -2.0, 1.0], [0.0, -1.0, 0.0, -2.0, 1.0]];
        assert!(found.zip(expected.as_flattened()).all(|(a, b)| (a - b).abs() < 1e-4), "{values:?}");
    }

    #[test]
    fn the_picture_changes_little_for_ink_written_backwards_and_much_for_mirrored_ink() {
        let forwards = drawn(View::Picture { side: 16 }, &[[[0.0, 0.0], [1.0, 9.0]], [[-3.0, 4.0], [4.0, 2.0]]]);
        let backwards = drawn(View::Picture { side: 16 }, &[[[4.0, 2.0], [-3.0, 4.0]], [[1.0, 9.0], [0.0, 0.0]]]);
        let mirrored = drawn(View::Picture { side: 16 }, &[[[0.0, 0.0], [-1.0, 9.0]], [[3.0, 4.0], [-4.0, 2.0]]]);
        let [forwards, backwards, mirrored] = [forwards, backwards, mirrored].map(|mut values| {
            normalise(&mut values);
            values
        });
        let [same, other] = [backwards, mirrored].map(|values| crate::math::dot(&forwards, &values));
        // Not 1, since the centre is found from points that are counted from the start.
        assert!(same > 0.8 && other < 0.4, "{same} and {other}");
    }
}
