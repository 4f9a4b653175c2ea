//! Ink, with who wrote it and what it says.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Channel, Hover, Ink, Kind, Recording, Stroke};
use crate::base::Location;

/// One character, word, line or page by one writer.
///
/// It cannot be made without [`Ink`], which is checked when it is made. `I` is something else only while a file is
/// read, or where the ink stays in another process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample<I = Ink> {
    /// The id given in the file, or else one that stays the same when other files are added.
    pub id: String,
    /// Who wrote it.
    pub writer: Arc<str>,
    /// Character or text.
    pub kind: Kind,
    /// The class of a character, or the transcription of a text.
    pub label: Option<Arc<str>>,
    /// The sitting.
    pub session: Option<Arc<str>>,
    /// What the writer was asked to do.
    pub task: Option<Arc<str>>,
    /// The sample that this one was cut from.
    pub parent: Option<Box<Parent>>,
    /// Where it was read.
    pub origin: Location,
    /// What the pen did.
    #[serde(flatten)]
    pub ink: I,
}

/// Where a sample lies in the one that it was cut from, as a word does in its page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parent {
    /// The whole sample's id.
    pub id: String,
    /// One for each stroke of the part.
    pub spans: Vec<Span>,
    /// For a letter, where it stood.
    #[serde(default)]
    pub place: Option<LetterPlace>,
}

/// Where a letter stood in the word that it was cut from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LetterPlace {
    /// The word.
    pub word: Arc<str>,
    /// Its place among the word's letters, from 0.
    pub position: usize,
    /// The letters before and after it in the word.
    pub neighbours: [Option<Arc<str>>; 2],
}

/// Consecutive points of one stroke.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The stroke's index.
    pub stroke: usize,
    /// The points' indices.
    pub points: Range<usize>,
}

impl<I> Sample<I> {
    /// Text of which only the ink is known.
    pub fn new(ink: I) -> Self {
        let (id, writer, kind, label, session, task, parent, origin) = Default::default();
        Self { id, writer, kind, label, session, task, parent, origin, ink }
    }

    /// The class, if this is a labelled character.
    pub fn class(&self) -> Option<&Arc<str>> {
        self.label.as_ref().filter(|_| self.kind == Kind::Character)
    }

    /// The writer, unless that is only what ink from memory or from a pipe is called.
    pub fn named_writer(&self) -> Option<&Arc<str>> {
        Some(&self.writer).filter(|writer| !["", "ink", "stdin"].contains(&&***writer))
    }

    /// The same sample with its ink in another form.
    pub fn map_ink<J>(self, change: impl FnOnce(I) -> J) -> Sample<J> {
        let Self { id, writer, kind, label, session, task, parent, origin, ink } = self;
        Sample { id, writer, kind, label, session, task, parent, origin, ink: change(ink) }
    }
}

impl Sample {
    /// Some of the ink as a text without a label, with the hover inside it. It has this sample's id, and names it as
    /// its parent. `None` if there is no span, or if one is empty or lies outside the ink.
    pub fn part(&self, spans: Vec<Span>) -> Option<Self> {
        let cut = |Span { stroke, points }: &Span| {
            let stroke = self.ink.strokes.get(*stroke)?;
            let slice = |values: &[f64]| values.get(points.clone()).unwrap_or_default().to_vec();
            let channel = |channel: &Channel| Channel { name: channel.name.clone(), values: slice(&channel.values) };
            Some(Stroke {
                points: stroke.points.get(points.clone()).filter(|points| !points.is_empty())?.to_vec(),
                times: slice(&stroke.times),
                pressures: slice(&stroke.pressures),
                channels: stroke.channels.iter().map(channel).collect(),
            })
        };
        let hover_before = |(index, span): (usize, &Span)| {
            let from = self.ink.hover.partition_point(|hover| hover.before < span.stroke);
            let before = (span.points.start == 0).then_some(span.stroke);
            let hovers = self.ink.hover[from..].iter().take_while(move |hover| Some(hover.before) == before);
            hovers.map(move |hover| Hover { before: index, path: hover.path.clone() })
        };
        let strokes = spans.iter().map(cut).collect::<Option<Vec<_>>>().filter(|strokes| !strokes.is_empty())?;
        let hover = spans.iter().enumerate().skip(1).flat_map(hover_before).collect();
        Some(Self {
            id: self.id.clone(),
            writer: self.writer.clone(),
            session: self.session.clone(),
            task: self.task.clone(),
            origin: self.origin.clone(),
            parent: Some(Box::new(Parent { id: self.id.clone(), spans, place: None })),
            ..Self::new(Ink::trusted(Recording {
                strokes,
                hover,
                rate: self.ink.rate,
                resolution: self.ink.resolution,
            }))
        })
    }
}

/// The one way to pass samples: a corpus, a slice, an array, a vector or an iterator, as long as it lends them.
pub trait Samples<'a> {
    /// The samples in order.
    fn listed(self) -> Vec<&'a Sample>;
}

impl<'a, T: IntoIterator<Item: Into<&'a Sample>>> Samples<'a> for T {
    fn listed(self) -> Vec<&'a Sample> {
        self.into_iter().map(Into::into).collect()
    }
}

impl<'a> From<&&'a Sample> for &'a Sample {
    fn from(sample: &&'a Sample) -> Self {
        sample
    }
}
