//! One synthetic writer's habits.

use rand::RngExt;

use super::forms::{CLASSES, Form, Knot};
use super::pen;
use crate::base::{Random, normal, seeded};
use crate::ink::Stroke;
use crate::ink::distortion::Warp;

/// Tablet units a millimetre.
pub(super) const RESOLUTION: f64 = 50.0;
/// Points a second.
pub(super) const RATE: f64 = 100.0;
/// How often a writer has their family's form of a class.
const LOYALTY: f64 = 0.85;
/// How often a writer uses their second form.
const LAPSE: f64 = 0.08;

pub(super) struct Hand {
    /// The writer's own versions of a usual and an occasional form of each class.
    forms: Vec<[Form; 2]>,
    /// How often two cursive letters are joined.
    joins: f64,
    /// The shift in x for each unit of height.
    slant: f64,
    width: f64,
    /// Millimetres a unit of the forms.
    size: f64,
    pace: f64,
    /// How far a knot strays from one sample to the next.
    unsteadiness: f64,
    pub random: Random,
}

impl Hand {
    pub fn new(seed: u64, writer: usize, family: usize) -> Self {
        let mut school = seeded(seed, &format!("family {family}"));
        let mut random = seeded(seed, &format!("writer {writer}"));
        let joins = [1.0, 0.0, 0.55][family % 3];
        let own_forms = |forms: &[Form]| {
            let suits = |form: &&Form| if form.cursive { joins > 0.0 } else { joins < 1.0 || !forms[0].cursive };
            let usual: Vec<&Form> = forms.iter().filter(suits).collect();
            let taught = usual[school.random_range(0..usual.len())];
            let first = if random.random_bool(LOYALTY) { taught } else { &forms[random.random_range(0..forms.len())] };
            [first, usual[random.random_range(0..usual.len())]].map(|form| varied(form, 0.3, &mut random))
        };
        Self {
            forms: CLASSES.iter().map(|class| class.forms.as_slice()).map(own_forms).collect(),
            joins,
            slant: school.random_range(-0.05..0.35) + normal(&mut random, 0.09),
            width: (school.random_range(-0.15..0.15) + normal(&mut random, 0.1)).exp(),
            size: 0.7 * normal(&mut random, 0.2).exp(),
            pace: 0.5 * normal(&mut random, 0.18).exp(),
            unsteadiness: random.random_range(0.1..0.22),
            random,
        }
    }

    pub fn style(&self) -> &'static str {
        match self.joins {
            0.0 => "print",
            1.0 => "cursive",
            _ => "mixed",
        }
    }

    /// Writes the classes side by side. The dots and bars of joined letters wait until the pen is lifted.
    pub fn write(&mut self, classes: &[usize]) -> Vec<Stroke> {
        let (mut strokes, mut waiting): (Vec<Vec<Knot>>, Vec<Vec<Knot>>) = Default::default();
        let (mut left, mut can_join) = (0.0, false);
        for &class in classes {
            let habit = &self.forms[class][usize::from(self.random.random_bool(LAPSE))];
            let mut form = varied(habit, self.unsteadiness, &mut self.random);
            form.strokes.iter_mut().flatten().for_each(|knot| knot.at[0] += left);
            left = form.strokes.iter().flatten().map(|knot| knot.at[0]).fold(left, f64::max)
                + if form.cursive { 0.7 } else { 1.6 };
            let mut own = form.strokes.into_iter();
            let mut first = own.next().unwrap_or_default();
            match strokes.last_mut() {
                Some(last) if can_join && form.cursive && self.random.random_bool(self.joins) => {
                    // A letter that starts at the top is reached by an upstroke that turns back.
                    first[0].corner = first[1].at[0] < first[0].at[0] || first[1].at[1] < first[0].at[1] - 2.0;
                    last.extend(first);
                }
                _ => strokes.extend(waiting.drain(..).chain([first])),
            }
            waiting.extend(own);
            can_join = form.cursive;
        }
        let (slant, pace) =
            (self.slant + normal(&mut self.random, 0.04), self.pace * normal(&mut self.random, 0.06).exp());
        let scale = self.size * RESOLUTION * normal(&mut self.random, 0.06).exp();
        let lean = Warp::leaning(self.width, slant);
        let on_tablet = |&point: &[f64; 2]| {
            let [x, y] = lean.apply(point);
            [(x + 20.0) * scale, (20.0 - y) * scale].map(f64::round)
        };
        strokes
            .iter()
            .chain(&waiting)
            .map(|knots| Stroke::new(pen::trace(knots, pace).iter().map(on_tablet).collect()))
            .collect()
    }
}

/// A form stretched and bent as a whole, with each knot moved a little on its own.
pub(super) fn varied(form: &Form, deviation: f64, random: &mut Random) -> Form {
    let [wide, tall, taper, tilt] = [0.3, 0.15, 0.05, 0.25].map(|share| normal(random, share * deviation));
    let mut form = form.clone();
    // It tapers and tilts about the middle of a letter, at (2.5, 4).
    let (linear, bend) = ([[1.0 + wide - 4.0 * taper, 0.0], [tilt, 1.0 + tall]], [[0.0, taper, 0.0], [0.0; 3]]);
    let warp = Warp { shift: [0.0, -2.5 * tilt], linear, bend };
    for knot in form.strokes.iter_mut().flatten() {
        knot.at = warp.apply(knot.at).map(|value| value + normal(random, 0.7 * deviation));
    }
    form
}
