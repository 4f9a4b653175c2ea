//! The default method. For each aspect a word is one long vector, and a writer is the mean of their words, whitened
//! so that what differs from word to word counts for little. A score is a weighted sum of dot products.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::allographs::Allographs;
use super::aspects::Aspect;
use super::calibration::FoldScores;
use super::codebook::Codebook;
use super::compact::CompactRows;
use super::enrolment::{Enrolment, Members, Word, spread};
use super::folds::Fold;
use super::trace::Trace;
use crate::base::{Matrix, Progress, Result, seeded};
use crate::ink::Kind;
use crate::stats::{Scatter, add_scaled, dot, weighted_means};

/// Descriptors that a codebook learns from, and the most from one word.
const TRAINING_DESCRIPTORS: usize = 16_000;
const DESCRIPTORS_A_WORD: usize = 32;
/// Words that a scatter is estimated from; more add little, and with this the time stays linear in the writers.
const MOST_DEVIATIONS: usize = 8000;
/// The mean of a class is known if this many writers have it.
const WRITERS_OF_A_CLASS: usize = 5;

/// What is written, as far as it is known: text, any character, or a character of a common class. Taking away
/// its mean leaves how it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Contents {
    /// Sorted; class i is content i + 2.
    classes: Vec<Arc<str>>,
}

impl Contents {
    pub fn of(enrolment: &Enrolment<'_>) -> Self {
        let mut writers = BTreeMap::<&Arc<str>, usize>::new();
        for words in &enrolment.members {
            let classes: BTreeSet<_> =
                words.iter().filter_map(|&word| enrolment.words[word].record.class.as_ref()).collect();
            classes.into_iter().for_each(|class| *writers.entry(class).or_default() += 1);
        }
        Self {
            classes: writers.into_iter().filter(|&(_, n)| n >= WRITERS_OF_A_CLASS).map(|(c, _)| c.clone()).collect(),
        }
    }

    fn count(&self) -> usize {
        self.classes.len() + 2
    }

    fn number(&self, word: &Word<'_>) -> usize {
        let class = word.record.class.as_ref().and_then(|class| self.classes.binary_search(class).ok());
        class.map_or(Self::of_kind(word), |class| class + 2)
    }

    fn of_kind(word: &Word<'_>) -> usize {
        usize::from(word.record.kind == Kind::Character)
    }
}

/// One aspect of every enrolled word.
pub(super) struct Encoded {
    pub aspect: Aspect,
    codebook: Codebook,
    /// The mean vector of each content.
    centres: Matrix,
    /// One a word, less its content's mean; zero if the word lacks the aspect.
    pub vectors: Matrix,
    pub present: Vec<bool>,
}

impl Encoded {
    /// `None` if no word has the aspect.
    pub fn learn(aspect: Aspect, words: &[Word<'_>], contents: &Contents, seed: u64) -> Result<Option<Self>> {
        let descriptors = training_descriptors(aspect, words, seed);
        if descriptors.rows() == 0 {
            return Ok(None);
        }
        let codebook = Codebook::learn(aspect, &descriptors)?;
        let mut vectors = Matrix::filled(words.len(), codebook.length(), 0.0);
        let encode = |(row, word): (&mut [f32], &Word<'_>)| {
            codebook.encode(&aspect.describe(&word.trace).rows).map(|vector| row.copy_from_slice(&vector)).is_some()
        };
        let present: Vec<bool> = vectors.par_rows_mut().zip(words).map(encode).collect();
        let known = || words.iter().enumerate().filter(|&(index, _)| present[index]);
        let mut sets = vec![Vec::new(); contents.count()];
        for (index, word) in known() {
            for content in BTreeSet::from([Contents::of_kind(word), contents.number(word)]) {
                sets[content].push((index, word.weight()));
            }
        }
        for empty in sets.iter_mut().filter(|set| set.is_empty()) {
            empty.extend(known().map(|(index, word)| (index, word.weight())));
        }
        let centres = weighted_means(&vectors, &sets);
        known().for_each(|(index, word)| add_scaled(vectors.row_mut(index), -1.0, centres.row(contents.number(word))));
        Ok(Some(Self { aspect, codebook, centres, vectors, present }))
    }

    /// The scatter of the members' words about the share `own` of their writers' means, and those means.
    pub fn scatter(&self, enrolment: &Enrolment<'_>, members: &Members, own: f32, ridge: f32) -> (Scatter, Matrix) {
        let mut sets = enrolment.weighted(members);
        sets.iter_mut().for_each(|set| set.retain(|&(word, _)| self.present[word]));
        let means = weighted_means(&self.vectors, &sets);
        let all: Vec<_> =
            sets.iter().enumerate().flat_map(|(writer, set)| set.iter().map(move |w| (writer, w))).collect();
        let chosen = spread(&all, MOST_DEVIATIONS);
        let usual = chosen.iter().map(|(_, (_, weight))| weight).sum::<f32>() / chosen.len() as f32;
        let mut deviations = Matrix::filled(chosen.len(), means.columns(), 0.0);
        for (row, &(writer, &(word, weight))) in chosen.iter().enumerate() {
            let scale = (weight / usual).sqrt();
            add_scaled(deviations.row_mut(row), scale, self.vectors.row(word));
            add_scaled(deviations.row_mut(row), -scale * own, means.row(writer));
        }
        (Scatter::new(deviations, ridge), means)
    }

    /// For each writer, the vector whose dot product with a word's is the word's score; zero without words.
    fn templates(&self, enrolment: &Enrolment<'_>, members: &Members) -> Matrix {
        let (scatter, means) = self.scatter(enrolment, members, 0.2, 0.3);
        let mut templates = scatter.solve(&means);
        for (writer, mean) in means.iter_rows().enumerate() {
            let template = templates.row_mut(writer);
            let scale = self.aspect.weight() / dot(template, mean).max(1e-6).powf(0.5);
            template.iter_mut().for_each(|value| *value *= scale);
        }
        templates
    }
}

fn training_descriptors(aspect: Aspect, words: &[Word<'_>], seed: u64) -> Matrix {
    let mut order: Vec<&Trace> = words.iter().map(|word| &word.trace).collect();
    order.shuffle(&mut seeded(seed, "codebook"));
    let share = DESCRIPTORS_A_WORD.max(TRAINING_DESCRIPTORS / words.len().max(1));
    let some = |trace: &&Trace| spread(&aspect.describe(trace).rows.iter_rows().collect::<Vec<_>>(), share).concat();
    let mut values = Vec::new();
    for traces in order.chunks(128) {
        if values.len() < TRAINING_DESCRIPTORS * aspect.width() {
            values.extend(traces.par_iter().map(some).collect::<Vec<_>>().concat());
        }
    }
    Matrix::from_rows(aspect.width(), values.chunks(aspect.width()))
}

/// What a gallery keeps of one aspect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Block {
    aspect: Aspect,
    codebook: Codebook,
    /// One a content.
    centres: CompactRows,
    /// One a writer.
    templates: CompactRows,
}

impl Block {
    /// Adds `weight` times the centred vector of some descriptors to `sum`.
    fn add(&self, descriptors: &Matrix, content: usize, weight: f32, sum: &mut [f32]) {
        let vector = self.codebook.encode(descriptors).unwrap_or_default();
        for ((sum, value), centre) in sum.iter_mut().zip(vector).zip(self.centres.row(content)) {
            *sum += weight * (value - centre);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Templates {
    contents: Contents,
    blocks: Vec<Block>,
    allographs: Allographs,
}

impl Templates {
    /// Learns the gallery, and again for each fold.
    pub fn learn<'a>(
        enrolment: &'a Enrolment<'_>,
        folds: &[Fold],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<FoldScores<'a>>)> {
        progress.begin("Learning the writers", Aspect::ALL.len() as u64);
        let (contents, writers) = (Contents::of(enrolment), enrolment.members.len());
        let asked: Members = folds.iter().map(Fold::asked_words).collect();
        let same_class = |(fold, asked): (&Fold, &Vec<usize>)| {
            let allographs = Allographs::learn(enrolment, &fold.members);
            Matrix::from_rows(writers, asked.iter().map(|&word| allographs.scores(&enrolment.words[word], writers)))
        };
        let mut held_out: Vec<Matrix> = folds.par_iter().zip(&asked).map(same_class).collect();
        let mut blocks = Vec::new();
        for aspect in Aspect::ALL {
            if let Some(encoded) = Encoded::learn(aspect, &enrolment.words, &contents, seed)? {
                let score = |((fold, asked), sum): ((&Fold, &Vec<usize>), &mut Matrix)| {
                    let scores =
                        encoded.vectors.select_rows(asked).dot_rows(&encoded.templates(enrolment, &fold.members));
                    add_scaled(sum.values_mut(), 1.0, scores.values());
                };
                let (templates, ()) = rayon::join(
                    || CompactRows::of(&encoded.templates(enrolment, &enrolment.members)),
                    || folds.par_iter().zip(&asked).zip(&mut held_out).with_max_len(1).for_each(score),
                );
                blocks.push(Block {
                    aspect,
                    centres: CompactRows::of(&encoded.centres),
                    codebook: encoded.codebook,
                    templates,
                });
            }
            progress.step(1)?;
        }
        let scorer = |(scores, asked): (Matrix, Vec<usize>)| -> FoldScores<'a> {
            Box::new(move |rows| {
                let set = rows.map(|row| (row, enrolment.words[asked[row]].weight())).collect();
                weighted_means(&scores, &[set]).into_values()
            })
        };
        let allographs = Allographs::learn(enrolment, &enrolment.members);
        Ok((Self { contents, blocks, allographs }, held_out.into_iter().zip(asked).map(scorer).collect()))
    }

    /// Each writer's score for a query: the weighted mean over its words.
    pub fn scores(&self, words: &[Word<'_>], writers: usize) -> Vec<f32> {
        let total: f32 = words.iter().map(Word::weight).sum();
        let of_block = |block: &Block| {
            let mut mean = vec![0.0; block.codebook.length()];
            for word in words {
                block.add(
                    &block.aspect.describe(&word.trace).rows,
                    self.contents.number(word),
                    word.weight() / total,
                    &mut mean,
                );
            }
            block.templates.dots(&mean)
        };
        let mut scores = vec![0.0; writers];
        self.blocks
            .par_iter()
            .map(of_block)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|part| add_scaled(&mut scores, 1.0, part));
        words
            .iter()
            .for_each(|word| add_scaled(&mut scores, word.weight() / total, &self.allographs.scores(word, writers)));
        scores
    }

    pub fn fits(&self, writers: usize) -> bool {
        let fits = |block: &Block| {
            let length = block.codebook.length();
            block.codebook.fits(block.aspect)
                && block.centres.has_size(self.contents.count(), length)
                && block.templates.has_size(writers, length)
        };
        self.blocks.iter().all(fits) && self.allographs.fits(writers)
    }
}
