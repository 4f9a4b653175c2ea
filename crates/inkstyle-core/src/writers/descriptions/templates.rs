//! The default method. For each aspect a word is one long vector, and a writer is the mean of their words, whitened
//! so that what differs from word to word counts for little. A score is a weighted sum of dot products.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::aspects::{Aspect, Descriptors};
use super::codebook::Codebook;
use super::compact::CompactRows;
use super::description::{Description, StretchScores, Subjects, averaged};
use super::encoded::{Centred, Contents, Encoded};
use crate::base::{Progress, Result, run_jobs};
use crate::math::{Matrix, add_scaled, dot, mean_and_deviation, median};
use crate::writers::enrolment::{Enrolment, Members, Word};
use crate::writers::folds::Fold;
use crate::writers::settings::GallerySettings;

/// Words deviate from this share of their writer's mean. Leaving most of the mean in makes the whitening weigh down
/// what enrolled writers have in common, too.
const OWN_MEAN: f32 = 0.2;
/// The share of a sphere in the scatter of words, which has fewer words than dimensions to go by.
const RIDGE: f32 = 0.1;
/// The same where two sets of words are compared: a third of the words must do for the scatter.
const PAIR_RIDGE: f32 = 0.6;

/// For each writer, the vector whose dot product with a word's is the word's score; zero without words.
fn templates(aspect: Aspect, words: &Centred<'_>, members: &Members) -> Matrix {
    let (scatter, means) = words.scatter(members, OWN_MEAN, RIDGE);
    let mut templates = scatter.solve(&means);
    for (writer, mean) in means.iter_rows().enumerate() {
        let template = templates.row_mut(writer);
        let scale = aspect.weight() / dot(template, mean).max(1e-6).sqrt();
        template.iter_mut().for_each(|value| *value *= scale);
    }
    templates
}

/// The mean length of the templates that are not zero.
fn usual_length(templates: &Matrix) -> f32 {
    let lengths = templates.iter_rows().map(|row| f64::from(dot(row, row)).sqrt()).filter(|&length| length > 0.0);
    mean_and_deviation(lengths).0.max(1e-9) as f32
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
    /// Also learns each fold, and gives the scores of its held-out words, with their weight.
    fn learn(encoded: &Encoded<'_>, members: &Members, folds: &[Fold]) -> (Self, Vec<(Matrix, f32)>) {
        let Encoded { aspect, ref codebook, .. } = *encoded;
        let of_gallery = || {
            let words = encoded.centred_on(members);
            (templates(aspect, &words, members), words.centres)
        };
        let of_fold = |fold: &Fold| {
            let words = encoded.centred_on(&fold.members);
            let templates = templates(aspect, &words, &fold.members);
            (words.rows(&fold.asked_words()).dot_rows(&templates), usual_length(&templates))
        };
        let ((templates, centres), scores) =
            rayon::join(of_gallery, || folds.par_iter().with_max_len(1).map(of_fold).collect::<Vec<_>>());
        // Scores grow with the gallery. Templates of one length give strangers the same spread.
        let usual = usual_length(&templates);
        let (centres, templates) = (CompactRows::of(&centres), CompactRows::of(&templates));
        let weighted = scores.into_iter().map(|(scores, length)| (scores, usual / length));
        (Self { aspect, codebook: codebook.clone(), centres, templates }, weighted.collect())
    }

    /// Adds `weight` times the centred vector of some descriptors to `sum`.
    fn add(&self, descriptors: &Matrix, content: usize, weight: f32, sum: &mut [f32]) {
        let vector = self.codebook.encode(descriptors).unwrap_or_default();
        for ((sum, value), centre) in sum.iter_mut().zip(vector).zip(self.centres.row(content)) {
            *sum += weight * (value - centre);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Templates {
    contents: Contents,
    blocks: Vec<Block>,
}

impl Description for Templates {
    fn learn(
        enrolment: &Enrolment<'_>,
        folds: &[Fold],
        GallerySettings { seed, .. }: GallerySettings,
        progress: &dyn Progress,
    ) -> Result<(Self, Vec<StretchScores>)> {
        progress.begin("Learning the writers", Aspect::ALL.len() as u64);
        let (contents, writers) = (Contents::of(enrolment), enrolment.members.len());
        let asked: Members = folds.iter().map(Fold::asked_words).collect();
        let mut held_out: Vec<Matrix> = asked.iter().map(|words| Matrix::filled(words.len(), writers, 0.0)).collect();
        let mut blocks = Vec::new();
        let learn = |aspect| {
            let encoded = Encoded::learn(aspect, enrolment, &contents, seed)?;
            Ok(encoded.map(|encoded| Block::learn(&encoded, &enrolment.members, folds)))
        };
        run_jobs(&Aspect::ALL, enrolment.is_small(), progress, learn, |learnt| {
            let Some((block, scores)) = learnt else { return };
            for (sum, (scores, weight)) in held_out.iter_mut().zip(scores) {
                add_scaled(sum.values_mut(), weight, scores.values());
            }
            blocks.push(block);
        })?;
        let scorer =
            |(scores, asked): (Matrix, Vec<usize>)| averaged(scores, asked.iter().map(|&word| &enrolment.words[word]));
        Ok((Self { contents, blocks }, held_out.into_iter().zip(asked).map(scorer).collect()))
    }

    /// The words' vectors are averaged first, so that a long query meets each template only once.
    fn scores(&self, words: &[Word<'_>], writers: usize) -> Vec<f32> {
        let total: f32 = words.iter().map(Word::weight).sum();
        let of_block = |block: &Block| {
            let mut mean = vec![0.0; block.codebook.length()];
            for word in words {
                block.add(
                    &block.aspect.describe(&word.motion).rows,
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
        scores
    }

    fn stretch_scores(&self, words: &[Word<'_>], writers: usize) -> StretchScores {
        let each = words.chunks(1).map(|word| self.scores(word, writers));
        averaged(Matrix::from_rows(writers, each), words)
    }

    fn losses(&self, word: &Word<'_>, spans: &[RangeInclusive<usize>], writer: usize) -> Option<Vec<f32>> {
        let mut losses = vec![0.0; spans.len()];
        for block in &self.blocks {
            let Descriptors { rows, ticks } = block.aspect.describe(&word.motion);
            let score = |rows: &Matrix| {
                let mut vector = vec![0.0; block.codebook.length()];
                block.add(rows, self.contents.number(word), 1.0, &mut vector);
                block.templates.dot(writer, &vector)
            };
            let whole = score(&rows);
            for (loss, span) in losses.iter_mut().zip(spans) {
                let span = *span.start() as f32..=*span.end() as f32;
                let kept: Vec<usize> = (0..ticks.len()).filter(|&row| !span.contains(&ticks[row])).collect();
                *loss += whole - score(&rows.select_rows(&kept));
            }
        }
        Some(losses)
    }

    fn fits(&self, writers: usize) -> bool {
        let fits = |block: &Block| {
            let length = block.codebook.length();
            block.codebook.fits(block.aspect)
                && block.centres.has_size(self.contents.count(), length)
                && block.templates.has_size(writers, length)
        };
        self.blocks.iter().all(fits)
    }
}

impl Templates {
    /// Over the aspects, the weighted sum of the cosine of each set of words on the left with each on the right.
    /// The words that [`Enrolment::studied`] names show how words vary.
    pub fn similarities(
        enrolment: &Enrolment<'_>,
        sides: &[Members; 2],
        subjects: Subjects,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Matrix> {
        progress.begin("Comparing the writers", Aspect::ALL.len() as u64);
        let (contents, studied) = (Contents::of(enrolment), enrolment.studied());
        let mut sums = Matrix::try_zeros(sides[0].len(), sides[1].len(), "similarities")?;
        let cosines = |encoded: Encoded<'_>| {
            let words = encoded.centred_on(&enrolment.members);
            let (scatter, _) =
                words.scatter(&studied, if subjects == Subjects::Insiders { 0.3 } else { 1.0 }, PAIR_RIDGE);
            // Products and squared lengths are taken after whitening.
            let [(_, left, left_squares), (right, _, right_squares)] = sides.each_ref().map(|sets| {
                let means = words.means(sets);
                let solved = scatter.solve(&means);
                let squares =
                    Vec::from_iter(means.iter_rows().zip(solved.iter_rows()).map(|(a, b)| dot(a, b).max(1e-9)));
                (means, solved, squares)
            });
            // Two inks that are both foreign share an offset from the population, which would pass for one hand. It
            // makes both longer than the population's own, and can add no more to their product than the lesser excess.
            let [left_excess, right_excess] = [&left_squares, &right_squares].map(|squares| {
                let usual = median(squares.iter().copied()).filter(|_| subjects == Subjects::Outsiders);
                Vec::from_iter(squares.iter().map(|square| usual.map_or(0.0, |usual| (square - usual).max(0.0))))
            });
            let mut cosines = left.dot_rows(&right);
            for (a, b) in (0..left.rows()).flat_map(|a| (0..right.rows()).map(move |b| (a, b))) {
                let shared = left_excess[a].min(right_excess[b]);
                cosines[(a, b)] = (cosines[(a, b)] - shared) / (left_squares[a] * right_squares[b]).sqrt();
            }
            (encoded.aspect.pair_weight(), cosines)
        };
        let compare = |aspect| Ok(Encoded::learn(aspect, enrolment, &contents, seed)?.map(cosines));
        run_jobs(&Aspect::ALL, enrolment.is_small(), progress, compare, |found| {
            found.into_iter().for_each(|(weight, cosines)| add_scaled(sums.values_mut(), weight, cosines.values()));
        })?;
        Ok(sums)
    }
}
