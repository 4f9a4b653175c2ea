//! A few global features of a word: too coarse to name a writer, but they show ink that is unlike a writer's or a
//! whole gallery's. Another tablet changes the smoothness, and turned ink or a drawing the directions and curvature.

use super::descriptions::{AT_REST, PACE, step};
use super::motion::Pen;
use crate::ink::length;

pub(super) const FEATURES: usize = 19;
/// Ticks between two directions that are compared: about a quarter, a half and a whole up or down movement.
const LAGS: [usize; 3] = [4, 8, 14];

/// Of a word's unsmoothed points. A feature that needs more points than there are is NaN.
pub(super) fn features(points: &[Pen]) -> [f32; FEATURES] {
    let velocities: Vec<[f32; 2]> = points.windows(2).map(|pair| step(pair[0], pair[1], PACE)).collect();
    let directions: Vec<[f32; 2]> = velocities.iter().map(|&v| v.map(|value| value / (length(v) + AT_REST))).collect();
    // For each step, the number of steps on the paper in a row that it starts.
    let mut inked = vec![0; points.len()];
    for at in (0..velocities.len()).rev().filter(|&at| points[at].up + points[at + 1].up == 0.0) {
        inked[at] = inked[at + 1] + 1;
    }
    let on_paper = |steps: usize| {
        (0..velocities.len()).filter({
            let inked = &inked;
            move |&at| inked[at] >= steps
        })
    };
    let log = |value: f32| (value + 1e-3).ln();

    let mut differences = velocities.clone();
    let [speed, acceleration, jerk, snap] = [1, 2, 3, 4].map(|steps| {
        let size = log(mean(on_paper(steps).map(|at| length(differences[at]))));
        differences = differences.windows(2).map(|pair| [0, 1].map(|axis| pair[1][axis] - pair[0][axis])).collect();
        size
    });
    let mut values = vec![speed, acceleration - speed, jerk - acceleration, snap - jerk];
    values.push(mean(on_paper(1).map(|at| (length(velocities[at]) + AT_REST).ln())) - speed);
    values.push(mean((0..velocities.len()).map(|at| f32::from(inked[at] == 0))));

    // The first three Fourier coefficients of the distribution of directions.
    let mut powers = directions.clone();
    for _order in 0..3 {
        values.extend([0, 1].map(|axis| mean(on_paper(1).map(|at| powers[at][axis]))));
        powers.iter_mut().zip(&directions).for_each(|([a, b], [x, y])| (*a, *b) = (*a * x - *b * y, *a * y + *b * x));
    }
    let turn = |at: usize| directions[at][0] * directions[at + 1][1] - directions[at][1] * directions[at + 1][0];
    values.extend([mean(on_paper(2).map(turn)), log(mean(on_paper(2).map(|at| turn(at).abs())))]);
    values.extend([0, 1].map(|axis| mean(on_paper(2).map(|at| turn(at) * directions[at + 1][axis]))));
    let alike = |(a, b): (&[f32; 2], &[f32; 2])| a[0] * b[0] + a[1] * b[1];
    values.extend(LAGS.map(|lag| mean(directions.iter().zip(directions.iter().skip(lag)).map(alike))));
    std::array::from_fn(|index| values[index])
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
