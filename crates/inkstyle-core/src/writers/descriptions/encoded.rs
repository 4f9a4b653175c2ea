//! The words of a population as vectors, one aspect at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::aspects::Aspect;
use super::codebook::Codebook;
use crate::base::{Result, seeded, spread};
use crate::ink::Kind;
use crate::math::{Matrix, Scatter, add_scaled};
use crate::writers::enrolment::{Enrolment, Members, Word};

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
pub struct Contents {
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

    pub fn count(&self) -> usize {
        self.classes.len() + 2
    }

    pub fn number(&self, word: &Word<'_>) -> usize {
        let class = word.record.class.as_ref().and_then(|class| self.classes.binary_search(class).ok());
        class.map_or(Self::of_kind(word), |class| class + 2)
    }

    fn of_kind(word: &Word<'_>) -> usize {
        usize::from(word.record.kind == Kind::Character)
    }
}

/// One aspect of every word.
pub struct Encoded<'a> {
    pub aspect: Aspect,
    pub codebook: Codebook,
    enrolment: &'a Enrolment<'a>,
    contents: &'a Contents,
    /// One a word; `None` if it lacks the aspect.
    vectors: Vec<Option<Vec<f32>>>,
}

impl<'a> Encoded<'a> {
    /// Encodes every word, but learns from the members' alone. `None` if none of those has the aspect.
    pub fn learn(
        aspect: Aspect,
        enrolment: &'a Enrolment<'a>,
        contents: &'a Contents,
        seed: u64,
    ) -> Result<Option<Self>> {
        let describe = |word: usize| aspect.describe(&enrolment.words[word].motion).rows;
        let mut described = vec![None; enrolment.words.len()];
        let own = enrolment.with_variants(&enrolment.members.concat()).collect();
        let descriptors = training_descriptors(aspect, own, seed, describe, &mut described);
        if descriptors.rows() == 0 {
            return Ok(None);
        }
        let codebook = Codebook::learn(aspect, &descriptors)?;
        let encode = |(word, rows): (usize, Option<Matrix>)| codebook.encode(&rows.unwrap_or_else(|| describe(word)));
        let vectors = described.into_par_iter().enumerate().map(encode).collect();
        Ok(Some(Self { aspect, codebook, enrolment, contents, vectors }))
    }

    /// The words as seen from some members. A fold needs its own centres: about centres that held-out words helped
    /// to find, those words would lie opposite to every member.
    pub fn centred_on(&self, members: &Members) -> Centred<'_> {
        let mut sums = Matrix::filled(self.contents.count(), self.codebook.length(), 0.0);
        let mut totals = vec![0.0; self.contents.count()];
        for (word, vector) in self.known(&members.concat()) {
            for content in BTreeSet::from([Contents::of_kind(word), self.contents.number(word)]) {
                add_scaled(sums.row_mut(content), word.weight(), vector);
                totals[content] += word.weight();
            }
        }
        // A content without words takes the mean of characters, or failing that of text.
        let stand_in = |content: usize| [content, 1, 0].into_iter().find(|&other| totals[other] > 0.0);
        let sources: Vec<_> = (0..totals.len()).map(stand_in).collect();
        let mean = |content: usize, i| sources[content].map_or(0.0, |source| sums[(source, i)] / totals[source]);
        Centred { encoded: self, centres: Matrix::from_fn(sums.rows(), sums.columns(), mean) }
    }

    /// Those of some words and their variants that have the aspect.
    fn known(&self, words: &[usize]) -> Vec<(&Word<'a>, &[f32])> {
        let known = |word: usize| Some((&self.enrolment.words[word], self.vectors[word].as_deref()?));
        self.enrolment.with_variants(words).filter_map(known).collect()
    }
}

/// Words less the means of their contents.
pub struct Centred<'a> {
    encoded: &'a Encoded<'a>,
    /// One a content.
    pub centres: Matrix,
}

impl Centred<'_> {
    fn add(&self, sum: &mut [f32], scale: f32, (word, vector): (&Word<'_>, &[f32])) {
        let centre = self.centres.row(self.encoded.contents.number(word));
        sum.iter_mut()
            .zip(vector.iter().zip(centre))
            .for_each(|(sum, (value, centre))| *sum += scale * (value - centre));
    }

    /// One row a word; zero if it lacks the aspect.
    pub fn rows(&self, words: &[usize]) -> Matrix {
        let mut rows = Matrix::filled(words.len(), self.centres.columns(), 0.0);
        for (row, &word) in words.iter().enumerate() {
            if let Some(vector) = &self.encoded.vectors[word] {
                self.add(rows.row_mut(row), 1.0, (&self.encoded.enrolment.words[word], vector));
            }
        }
        rows
    }

    /// The weighted mean of each set of words, variants included; zero for a set without the aspect.
    pub fn means(&self, sets: &Members) -> Matrix {
        let mut means = Matrix::filled(sets.len(), self.centres.columns(), 0.0);
        for (row, known) in sets.iter().map(|set| self.encoded.known(set)).enumerate() {
            let total: f32 = known.iter().map(|(word, _)| word.weight()).sum();
            known.into_iter().for_each(|word| self.add(means.row_mut(row), word.0.weight() / total, word));
        }
        means
    }

    /// The scatter of the members' words about the share `own` of their writers' means, and those means.
    pub fn scatter(&self, members: &Members, own: f32, ridge: f32) -> (Scatter, Matrix) {
        let means = self.means(members);
        let of_writer = |(writer, words): (usize, &Vec<usize>)| {
            self.encoded.known(words).into_iter().map(move |word| (writer, word))
        };
        let chosen = spread(&members.iter().enumerate().flat_map(of_writer).collect::<Vec<_>>(), MOST_DEVIATIONS);
        let usual = chosen.iter().map(|(_, (word, _))| word.weight()).sum::<f32>() / chosen.len() as f32;
        let mut deviations = Matrix::filled(chosen.len(), means.columns(), 0.0);
        for (row, (writer, word)) in chosen.into_iter().enumerate() {
            let scale = (word.0.weight() / usual).sqrt();
            self.add(deviations.row_mut(row), scale, word);
            add_scaled(deviations.row_mut(row), -scale * own, means.row(writer));
        }
        (Scatter::new(deviations, ridge), means)
    }
}

/// Some descriptors of some of the words. Those words' whole descriptions are left in `described`.
fn training_descriptors(
    aspect: Aspect,
    mut order: Vec<usize>,
    seed: u64,
    describe: impl Fn(usize) -> Matrix + Sync,
    described: &mut [Option<Matrix>],
) -> Matrix {
    order.shuffle(&mut seeded(seed, "codebook"));
    let share = DESCRIPTORS_A_WORD.max(TRAINING_DESCRIPTORS / order.len().max(1));
    let mut values = Vec::new();
    for words in order.chunks(128) {
        if values.len() >= TRAINING_DESCRIPTORS * aspect.width() {
            break;
        }
        for (word, rows) in words.par_iter().map(|&word| (word, describe(word))).collect::<Vec<_>>() {
            spread(&rows.iter_rows().collect::<Vec<_>>(), share).iter().for_each(|row| values.extend_from_slice(row));
            described[word] = Some(rows);
        }
    }
    Matrix::new(values.len() / aspect.width(), aspect.width(), values)
}
