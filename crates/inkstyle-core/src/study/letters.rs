//! The letters of labelled text, which join the isolated characters in Vuori's analysis.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{CharacterStudy, Outcome, Shard, StrokeInStyle, Task, Workers};
use crate::base::{Progress, Result, Unseen, grouped};
use crate::ink::{Corpus, Kind, Sample, Span};
use crate::text::{self, Cutter, Letter};

/// A writer's letters of one class that are analysed; more would add time and no precision.
const MOST_OF_A_CLASS: usize = 100;
/// The words in which each style is shown.
const WORDS_A_STYLE: usize = 3;

/// What was cut from one writer's labelled text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WriterLetters {
    /// The writer.
    pub writer: Arc<str>,
    /// The letters that were found, and those of them that are analysed.
    pub letters: [usize; 2],
    /// The neighbouring letters that are joined, and all neighbours.
    pub joins: [usize; 2],
    /// The ids of the texts that were not cut.
    pub uncut: Vec<String>,
}

/// A word's ink and one of its letters, in square units.
#[derive(Clone, Debug, PartialEq)]
pub struct LetterInWord {
    /// All of the word.
    pub word: Vec<Vec<[f64; 2]>>,
    /// The letter's strokes.
    pub letter: Vec<Vec<[f64; 2]>>,
}

/// The part that cut letters have in a study.
#[derive(Clone, Debug)]
pub struct CutLetters {
    /// Each writer of labelled text, sorted.
    pub writers: Vec<WriterLetters>,
    /// For each prototype, some words in which its style is written.
    pub in_words: Vec<Vec<LetterInWord>>,
    /// For each prototype, whether it was cut from a word.
    pub is_cut: Vec<bool>,
    /// The styles that each cell of the stroke alphabet is a part of.
    pub strokes: Vec<StrokeInStyle>,
    pub(super) cutter: Cutter,
    /// The texts that the cutter was refined on, until the strokes are counted in them.
    pub(super) some_texts: Vec<Sample>,
}

pub(super) fn is_labelled_text<I>(sample: &Sample<I>) -> bool {
    sample.kind == Kind::Text && sample.label.is_some()
}

impl WriterLetters {
    /// How joined the writing is, from 0 for print to 1; `None` if no word has two letters.
    pub fn joined(&self) -> Option<f32> {
        (self.joins[1] > 0).then(|| self.joins[0] as f32 / self.joins[1] as f32)
    }

    /// Each writer's counts, and the letters to analyse.
    pub(super) fn all(
        samples: &[&Sample],
        cutter: &Cutter,
        progress: &dyn Progress,
    ) -> Result<Vec<(Self, Vec<Sample>)>> {
        let writers =
            grouped(samples.iter().filter(|sample| is_labelled_text(sample)).map(|&text| (&text.writer, text)));
        progress.begin("Cutting letters", writers.len() as u64);
        let cut = |(writer, texts): (&Arc<str>, Vec<&Sample>)| {
            let (mut own, mut forms, mut counts) =
                (Self { writer: writer.clone(), ..Self::default() }, Vec::new(), BTreeMap::new());
            for (text, cut) in texts.iter().zip(cutter.cut(&texts, &Unseen(progress))?) {
                let Ok(letters) = cut else {
                    own.uncut.push(text.id.clone());
                    continue;
                };
                let joins = text::joins(&letters);
                (own.letters[0], own.joins) =
                    (own.letters[0] + letters.len(), [0, 1].map(|at| own.joins[at] + joins[at]));
                let has_room = |form: &Sample| {
                    *counts.entry(form.label.clone()).and_modify(|count| *count += 1).or_insert(1) <= MOST_OF_A_CLASS
                };
                forms.extend(text::forms(&letters, text).into_iter().map(|(_, form)| form).filter(has_room));
            }
            own.letters[1] = forms.len();
            progress.step(1).map(|()| (own, forms))
        };
        writers.into_par_iter().map(cut).collect()
    }
}

impl CutLetters {
    /// Refines the built-in cutter on the corpus's labelled text and cuts all of that. `None` if there is none.
    pub(super) fn cut<I>(
        corpus: &Corpus<I>,
        workers: &dyn Workers,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Option<(Self, Vec<Sample>)>> {
        let step = corpus.samples.iter().filter(|sample| is_labelled_text(sample)).count().div_ceil(Cutter::MOST_WORDS);
        if step == 0 {
            return Ok(None);
        }
        let some_texts = workers.run(&Task::EveryNthText(step), progress)?.texts;
        let cutter = Cutter::built_in().refined(&some_texts, seed, progress)?;
        let (writers, forms): (Vec<_>, Vec<Vec<Sample>>) =
            workers.run(&Task::Cut(cutter.clone()), progress)?.letters.into_iter().unzip();
        Ok(Some((
            Self { writers, in_words: Vec::new(), is_cut: Vec::new(), strokes: Vec::new(), cutter, some_texts },
            forms.into_iter().flatten().collect(),
        )))
    }

    /// The letters that were found, and those that are analysed.
    pub fn counts(&self) -> [usize; 2] {
        [0, 1].map(|at| self.writers.iter().map(|writer| writer.letters[at]).sum())
    }

    /// One writer's part.
    pub fn of(&self, writer: &str) -> Option<&WriterLetters> {
        self.writers.binary_search_by(|own| (*own.writer).cmp(writer)).ok().map(|at| &self.writers[at])
    }

    /// Fetches the words of each prototype and of the samples nearest to it.
    pub(super) fn illustrate(
        &mut self,
        part: &CharacterStudy,
        forms: &[Sample],
        workers: &dyn Workers,
        progress: &dyn Progress,
    ) -> Result<()> {
        let cut_ids = BTreeSet::from_iter(forms.iter().map(|form| &*form.id));
        let place = |id: &str| {
            let (text, number) = cut_ids.get(id)?.rsplit_once('/')?;
            Some((text, number.parse::<usize>().ok()? - 1))
        };
        let examples = part.prototypes().into_iter().zip(part.scores.iter().flat_map(|class| &class.nearest));
        let wanted = Vec::from_iter(examples.map(|(own, nearest)| {
            Vec::from_iter(
                [&own.example].into_iter().chain(nearest).filter_map(|example| place(&example.id)).take(WORDS_A_STYLE),
            )
        }));
        let texts = workers
            .run(&Task::Fetch(wanted.iter().flatten().map(|(text, _)| text.to_string()).collect()), progress)?
            .texts;
        let cuts = BTreeMap::from_iter(
            texts.iter().zip(self.cutter.cut(&texts, &Unseen(progress))?).map(|(text, cut)| (&*text.id, (text, cut))),
        );
        let drawn = |&(id, number): &(&str, usize)| {
            cuts.get(id).and_then(|(text, cut)| LetterInWord::of(text, cut.as_ref().ok()?, number))
        };
        self.in_words = wanted.iter().map(|own| own.iter().filter_map(drawn).collect()).collect();
        self.is_cut = part.prototypes().iter().map(|prototype| place(&prototype.example.id).is_some()).collect();
        Ok(())
    }
}

impl LetterInWord {
    fn of(text: &Sample, letters: &[Letter], number: usize) -> Option<Self> {
        let first = letters.get(..=number)?.iter().rposition(|letter| letter.starts_word)?;
        let word = letters[first..].chunk_by(|_, next| !next.starts_word).next()?;
        let aspect = text.ink.aspect();
        let line = |Span { stroke, points }: &Span| {
            // One point more closes the gap to the next letter.
            text.ink.strokes[*stroke]
                .points
                .iter()
                .take(points.end + 1)
                .skip(points.start)
                .map(|&[x, y]| [x, y * aspect])
                .collect()
        };
        Some(Self {
            word: word.iter().flat_map(|letter| &letter.spans).map(line).collect(),
            letter: letters[number].spans.iter().map(line).collect(),
        })
    }
}

/// The isolated characters and the cut letters as one body of classes. The letters of a class that the workers hold go
/// to them, and the others stay here.
pub(super) struct WithLetters<'a> {
    workers: &'a dyn Workers,
    held: BTreeSet<&'a Arc<str>>,
    sent: Arc<[Sample]>,
    here: Shard<'a>,
}

impl<'a> WithLetters<'a> {
    pub fn new<I>(corpus: &'a Corpus<I>, workers: &'a dyn Workers, forms: &'a [Sample]) -> Self {
        let held = BTreeSet::from_iter(corpus.samples.iter().filter_map(Sample::class));
        let (sent, here): (Vec<&Sample>, Vec<_>) =
            forms.iter().partition(|form| form.class().is_some_and(|class| held.contains(class)));
        Self { workers, sent: sent.into_iter().cloned().collect(), here: Shard::new(here), held }
    }
}

impl Workers for WithLetters<'_> {
    fn run(&self, task: &Task, progress: &dyn Progress) -> Result<Outcome> {
        if self.held.is_empty() {
            return self.here.run(task, progress);
        }
        let theirs = self.workers.run(&Task::With(self.sent.clone(), Box::new(task.clone())), progress)?;
        let mut parts = [self.here.run(task, &Unseen(progress))?, theirs];
        let mut scores = parts.each_mut().map(|part| std::mem::take(&mut part.scores).into_iter());
        let mut all = Outcome::from_iter(parts);
        if let Task::Score(classes, _) = task {
            all.scores =
                classes.keys().filter_map(|label| scores[usize::from(self.held.contains(label))].next()).collect();
        }
        all.prototypes.sort_by(|a, b| a.label.cmp(&b.label));
        all.set_aside.sort_by(|a, b| a.label.cmp(&b.label));
        Ok(all)
    }
}
