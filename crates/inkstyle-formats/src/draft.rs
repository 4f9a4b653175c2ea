//! What a reader finds in one file.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use inkstyle_core::base::{Location, Message, Problem};
use inkstyle_core::ink::{Attributes, Fingerprint, Hover, Kind, Recording, Sample, Stroke};
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::fault::Fault;
use super::points::Layout;

/// A sample as its file gives it: its id and writer are empty if the file has none.
#[derive(Serialize, Deserialize)]
pub struct Draft<I = Recording> {
    pub sample: Sample<I>,
    /// The kind, if the format says.
    pub kind: Option<Kind>,
    /// It was taken for text, though it has a label of one sign, or no label and no more ink than a sign.
    pub is_kind_in_doubt: bool,
    /// What the file says of the writer.
    pub attributes: Option<Arc<Attributes>>,
    pub cut: Option<Box<Cut>>,
    /// What the file calls the sample, if that is too common a name for an id.
    pub number: Option<u32>,
    /// The six hexadecimal digits that an id takes from the ink.
    pub id_suffix: u32,
    pub fingerprint: Fingerprint,
    /// Its file may have been handed in twice, so an earlier sample with its id and ink is the same sample.
    pub counts_once: bool,
}

impl<I> Draft<I> {
    pub fn new(sample: Sample<I>) -> Self {
        let (kind, is_kind_in_doubt, attributes, cut, number, id_suffix, fingerprint, counts_once) = Default::default();
        Self { sample, kind, is_kind_in_doubt, attributes, cut, number, id_suffix, fingerprint, counts_once }
    }

    pub fn map_ink<J>(self, change: impl FnOnce(I) -> J) -> Draft<J> {
        let Self { sample, kind, is_kind_in_doubt, attributes, cut, number, id_suffix, fingerprint, counts_once } =
            self;
        Draft {
            sample: sample.map_ink(change),
            kind,
            is_kind_in_doubt,
            attributes,
            cut,
            number,
            id_suffix,
            fingerprint,
            counts_once,
        }
    }
}

impl Draft {
    /// Appends a run of the pen, unless it has no points.
    pub fn add_run(&mut self, path: Stroke, pen_down: bool) {
        let Recording { strokes, hover, .. } = &mut self.sample.ink;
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
pub enum Item<I = Recording> {
    Draft(Draft<I>),
    BadSample { problem: Problem, id: Option<String> },
    BadFile(Problem),
}

impl<I> Item<I> {
    pub fn draft(&self) -> Option<&Draft<I>> {
        if let Self::Draft(draft) = self { Some(draft) } else { None }
    }

    pub fn draft_mut(&mut self) -> Option<&mut Draft<I>> {
        if let Self::Draft(draft) = self { Some(draft) } else { None }
    }

    /// What `change` makes of a draft; anything bad stays so.
    pub fn and_then<J>(self, change: impl FnOnce(Draft<I>) -> Item<J>) -> Item<J> {
        match self {
            Self::Draft(draft) => change(draft),
            Self::BadSample { problem, id } => Item::BadSample { problem, id },
            Self::BadFile(problem) => Item::BadFile(problem),
        }
    }
}

#[derive(Default)]
pub struct Findings {
    pub file: Arc<str>,
    pub items: Vec<Item>,
    pub warnings: Vec<Problem>,
    /// The other files that this one brought in.
    pub included: Vec<PathBuf>,
    /// Why the file was not read, if it does not look like data.
    pub passed_over: Option<String>,
    names: HashSet<Arc<str>>,
}

impl Findings {
    pub fn new(file: Arc<str>) -> Self {
        Self { file, ..Self::default() }
    }

    /// An empty draft that begins at `line`.
    pub fn draft(&self, line: u32) -> Draft {
        let origin = Location { file: self.file.clone(), line };
        Draft::new(Sample { origin, ..Sample::new(Recording::default()) })
    }

    pub fn add(&mut self, outcome: Result<Draft, Fault>) {
        self.add_with_id(outcome, None);
    }

    pub fn add_with_id(&mut self, outcome: Result<Draft, Fault>, id: Option<String>) {
        self.items.push(match outcome {
            Ok(mut draft) => {
                draft.sample.id = id.unwrap_or_default();
                draft.sample.ink.strokes.shrink_to_fit();
                draft.sample.ink.hover.shrink_to_fit();
                Item::Draft(draft)
            }
            Err(fault) => Item::BadSample { problem: fault.in_file(&self.file), id },
        });
    }

    pub fn warn(&mut self, line: u32, message: impl Into<Message>) {
        self.warnings.push(Fault::new(line, message).in_file(&self.file));
    }

    /// One shared copy of a name, with accents composed so that equal names are equal; nothing if it is empty.
    pub fn name(&mut self, text: &str) -> Option<Arc<str>> {
        let text = &*composed(text);
        if !text.is_empty() && !self.names.contains(text) {
            self.names.insert(text.into());
        }
        self.names.get(text).cloned()
    }
}

/// Where a sample was cut from a file of ink.
#[derive(Serialize, Deserialize)]
pub struct Cut {
    /// A hash of the file's path.
    pub file: u64,
    /// The line of the first component and the point in it; then the same for the last.
    pub ends: [(u32, usize); 2],
    /// A hash of all its parts.
    pub delineation: u64,
    pub level: Arc<str>,
    /// The kind that the level stands for, whatever the user overrides.
    pub kind: Option<Kind>,
    pub data_source: Option<Arc<str>>,
}

/// A name with its accents composed and its no-break spaces made plain, as every name that is read has them.
pub fn composed(name: &str) -> Cow<'_, str> {
    const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
    if name.is_ascii() || is_nfc(name) && !name.contains(NO_BREAK_SPACES) {
        return name.into();
    }
    name.replace(NO_BREAK_SPACES, " ").nfc().collect::<String>().into()
}
