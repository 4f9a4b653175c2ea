//! One point a row, as columns in memory.

use std::collections::BTreeSet;

use inkstyle_core::ink::{Corpus, Kind, Sample, Stroke};

use super::cell::spreadsheet_cell as cell;
use super::columns::{ATTRIBUTES, CHANNEL_PREFIX, QUANTITIES};
use super::gather::POINT;
use crate::attributes::ATTRIBUTE_PREFIX;
use crate::points::{number, write_number};
use crate::runs::{Quantity, runs};
use crate::time::{SECONDS, TimeSteps};

/// The columns of a table with one point a row, each under its header. All have one length.
#[derive(Clone, Debug, PartialEq)]
pub struct PointTable(pub Vec<(String, PointColumn)>);

/// A column of a [`PointTable`].
#[derive(Clone, Debug, PartialEq)]
pub enum PointColumn {
    /// NaN is missing.
    Numbers(Vec<f64>),
    /// Some texts, and for each row the index of its own; any other index is missing.
    Texts(Vec<String>, Vec<i64>),
}

/// Where a column's values come from.
#[derive(Clone, Copy)]
pub(super) enum Field<'a> {
    Text(fn(&Sample) -> &str),
    Attribute(&'a str),
    Number(fn(&Sample) -> Option<f64>),
    /// From 1; all hover has 0.
    StrokeNumber,
    PenDown,
    Axis(usize),
    Quantity(Quantity<'a>),
}

/// From a sample, one of its runs with its stroke number, and a point.
type NumberAt<'a> = dyn Fn(&Sample, (&Stroke, u32), usize) -> Option<f64> + 'a;

impl Field<'_> {
    /// `None` for a field of numbers.
    pub(super) fn text<'a>(self, sample: &'a Sample, corpus: &'a Corpus) -> Option<&'a str> {
        match self {
            Self::Text(of) => Some(of(sample)),
            Self::Attribute(name) => {
                Some(corpus.attributes.get(&sample.writer).and_then(|known| known.get(name)).map_or("", String::as_str))
            }
            _ => None,
        }
    }
}

/// A sample's runs, each with its stroke number.
fn numbered(sample: &Sample) -> impl Iterator<Item = (&Stroke, u32)> {
    runs(&sample.ink).scan(0, |strokes, (run, pen_down)| {
        *strokes += u32::from(pen_down);
        Some((run, if pen_down { *strokes } else { 0 }))
    })
}

impl PointTable {
    /// The table that a CSV file of the corpus holds.
    pub fn of(corpus: &Corpus) -> Self {
        Self::with(&fields(corpus), &corpus.samples, corpus)
    }

    pub(super) fn rows(&self) -> usize {
        let length = |(_, column): &(_, PointColumn)| match column {
            PointColumn::Numbers(values) => values.len(),
            PointColumn::Texts(_, rows) => rows.len(),
        };
        self.0.iter().map(length).min().unwrap_or(0)
    }

    pub(super) fn with(fields: &[(String, Field<'_>)], samples: &[Sample], corpus: &Corpus) -> Self {
        let strokes = || samples.iter().zip(0..).flat_map(|(of, at)| numbered(of).map(move |run| (at, run)));
        let numbers = |value: &NumberAt<'_>| {
            let mut values = Vec::new();
            for (at, stroke) in strokes() {
                let known = |point| value(&samples[at], stroke, point).filter(|value| value.is_finite());
                values.extend((0..stroke.0.points.len()).map(|point| known(point).unwrap_or(f64::NAN)));
            }
            PointColumn::Numbers(values)
        };
        let owners: Vec<i64> =
            strokes().flat_map(|(at, (stroke, _))| std::iter::repeat_n(at as i64, stroke.points.len())).collect();
        let column = |field: Field<'_>| match field {
            Field::Text(_) | Field::Attribute(_) => PointColumn::Texts(
                samples.iter().filter_map(|sample| field.text(sample, corpus)).map(String::from).collect(),
                owners.clone(),
            ),
            Field::Number(of) => numbers(&|sample, _, _| of(sample)),
            Field::StrokeNumber => numbers(&|_, (_, number), _| Some(number.into())),
            Field::PenDown => numbers(&|_, (_, number), _| Some(f64::from(number > 0))),
            Field::Axis(axis) => numbers(&|_, (run, _), point| Some(run.points[point][axis])),
            Field::Quantity(quantity) => numbers(&|_, (run, _), point| quantity.values(run).get(point).copied()),
        };
        Self(fields.iter().map(|(header, field)| (header.clone(), column(*field))).collect())
    }

    pub(super) fn header(&self) -> String {
        self.0.iter().map(|(header, _)| cell(header)).collect::<Vec<_>>().join(",") + "\n"
    }

    pub(super) fn append_rows(&self, out: &mut Vec<u8>) {
        let cells = |(_, column): &(_, PointColumn)| match column {
            PointColumn::Numbers(_) => Vec::new(),
            PointColumn::Texts(texts, _) => texts.iter().map(|text| cell(text)).collect(),
        };
        let cells: Vec<Vec<String>> = self.0.iter().map(cells).collect();
        for row in 0..self.rows() {
            for ((_, column), cells) in self.0.iter().zip(&cells) {
                match column {
                    PointColumn::Numbers(values) if values[row].is_nan() => {}
                    PointColumn::Numbers(values) => write_number(out, values[row]),
                    PointColumn::Texts(_, rows) => {
                        out.extend(cells.get(rows[row] as usize).map_or(&[][..], String::as_bytes))
                    }
                }
                out.push(b',');
            }
            out.pop();
            out.push(b'\n');
        }
    }
}

pub(super) fn fields(corpus: &Corpus) -> Vec<(String, Field<'_>)> {
    let samples = &corpus.samples;
    let mut fields = vec![
        ("writer", Field::Text(|sample| &sample.writer)),
        ("session", Field::Text(|sample| sample.session.as_deref().unwrap_or(""))),
        ("task", Field::Text(|sample| sample.task.as_deref().unwrap_or(""))),
        ("sample", Field::Text(|sample| &sample.id)),
        ("kind", Field::Text(|sample| if sample.kind == Kind::Character { "character" } else { "text" })),
        ("label", Field::Text(|sample| sample.label.as_deref().unwrap_or(""))),
        ("stroke", Field::StrokeNumber),
        ("x", Field::Axis(0)),
        ("y", Field::Axis(1)),
        (time_header(samples), Field::Quantity(Quantity::Time)),
        ("pressure", Field::Quantity(Quantity::Pressure)),
        ("rate", Field::Number(|sample| sample.ink.rate)),
        ("x_resolution", Field::Number(|sample| Some(sample.ink.resolution?[0]))),
        ("y_resolution", Field::Number(|sample| Some(sample.ink.resolution?[1]))),
    ];
    fields.retain(|(_, field)| !matches!(field, Field::Number(of) if samples.iter().all(|own| of(own).is_none())));
    // In `sample` alone, mere numbers would be read as counting within the file.
    if samples.iter().all(|sample| number(&sample.id).is_some()) {
        fields.push(("sample_name", Field::Text(|sample| &sample.id)));
    }
    fields.extend(samples.iter().any(|sample| !sample.ink.hover.is_empty()).then_some(("pen", Field::PenDown)));
    let channels = samples.iter().flat_map(|sample| runs(&sample.ink)).flat_map(|(run, _)| &run.channels);
    let channels: BTreeSet<&str> = channels.map(|channel| &*channel.name).collect();
    let attributes: BTreeSet<&str> =
        corpus.attributes.values().flat_map(|known| known.keys()).map(String::as_str).collect();
    let header = |name: &str, plain: &[&str], prefix: &str| {
        if plain.contains(&name) { name.to_owned() } else { format!("{prefix}{name}") }
    };
    let channels = channels
        .into_iter()
        .map(|name| (header(name, &QUANTITIES[POINT + 1..], CHANNEL_PREFIX), Field::Quantity(Quantity::Other(name))));
    let attributes =
        attributes.into_iter().map(|name| (header(name, &ATTRIBUTES, ATTRIBUTE_PREFIX), Field::Attribute(name)));
    fields.into_iter().map(|(header, field)| (header.into(), field)).chain(channels).chain(attributes).collect()
}

/// States the unit where the times themselves would suggest another.
fn time_header(samples: &[Sample]) -> &'static str {
    let mut steps = TimeSteps::default();
    for sample in samples {
        let times = Vec::from_iter(runs(&sample.ink)).into_iter().flat_map(|(stroke, _)| {
            (0..stroke.points.len()).map(|index| stroke.times.get(index).map_or(f64::NAN, |&time| time))
        });
        steps.observe(times);
    }
    if steps.ticks(SECONDS) == SECONDS && steps.odd_step().is_none() { "t" } else { "t_s" }
}
