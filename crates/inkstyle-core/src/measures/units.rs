//! The rows of a table of measures: samples, or their words, letters or strokes, or whole writers.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::MEASURES;
use super::facts::{Facts, Series};
use crate::base::{Error, Progress, Result, grouped};
use crate::ink::{Kind, Sample, Samples, Span};
use crate::text::{self, Cutter, Letter, Piece};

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
}

impl Default for MeasureSettings {
    /// The cut-off leaves tremor in. Shorter stops than a quarter of a second are part of the movement.
    fn default() -> Self {
        Self { cutoff: 15.0, pause: 0.25 }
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
    /// One for each of [`MEASURES`].
    pub values: Vec<f64>,
}

pub(crate) fn measure_sample(sample: &Sample, settings: &MeasureSettings) -> Measured {
    let (facts, known) = (Facts::of(sample, settings), |value: f64| if value.is_finite() { value } else { f64::NAN });
    Measured {
        writer: sample.writer.clone(),
        fields: [sample.session.clone(), sample.task.clone(), Some(sample.id.as_str().into()), sample.label.clone()],
        in_millimetres: Some(sample.ink.resolution.is_some()),
        samples: 1,
        rate: known((facts.points - sample.ink.strokes.len() as f64) / facts.timing.on_paper()),
        pause_before: f64::NAN,
        values: MEASURES.iter().map(|measure| known((measure.value)(&facts))).collect(),
    }
}

/// The means of one writer's rows, of which there must be one.
pub(crate) fn averaged(rows: &[&Measured]) -> Measured {
    let first = rows[0];
    let mean = |value: &dyn Fn(&Measured) -> f64| Series::from_iter(rows.iter().map(|row| value(row))).mean();
    let in_millimetres =
        first.in_millimetres.filter(|_| rows.iter().all(|row| row.in_millimetres == first.in_millimetres));
    let value = |at: usize| {
        if in_millimetres.is_none() && MEASURES[at].unit.starts_with('L') {
            f64::NAN
        } else {
            mean(&|row| row.values[at])
        }
    };
    Measured {
        writer: first.writer.clone(),
        fields: [0, 1, 2, 3]
            .map(|at| first.fields[at].clone().filter(|_| rows.iter().all(|row| row.fields[at] == first.fields[at]))),
        in_millimetres,
        samples: rows.iter().map(|row| row.samples).sum(),
        rate: mean(&|row| row.rate),
        pause_before: f64::NAN,
        values: (0..MEASURES.len()).map(value).collect(),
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
    let needs_letters = matches!(per, Per::Word | Per::Letter);
    let cuts = if needs_letters {
        Cutter::built_in().refined(&samples, seed, progress)?.cut(&samples, progress)?
    } else {
        Vec::new()
    };
    progress.begin("Measuring", samples.len() as u64);
    let rows_of = |(at, &sample): (usize, &&Sample)| {
        let letters = cuts.get(at).and_then(|cut| cut.as_deref().ok());
        let row = |part: &Sample| Measured {
            pause_before: pause_before(part, sample).unwrap_or(f64::NAN),
            ..measure_sample(part, settings)
        };
        let rows: Vec<Measured> = match (per, sample.kind) {
            (Per::Word, Kind::Text) => text::pieces(sample, letters, Piece::Words)[0].iter().map(row).collect(),
            (Per::Letter, Kind::Text) => {
                Letter::samples(letters.unwrap_or_default(), sample).iter().flatten().map(row).collect()
            }
            (Per::Stroke, _) => strokes(sample).map(|stroke| row(&stroke)).collect(),
            _ => vec![measure_sample(sample, settings)],
        };
        progress.step(1).map(|()| rows)
    };
    let rows =
        Vec::from_iter(samples.par_iter().enumerate().map(rows_of).collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(if per == Per::Writer {
        grouped(rows.iter().map(|row| (&row.writer, row))).values().map(|own| averaged(own)).collect()
    } else {
        rows
    })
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
