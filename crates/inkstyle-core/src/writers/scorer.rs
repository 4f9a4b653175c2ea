//! The descriptions that a gallery uses, and the sum of their scores.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::descriptions::{Allographs, Description, Encoder, Histograms, StretchScores, Subjects, Templates};
use super::enrolment::{Enrolment, Members, Word, main_kind};
use super::folds::Fold;
use super::settings::GallerySettings;
use crate::base::{Progress, Result};
use crate::ink::Kind;
use crate::math::{Matrix, add_scaled, mean_and_deviation};

/// The spread of the encoder's scores over that of the other descriptions', for text and for characters. A character
/// is compared with its own class, which the encoder does not know.
const ENCODER_WEIGHTS: [f64; 2] = [2.0, 0.8];
/// An encoder whose [`separation`] is less than this share of the others' has had too little training, and its weight
/// falls with the square.
const FAIR_SEPARATION: f64 = 0.8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Scorer {
    Templates {
        #[serde(flatten)]
        templates: Templates,
        allographs: Allographs,
        encoder: Option<Encoder>,
    },
    Histograms(Histograms),
}

impl Scorer {
    /// As [`Description::learn`].
    pub fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        settings: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)> {
        if settings.paper {
            let (histograms, scores) = Histograms::learn(enrolment, folds, settings, progress)?;
            return Ok((Self::Histograms(histograms), scores));
        }
        let (templates, by_templates) = Templates::learn(enrolment, folds, settings, progress)?;
        let (allographs, by_allographs) = Allographs::learn(enrolment, folds, settings, progress)?;
        let sums = by_templates.into_iter().zip(by_allographs).map(|(first, second)| summed(vec![first, second]));
        let sums: Vec<StretchScores> = sums.collect();
        if settings.effort == 0.0 || folds.is_empty() {
            return Ok((Self::Templates { templates, allographs, encoder: None }, sums));
        }
        let (mut encoder, by_encoder) = Encoder::learn(enrolment, folds, settings, progress)?;
        let [(others, spread), (own, own_spread)] = [&sums, &by_encoder].map(|scores| separation(folds, scores));
        let most = ENCODER_WEIGHTS[usize::from(main_kind(&enrolment.words) == Kind::Character)];
        let weight =
            (most * (own / (FAIR_SEPARATION * others.max(1e-6))).clamp(0.0, 1.0).powi(2) * spread / own_spread) as f32;
        encoder.scale(weight);
        let with_encoder = |(sum, encoded): (StretchScores, StretchScores)| {
            summed(vec![
                sum,
                Box::new(move |stretch| encoded(stretch).into_iter().map(|score| weight * score).collect()),
            ])
        };
        let scores = sums.into_iter().zip(by_encoder).map(with_encoder).collect();
        Ok((Self::Templates { templates, allographs, encoder: Some(encoder) }, scores))
    }

    /// The similarity of each set of words on the left to each on the right, none of them enrolled.
    pub fn similarities(
        population: &Enrolment<'_>,
        sides: &[Members; 2],
        subjects: Subjects,
        GallerySettings { paper, seed, .. }: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<Matrix> {
        match paper {
            true => Histograms::similarities(population, sides, seed, progress),
            false => Templates::similarities(population, sides, subjects, seed, progress),
        }
    }

    pub fn descriptions(&self) -> Vec<&dyn Description> {
        match self {
            Self::Templates { templates, allographs, encoder: None } => vec![templates, allographs],
            Self::Templates { templates, allographs, encoder: Some(encoder) } => vec![templates, allographs, encoder],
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

/// Over single held-out words: the mean score for their own writers in standard deviations of their scores for others,
/// and that deviation.
fn separation(folds: &[Fold], scores: &[StretchScores]) -> (f64, f64) {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    for (fold, scores) in folds.iter().zip(scores) {
        let writers = fold.asked.iter().flat_map(|asked| asked.words.iter().map(|_| asked.writer));
        for (word, writer) in writers.enumerate().filter(|&(_, writer)| !fold.members[writer].is_empty()) {
            let enrolled =
                scores(word..word + 1).into_iter().enumerate().filter(|&(other, _)| !fold.members[other].is_empty());
            enrolled.for_each(|(other, score)| if other == writer { own.push(score) } else { others.push(score) });
        }
    }
    let [(mean, _), (_, deviation)] =
        [own, others].map(|scores| mean_and_deviation(scores.iter().map(|&score| score.into())));
    (mean / deviation.max(1e-9), deviation.max(1e-9))
}

fn summed(parts: Vec<StretchScores>) -> StretchScores {
    Box::new(move |stretch| sum(parts.iter().map(|part| part(stretch.clone()))))
}

fn sum(mut parts: impl Iterator<Item = Vec<f32>>) -> Vec<f32> {
    let mut total = parts.next().unwrap_or_default();
    parts.for_each(|part| add_scaled(&mut total, 1.0, &part));
    total
}
