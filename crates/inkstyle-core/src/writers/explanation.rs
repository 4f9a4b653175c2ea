//! A picture of why: the shapes in the questioned ink that raise and lower one writer's score most.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::descriptions::{Form, form};
use super::enrolment::{Word, Writer};
use super::gallery::Gallery;
use super::identify::records_of;
use super::record::Record;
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

/// A pair of strokes, or a whole character, in the questioned ink.
#[derive(Clone, Debug, PartialEq)]
pub struct Clue {
    /// What the writer's score would lose without it; negative if it speaks against.
    pub weight: f64,
    /// The shape.
    pub questioned: Excerpt,
    /// The writer's closest shape, if they have one of this kind and class.
    pub closest: Option<Excerpt>,
    /// How many of the other writers have a shape like it.
    pub shared_by: usize,
    /// How many other writers have ink of this kind and class, and were searched.
    pub searched: usize,
}

/// Why one writer scored as they did.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// Up to 60 words of the questioned ink.
    pub questioned: Vec<Excerpt>,
    /// Up to 60 words of the writer's.
    pub known: Vec<Excerpt>,
    /// The shapes that speak most for the writer, strongest first. None from a `paper` gallery.
    pub supporting: Vec<Clue>,
    /// Those that speak most against.
    pub opposing: Vec<Clue>,
}

struct Fragment<'a> {
    word: &'a Word<'a>,
    span: RangeInclusive<usize>,
    form: Form,
}

impl Gallery {
    /// Explains an enrolled writer's score for a query. Fails if there is no such writer.
    pub fn explain<'a>(&self, query: impl Samples<'a>, writer: &str) -> Result<Explanation> {
        Ok(self.explain_records(&records_of(&query.listed()), self.number_of(writer)?))
    }

    /// Explains `b` as if the writer of `a` were enrolled in the population that [`compare`](Self::compare) uses.
    /// Fails if `a` is empty.
    pub fn explain_comparison<'a>(
        &self,
        a: impl Samples<'a>,
        b: impl Samples<'a>,
        progress: &dyn Progress,
    ) -> Result<Explanation> {
        let (a, b) = (a.listed(), b.listed());
        let sides = [&a, &b].map(|side| records_of(side));
        let (mut writers, _) = self.population(a.iter().chain(&b), &sides);
        let ([known, questioned], number) = (sides, writers.len());
        writers.push(Writer { id: "".into(), records: known });
        Ok(Self::learn(writers, self.settings, false, progress)?.explain_records(&questioned, number))
    }

    fn explain_records(&self, query: &[Record], writer: usize) -> Explanation {
        fn some_words(records: &[Record]) -> Vec<Word<'_>> {
            Word::all_of(spread(&records.iter().collect::<Vec<_>>(), MOST_WORDS))
        }
        let (asked, known) = (some_words(query), some_words(&self.writers[writer].records));
        let others: Vec<&Writer> =
            self.writers.iter().enumerate().filter(|&(n, _)| n != writer).map(|(_, w)| w).collect();
        let (mut shapes, mut weights) = (Vec::new(), Vec::new());
        let total: f32 = asked.iter().map(Word::weight).sum();
        for word in asked.iter().filter(|_| !self.settings.paper) {
            let own = Fragment::all_in(word, 2);
            let spans: Vec<_> = own.iter().map(|shape| shape.span.clone()).collect();
            let losses = match word.record.kind {
                // A character goes as a whole.
                Kind::Character => vec![self.scorer.scores(std::slice::from_ref(word), self.writers.len())[writer]],
                Kind::Text => self.scorer.losses(word, &spans, writer),
            };
            weights.extend(losses.into_iter().map(|loss| f64::from(loss * word.weight() / total)));
            shapes.extend(own);
        }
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
        let clue = |&index: &usize| Clue {
            weight: weights[index],
            questioned: shapes[index].excerpt(),
            closest: shapes[index].closest(&own).map(|(closest, _)| closest.excerpt()),
            shared_by: found.iter().filter(|other| other[index] > Some(alike)).count(),
            searched: found.iter().filter(|other| other[index].is_some()).count(),
        };
        let mut order: Vec<usize> = (0..shapes.len()).collect();
        order.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        Explanation {
            questioned: asked.iter().map(Excerpt::of).collect(),
            known: known.iter().map(Excerpt::of).collect(),
            supporting: order.iter().filter(|&&i| weights[i] > 0.0).take(CLUES_A_SIDE).map(clue).collect(),
            opposing: order.iter().rev().filter(|&&i| weights[i] < 0.0).take(CLUES_A_SIDE).map(clue).collect(),
        }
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
