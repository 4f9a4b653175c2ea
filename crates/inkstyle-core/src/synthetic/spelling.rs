//! Synthetic phrases whose every point is known to belong to one letter. Each is by a hand of its own, and far more
//! varied than the demo's writers.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::forms::{ALL_FORMS, Form, Knot};
use super::hand::varied;
use super::haste::{change_corners, change_strokes};
use super::pen::{PIECES, spline};
use crate::base::{Random, normal};
use crate::ink::geometry::blurred;
use crate::ink::{Recording, Stroke};

/// Small letters about as often as English has them, though none is rare.
const LETTERS: &[u8] = b"eeeeeetttttaaaaooooiiiiinnnnssssrrrrhhhlllddduuuccmmffppggwwyybbvvkkxjqz";
/// A letter starts this far along the ligature that leads to it.
const ALONG_A_LIGATURE: usize = PIECES * 3 / 8;

/// Common English words, which give the built-in reader its sense of the language.
pub(crate) const ENGLISH: &str = include_str!("english.txt");

/// Every sign that a phrase may have.
pub(crate) fn signs() -> Vec<char> {
    ALL_FORMS.keys().copied().collect()
}

pub(crate) struct Spelt {
    pub label: String,
    pub ink: Recording,
    /// For each point of each stroke, the number of its letter.
    pub owners: Vec<Vec<usize>>,
}

/// Knots, each with the number of its letter.
type Path = Vec<(Knot, usize)>;

/// A few words, most of them of random letters.
pub(crate) fn label(random: &mut Random) -> String {
    let all = signs();
    let word = |random: &mut Random| {
        let (kind, length) = (random.random_range(0..20), random.random_range(1..8));
        let sign = |at: usize| {
            let letter = char::from(LETTERS[random.random_range(0..LETTERS.len())]);
            match kind {
                0..=2 if at == 0 => random.random_range('A'..='Z'),
                3 | 4 if at + 1 == length => ['.', ',', ',', '!', '?', ':', '\''][random.random_range(0..7)],
                5 | 6 => random.random_range('A'..='Z'),
                7 => random.random_range('0'..='9'),
                8..=10 => all[random.random_range(0..all.len())],
                _ => letter,
            }
        };
        String::from_iter((0..length).map(sign))
    };
    Vec::from_iter((0..random.random_range(1..=3)).map(|_| word(random))).join(" ")
}

/// A few English words, now and then with a capital or a stop.
pub(crate) fn english_label(words: &[&str], random: &mut Random) -> String {
    let word = |random: &mut Random| {
        // The list has the commonest words first.
        let word = words[(random.random::<f64>().powi(3) * words.len() as f64) as usize];
        match random.random_range(0..20) {
            0 | 1 => word[..1].to_uppercase() + &word[1..],
            2 => format!("{word}{}", [",", ".", " ,", " ."][random.random_range(0..4)]),
            _ => word.to_owned(),
        }
    };
    Vec::from_iter((0..random.random_range(1..=4)).map(|_| word(random))).join(" ")
}

pub(crate) fn phrase(label: String, random: &mut Random) -> Spelt {
    let joins: f64 = [0.0, 0.0, 0.3, 0.6, 0.85, 1.0, 1.0, 1.0][random.random_range(0..8)];
    let gap =
        if joins == 0.0 { random.random_range(0.0..2.0_f64).powi(3) + 0.2 } else { random.random_range(0.2..2.4) };
    let (unsteadiness, reach, waits) =
        (random.random_range(0.15..0.5), random.random_range(0.6..1.7), random.random_bool(0.6));
    let (mut paths, mut waiting): (Vec<Path>, Vec<Path>) = Default::default();
    let (mut left, mut can_join, mut owner) = (0.0, false, 0);
    for sign in label.chars() {
        let Some(forms) = ALL_FORMS.get(&sign) else {
            paths.append(&mut waiting);
            (left, can_join) = (left + gap + random.random_range(2.0..8.0), false);
            continue;
        };
        let wants_cursive = random.random_bool(0.1 + 0.75 * joins);
        let suited = Vec::from_iter(forms.iter().filter(|form| form.cursive == wants_cursive));
        let form = suited.choose(random).copied().unwrap_or_else(|| &forms[random.random_range(0..forms.len())]);
        let mut own = placed(form, sign.is_lowercase(), [left, unsteadiness, reach], random);
        if !form.cursive && !"ij".contains(sign) {
            change_strokes(&mut own, random);
        }
        own.iter_mut().for_each(|stroke| change_corners(stroke, random));
        let body = if form.cursive { &own[..1] } else { &own[..] };
        left =
            body.iter().flatten().map(|knot| knot.at[0]).fold(left, f64::max) + gap * normal(random, 0.35).exp() - 0.3;
        let rest = own.split_off(1).into_iter().map(|knots| knots.into_iter().map(|knot| (knot, owner)).collect());
        let mut first: Path = own.concat().into_iter().map(|knot| (knot, owner)).collect();
        let is_joined = can_join
            && sign.is_lowercase()
            && first.len() > 1
            && random.random_bool(joins * if form.cursive { 1.0 } else { 0.6 });
        if let Some(last) = paths.last_mut().filter(|_| is_joined) {
            // A letter that starts at the top is reached by an upstroke that turns back.
            first[0].0.corner = first[1].0.at[0] < first[0].0.at[0] || first[1].0.at[1] < first[0].0.at[1] - 2.0;
            last.extend(first);
        } else {
            if !waits {
                paths.append(&mut waiting);
            }
            if form.cursive && first[0].0.at[1] > 3.5 && random.random_bool(0.3 * joins) {
                first[0].0.corner = true;
                first.insert(
                    0,
                    (
                        Knot {
                            at: [first[0].0.at[0] - random.random_range(1.5..4.0), random.random_range(0.0..2.0)],
                            corner: false,
                        },
                        owner,
                    ),
                );
            }
            paths.push(first);
        }
        let has_late_marks =
            "ijtx".contains(sign) && (form.cursive || random.random_bool(0.1)) && paths[paths.len() - 1].len() > 1;
        if has_late_marks {
            waiting.extend(rest)
        } else {
            paths.extend(rest)
        }
        can_join = sign.is_alphabetic() && (form.cursive || random.random_bool(0.5));
        owner += 1;
    }
    let slant = normal(random, 0.2) + 0.12;
    let haste = random.random_range(0..=7);
    let (strokes, owners) = paths.iter().chain(&waiting).map(|path| traced(path, slant, haste)).unzip();
    Spelt { label, ink: Recording { strokes, ..Recording::default() }, owners }
}

/// A form's strokes at `left`, in a size of their own. `reach` stretches a small letter's ascender and descender.
pub(super) fn placed(
    form: &Form,
    is_small: bool,
    [left, unsteadiness, reach]: [f64; 3],
    random: &mut Random,
) -> Vec<Vec<Knot>> {
    let (mut strokes, rise) = (varied(form, unsteadiness, random).strokes, normal(random, 0.35));
    let [wide, tall] = [0.2, 0.14].map(|deviation| normal(random, deviation).exp());
    let least = strokes.iter().flatten().map(|knot| knot.at[0]).fold(f64::INFINITY, f64::min);
    for (number, stroke) in strokes.iter_mut().enumerate() {
        let shift =
            [0, 1].map(|_| if number == 0 { 0.0 } else { normal(random, if stroke.len() == 1 { 0.7 } else { 0.35 }) });
        for Knot { at: [x, y], .. } in stroke.iter_mut() {
            let stretched =
                if is_small { y.clamp(0.0, 5.0) + reach * (*y - y.clamp(0.0, 5.0)) } else { *y * (1.0 + reach) / 2.0 };
            (*x, *y) = (left + wide * (*x - least) + shift[0], tall * stretched + rise + shift[1]);
        }
        // The pen often leaves a hook as it lands or lifts, and a dot is often a dash.
        if random.random_bool(if stroke.len() == 1 { 0.6 } else { 0.15 }) {
            let at = if random.random() { 0 } else { stroke.len() - 1 };
            stroke[at].corner = true;
            stroke.insert(
                at + usize::from(at > 0),
                Knot { at: stroke[at].at.map(|value| value + normal(random, 0.7)), corner: false },
            );
        }
    }
    strokes
}

fn traced(path: &Path, slant: f64, haste: usize) -> (Stroke, Vec<usize>) {
    let knots = Vec::from_iter(path.iter().map(|&(knot, _)| knot));
    let (mut points, mut start) = (vec![knots[0].at], 0);
    for end in (1..knots.len()).filter(|&end| knots[end].corner || end + 1 == knots.len()) {
        points.extend(&spline(&knots[start..=end])[1..]);
        start = end;
    }
    let owners = (0..points.len()).map(|at| path[(at + PIECES - ALONG_A_LIGATURE) / PIECES].1).collect();
    (
        Stroke::new(
            blurred(&points, haste.min(points.len() / 8)).into_iter().map(|[x, y]| [x + slant * y, -y]).collect(),
        ),
        owners,
    )
}
