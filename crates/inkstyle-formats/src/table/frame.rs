//! One point a row, as columns in memory.

use inkstyle_core::ink::{Corpus, Kind, Sample, Stroke};

use super::cell::spreadsheet_cell as cell;
use crate::points::{number, write_number};
use crate::time::TimeSteps;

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
pub(super) enum Field {
    Text(fn(&Sample) -> &str),
    Number(fn(&Sample) -> Option<f64>),
    StrokeNumber,
    Point(fn(&Stroke, usize) -> Option<&f64>),
}

/// From a sample, one of its strokes with its number, and a point.
type NumberAt<'a> = dyn Fn(&Sample, (&Stroke, u32), usize) -> Option<f64> + 'a;

impl PointTable {
    /// The table that a CSV file of the corpus holds.
    pub fn of(corpus: &Corpus) -> Self {
        Self::with(&fields(&corpus.samples), &corpus.samples)
    }

    pub(super) fn rows(&self) -> usize {
        let length = |(_, column): &(_, PointColumn)| match column {
            PointColumn::Numbers(values) => values.len(),
            PointColumn::Texts(_, rows) => rows.len(),
        };
        self.0.iter().map(length).min().unwrap_or(0)
    }

    pub(super) fn with(fields: &[(&str, Field)], samples: &[Sample]) -> Self {
        let strokes =
            || samples.iter().zip(0..).flat_map(|(of, at)| of.ink.strokes.iter().zip(1..).map(move |s| (at, s)));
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
        let column = |field| match field {
            Field::Text(of) => PointColumn::Texts(samples.iter().map(of).map(String::from).collect(), owners.clone()),
            Field::Number(of) => numbers(&|sample, _, _| of(sample)),
            Field::StrokeNumber => numbers(&|_, (_, number), _| Some(number.into())),
            Field::Point(of) => numbers(&|_, (stroke, _), point| of(stroke, point).copied()),
        };
        Self(fields.iter().map(|&(header, field)| (header.into(), column(field))).collect())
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

pub(super) fn fields(samples: &[Sample]) -> Vec<(&'static str, Field)> {
    let mut fields = vec![
        ("writer", Field::Text(|sample| &sample.writer)),
        ("session", Field::Text(|sample| sample.session.as_deref().unwrap_or(""))),
        ("task", Field::Text(|sample| sample.task.as_deref().unwrap_or(""))),
        ("sample", Field::Text(|sample| &sample.id)),
        ("kind", Field::Text(|sample| if sample.kind == Kind::Character { "character" } else { "text" })),
        ("label", Field::Text(|sample| sample.label.as_deref().unwrap_or(""))),
        ("stroke", Field::StrokeNumber),
        ("x", Field::Point(|stroke, point| Some(&stroke.points[point][0]))),
        ("y", Field::Point(|stroke, point| Some(&stroke.points[point][1]))),
        (time_header(samples), Field::Point(|stroke, point| stroke.times.get(point))),
        ("pressure", Field::Point(|stroke, point| stroke.pressures.get(point))),
        ("rate", Field::Number(|sample| sample.ink.rate)),
        ("x_resolution", Field::Number(|sample| Some(sample.ink.resolution?[0]))),
        ("y_resolution", Field::Number(|sample| Some(sample.ink.resolution?[1]))),
    ];
    fields.retain(|(_, field)| !matches!(field, Field::Number(of) if samples.iter().all(|own| of(own).is_none())));
    // In `sample` alone, mere numbers would be read as counting within the file.
    if samples.iter().all(|sample| number(&sample.id).is_some()) {
        fields.push(("sample_name", Field::Text(|sample| &sample.id)));
    }
    fields
}

/// States the unit where the times themselves would suggest another.
fn time_header(samples: &[Sample]) -> &'static str {
    let mut steps = TimeSteps::default();
    for sample in samples {
        let times = sample.ink.strokes.iter().flat_map(|stroke| {
            (0..stroke.points.len()).map(|index| stroke.times.get(index).map_or(f64::NAN, |&time| time))
        });
        steps.observe(times);
    }
    if steps.ticks() == 1.0 && steps.odd_step().is_none() { "t" } else { "t_s" }
}
