//! A picture of why: two inks side by side, and a likelihood ratio shared out among their shapes.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::compare::Comparison;
use super::descriptions::{Form, form};
use super::enrolment::{Word, Writer, amount, main_kind};
use super::gallery::Gallery;
use super::identify::{Identification, Verdict, records_of};
use super::record::Record;
use super::settings::GallerySettings;
use crate::base::{Progress, Result, spread};
use crate::ink::{Kind, Samples};
use crate::math::quantile;

/// Words looked at, of the query and of each writer.
const MOST_WORDS: usize = 60;
/// Other writers among whom a shape is looked for.
const MOST_WRITERS: usize = 60;
const CLUES_A_SIDE: usize = 5;
/// Two shapes are alike if they are closer than this share of the query's shapes are to another writer's closest.
const ALIKE: f64 = 0.7;

type Polyline = Vec<[f64; 2]>;

/// A word or character, smoothed and in writing sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// The id of its sample.
    pub sample: String,
    /// Its pen-down ink.
    pub runs: Vec<Polyline>,
    /// The part that is meant; empty if all of it is.
    pub marked: Polyline,
}

/// A pair of strokes, or a whole character, in one of the inks.
#[derive(Clone, Debug, PartialEq)]
pub struct Clue {
    /// Its share of the log10 ratio; negative if it speaks against one writer.
    pub weight: f64,
    /// In the order of [`Explanation::inks`]: the shape, and the other ink's closest one of its kind and class, if any.
    pub shapes: [Option<Excerpt>; 2],
    /// How many of the other writers have a shape like it.
    pub shared_by: usize,
    /// How many other writers have ink of this kind and class, and were searched.
    pub searched: usize,
}

/// The shapes that speak one way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clues {
    /// A few, strongest first.
    pub strongest: Vec<Clue>,
    /// The number of all of them.
    pub count: usize,
    /// The weight of all of them.
    pub weight: f64,
}

/// Two inks, and why they got their ratio.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// Up to 60 words of each: A and B, or the questioned ink and the writer's.
    pub inks: [Vec<Excerpt>; 2],
    /// The number of words that each has in all.
    pub words: [usize; 2],
    /// For and against one writer; the two weights add up to the log10 ratio. `None` if there is no ratio that the
    /// finding rests on, and from a `paper` gallery, which does not weigh single shapes.
    pub clues: Option<[Clues; 2]>,
}

impl Explanation {
    /// The two inks alone.
    pub fn side_by_side<'a>(a: impl Samples<'a>, b: impl Samples<'a>) -> Self {
        Self::of([&records_of(&a.listed()), &records_of(&b.listed())])
    }

    fn of(sides: [&[Record]; 2]) -> Self {
        let inks = sides.map(|side| some_words(side).iter().map(Excerpt::of).collect());
        Self { inks, words: sides.map(<[Record]>::len), clues: None }
    }
}

impl Clues {
    /// For and against.
    fn of(mut all: Vec<Clue>) -> [Self; 2] {
        all.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        let (supporting, opposing): (Vec<Clue>, _) = all.into_iter().partition(|clue| clue.weight >= 0.0);
        [supporting, opposing].map(|mut strongest| {
            let (count, weight) = (strongest.len(), strongest.iter().map(|clue| clue.weight).sum());
            strongest.truncate(CLUES_A_SIDE);
            Self { strongest, count, weight }
        })
    }
}

fn some_words(records: &[Record]) -> Vec<Word<'_>> {
    Word::all_of(spread(&records.iter().collect::<Vec<_>>(), MOST_WORDS))
}

struct Fragment<'a> {
    word: &'a Word<'a>,
    span: RangeInclusive<usize>,
    form: Form,
}

impl Gallery {
    /// Explains the answer that [`identify`](Self::identify) gave for a query, by its best candidate.
    pub fn explain<'a>(&self, query: impl Samples<'a>, answer: &Identification) -> Result<Explanation> {
        let best = answer.candidates.first();
        let (mut records, writer) =
            (records_of(&query.listed()), self.number_of(best.map_or("", |best| &best.writer))?);
        let mut explanation = Explanation::of([&records, &self.writers[writer].records]);
        records.retain(|record| self.copies_of(record).next().is_none());
        let is_finding =
            |ratio: &f64| answer.verdict == Verdict::Match || (answer.verdict == Verdict::NotEnrolled && *ratio < 0.0);
        let ratio = best.and_then(|best| best.evidence.log10_lr).filter(is_finding);
        explanation.clues = ratio.and_then(|ratio| self.clues(&records, writer, ratio)).map(Clues::of);
        Ok(explanation)
    }

    /// Explains what [`compare`](Self::compare) found. Each ink is weighed as if the other's writer were enrolled in
    /// the population, and gets half of the ratio, so the order of `a` and `b` does not matter.
    pub fn explain_comparison<'a>(
        &self,
        a: impl Samples<'a>,
        b: impl Samples<'a>,
        comparison: &Comparison,
        progress: &dyn Progress,
    ) -> Result<Explanation> {
        let (a, b) = (a.listed(), b.listed());
        let explanation = Explanation::side_by_side(&a, &b);
        let Some(ratio) = comparison.evidence.log10_lr.filter(|_| !self.settings.paper) else { return Ok(explanation) };
        let ((_, sides), (population, _)) = (Comparison::unweighed(&a, &b), self.population(&[a, b].concat()));
        let mut clues = Vec::new();
        for (questioned, known) in [(0, 1), (1, 0)] {
            let writers = population.iter().cloned().chain([Writer { id: "".into(), records: sides[known].clone() }]);
            let gallery =
                Self::learn(writers.collect(), Vec::new(), GallerySettings { effort: 0.0, ..self.settings }, progress)?;
            let Some(mut found) = gallery.clues(&sides[questioned], population.len(), ratio) else {
                return Ok(explanation);
            };
            for clue in &mut found {
                clue.weight /= 2.0;
                clue.shapes.rotate_left(questioned);
            }
            clues.extend(found);
        }
        Ok(Explanation { clues: Some(Clues::of(clues)), ..explanation })
    }

    /// Shares a log10 `ratio` among the query's shapes: evenly, and then more or less by what the writer's score would
    /// lose without each.
    fn clues(&self, query: &[Record], writer: usize, ratio: f64) -> Option<Vec<Clue>> {
        let (asked, known) = (some_words(query), some_words(&self.writers[writer].records));
        let (calibrated, _) = self.calibrated(main_kind(&asked)).filter(|_| !self.settings.paper)?;
        let [at_zero, at_one] = [0.0, 1.0].map(|score| calibrated.curve.log10_ratio(score, amount(&asked)));
        let others: Vec<&Writer> =
            self.writers.iter().enumerate().filter(|&(n, _)| n != writer).map(|(_, w)| w).collect();
        let total: f32 = asked.iter().map(Word::weight).sum();
        let weigh = |word| {
            let own = Fragment::all_in(word, 2);
            let spans: Vec<_> = own.iter().map(|shape| shape.span.clone()).collect();
            let losses = match word.record.kind {
                // A character goes as a whole.
                Kind::Character => vec![self.scorer.scores(std::slice::from_ref(word), self.writers.len())[writer]],
                Kind::Text => self.scorer.losses(word, &spans, writer),
            };
            own.into_iter().zip(losses).map(move |(shape, loss)| (shape, f64::from(loss * word.weight() / total)))
        };
        let (shapes, losses): (Vec<Fragment<'_>>, Vec<f64>) = asked.par_iter().flat_map_iter(weigh).unzip();
        let (count, lost) = (shapes.len() as f64, losses.iter().sum::<f64>());
        let search = |other: &&Writer| {
            let words = some_words(&other.records);
            let theirs = Fragment::all_of(&words);
            shapes.iter().map(|shape| shape.closest(&theirs).map(|(_, likeness)| likeness)).collect::<Vec<_>>()
        };
        let found: Vec<Vec<Option<f64>>> = spread(&others, MOST_WRITERS).par_iter().map(search).collect();
        let mut all: Vec<f64> = found.iter().flatten().flatten().copied().collect();
        all.sort_by(f64::total_cmp);
        let alike = if all.is_empty() { 0.0 } else { quantile(&all, ALIKE) };

        let own = Fragment::all_of(&known);
        let clue = |index: usize| Clue {
            weight: ratio / count + (at_one - at_zero) * (losses[index] - lost / count),
            shapes: [Some(shapes[index].excerpt()), shapes[index].closest(&own).map(|(closest, _)| closest.excerpt())],
            shared_by: found.iter().filter(|other| other[index] > Some(alike)).count(),
            searched: found.iter().filter(|other| other[index].is_some()).count(),
        };
        Some((0..shapes.len()).map(clue).collect())
    }
}

impl<'a> Fragment<'a> {
    fn all_of(words: &'a [Word<'a>]) -> Vec<Self> {
        words.iter().flat_map(|word| Self::all_in(word, 1)).collect()
    }

    /// A character, or every `step`th pair of strokes in each run of a word.
    fn all_in(word: &'a Word<'a>, step: usize) -> Vec<Self> {
        let motion = &word.motion;
        let shape = |span: RangeInclusive<usize>| Self { word, form: form(&motion.points[span.clone()]), span };
        if word.record.kind == Kind::Character {
            return vec![shape(0..=motion.points.len() - 1)];
        }
        let pairs = |run: &RangeInclusive<usize>| {
            let cuts = &motion.cuts[motion.cuts.partition_point(|cut| cut < run.start())
                ..motion.cuts.partition_point(|cut| cut <= run.end())];
            cuts.windows(cuts.len().clamp(1, 3)).step_by(step).map(|ends| ends[0]..=ends[ends.len() - 1])
        };
        motion.strokes.iter().flat_map(pairs).map(shape).collect()
    }

    /// The likest of the same kind and class.
    fn closest<'b>(&self, others: &'b [Fragment<'b>]) -> Option<(&'b Fragment<'b>, f64)> {
        let (record, form) = (self.word.record, &self.form);
        let comparable = others
            .iter()
            .filter(|other| (other.word.record.kind, &other.word.record.class) == (record.kind, &record.class));
        comparable.map(|other| (other, f64::from(likeness(form, &other.form)))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn excerpt(&self) -> Excerpt {
        let is_part = self.word.record.kind == Kind::Text;
        Excerpt { marked: if is_part { polyline(self.word, &self.span) } else { Vec::new() }, ..Excerpt::of(self.word) }
    }
}

impl Excerpt {
    fn of(word: &Word<'_>) -> Self {
        let runs = word.motion.strokes.iter().map(|run| polyline(word, run)).collect();
        Self { sample: word.record.sample.clone(), runs, marked: Vec::new() }
    }
}

fn polyline(word: &Word<'_>, span: &RangeInclusive<usize>) -> Polyline {
    word.motion.points[span.clone()].iter().map(|pen| pen.at.map(f64::from)).collect()
}

/// Step against step, with no warping, which is enough to pick shapes to show: less the logarithm of the distance.
fn likeness(a: &Form, b: &Form) -> f32 {
    let squares: i32 = a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - i32::from(b)).pow(2)).sum();
    -((squares as f32).sqrt() / 32.0 + 0.25).ln()
}
