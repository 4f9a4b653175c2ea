//! Setting bad samples aside (the paper's section 3, where it was done by hand). A rare form is what a study is after,
//! so only what is plainly bad goes.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Class, Example};
use crate::base::{Progress, Result, grouped, spread};
use crate::dtw::{Targets, distance};
use crate::ink::{Sample, Shape};
use crate::math::median;

/// The samples that stand for a class when its own are judged, and when another class's are.
const SPECIMENS: [usize; 2] = [64, 32];
/// Fewer cannot show what a class looks like.
const FEWEST_SPECIMENS: usize = 6;
/// The classes that a sample may be taken for; more would only take longer.
const MOST_RIVALS: usize = 200;
/// Roots of D, as shares of a character's size: from which a sample is unlike its class, and up to which it plainly
/// is another.
const UNLIKE: f32 = 0.15;
const PLAINLY: f32 = 0.085;
/// How many times farther it must be from its own class than from the other.
const TIMES_FARTHER: f32 = 2.7;
/// The same two for a sample with a stroke count that its class has, whose distance from that class says more.
const WITH_A_USUAL_COUNT: [f32; 2] = [0.13, 3.2];
/// A form is a habit if this share of the writer's other samples of the class have it.
const HABIT: f32 = 0.25;
/// A class in which more samples than this are unlike the rest, as dots are once scaled, has no usual look.
const MOST_UNLIKE: f32 = 0.4;
/// A stroke is straight if its ends lie this share of its length apart.
const STRAIGHT: f32 = 0.88;
/// So is one that goes back over itself, if its points' deviation across it is under this share of that along it.
const THIN: f32 = 0.08;
/// Signs that some people write as one line, even if few in the data do.
const LINES: &str = "1lIij|/\\-_.,'";
/// A class whose usual ink is shorter than this many times its size is little more than a line, as i is.
const LITTLE_INK: f32 = 1.35;
/// A line is a true form if this share of a class's writers mostly write it, or this share of its samples are one.
const LINE_SHARES: [f32; 2] = [0.05, 0.3];

/// What is wrong with a sample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flaw {
    /// It is one line or dot, in a class that is not written so.
    Fragment,
    /// It is a usual form of this other class, and neither one of its own nor a habit of its writer.
    OtherClass(Arc<str>),
}

/// A sample that the analysis leaves out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    /// Its label.
    pub label: Arc<str>,
    /// Its place among the samples of that class.
    pub place: usize,
    /// The sample.
    pub example: Example,
    /// Why.
    pub flaw: Flaw,
}

/// Some samples of a class, against which other classes' are held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Specimens {
    label: Arc<str>,
    shapes: Vec<Shape>,
}

impl Specimens {
    /// From as many writers as can be.
    pub fn of(class: &Class<'_>) -> Self {
        let shapes = across_writers(class, SPECIMENS[1]).into_iter().map(|place| Shape::of(&class.samples[place].ink));
        Self { label: class.label.clone(), shapes: shapes.filter(|shape| !is_line(shape)).collect() }
    }
}

/// The places of each writer's samples.
fn by_writer(class: &Class<'_>) -> Vec<Vec<usize>> {
    grouped(class.samples.iter().map(|sample| &sample.writer).zip(0..)).into_values().collect()
}

fn across_writers(class: &Class<'_>, most: usize) -> Vec<usize> {
    let writers = spread(&by_writer(class), most);
    let turns = (0..most).flat_map(|turn| writers.iter().filter_map(move |own| own.get(turn)));
    turns.take(most).copied().collect()
}

/// Takes the bad samples out of `classes`, and gives them. The samples with a `wanted` id stay, whatever they are.
pub fn set_aside(
    classes: &mut [Class<'_>],
    specimens: &[Specimens],
    wanted: Option<&BTreeSet<String>>,
    progress: &dyn Progress,
) -> Result<Vec<SetAside>> {
    let rivals = Rivals::new(specimens);
    progress.begin("Checking the samples", classes.len() as u64);
    let clean = |class: &mut Class<'_>| {
        let (shapes, writers) = (class.shapes(), by_writer(class));
        let mut flaws = rivals.taken_for(class, &shapes, &writers);
        let takes_lines = LINES.contains(&*class.label) || is_written_as_a_line(&shapes, &writers);
        for (flaw, _) in
            flaws.iter_mut().zip(&shapes).filter(|(flaw, shape)| (flaw.is_some() || !takes_lines) && is_line(shape))
        {
            *flaw = Some(Flaw::Fragment);
        }
        let bad = |(place, flaw): (usize, Option<Flaw>)| {
            let flaw = flaw.filter(|_| !wanted.is_some_and(|ids| ids.contains(&class.samples[place].id)))?;
            Some(SetAside {
                label: class.label.clone(),
                place,
                example: Example::new(class.samples[place], &shapes[place]),
                flaw,
            })
        };
        let found = Vec::from_iter(flaws.into_iter().enumerate().filter_map(bad));
        *class = class.without(&Vec::from_iter(found.iter().map(|sample| sample.place)));
        progress.step(1).map(|()| found)
    };
    Ok(classes.par_iter_mut().map(clean).collect::<Result<Vec<_>>>()?.concat())
}

fn apart(&[x, y]: &[f32; 2], &[to_x, to_y]: &[f32; 2]) -> f32 {
    (to_x - x).hypot(to_y - y)
}

fn ink_length(shape: &Shape) -> f32 {
    shape.strokes().flat_map(|points| points.windows(2)).map(|ends| apart(&ends[0], &ends[1])).sum()
}

fn is_line(shape: &Shape) -> bool {
    let points = shape.points();
    // A shape is centred, so these are the moments whose eigenvalues are the squared deviations.
    let [xx, yy, xy] = points.iter().fold([0.0; 3], |[xx, yy, xy], [x, y]| [xx + x * x, yy + y * y, xy + x * y]);
    let (mean, offset) = (f32::midpoint(xx, yy), f32::hypot((xx - yy) / 2.0, xy));
    let is_straight = || apart(&points[0], &points[points.len() - 1]) >= STRAIGHT * ink_length(shape);
    shape.stroke_count() == 1 && (mean - offset <= THIN.powi(2) * (mean + offset) || is_straight())
}

fn is_written_as_a_line(shapes: &[Shape], writers: &[Vec<usize>]) -> bool {
    let lines = |own: &Vec<usize>| own.iter().filter(|&&place| is_line(&shapes[place])).count();
    let habitual = writers.iter().filter(|own| 2 * lines(own) > own.len()).count();
    median(shapes.iter().map(ink_length)) < Some(LITTLE_INK)
        || (habitual > 2 && habitual as f32 >= LINE_SHARES[0] * writers.len() as f32)
        || writers.iter().map(lines).sum::<usize>() as f32 >= LINE_SHARES[1] * shapes.len() as f32
}

/// The root of the second least D: one near sample may itself be bad.
fn second_nearest(distances: impl Iterator<Item = f32>) -> f32 {
    let [_, second] =
        distances.fold([f32::INFINITY; 2], |[least, second], next| [least.min(next), second.min(least.max(next))]);
    second.sqrt()
}

/// The specimens of the largest classes.
struct Rivals<'a> {
    classes: Vec<&'a Specimens>,
    targets: Targets,
}

impl<'a> Rivals<'a> {
    fn new(specimens: &'a [Specimens]) -> Self {
        let mut classes = Vec::from_iter(specimens.iter().filter(|class| class.shapes.len() >= FEWEST_SPECIMENS));
        classes.sort_by_key(|class| std::cmp::Reverse(class.shapes.len()));
        classes.truncate(MOST_RIVALS);
        Self { targets: Targets::new(classes.iter().flat_map(|class| class.shapes.clone()).collect()), classes }
    }

    /// For each sample, the other class that it plainly is.
    fn taken_for(&self, class: &Class<'_>, shapes: &[Shape], writers: &[Vec<usize>]) -> Vec<Option<Flaw>> {
        let specimens = across_writers(class, SPECIMENS[0]);
        let targets = Targets::new(specimens.iter().map(|&place| shapes[place].clone()).collect());
        let from_others = |(sample, shape): (&&Sample, &Shape)| {
            let all = specimens.iter().zip(targets.distances(shape));
            second_nearest(
                all.filter(|&(&place, _)| class.samples[place].writer != sample.writer).map(|(_, distance)| distance),
            )
        };
        let from_own_class: Vec<f32> = class.samples.par_iter().zip(shapes).map(from_others).collect();
        let (unlike, mut flaws) =
            (from_own_class.iter().filter(|&&distance| distance > UNLIKE).count(), vec![None; shapes.len()]);
        if specimens.len() < FEWEST_SPECIMENS || unlike as f32 > MOST_UNLIKE * shapes.len() as f32 {
            return flaws;
        }
        for (own, &place) in writers
            .iter()
            .flat_map(|own| own.iter().filter(|&&place| from_own_class[place] > UNLIKE).map(move |place| (own, place)))
        {
            if !is_habit(shapes, own, place) {
                let (own, [nearly, times]) = (from_own_class[place], WITH_A_USUAL_COUNT);
                let within =
                    PLAINLY.min(own / TIMES_FARTHER).max(if own.is_finite() { nearly.min(own / times) } else { 0.0 });
                flaws[place] = self.class_within(&shapes[place], within, &class.label).map(Flaw::OtherClass);
            }
        }
        flaws
    }

    /// `None` too if the shape is like the other case of its `own` letter, as a small capital is.
    fn class_within(&self, shape: &Shape, within: f32, own: &str) -> Option<Arc<str>> {
        let mut distances = self.targets.distances(shape).into_iter();
        let all = Vec::from_iter(
            self.classes
                .iter()
                .map(|class| (&class.label, second_nearest(distances.by_ref().take(class.shapes.len())))),
        );
        let is_other_case = all.iter().any(|(label, distance)| {
            *distance < UNLIKE && ***label != *own && label.to_lowercase() == own.to_lowercase()
        });
        let (label, distance) =
            all.into_iter().filter(|(label, _)| ***label != *own).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance < within && !is_other_case).then(|| label.clone())
    }
}

/// Whether the writer of the samples at `own` often writes the class like the one at `place`.
fn is_habit(shapes: &[Shape], own: &[usize], place: usize) -> bool {
    const COMPARED: usize = 8;
    let others = Vec::from_iter(spread(own, COMPARED + 1).into_iter().filter(|&other| other != place));
    let alike =
        others.iter().filter(|&&other| distance(&shapes[place], &shapes[other]).sqrt() < f64::from(UNLIKE)).count();
    alike > 0 && alike as f32 >= HABIT * others.len() as f32
}
