//! What a reader finds in one file.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::points::Layout;
use super::unipen::Cut;
use crate::base::{Location, Problem};
use crate::ink::{Attributes, Hover, Kind, Sample, Stroke};

/// A sample as its file gives it: its id and writer are empty if the file has none.
#[derive(Default, Serialize, Deserialize)]
pub struct Draft {
    pub sample: Sample,
    /// The kind, if the format says.
    pub kind: Option<Kind>,
    /// What the file says of the writer.
    pub attributes: Option<Arc<Attributes>>,
    pub cut: Option<Box<Cut>>,
    /// What the file calls the sample, if that is too common a name for an id.
    pub number: Option<u32>,
    /// A hash of the pen-down coordinates.
    pub fingerprint: u64,
}

impl Draft {
    /// Appends a run of the pen, unless it has no points.
    pub fn add_run(&mut self, path: Stroke, pen_down: bool) {
        let Sample { strokes, hover, .. } = &mut self.sample;
        match pen_down {
            _ if path.points.is_empty() => {}
            true => strokes.push(path),
            false => hover.push(Hover { before: strokes.len(), path }),
        }
    }

    /// Appends points, starting a new run wherever the pen lands or lifts.
    pub fn add_runs(&mut self, layout: &Layout, mut values: &[f64], pen_down: impl Fn(&[f64]) -> bool) {
        while let Some(down) = values.get(..layout.width).map(&pen_down) {
            let count = values.chunks_exact(layout.width).take_while(|point| pen_down(point) == down).count();
            let (run, rest) = values.split_at(count * layout.width);
            self.add_run(layout.stroke(run), down);
            values = rest;
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Item {
    Draft(Draft),
    BadSample { problem: Problem, id: Option<String> },
    BadFile(Problem),
}

impl Item {
    pub fn draft(&self) -> Option<&Draft> {
        if let Self::Draft(draft) = self { Some(draft) } else { None }
    }

    pub fn draft_mut(&mut self) -> Option<&mut Draft> {
        if let Self::Draft(draft) = self { Some(draft) } else { None }
    }

    /// Turns a draft into a bad sample.
    pub fn reject(&mut self, message: String) {
        if let Self::Draft(Draft { sample, .. }) = self {
            let id = Some(std::mem::take(&mut sample.id)).filter(|id| !id.is_empty());
            *self = Self::BadSample { problem: Problem { location: sample.origin.clone(), message }, id };
        }
    }
}

/// What is wrong at a line of the file being read; line 0 is the whole file.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: u32,
    pub message: String,
}

impl Fault {
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }

    /// An adapter for `map_err` that adds the line.
    pub fn at(line: u32) -> impl Fn(String) -> Self {
        move |message| Self { line, message }
    }

    pub fn in_file(self, file: &Arc<str>) -> Problem {
        Problem { location: Location { file: file.clone(), line: self.line }, message: self.message }
    }
}

impl From<std::io::Error> for Fault {
    fn from(cause: std::io::Error) -> Self {
        Self::new(0, cause.to_string())
    }
}

/// The start of a value from a file, in quotes, for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub file: Arc<str>,
    pub items: Vec<Item>,
    pub warnings: Vec<Problem>,
    /// The other files that this one brought in.
    pub included: Vec<PathBuf>,
    #[serde(skip)]
    names: HashSet<Arc<str>>,
}

impl Findings {
    pub fn new(file: Arc<str>) -> Self {
        Self { file, ..Self::default() }
    }

    /// An empty draft that begins at `line`.
    pub fn draft(&self, line: u32) -> Draft {
        let origin = Location { file: self.file.clone(), line };
        Draft { sample: Sample { origin, ..Sample::default() }, ..Draft::default() }
    }

    pub fn add(&mut self, outcome: Result<Draft, Fault>) {
        self.add_with_id(outcome, None);
    }

    pub fn add_with_id(&mut self, outcome: Result<Draft, Fault>, id: Option<String>) {
        self.items.push(match outcome {
            Ok(mut draft) => {
                draft.sample.id = id.unwrap_or_default();
                draft.sample.strokes.shrink_to_fit();
                draft.sample.hover.shrink_to_fit();
                Item::Draft(draft)
            }
            Err(fault) => Item::BadSample { problem: fault.in_file(&self.file), id },
        });
    }

    pub fn warn(&mut self, line: u32, message: impl Into<String>) {
        self.warnings.push(Fault::new(line, message).in_file(&self.file));
    }

    /// One shared copy of a name, with accents composed so that equal names are equal; nothing if it is empty.
    pub fn name(&mut self, text: &str) -> Option<Arc<str>> {
        let text = &*super::composed(text);
        if !text.is_empty() && !self.names.contains(text) {
            self.names.insert(text.into());
        }
        self.names.get(text).cloned()
    }
}
