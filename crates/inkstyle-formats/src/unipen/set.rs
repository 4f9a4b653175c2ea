//! Statements gathered into sets of numbered components, and the segments that index them.

use std::cell::OnceCell;
use std::rc::Rc;

use super::document::{Document, Statement};
use crate::fault::Fault;

/// The declarations that say something of a sample. The first four hold for one writer only.
const KEYWORDS: [&str; 16] = [
    "SEX",
    "AGE",
    "HAND",
    "SKILL",
    "STYLE",
    "COUNTRY",
    "WRITER_ID",
    "DATA_SOURCE",
    "DATE",
    "COORD",
    "HIERARCHY",
    "POINTS_PER_SECOND",
    "X_POINTS_PER_MM",
    "Y_POINTS_PER_MM",
    "X_POINTS_PER_INCH",
    "Y_POINTS_PER_INCH",
];
const PERSONAL: usize = 4;

/// The declarations in force at some point.
#[derive(Clone, Default, PartialEq)]
pub struct Header<'a>([Option<&'a str>; KEYWORDS.len()]);

impl<'a> Header<'a> {
    pub fn get(&self, keyword: &str) -> Option<&'a str> {
        self.0[KEYWORDS.iter().position(|&known| known == keyword)?]
    }

    /// Takes from `other` what is not declared here, from the keyword at `first` on.
    fn or(mut self, other: &Self, first: usize) -> Self {
        self.0.iter_mut().zip(other.0).skip(first).for_each(|(own, other)| *own = own.or(other));
        self
    }

    /// These declarations, made after the `earlier` ones.
    fn after(&self, earlier: &Self) -> Self {
        let writers = [self, earlier].map(|header| header.get("WRITER_ID"));
        let new_writer = matches!(writers, [Some(now), Some(before)] if now != before);
        self.clone().or(earlier, if new_writer { PERSONAL } else { 0 })
    }
}

/// A `.PEN_DOWN` or `.PEN_UP` with points.
pub struct Component<'a> {
    pub pen_down: bool,
    /// Its points: its own statement, and what follows each `.DT` within it.
    pub parts: Vec<Statement<'a>>,
    pub header: Rc<Header<'a>>,
    /// Parsed only if a segment needs them: a release's sections each index a part of the ink.
    pub values: OnceCell<Result<Vec<f64>, Fault>>,
}

pub struct Segment<'a> {
    pub statement: Statement<'a>,
    /// How many components precede it.
    pub position: usize,
    /// The comment right after it.
    pub comment: Option<&'a str>,
    /// What was declared between the last ink and it.
    recent: Header<'a>,
}

#[derive(Default)]
pub struct Set<'a> {
    pub components: Vec<Component<'a>>,
    pub segments: Vec<Segment<'a>>,
    /// The declarations in force at its end.
    pub last: Header<'a>,
}

impl<'a> Set<'a> {
    /// What holds for ink that starts at component `first`. Declarations may also follow the ink.
    pub fn header(&self, first: usize, segment: Option<&Segment<'a>>) -> Header<'a> {
        let at_ink = &self.components[first].header;
        let trailing = segment.filter(|segment| segment.position == self.components.len());
        let header = trailing.map_or_else(|| Header::clone(at_ink), |segment| segment.recent.after(at_ink));
        let same_writer = header.get("WRITER_ID").is_none_or(|writer| self.last.get("WRITER_ID") == Some(writer));
        header.or(&self.last, if same_writer { 0 } else { PERSONAL + 2 })
    }
}

pub fn sets(document: &Document) -> Vec<Set<'_>> {
    let (mut sets, mut set) = (Vec::new(), Set::default());
    let (mut settled, mut recent) = (Rc::new(Header::default()), Header::default());
    let mut follows_segment = false;
    // The state of the pen while points may follow, and whether it has a component yet.
    let mut pen: Option<(bool, bool)> = None;
    for mut statement in document.statements() {
        match statement.keyword {
            "PEN_DOWN" | "PEN_UP" => pen = Some((statement.keyword == "PEN_DOWN", false)),
            // The pen rested for so long; the stroke goes on.
            "DT" => {
                statement.argument =
                    statement.argument.trim_start().trim_start_matches(|sign: char| !sign.is_whitespace())
            }
            _ => pen = None,
        }
        if let Some((pen_down, is_begun)) = pen.as_mut().filter(|_| statement.argument.bytes().any(|byte| byte > b' '))
        {
            if !std::mem::replace(is_begun, true) {
                if recent.0.iter().any(Option::is_some) {
                    settled = Rc::new(std::mem::take(&mut recent).after(&settled));
                }
                set.components.push(Component {
                    pen_down: *pen_down,
                    parts: Vec::new(),
                    header: settled.clone(),
                    values: OnceCell::new(),
                });
            }
            set.components.last_mut().into_iter().for_each(|component| component.parts.push(statement));
        }
        match statement.keyword {
            "PEN_DOWN" | "PEN_UP" | "DT" => {}
            "SEGMENT" => {
                let position = set.components.len();
                set.segments.push(Segment { statement, position, comment: None, recent: recent.clone() });
            }
            "COMMENT" if follows_segment => {
                set.segments.last_mut().into_iter().for_each(|segment| segment.comment = Some(statement.argument));
            }
            // Segments may stand before the include whose set they index.
            "START_SET" if !set.components.is_empty() => {
                set.last = recent.after(&settled);
                sets.push(std::mem::take(&mut set));
            }
            keyword => {
                if let Some(at) = KEYWORDS.iter().position(|&known| known == keyword) {
                    let argument = statement.argument.trim();
                    let is_list = matches!(keyword, "COORD" | "HIERARCHY" | "DATA_SOURCE");
                    recent.0[at] = if is_list { Some(argument) } else { argument.lines().next().map(str::trim_end) };
                }
            }
        }
        follows_segment = statement.keyword == "SEGMENT";
    }
    set.last = recent.after(&settled);
    sets.push(set);
    sets
}

/// The writers' attributes that UNIPEN has keywords for.
pub const ATTRIBUTES: [(&str, &str); 7] = [
    ("source", "DATA_SOURCE"),
    ("sex", "SEX"),
    ("age", "AGE"),
    ("hand", "HAND"),
    ("skill", "SKILL"),
    ("style", "STYLE"),
    ("country", "COUNTRY"),
];
