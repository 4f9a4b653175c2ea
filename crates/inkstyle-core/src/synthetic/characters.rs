//! Isolated characters in every form that we know of, each by a hand and on a tablet of its own.

use rand::RngExt;
use rayon::prelude::*;

use super::SOURCE;
use super::forms::ALL_FORMS;
use super::haste::{add_ligatures, change_corners, change_strokes};
use super::pen;
use super::spelling::placed;
use crate::base::{Random, normal, seeded};
use crate::ink::geometry::blurred;
use crate::ink::{Ink, Kind, Recording, Sample, Stroke};

/// Without its place on a line, each of these looks like another sign.
const LOOK_ALIKES: &str = "'_\\[]";

/// So many synthetic samples of each letter and digit, and a quarter as many of each common sign.
pub fn varied_characters(each: usize, seed: u64) -> Vec<Sample> {
    let class = |sign: &char| {
        let (sign, mut random) = (*sign, seeded(seed, &format!("characters {sign}")));
        (0..if sign.is_alphanumeric() { each } else { each / 4 }).map(move |number| Sample {
            id: format!("{SOURCE}-{}-{number}", u32::from(sign)),
            writer: format!("{SOURCE}-{number:03}").into(),
            kind: Kind::Character,
            label: Some(sign.to_string().into()),
            ..Sample::new(character(sign, &mut random))
        })
    };
    Vec::from_iter(ALL_FORMS.keys().filter(|&&sign| !LOOK_ALIKES.contains(sign)))
        .into_par_iter()
        .flat_map_iter(class)
        .collect()
}

fn character(sign: char, random: &mut Random) -> Ink {
    let forms = &ALL_FORMS[&sign];
    let form = &forms[random.random_range(0..forms.len())];
    let hand = [
        0.0,
        random.random_range(0.1..0.85) * if sign.is_lowercase() { 0.75 } else { 1.0 },
        random.random_range(0.55..1.6),
    ];
    let mut strokes = placed(form, sign.is_lowercase(), hand, random);
    change_strokes(&mut strokes, random);
    strokes.iter_mut().for_each(|stroke| change_corners(stroke, random));
    if sign.is_lowercase() {
        add_ligatures(&mut strokes[0], random);
    }
    let (pace, slant, reach) =
        (0.45 * normal(random, 0.4).exp(), normal(random, 0.16) + 0.1, random.random_range(0..=2));
    // A coarse tablet has a few of its units to one of the forms'.
    let scale = random.random_range(0.8..4.0_f64).exp();
    let stroke = |knots: &Vec<_>| {
        Stroke::new(
            blurred(&pen::trace(knots, pace), reach)
                .into_iter()
                .map(|[x, y]| [x + slant * y, -y].map(|value| (scale * value).round()))
                .collect(),
        )
    };
    Ink::trusted(Recording { strokes: strokes.iter().map(stroke).collect(), rate: Some(100.0), ..Recording::default() })
}
