//! Rows gathered by the sample that they belong to.

use std::borrow::Cow;
use std::collections::HashMap;

use inkstyle_core::base::{Message, Setting};
use xxhash_rust::xxh3::xxh3_64;

use super::cell::{Numbers, is_missing, is_missing_name};
use super::columns::{CHANNEL_PREFIX, Columns, QUANTITIES, marked};
use super::repetitions::Repetitions;
use super::row::Row;
use crate::attributes::ATTRIBUTE_PREFIX;
use crate::fault::{Fault, quoted};
use crate::points::{Layout, not_a_number, number};
use crate::time::{SECONDS, clock_seconds};

/// What is read from a sample's first row. The first `IDENTIFYING` tell samples apart.
const DESCRIPTION: [&str; 14] = [
    "writer",
    "session",
    "task",
    "sample",
    "label",
    "sample_name",
    "kind",
    "rate",
    "x_resolution",
    "y_resolution",
    "sex",
    "hand",
    "age",
    "country",
];
const IDENTIFYING: usize = 5;
const LABEL: usize = 4;
/// The fields that one merged cell may give to many samples.
const SHARED: [usize; 4] = [0, 1, 2, LABEL];
/// Places among the [`QUANTITIES`].
pub const TIME: usize = 2;
pub const PRESSURE: usize = 3;
pub const POINT: usize = 4;

#[derive(Default)]
pub struct Gathered {
    pub line: u32,
    description: [String; DESCRIPTION.len()],
    /// The values of the columns that are marked as attributes.
    pub attributes: Vec<String>,
    pub values: Vec<f64>,
    pub runs: Vec<Run>,
    stroke: String,
    /// The number of the last pen-down stroke that had one.
    last_number: f64,
    /// The line at which time, or the strokes' numbers, first ran backwards.
    pub reversed: Option<u32>,
    pub fault: Option<Fault>,
}

/// Consecutive points of one stroke, with the pen in one state.
#[derive(Clone, Copy)]
pub struct Run {
    /// Where it starts in its sample's values.
    pub start: usize,
    pub pen_down: bool,
    /// A hash of the stroke's name.
    pub stroke: u64,
    /// That name, if it is a number.
    pub number: Option<f64>,
}

impl Gathered {
    /// Each run with its values.
    pub fn spans(&self) -> impl Iterator<Item = (Run, &[f64])> {
        let ends = self.runs.iter().skip(1).map(|run| run.start).chain([self.values.len()]);
        self.runs.iter().zip(ends).map(|(&run, end)| (run, &self.values[run.start..end]))
    }

    /// Whether the last point lies much farther from the one before than those before it do, within one stroke.
    fn ends_with_a_leap(&self, width: usize) -> bool {
        const STEPS_BEFORE: usize = 8;
        let run = self.spans().last().map_or(&[][..], |(_, values)| values);
        let points: Vec<&[f64]> = run.rchunks_exact(width).take(STEPS_BEFORE + 2).collect();
        let mut steps = points.windows(2).map(|pair| (pair[0][0] - pair[1][0]).hypot(pair[0][1] - pair[1][1]));
        points.len() > 3 && steps.next().is_some_and(|leap| leap > 0.0 && steps.all(|step| 2.0 * step < leap))
    }

    /// R and databases spell out what is missing. Among words, though, `NA` is a label like any other.
    pub fn clear_missing_names(samples: &mut [Self]) {
        let is_sign = |label: &str| label.strip_suffix(".0").unwrap_or(label).chars().count() <= 1;
        let labels = || samples.iter().map(|sample| sample.cell("label")).filter(|label| !is_missing_name(label));
        let are_signs = labels().all(is_sign) && labels().any(|label| !label.is_empty());
        for (&field, name) in samples.iter_mut().flat_map(|sample| DESCRIPTION.iter().zip(&mut sample.description)) {
            if is_missing_name(name) && (matches!(field, "session" | "task") || field == "label" && are_signs) {
                name.clear();
            }
        }
    }

    /// pandas writes digits as `1.0` once their column has had a gap.
    pub fn trim_float_labels(samples: &mut [Self]) {
        let is_float = |label: &str| label.strip_suffix(".0").is_some_and(|whole| whole.parse::<u32>().is_ok());
        if samples.iter().map(|sample| sample.cell("label")).all(|label| label.is_empty() || is_float(label)) {
            for label in samples.iter_mut().map(|sample| &mut sample.description[LABEL]) {
                label.truncate(label.len().saturating_sub(2));
            }
        }
    }

    pub fn cell(&self, field: &str) -> &str {
        DESCRIPTION.iter().position(|&name| name == field).map_or("", |at| &self.description[at])
    }
}

pub struct Gatherer<'a> {
    header: &'a [String],
    description: [Option<usize>; DESCRIPTION.len()],
    quantities: Vec<(&'a str, Option<usize>)>,
    pub attributes: Vec<(&'a str, usize)>,
    pub repetitions: Repetitions,
    stroke: Option<usize>,
    /// The column of the pen's state, and whether a true value means down.
    pen: Option<(usize, bool)>,
    pub layout: Layout,
    pub numbers: Numbers,
    pub samples: Vec<Gathered>,
    indices: HashMap<Vec<String>, usize>,
    current: usize,
    /// The columns that are filled only where their value changes.
    sparse: [bool; IDENTIFYING],
    /// The line at which an earlier sample went on.
    pub reopened: Option<u32>,
    /// The first line of a sample that took its label from the one above.
    pub shared_label: Option<u32>,
}

impl<'a> Gatherer<'a> {
    pub fn new(header: &'a [String], columns: &Columns) -> Self {
        let mut quantities = QUANTITIES.map(|name| (name, columns.get(name))).to_vec();
        let further: Vec<_> = quantities.drain(POINT + 1..).filter(|(_, at)| at.is_some()).collect();
        quantities.extend(
            further.into_iter().chain(marked(header, CHANNEL_PREFIX).into_iter().map(|(name, at)| (name, Some(at)))),
        );
        let mut layout = Layout::of(quantities.iter().map(|&(name, _)| name), "pressure", SECONDS).unwrap_or_default();
        layout.others.retain(|&(at, _)| at != POINT);
        let pen = |field, down| columns.get(field).map(|at| (at, down));
        Self {
            header,
            description: DESCRIPTION.map(|field| columns.get(field)),
            layout,
            attributes: marked(header, ATTRIBUTE_PREFIX),
            repetitions: Repetitions::new(header, columns),
            quantities,
            stroke: columns.get("stroke"),
            pen: pen("pen", true).or(pen("pen_up", false)),
            numbers: Numbers::default(),
            samples: Vec::new(),
            indices: HashMap::new(),
            current: 0,
            sparse: [false; IDENTIFYING],
            reopened: None,
            shared_label: None,
        }
    }

    pub fn add(&mut self, row: &impl Row, line: u32) {
        let continues = self.continues(row);
        if !continues {
            self.open(row, line);
        }
        match self.add_point(row, line) {
            Ok(runs_backwards) => {
                let (sample, width) = (&self.samples[self.current], self.layout.width);
                self.repetitions.observe(row, line, self.current, || {
                    runs_backwards || !continues || sample.ends_with_a_leap(width)
                });
            }
            Err(message) => self.spoil(Fault::new(line, message)),
        }
    }

    /// Makes the current sample a bad one. Its first bad line counts, with the last fault found in that line.
    pub fn spoil(&mut self, fault: Fault) {
        let sample = &mut self.samples[self.current];
        sample.values.truncate(sample.values.len() / self.layout.width * self.layout.width);
        sample.fault = sample.fault.take().filter(|earlier| earlier.line < fault.line).or(Some(fault));
    }

    /// An empty cell goes on with the value above it.
    fn continues(&mut self, row: &impl Row) -> bool {
        let Some(sample) = self.samples.get(self.current) else { return false };
        let mut sparse = self.sparse;
        for (field, known) in sample.description[..IDENTIFYING].iter().enumerate() {
            let cell = cell(row, self.description[field]);
            if cell != *known && row.name(&cell) != known {
                match row.name(&cell) {
                    "" => sparse[field] = true,
                    name if is_missing_name(name) && ["session", "task", "sample"].contains(&DESCRIPTION[field]) => {}
                    _ => return false,
                }
            }
        }
        self.sparse = sparse;
        true
    }

    fn open(&mut self, row: &impl Row, line: u32) {
        let mut description = self.description.map(|at| row.name(&cell(row, at)).to_owned());
        if let Some(above) = self.samples.get(self.current) {
            let merged = |&field: &usize| self.sparse[field] && description[field].is_empty();
            for field in SHARED.into_iter().filter(merged).collect::<Vec<_>>() {
                self.shared_label = self.shared_label.or((field == LABEL).then_some(line));
                description[field].clone_from(&above.description[field]);
            }
        }
        self.current = self.samples.len();
        let attributes = self.attributes.iter().map(|&(_, at)| row.name(&row.cell(at)).to_owned()).collect();
        let sample = Gathered { line, description, attributes, ..Gathered::default() };
        // Without a name, rows that look alike but lie apart are different samples.
        if !sample.cell("sample").is_empty() {
            self.current = *self.indices.entry(sample.description[..IDENTIFYING].to_vec()).or_insert(self.current);
        }
        if self.current == self.samples.len() {
            self.samples.push(sample);
        } else {
            self.reopened.get_or_insert(line);
        }
    }

    /// Gives whether time, or the number of the stroke or point, runs backwards here.
    fn add_point(&mut self, row: &impl Row, line: u32) -> Result<bool, Message> {
        let sample = &mut self.samples[self.current];
        let start = sample.values.len();
        for (index, &(name, at)) in self.quantities.iter().enumerate() {
            if let Some(value) = at.and_then(|at| row.number(at)) {
                sample.values.push(value);
                continue;
            }
            let cell = cell(row, at);
            let cell = cell.trim_ascii();
            let value = match index {
                TIME.. if cell.is_empty() => Some(f64::NAN),
                // x and y are of one size.
                _ => self.numbers.parse(cell, index.max(1), line),
            };
            let otherwise = || match index {
                TIME.. if is_missing(cell) => Some(f64::NAN),
                TIME => clock_seconds(cell),
                // Points may have names, which give no order.
                POINT => Some(f64::NAN),
                _ => None,
            };
            sample.values.push(value.or_else(otherwise).ok_or_else(|| not_a_number(name, cell))?);
        }
        let before = sample.runs.last().map(|run| run.pen_down);
        let pen_down = match self.pen {
            Some((at, down)) => pen_state(cell(row, Some(at)).trim_ascii(), down, before, &self.header[at])?,
            None => true,
        };
        let stroke = cell(row, self.stroke);
        let stroke = stroke.trim_ascii();
        let next_stroke = !stroke.is_empty() && stroke != sample.stroke && !is_missing_name(stroke);
        let starts_run = next_stroke || before != Some(pen_down);
        // Some files give all hover one number, and some time each stroke from its own start.
        let new_number = if next_stroke && pen_down { number(stroke) } else { None };
        let renumbered = new_number.is_some_and(|number| number < sample.last_number);
        let falls = |at: usize| sample.values[start + at] < sample.values[start.saturating_sub(self.layout.width) + at];
        let runs_backwards = renumbered || !starts_run && (falls(TIME) || falls(POINT));
        if runs_backwards {
            sample.reversed.get_or_insert(line);
        }
        if next_stroke {
            stroke.clone_into(&mut sample.stroke);
            sample.last_number = new_number.unwrap_or(sample.last_number);
        }
        if starts_run {
            sample.runs.push(Run {
                start,
                pen_down,
                stroke: xxh3_64(sample.stroke.as_bytes()),
                number: number(&sample.stroke),
            });
        }
        Ok(runs_backwards)
    }
}

#[inline]
fn cell(row: &impl Row, at: Option<usize>) -> Cow<'_, str> {
    at.map_or("".into(), |at| row.cell(at))
}

/// Whether the pen is down; `true_is_down` says what the column's header makes of a true value.
fn pen_state(cell: &str, true_is_down: bool, before: Option<bool>, header: &str) -> Result<bool, Message> {
    let is = |spellings: &[&str]| spellings.iter().any(|spelling| cell.eq_ignore_ascii_case(spelling));
    match before {
        _ if is(&["1", "1.0", "1,0", "true", "yes"]) => Ok(true_is_down),
        _ if is(&["0", "0.0", "0,0", "false", "no"]) => Ok(!true_is_down),
        _ if is(&["down", "pendown", "pen_down", "pen down", "contact", "touch", "on"]) => Ok(true),
        _ if is(&["up", "penup", "pen_up", "pen up", "hover", "air", "off"]) => Ok(false),
        Some(before) if is(&["", "move"]) => Ok(before),
        _ => {
            let found = Message::new(format!("{} is {}, expected 1, 0, down or up", quoted(header), quoted(cell)));
            Err(found.remedy(Setting::Columns, "pen=", "if it is not the pen's state"))
        }
    }
}
