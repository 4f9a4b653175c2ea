//! The rows of a table of measures: samples, or their words, letters or strokes, or whole writers.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::columns::{self, COLUMNS};
use super::facts::Facts;
use super::series::Series;
use super::style::{Style, variations};
use crate::base::{Error, Progress, Result, Unseen, grouped};
use crate::ink::{Kind, Sample, Samples, Span};
use crate::text::{self, Cut, Cutter, Letter, Piece, Uncut};

/// What gets a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Per {
    /// Each sample as it was read.
    #[default]
    Sample,
    /// Each word, found from the label if there is one and else from the gaps.
    Word,
    /// Each isolated character, and each letter of labelled text.
    Letter,
    /// Each stroke from touching the paper to leaving it.
    Stroke,
    /// Each writer, with the means over their samples.
    Writer,
}

/// What a user may choose about the measures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MeasureSettings {
    /// Hz; faster movement is filtered out before any derivative is taken.
    pub cutoff: f64,
    /// Seconds; a longer rest or gap is a pause.
    pub pause: f64,
    /// Whether to add the quartiles, percentiles and trend of each quantity that has many values in a row's ink.
    pub statistics: bool,
}

impl Default for MeasureSettings {
    /// The cut-off leaves tremor in. Shorter stops than a quarter of a second are part of the movement.
    fn default() -> Self {
        Self { cutoff: 15.0, pause: 0.25, statistics: false }
    }
}

impl MeasureSettings {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        let is_sound = (1.0..=45.0).contains(&self.cutoff) && (0.01..=600.0).contains(&self.pause);
        is_sound
            .then_some(())
            .ok_or(Error::Settings("the cut-off must be from 1 to 45 Hz, and a pause from 0.01 to 600 seconds".into()))
    }
}

/// One row. A value that the ink cannot give is NaN.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// Who wrote it.
    pub writer: Arc<str>,
    /// Its session, task, id and label; each is `None` in a mean over samples that differ in it.
    pub fields: [Option<Arc<str>>; 4],
    /// Whether lengths are millimetres or the tablet's units; `None` in a mean over both, which has no lengths.
    pub in_millimetres: Option<bool>,
    /// The samples that it is the mean of.
    pub samples: usize,
    /// Points a second on paper.
    pub rate: f64,
    /// For a part of a sample, the seconds since the pen wrote the point before it.
    pub pause_before: f64,
    /// One for each of the first [`COLUMNS`]: the [`MEASURES`](super::MEASURES), or all.
    pub values: Vec<f64>,
}

impl Measured {
    /// The row of a sample of which nothing is measured.
    pub(crate) fn blank<I>(sample: &Sample<I>) -> Self {
        Self {
            writer: sample.writer.clone(),
            fields: [
                sample.session.clone(),
                sample.task.clone(),
                Some(sample.id.as_str().into()),
                sample.label.clone(),
            ],
            in_millimetres: None,
            samples: 1,
            rate: f64::NAN,
            pause_before: f64::NAN,
            values: Vec::new(),
        }
    }

    fn of(sample: &Sample, style: Style, settings: &MeasureSettings) -> Self {
        let (facts, known) =
            (Facts::of(sample, style, settings), |value: f64| if value.is_finite() { value } else { f64::NAN });
        Self {
            in_millimetres: Some(sample.ink.resolution.is_some()),
            rate: known((facts.points - sample.ink.strokes.len() as f64) / facts.timing.on_paper()),
            values: columns::values(&facts, settings.statistics).map(known).collect(),
            ..Self::blank(sample)
        }
    }
}

/// The means of one writer's rows, of which there must be one.
pub(crate) fn averaged(rows: &[&Measured]) -> Measured {
    let first = rows[0];
    let mean = |value: &dyn Fn(&Measured) -> f64| Series::from_iter(rows.iter().map(|row| value(row))).mean();
    let in_millimetres =
        first.in_millimetres.filter(|_| rows.iter().all(|row| row.in_millimetres == first.in_millimetres));
    let value = |at: usize| {
        if in_millimetres.is_none() && COLUMNS[at].has_length() { f64::NAN } else { mean(&|row| row.values[at]) }
    };
    Measured {
        writer: first.writer.clone(),
        fields: [0, 1, 2, 3]
            .map(|at| first.fields[at].clone().filter(|_| rows.iter().all(|row| row.fields[at] == first.fields[at]))),
        in_millimetres,
        samples: rows.iter().map(|row| row.samples).sum(),
        rate: mean(&|row| row.rate),
        pause_before: f64::NAN,
        values: (0..first.values.len()).map(value).collect(),
    }
}

/// The rows of some samples, in their order. `seed` is for finding letters.
pub fn measure<'a>(
    samples: impl Samples<'a>,
    per: Per,
    settings: &MeasureSettings,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<Measured>> {
    settings.check()?;
    let samples = samples.listed();
    let cutter = if per == Per::Stroke { None } else { Some(Cutter::built_in().refined(&samples, seed, progress)?) };
    let rows = measure_some(&samples, |_| true, per, cutter.as_ref(), settings, progress)?;
    Ok(if per == Per::Writer {
        grouped(rows.iter().map(|row| (&row.writer, row))).values().map(|own| averaged(own)).collect()
    } else {
        rows
    })
}

/// The rows of the `wanted` samples. Without a cutter, no letters are found in text.
pub(crate) fn measure_some(
    samples: &[&Sample],
    wanted: impl Fn(&Sample) -> bool + Sync,
    per: Per,
    cutter: Option<&Cutter>,
    settings: &MeasureSettings,
    progress: &dyn Progress,
) -> Result<Vec<Measured>> {
    let texts = Vec::from_iter((0..samples.len()).filter(|&at| samples[at].kind == Kind::Text && wanted(samples[at])));
    let mut cuts: Vec<Cut> = vec![Err(Uncut::NoLabel); samples.len()];
    if let Some(cutter) = cutter {
        texts
            .iter()
            .zip(cutter.cut(texts.iter().map(|&at| samples[at]), &Unseen(progress))?)
            .for_each(|(&at, cut)| cuts[at] = cut);
    }
    let variations = variations(samples, &cuts, |sample| per != Per::Stroke && wanted(sample));
    progress.begin("Measuring", samples.len() as u64);
    let rows_of = |((&sample, cut), variations): ((&&Sample, &Cut), &Vec<f64>)| {
        let letters = cut.as_deref().unwrap_or_default();
        let row = |part: &Sample, style: Style| Measured {
            pause_before: pause_before(part, sample).unwrap_or(f64::NAN),
            ..Measured::of(part, style, settings)
        };
        let rows: Vec<Measured> = match (per, sample.kind) {
            _ if !wanted(sample) => Vec::new(),
            (Per::Word, Kind::Text) => {
                let style = |word: &Sample| {
                    let ends = |span: &Span| {
                        [span.points.start, span.points.end - 1].map(|point| text::owner(letters, [span.stroke, point]))
                    };
                    let owners =
                        Vec::from_iter(word.parent.iter().flat_map(|parent| &parent.spans).flat_map(ends).flatten());
                    let own = owners.iter().min().zip(owners.iter().max());
                    own.map_or(Style::UNKNOWN, |(&first, &last)| {
                        Style::of(&letters[first..=last], &variations[first..=last])
                    })
                };
                text::pieces(sample, cut.as_deref().ok(), Piece::Words)[0]
                    .iter()
                    .map(|word| row(word, style(word)))
                    .collect()
            }
            (Per::Letter, Kind::Text) => {
                let parts = Letter::samples(letters, sample).into_iter().zip(variations);
                parts
                    .filter_map(|(part, &variation)| Some(row(&part?, Style { variation, ..Style::UNKNOWN })))
                    .collect()
            }
            (Per::Stroke, _) => strokes(sample).map(|stroke| row(&stroke, Style::UNKNOWN)).collect(),
            _ => vec![Measured::of(sample, Style::of(letters, variations), settings)],
        };
        progress.step(1).map(|()| rows)
    };
    let rows = samples.par_iter().zip(&cuts).zip(&variations).map(rows_of).collect::<Result<Vec<_>>>()?;
    Ok(rows.into_iter().flatten().collect())
}

fn strokes(sample: &Sample) -> impl Iterator<Item = Sample> {
    sample.ink.strokes.iter().enumerate().filter_map(|(stroke, own)| {
        let part = sample.part(vec![Span { stroke, points: 0..own.points.len() }])?;
        Some(Sample { id: format!("{}/stroke{}", sample.id, stroke + 1), kind: Kind::Character, ..part })
    })
}

/// It is 0 for a letter that is joined to the one before it.
fn pause_before(part: &Sample, whole: &Sample) -> Option<f64> {
    let (first, strokes) = (part.parent.as_ref()?.spans.first()?, &whole.ink.strokes);
    let start = strokes[first.stroke].times.get(first.points.start)?;
    let before =
        if first.points.start > 0 { start } else { strokes.get(first.stroke.checked_sub(1)?)?.times.last()? };
    Some(start - before).filter(|&seconds| seconds >= 0.0)
}
