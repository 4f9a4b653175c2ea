//! The descriptions that a gallery uses, and the sum of their scores.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::descriptions::{Allographs, Description, Histograms, StretchScores, Subjects, Templates};
use super::enrolment::{Enrolment, Members, Word};
use super::folds::Fold;
use crate::base::{Progress, Result};
use crate::math::{Matrix, add_scaled};

/// What a user may choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GallerySettings {
    /// Compare plain stroke histograms, as the 1994 paper does. Far less accurate.
    pub paper: bool,
    /// Seeds every random choice.
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Scorer {
    Templates {
        #[serde(flatten)]
        templates: Templates,
        allographs: Allographs,
    },
    Histograms(Histograms),
}

impl Scorer {
    /// As [`Description::learn`].
    pub fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        GallerySettings { paper, seed }: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)> {
        if paper {
            let (histograms, scores) = Histograms::learn(enrolment, folds, seed, progress)?;
            return Ok((Self::Histograms(histograms), scores));
        }
        let (templates, by_templates) = Templates::learn(enrolment, folds, seed, progress)?;
        let (allographs, by_allographs) = Allographs::learn(enrolment, folds, seed, progress)?;
        let scores = by_templates.into_iter().zip(by_allographs).map(|(first, second)| summed(vec![first, second]));
        Ok((Self::Templates { templates, allographs }, scores.collect()))
    }

    /// The similarity of each set of words on the left to each on the right, none of them enrolled.
    pub fn similarities(
        population: &Enrolment<'_>,
        sides: &[Members; 2],
        subjects: Subjects,
        GallerySettings { paper, seed }: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<Matrix> {
        match paper {
            true => Histograms::similarities(population, sides, seed, progress),
            false => Templates::similarities(population, sides, subjects, seed, progress),
        }
    }

    pub fn descriptions(&self) -> Vec<&dyn Description> {
        match self {
            Self::Templates { templates, allographs } => vec![templates, allographs],
            Self::Histograms(histograms) => vec![histograms],
        }
    }

    pub fn scores(&self, words: &[Word<'_>], writers: usize) -> Vec<f32> {
        sum(self.descriptions().iter().map(|description| description.scores(words, writers)))
    }

    pub fn losses(&self, word: &Word<'_>, spans: &[RangeInclusive<usize>], writer: usize) -> Vec<f32> {
        sum(self.descriptions().iter().filter_map(|description| description.losses(word, spans, writer)))
    }

    pub fn stretch_scores(&self, words: &[Word<'_>], writers: usize) -> StretchScores {
        summed(self.descriptions().iter().map(|description| description.stretch_scores(words, writers)).collect())
    }
}

fn summed(parts: Vec<StretchScores>) -> StretchScores {
    Box::new(move |stretch| sum(parts.iter().map(|part| part(stretch.clone()))))
}

fn sum(mut parts: impl Iterator<Item = Vec<f32>>) -> Vec<f32> {
    let mut total = parts.next().unwrap_or_default();
    parts.for_each(|part| add_scaled(&mut total, 1.0, &part));
    total
}
