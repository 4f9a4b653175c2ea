//! A closer look where a writer has written one text several times, as a signature: questioned ink is aligned with
//! each specimen by DTW on its dynamics, and must lie about as near to them as they lie to each other.
//!
//! The rest of the method asks whether ink is more like one writer's than like other people's, which a good imitation
//! is. Nothing here is learnt from forgeries.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::descriptions::{AT_REST, step};
use super::enrolment::{Word, amount};
use super::record::Record;
use crate::base::spread;
use crate::dtw::Targets;
use crate::ink::geometry::resample;
use crate::ink::{Kind, Shape, length};
use crate::math::mean_and_deviation;

/// Velocity, direction, speed and pressure.
const CHANNELS: usize = 6;
/// A longer sample is resampled to this, which the DTW kernel takes.
const MOST_POINTS: usize = 500;
/// A distance grows by this power of the ratio of two durations, which warping hides. Imitators are slow.
const DURATION: f32 = 0.5;
/// Two samples by one writer are one text if they are nearer than this. Nineteen in twenty pairs of signatures are, and
/// next to no different words.
const SAME_TEXT: f32 = 1.0;
/// A poor imitation is still an attempt at the text up to this distance.
const AN_ATTEMPT: f32 = 2.2;
/// Pressure adds about this factor to every distance, and is divided out so that one scale serves ink with and without.
const WITH_PRESSURE: f32 = 1.4;
/// The specimens that ink is measured against: the nearest, since a signature may have several variants.
const NEAREST: usize = 3;
/// The usual distance of a specimen from its nearest others. A writer's own is averaged with it, geometrically.
const USUAL_DISTANCE: f64 = 0.37;
/// The limit of a writer's own variation, as a multiple of their usual distance. Nine in ten signatures of one sitting
/// lie within 1.5, and a word lies a quarter farther from its like of another day than of the same day.
const LIMIT: f64 = 1.9;
/// In writing sizes, about three letters. A shorter text is too often like another.
const LEAST_AMOUNT: f64 = 7.0;
/// The samples of a writer among which repeats are looked for.
const MOST_SAMPLES: usize = 48;

/// How questioned ink compares with a writer's specimens of one text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SameText {
    /// The number of specimens.
    pub specimens: usize,
    /// The ink's distance from them, as a multiple of their usual distance from each other.
    pub distance: f64,
    /// The greatest such distance that counts as the writer's own variation.
    pub limit: f64,
}

impl SameText {
    /// Whether the ink is as near to the specimens as the writer's own usually is.
    pub fn is_within_variation(&self) -> bool {
        self.distance <= self.limit
    }
}

/// A text that one writer has repeated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RepeatedText {
    /// Each specimen's words, among the writer's.
    specimens: Vec<Range<usize>>,
    /// Whether it is most of the writer's ink. Little is then known of their other writing, so any ink must be like it.
    pub is_most: bool,
}

impl RepeatedText {
    /// The text that a writer has repeated most, if it has three specimens or is all that they wrote.
    pub fn among(words: &[Word<'_>]) -> Option<Self> {
        let samples = spread(&samples(words), MOST_SAMPLES);
        let references = References::new(samples.iter().map(|at| Dynamics::of(&words[at.clone()], false)).collect());
        let distances: Vec<Vec<f32>> = references.all.iter().map(|sample| references.distances(sample)).collect();
        let repeats =
            |sample: usize| Vec::from_iter((0..samples.len()).filter(|&other| distances[sample][other] < SAME_TEXT));
        let is_long = |&sample: &usize| amount(&words[samples[sample].clone()]) >= LEAST_AMOUNT;
        let alike = (0..samples.len()).map(repeats).max_by_key(Vec::len)?;
        let is_most = alike.len() >= 2 && 2 * alike.len() > samples.len();
        // An unsteady signer's other specimens are too far to count as repeats, but belong to their variation.
        let is_specimen = |&sample: &usize| {
            alike.iter().any(|&other| distances[sample][other] < if is_most { AN_ATTEMPT } else { SAME_TEXT })
        };
        let specimens = (0..samples.len()).filter(is_specimen).map(|sample| samples[sample].clone()).collect();
        (is_most || (alike.len() >= NEAREST && alike.iter().all(is_long))).then_some(Self { specimens, is_most })
    }

    /// `known` is the writer's ink. `None` if most of the `questioned` ink is other text.
    pub fn measure(&self, known: &[Record], questioned: &[Word<'_>]) -> Option<SameText> {
        let specimens: Vec<Vec<Word<'_>>> = self.specimens.iter().map(|at| Word::all_of(&known[at.clone()])).collect();
        let has_pressure = specimens.iter().flatten().chain(questioned).all(|word| !word.motion.pressures.is_empty());
        let references = References::new(specimens.iter().map(|words| Dynamics::of(words, has_pressure)).collect());
        let count = NEAREST.min(specimens.len() - 1);
        let from_the_nearest = |sample: &Dynamics, skipped: usize| {
            let mut distances = references.distances(sample);
            distances.sort_by(f32::total_cmp);
            f64::from(distances[skipped..][..count].iter().sum::<f32>()) / count as f64
        };
        let asked = spread(&samples(questioned), MOST_SAMPLES);
        let distances =
            asked.iter().map(|at| from_the_nearest(&Dynamics::of(&questioned[at.clone()], has_pressure), 0));
        let attempts: Vec<f64> = distances.filter(|&distance| self.is_most || distance < AN_ATTEMPT.into()).collect();
        (2 * attempts.len() > asked.len()).then(|| {
            let (own, _) = mean_and_deviation(references.all.iter().map(|specimen| from_the_nearest(specimen, 1)));
            let distance = mean_and_deviation(attempts.into_iter()).0 / (own * USUAL_DISTANCE).sqrt().max(1e-6);
            SameText { specimens: specimens.len(), distance, limit: LIMIT }
        })
    }

    pub fn fits(&self, words: usize) -> bool {
        self.specimens.len() >= 2 && self.specimens.iter().all(|at| !at.is_empty() && at.end <= words)
    }
}

/// Whether two inks seem to be the same words in the same order, whoever wrote them.
pub(super) fn is_one_text(a: &[Word<'_>], b: &[Word<'_>]) -> bool {
    /// Half of two people's versions of one text lie this near, word for word, and few of one person's different words.
    const NEAR: f64 = 2.2;
    let distance =
        |(a, b)| f64::from(References::new(vec![Dynamics::of(a, false)]).distances(&Dynamics::of(b, false))[0]);
    let is_text = a.iter().chain(b).all(|word| word.record.kind == Kind::Text);
    // The likeness of a few shared words is lost in a much longer text.
    let are_as_long = 2 * a.len().min(b.len()) >= a.len().max(b.len());
    is_text && are_as_long && mean_and_deviation(a.chunks(1).zip(b.chunks(1)).take(MOST_SAMPLES).map(distance)).0 < NEAR
}

/// The words of each sample of text.
fn samples(words: &[Word<'_>]) -> Vec<Range<usize>> {
    let mut end = 0;
    let range = |pieces: &[Word<'_>]| {
        end += pieces.len();
        (pieces[0].record.kind == Kind::Text).then_some(end - pieces.len()..end)
    };
    words.chunk_by(|_, next| next.record.continues).filter_map(range).collect()
}

/// A sample's movement, with each channel standardised.
struct Dynamics {
    shape: Shape<CHANNELS>,
    ticks: f32,
}

impl Dynamics {
    fn of(words: &[Word<'_>], with_pressure: bool) -> Self {
        let mut values: Vec<[f64; CHANNELS]> = Vec::new();
        for motion in words.iter().map(|word| &word.motion) {
            let (points, last) = (&motion.points, motion.points.len() - 1);
            let velocity = |at: usize| step(points[at.saturating_sub(1)], points[last.min(at + 1)], 1.0);
            // Each word has its own writing size, but one sample's words have about the same speed.
            let usual = ((0..=last).map(|at| length(velocity(at))).sum::<f32>() / points.len() as f32).max(1e-6);
            values.extend((0..=last).map(|at| {
                let [x, y] = velocity(at).map(|value| value / usual);
                let (speed, pressure) = (length([x, y]), motion.pressures.get(at).filter(|_| with_pressure));
                [x, y, x / (speed + AT_REST), y / (speed + AT_REST), speed, pressure.copied().unwrap_or(0.0)]
                    .map(f64::from)
            }));
        }
        let moments: [_; CHANNELS] = std::array::from_fn(|i| mean_and_deviation(values.iter().map(|point| point[i])));
        let scale = if with_pressure { WITH_PRESSURE.sqrt().recip() } else { 1.0 };
        let standardised = |point: [f64; CHANNELS]| {
            std::array::from_fn(|i| scale * ((point[i] - moments[i].0) / moments[i].1.max(1e-6)) as f32)
        };
        let ticks = Vec::from_iter((0..values.len()).map(|tick| tick as f64));
        let shape =
            Shape::from_strokes([resample(&values, &ticks, values.len().min(MOST_POINTS) - 1).map(standardised)]);
        Self { shape, ticks: values.len() as f32 }
    }
}

struct References {
    all: Vec<Dynamics>,
    targets: Targets<CHANNELS>,
}

impl References {
    fn new(all: Vec<Dynamics>) -> Self {
        Self { targets: Targets::new(all.iter().map(|sample| sample.shape.clone()).collect()), all }
    }

    fn distances(&self, sample: &Dynamics) -> Vec<f32> {
        let slower = |other: &Dynamics| (sample.ticks / other.ticks).max(other.ticks / sample.ticks).powf(DURATION);
        self.targets
            .distances(&sample.shape)
            .iter()
            .zip(&self.all)
            .map(|(distance, other)| distance * slower(other))
            .collect()
    }
}
