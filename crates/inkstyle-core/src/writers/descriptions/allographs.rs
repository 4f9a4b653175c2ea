//! A labelled character against the enrolled characters of its class, by DTW. Each distance counts by its ratio to the
//! usual one, so a rare form that two inks share weighs more than a common one.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::aspects::{compressed, step};
use super::description::{Description, StretchScores, averaged};
use crate::base::{Progress, Result, grouped, spread};
use crate::dtw::Targets;
use crate::ink::Shape;
use crate::math::Matrix;
use crate::writers::enrolment::{Enrolment, Members, Word};
use crate::writers::folds::Fold;
use crate::writers::motion::{Motion, Pen, in_equal_lengths};
use crate::writers::settings::GallerySettings;

/// A character is this many steps of equal length.
const STEPS: usize = 20;
const LENGTH: usize = 3 * (STEPS + 1) + 2 * STEPS;
const CHANNELS: usize = 5;
/// Characters kept of one writer and class.
const MOST_A_WRITER: usize = 5;
/// Characters by which the usual distance is measured.
const PEERS: usize = 48;
/// The share of a form's likeness to everyone that is taken off its likeness to a query.
const COMMONNESS: f32 = 0.8;
/// How much more a writer's likest character counts than their others.
const SHARPNESS: f32 = 5.0;
/// Beside the aspects' weights.
const WEIGHT: f32 = 21.0;

/// A character's course, in 32nds. It leaves timing to the aspects, and so holds from one tablet to another.
pub type Form = [u8; LENGTH];

pub fn form(points: &[Pen]) -> Form {
    let pens = in_equal_lengths(points, STEPS);
    let mean = |of: &dyn Fn(&Pen) -> f32| pens.iter().map(of).sum::<f32>() / pens.len() as f32;
    let centre = Pen { at: [0, 1].map(|axis| mean(&|pen| pen.at[axis])), ..pens[0] };
    let scale = mean(&|&pen| step(centre, pen, 1.0).iter().map(|x| x * x).sum()).sqrt().max(1e-3).recip();
    let places = pens.iter().flat_map(|&pen| step(centre, pen, scale).into_iter().chain([pen.up]));
    let headings = pens.windows(2).flat_map(|pair| compressed(step(pair[0], pair[1], scale * STEPS as f32 / 6.0)));
    let values: Vec<f32> = places.chain(headings).collect();
    std::array::from_fn(|index| (values[index] * 32.0 + 128.5) as u8)
}

/// For each step: its place, its heading and its lift.
fn shape(form: &Form) -> Shape<CHANNELS> {
    let values = form.map(|value| f32::from(value) / 32.0);
    let (places, headings) = values.split_at(3 * (STEPS + 1));
    let describe = |(ends, heading): (&[[f32; 3]], &[f32; 2])| {
        let [x, y, up] = [0, 1, 2].map(|axis| ends[0][axis].midpoint(ends[1][axis]));
        [1.2 * x, y, 0.5 * heading[0], 0.5 * heading[1], 0.8 * up]
    };
    Shape::from_strokes([places.as_chunks().0.windows(2).zip(headings.as_chunks().0).map(describe)])
}

/// Forms made ready to compare with.
fn targets<'a>(forms: impl IntoIterator<Item = &'a Form>) -> Targets<CHANNELS> {
    Targets::new(forms.into_iter().map(shape).collect())
}

/// To each target: less the logarithm of the distance.
fn likenesses(form: &Form, targets: &Targets<CHANNELS>) -> impl Iterator<Item = f32> + use<> {
    targets.distances(&shape(form)).into_iter().map(|square| -(square.sqrt() + 0.03).ln())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allographs {
    classes: BTreeMap<Arc<str>, Class>,
}

/// The enrolled characters of one class, by writer.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Class {
    writers: Vec<u32>,
    #[serde(with = "serde_bytes")]
    forms: Vec<u8>,
    /// The mean likeness of each to other writers' characters.
    commonness: Vec<f32>,
    #[serde(skip)]
    targets: OnceLock<Targets<CHANNELS>>,
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        (&self.writers, &self.forms, &self.commonness) == (&other.writers, &other.forms, &other.commonness)
    }
}

impl Description for Allographs {
    fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        _: GallerySettings,
        _: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)> {
        let of_fold = |fold: &Fold| {
            let asked: Vec<&Word<'_>> = fold.asked_words().into_iter().map(|word| &enrolment.words[word]).collect();
            Self::of(enrolment, &fold.members).scores_of(&asked, fold.members.len())
        };
        Ok((Self::of(enrolment, &enrolment.members), folds.par_iter().map(of_fold).collect()))
    }

    fn stretch_scores(&self, words: &[Word<'_>], writers: usize) -> StretchScores {
        self.scores_of(&Vec::from_iter(words), writers)
    }

    fn fits(&self, writers: usize) -> bool {
        self.classes.values().all(|class| {
            let count = class.writers.len();
            (class.forms.len(), class.commonness.len()) == (count * LENGTH, count)
                && class.writers.iter().all(|&writer| (writer as usize) < writers)
        })
    }
}

impl Allographs {
    fn of(enrolment: &Enrolment<'_>, members: &Members) -> Self {
        let words =
            (0..).zip(members).flat_map(|(writer, own)| own.iter().map(move |&word| (writer, &enrolment.words[word])));
        let classes =
            grouped(words.filter_map(|(writer, word)| Some((word.record.class.as_ref()?, (writer, &word.motion)))));
        Self { classes: classes.into_par_iter().map(|(class, all)| (class.clone(), Class::new(&all))).collect() }
    }

    fn scores_of(&self, words: &[&Word<'_>], writers: usize) -> StretchScores {
        averaged(
            Matrix::from_rows(writers, words.iter().map(|word| self.word_scores(word, writers))),
            words.iter().copied(),
        )
    }

    /// Each writer's score; 0 where there is nothing to compare.
    fn word_scores(&self, word: &Word<'_>, writers: usize) -> Vec<f32> {
        let mut scores = vec![0.0; writers];
        let Some(class) = word.record.class.as_ref().and_then(|class| self.classes.get(class)) else { return scores };
        let enrolled = class.targets.get_or_init(|| targets(class.forms.as_chunks().0));
        let found = likenesses(&form(&word.motion.points), enrolled).zip(&class.commonness);
        let mut each = found.map(|(likeness, common)| likeness - COMMONNESS * common);
        // A writer's likest character counts most, but having more of them is no advantage.
        let soft_best = |own: &[u32]| {
            let sum: f32 = each.by_ref().take(own.len()).map(|likeness| (SHARPNESS * likeness).exp()).sum();
            (own[0] as usize, (sum / own.len() as f32).ln() / SHARPNESS)
        };
        let found: Vec<(usize, f32)> = class.writers.chunk_by(|a, b| a == b).map(soft_best).collect();
        let usual = found.iter().map(|(_, score)| score).sum::<f32>() / found.len() as f32;
        found.into_iter().for_each(|(writer, score)| scores[writer] = WEIGHT * (score - usual));
        scores
    }
}

impl Class {
    fn new(characters: &[(u32, &Motion)]) -> Self {
        let kept = characters.chunk_by(|a, b| a.0 == b.0).flat_map(|own| spread(own, MOST_A_WRITER));
        let kept: Vec<(u32, Form)> = kept.map(|(writer, motion)| (writer, form(&motion.points))).collect();
        let peers = spread(&kept, PEERS);
        let laid_out = targets(peers.iter().map(|(_, form)| form));
        let commonness = |(writer, form): &(u32, Form)| {
            let others = likenesses(form, &laid_out).zip(&peers).filter(|(_, (other, _))| other != writer);
            let (sum, count) = others.fold((0.0, 0.0), |(sum, count), (likeness, _)| (sum + likeness, count + 1.0));
            sum / f32::max(count, 1.0)
        };
        Self {
            writers: kept.iter().map(|&(writer, _)| writer).collect(),
            forms: kept.iter().flat_map(|&(_, form)| form).collect(),
            commonness: kept.iter().map(commonness).collect(),
            targets: OnceLock::new(),
        }
    }
}
