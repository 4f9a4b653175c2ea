//! Kohonen's original training: one row at a time pulls its best unit and that unit's neighbours.

use fearless_simd::{Level, dispatch};
use rand::seq::SliceRandom;

use super::{MapSettings, Neighbourhood};
use crate::base::{Progress, Random, Result};
use crate::math::Matrix;

const FIRST_RATE: f64 = 0.5;
const LAST_RATE: f64 = 0.01;
/// A weaker pull would change nothing in f32.
const WEAKEST_PULL: f64 = 1e-7;

pub(super) fn train(
    codebook: &mut Matrix,
    data: &Matrix,
    settings: &MapSettings,
    neighbourhood: Neighbourhood,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<()> {
    let positions: Vec<[f64; 2]> = (0..codebook.rows()).map(|unit| settings.lattice.position(unit)).collect();
    let steps = (settings.radii.len() * data.rows()) as f64;
    let mut order: Vec<usize> = (0..data.rows()).collect();
    for (epoch, &radius) in settings.radii.iter().enumerate() {
        order.shuffle(random);
        dispatch!(Level::new(), _simd => for (step, row) in order.iter().map(|&row| data.row(row)).enumerate() {
            let rate = FIRST_RATE * (LAST_RATE / FIRST_RATE).powf((epoch * data.rows() + step) as f64 / steps);
            let (mut least, mut winner) = (f32::INFINITY, [0.0; 2]);
            for (unit, &position) in codebook.iter_rows().zip(&positions) {
                let distance = settings.metric.inlined(row, unit);
                if distance < least {
                    (least, winner) = (distance, position);
                }
            }
            for (unit, [x, y]) in positions.iter().enumerate() {
                let reach = ((x - winner[0]).powi(2) + (y - winner[1]).powi(2)) / (radius * radius);
                let pull = match neighbourhood {
                    Neighbourhood::Gaussian => rate * (-0.5 * reach).exp(),
                    Neighbourhood::Bubble if reach < 1.0 + 1e-9 => rate,
                    Neighbourhood::Bubble => 0.0,
                };
                if pull > WEAKEST_PULL {
                    for (value, &target) in codebook.row_mut(unit).iter_mut().zip(row) {
                        *value += if target.is_nan() { 0.0 } else { pull as f32 * (target - *value) };
                    }
                }
            }
        });
        progress.step(1)?;
    }
    Ok(())
}
