//! Cutting labelled text into its letters.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::alignment::{self, Wanted};
use super::frames::{CHANNELS, MOST_FRAMES, Place, Script, Variant};
use super::signs::{Sign, signs};
use crate::base::{Progress, Result, grouped, seeded, spread};
use crate::ink::{Bounds, Kind, Sample, Samples, Span};
use crate::math::median;
use crate::nn::{Activity, Network};

/// The built-in weights, as 16-bit integers that count this much.
const BUILT_IN: &[u8] = include_bytes!("latin-cutter.weights");
const WEIGHT_STEP: f32 = 1.0 / 2048.0;
/// Words on which the fit to a corpus is judged; a cutter that fits them this well needs no refining.
const WORDS_TRIED: usize = 200;
const GOOD_FIT: f32 = 0.8;
/// Ink does not fit its label below this share of the usual fit.
const LEAST_FIT: f32 = 0.2;
/// Frames times letters, which the time and memory of aligning grow with.
const MOST_CELLS: usize = 20_000_000;
/// What a mark's distance from a letter is taken to be less, in writing sizes, if the letter has such a mark.
const MARK_BONUS: f64 = 0.7;

/// Finds where the letters of a label lie in its ink.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutter {
    /// For each frame: whether a letter starts there, and then each class.
    pub(super) network: Network,
    pub(super) classes: Vec<char>,
}

/// One sign of a label, in its ink.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Letter {
    /// The sign, with its accents.
    pub label: Arc<str>,
    /// Its points, in the order of writing; a late dot or bar is a further span.
    #[serde(serialize_with = "first_and_last")]
    pub spans: Vec<Span>,
    /// From 0 to 1: how sure both cuts are, and how like its class the ink between them is.
    pub confidence: f32,
    /// Whether a space or nothing stands before it in the label.
    #[serde(skip)]
    pub starts_word: bool,
}

/// In JSON a span is its stroke, its first point and its last.
fn first_and_last<S: serde::Serializer>(spans: &[Span], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(spans.iter().map(|span| [span.stroke, span.points.start, span.points.end - 1]))
}

/// Why a sample was not cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum Uncut {
    /// There is nothing to align.
    #[error("it has no label")]
    NoLabel,
    /// The label may be wrong.
    #[error("its ink does not fit its label")]
    Misfit,
    /// It must first be cut into lines.
    #[error("it is longer than the limit of about 1,500 letters")]
    TooLong,
}

/// A sample's letters, one for each sign of its label that is not a space.
pub type Cut = Result<Vec<Letter>, Uncut>;

pub(super) struct Labelled {
    pub script: Script,
    pub signs: Vec<Sign>,
}

impl Labelled {
    fn of(sample: &Sample) -> Result<Self, Uncut> {
        let signs = sample.label.as_deref().map(signs).filter(|signs| !signs.is_empty()).ok_or(Uncut::NoLabel)?;
        let script = Script::of(&sample.ink);
        // A variant for training may be half as long again.
        let frames = 3 * script.length() / 2;
        if frames > MOST_FRAMES || frames * signs.len() > 2 * MOST_CELLS {
            Err(Uncut::TooLong)
        } else {
            Ok(Self { script, signs })
        }
    }
}

impl Cutter {
    /// The most words that refining learns from; more would not be seen twice.
    pub const MOST_WORDS: usize = 6000;

    /// For Latin letters, digits and common signs. It was trained on synthetic writing alone.
    pub fn built_in() -> Self {
        let mut cutter = Self::untrained(&mut seeded(0, "to be overwritten"));
        let stored = BUILT_IN.as_chunks().0.iter().map(|&bytes| WEIGHT_STEP * f32::from(i16::from_le_bytes(bytes)));
        cutter.network.parameters_mut().zip(stored).for_each(|(weight, value)| *weight = value);
        cutter
    }

    /// The weights in the form in which the built-in ones are kept.
    pub fn into_weights(mut self) -> Vec<u8> {
        self.network
            .parameters_mut()
            .flat_map(|weight| ((*weight / WEIGHT_STEP).round() as i16).to_le_bytes())
            .collect()
    }

    /// Fits the cutter to the hands and the alphabet of some labelled text, with no cuts given.
    pub fn refined<'a>(mut self, samples: impl Samples<'a>, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let texts = Vec::from_iter(
            samples.listed().into_iter().filter(|sample| sample.kind == Kind::Text && sample.label.is_some()),
        );
        let words: Vec<(&Sample, Labelled)> = spread(&texts, Self::MOST_WORDS)
            .into_par_iter()
            .filter_map(|sample| Some((sample, Labelled::of(sample).ok()?)))
            .collect();
        let new = BTreeSet::from_iter(
            words
                .iter()
                .flat_map(|(_, word)| &word.signs)
                .map(|sign| sign.base)
                .filter(|base| !self.classes.contains(base)),
        );
        self.network
            .arrange_scores(&Vec::from_iter((0..=self.classes.len()).map(Some).chain(new.iter().map(|_| None))));
        self.classes.extend(new);
        let tried = spread(&Vec::from_iter(&words), WORDS_TRIED);
        let fits: Vec<f32> = tried
            .into_par_iter()
            .filter_map(|(sample, word)| Some(self.aligned(sample, word, &mut Activity::default())?.0))
            .collect();
        if median(fits).is_none_or(|fit| fit >= GOOD_FIT) {
            return Ok(self);
        }
        self.practised(&Vec::from_iter(words.iter().map(|(_, word)| word)), seed, progress)
    }

    /// Cuts each sample. One that fits its label far worse than the others do is left uncut.
    pub fn cut<'a>(&self, samples: impl Samples<'a>, progress: &dyn Progress) -> Result<Vec<Cut>> {
        let samples = samples.listed();
        progress.begin("Cutting letters", samples.len() as u64);
        let cut = |activity: &mut Activity, sample: &&Sample| {
            let found =
                Labelled::of(sample).and_then(|word| self.aligned(sample, &word, activity).ok_or(Uncut::Misfit));
            progress.step(1).map(|()| found)
        };
        let found: Vec<_> = samples.par_iter().map_init(Activity::default, cut).collect::<Result<_>>()?;
        // Each writer is held against their own words, so that the answer does not depend on who else is cut.
        let fits =
            samples.iter().zip(&found).filter_map(|(sample, found)| Some((&sample.writer, found.as_ref().ok()?.0)));
        let fits = grouped(fits).into_iter().map(|(writer, fits)| (writer, median(fits).unwrap_or(0.0)));
        let usual = BTreeMap::from_iter(fits);
        let judge = |(sample, found): (&&Sample, Result<(f32, Vec<Letter>), Uncut>)| match found? {
            (fit, letters) if letters.len() > 1 && fit < LEAST_FIT * usual[&sample.writer] => Err(Uncut::Misfit),
            (_, letters) => Ok(letters),
        };
        Ok(samples.iter().zip(found).map(judge).collect())
    }

    /// Whether a cutter from a file is whole.
    pub(crate) fn is_whole(&self) -> bool {
        !self.classes.is_empty() && self.network.frames_a_row(CHANNELS, 1 + self.classes.len()) == Some(1)
    }

    /// An unknown sign counts as the last class, whose ink it will not be like.
    pub(super) fn wanted(&self, signs: &[Sign]) -> Vec<Wanted> {
        let class =
            |sign: &Sign| self.classes.iter().position(|&class| class == sign.base).unwrap_or(self.classes.len() - 1);
        signs.iter().map(|sign| (class(sign), sign.starts_word)).collect()
    }

    /// How like their classes the letters are on average, and the letters.
    fn aligned(
        &self,
        sample: &Sample,
        Labelled { script, signs }: &Labelled,
        activity: &mut Activity,
    ) -> Option<(f32, Vec<Letter>)> {
        let (wanted, width, label) = (self.wanted(signs), 1 + self.classes.len(), sample.label.as_deref()?);
        activity.input = Default::default();
        let places = script.add_to(&mut activity.input, &Variant::PLAIN, 0);
        self.network.forward(activity);
        alignment::make_probabilities(&mut activity.scores, width);
        let shares = alignment::posteriors(&activity.scores, &places, &wanted)?;
        let main = Vec::from_iter((0..places.len()).filter(|&frame| !places[frame].is_mark));
        let starts = starts(&shares, &main, &places, wanted.len());
        let ends = |letter: usize| [starts[letter].frame, starts.get(letter + 1).map_or(main.len(), |next| next.frame)];
        let likeness = |letter: usize| {
            let (own, sign) = (&main[ends(letter)[0]..ends(letter)[1]], signs[letter].base);
            let cases = Vec::from_iter(
                (0..self.classes.len()).filter(|&class| self.classes[class].eq_ignore_ascii_case(&sign)),
            );
            own.iter()
                .map(|frame| cases.iter().map(|class| activity.scores[frame * width + 1 + class]).sum::<f32>())
                .sum::<f32>()
                / own.len() as f32
        };
        let likeness = Vec::from_iter((0..wanted.len()).map(likeness));
        let letter = |(at, (sign, spans)): (usize, (&Sign, Vec<Span>))| {
            let sureness = starts[at].sureness * starts.get(at + 1).map_or(1.0, |next| next.sureness);
            Letter {
                label: label[sign.bytes.clone()].into(),
                spans,
                confidence: sureness * likeness[at].sqrt(),
                starts_word: sign.starts_word,
            }
        };
        let letters = signs.iter().zip(spans(script, &starts, signs)).enumerate().map(letter).collect();
        Some((likeness.iter().sum::<f32>() / likeness.len() as f32, letters))
    }
}

/// Where a letter starts.
struct Start {
    /// Among the frames that are no marks.
    frame: usize,
    /// The stroke and the point.
    point: (usize, usize),
    /// The probability that it is within a frame of this.
    sureness: f32,
}

/// Each letter starts at the median of its posterior, which within a stroke may lie between two frames.
fn starts(shares: &[f32], main: &[usize], places: &[Place], letters: usize) -> Vec<Start> {
    let mut starts = vec![Start { frame: 0, point: (0, 0), sureness: 1.0 }];
    for letter in 1..letters {
        let begun = |at: usize| {
            main.get(at)
                .map_or(1.0, |frame| shares[frame * letters + letter..(frame + 1) * letters].iter().sum::<f32>())
        };
        let (earliest, latest) = (starts[letter - 1].frame + 1, main.len() - (letters - letter));
        let frame = (earliest..latest).find(|&at| begun(at) >= 0.5).unwrap_or(latest);
        let (place, before) = (places[main[frame]], begun(frame - 1));
        let shift = ((0.5 - before) / (begun(frame) - before).max(1e-6) - 0.5).clamp(-0.45, 0.45);
        let within = if shift < 0.0 { places[main[frame - 1]] } else { place }.points;
        let point = if place.starts_stroke {
            0
        } else {
            (place.points[0] + shift * (within[1] - within[0])).round().max(1.0) as usize
        };
        let sureness = begun(frame + 1) - frame.checked_sub(2).map_or(0.0, begun);
        starts.push(Start { frame, point: (place.stroke, point), sureness: sureness.clamp(0.0, 1.0) });
    }
    starts
}

/// The ink from each start to the next, and each mark with the nearest letter that may have one.
fn spans(script: &Script, starts: &[Start], signs: &[Sign]) -> Vec<Vec<Span>> {
    let (mut spans, mut letter) = (vec![Vec::<Span>::new(); signs.len()], 0);
    let mut inks = vec![Vec::new(); signs.len()];
    for run in script.0.iter().filter(|run| !run.is_mark) {
        for (at, &point) in (run.first..).zip(&run.points).skip(usize::from(run.first > 0)) {
            letter += usize::from(starts.get(letter + 1).is_some_and(|next| next.point <= (run.stroke, at)));
            match spans[letter].last_mut().filter(|last| last.stroke == run.stroke) {
                Some(last) => last.points.end = at + 1,
                None => spans[letter].push(Span { stroke: run.stroke, points: at..at + 1 }),
            }
            inks[letter].push((run.line, point));
        }
    }
    for mark in script.0.iter().filter(|run| run.is_mark) {
        let [x, y] = Bounds::of(mark.points.iter().copied()).centre();
        let cost = |letter: usize| {
            let own = inks[letter].iter().filter(|(line, _)| *line == mark.line);
            let apart = own
                .map(|(_, point)| (point[0] - x).powi(2) + 0.15 * (point[1] - y).powi(2))
                .fold(f64::INFINITY, f64::min)
                .sqrt();
            let has_one = spans[letter].last().is_some_and(|last| last.stroke > spans[letter][0].stroke);
            apart
                - if !signs[letter].takes_marks {
                    0.0
                } else if has_one {
                    MARK_BONUS / 2.0
                } else {
                    MARK_BONUS
                }
        };
        let costs = Vec::from_iter((0..signs.len()).map(cost));
        let nearest = (0..signs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        spans[nearest].push(Span { stroke: mark.stroke, points: 0..mark.points.len() });
    }
    spans.iter_mut().for_each(|own| own.sort_by_key(|span| span.stroke));
    spans
}
