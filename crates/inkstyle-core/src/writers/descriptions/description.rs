use std::ops::{Range, RangeInclusive};

use crate::base::{Progress, Result};
use crate::math::{Matrix, weighted_means};
use crate::writers::enrolment::{Enrolment, Word};
use crate::writers::folds::Fold;
use crate::writers::settings::GallerySettings;

/// Gives each writer's score for any stretch of some list of words, without describing those words again.
pub type StretchScores = Box<dyn Fn(Range<usize>) -> Vec<f32> + Send + Sync>;

/// What one way of describing ink has learnt of a gallery's writers. Scores are centred, so that 0 says nothing and
/// those of several descriptions can be added.
pub trait Description: Sync {
    /// Learns the whole enrolment. Learns each fold too, and gives its scores for [`Fold::asked_words`].
    fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        settings: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)>
    where
        Self: Sized;

    /// Each writer's score for a query of `words`.
    fn scores(&self, words: &[Word<'_>], writers: usize) -> Vec<f32> {
        self.stretch_scores(words, writers)(0..words.len())
    }

    /// The scores for many queries that share their words.
    fn stretch_scores(&self, words: &[Word<'_>], writers: usize) -> StretchScores;

    /// What one writer's score for a word would lose without each span of its points; `None` if it cannot tell.
    fn losses(&self, _word: &Word<'_>, _spans: &[RangeInclusive<usize>], _writer: usize) -> Option<Vec<f32>> {
        None
    }

    /// Whether a description from a file is whole, and of so many writers.
    fn fits(&self, writers: usize) -> bool;
}

/// Whose words are weighed in the end, when sets of words are compared with each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Subjects {
    /// The population's own writers. The whitening may then weigh down what they have in common.
    Insiders,
    /// Others. It must know nothing of the writers, or the population's trials would not hold for them.
    Outsiders,
}

/// For a description that scores a query by the weighted mean over its words. `scores` has a row for each of `words`.
pub fn averaged<'a>(scores: Matrix, words: impl IntoIterator<Item = &'a Word<'a>>) -> StretchScores {
    let weights: Vec<f32> = words.into_iter().map(Word::weight).collect();
    Box::new(move |rows| weighted_means(&scores, &[rows.map(|row| (row, weights[row])).collect()]).into_values())
}
