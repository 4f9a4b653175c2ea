//! What annotations say. The standard leaves them open, so each corpus has its own names.

use std::borrow::Cow;
use std::sync::Arc;

use inkstyle_core::ink::{Attributes, Kind};

use super::quirks::{capture_day, without_item};
use crate::attributes::{self, ATTRIBUTE_PREFIX, plain_name};
use crate::draft::Findings;
use crate::kind;
use crate::points::positive;
use crate::xml::Element;

/// What holds for an element and, unless they say otherwise, for those within it.
#[derive(Clone, Default)]
pub struct Circumstances {
    pub writer: Option<Arc<str>>,
    pub session: Option<Arc<str>>,
    pub task: Option<Arc<str>>,
    pub rate: Option<f64>,
    /// The kind of all ink.
    pub content: Option<Kind>,
    pub attributes: Option<Arc<Attributes>>,
}

#[derive(Default)]
pub struct Annotations {
    pub id: Option<String>,
    pub label: Option<Arc<str>>,
    pub level: Option<Kind>,
    pub circumstances: Circumstances,
}

/// Sample after sample repeats its writer's attributes, which then need no second look.
#[derive(Default)]
pub struct LastAttributes {
    given: Vec<(String, String)>,
    usual: Option<Arc<Attributes>>,
}

impl LastAttributes {
    fn collect(&mut self, pairs: Vec<(&str, &str)>) -> Option<Arc<Attributes>> {
        if !self.given.iter().map(|(name, value)| (&**name, &**value)).eq(pairs.iter().copied()) {
            self.given = pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect();
            self.usual = attributes::collect(pairs);
        }
        self.usual.clone()
    }
}

impl Annotations {
    pub fn of(element: &Element, outer: &Circumstances, findings: &mut Findings, last: &mut LastAttributes) -> Self {
        let pairs = pairs(element);
        let mut own = Self { circumstances: outer.clone(), ..Self::default() };
        let mut personal = Vec::new();
        // In reverse, so that the first of two counts.
        for (name, value) in pairs.iter().rev().filter(|(_, value)| !value.is_empty()) {
            let around = &mut own.circumstances;
            if let Some(attribute) = name.strip_prefix(ATTRIBUTE_PREFIX) {
                personal.push((attribute, &**value));
                continue;
            }
            let mut plain = plain_name(name);
            plain.retain(|sign| sign != '_');
            match plain.as_str() {
                "id" | "sampleid" => own.id = Some(value.to_string()),
                "truth" | "tgtruth" | "groundtruth" | "label" | "normalizedlabel" | "transcription" | "literal" => {
                    own.label = findings.name(value);
                }
                "type" | "kind" | "level" => own.level = kind::of_level(value.trim_start_matches("ink")).or(own.level),
                "contentcategory" => around.content = kind::of_level(value),
                "writer" | "writerid" | "author" | "participant" | "subject" | "user" => {
                    around.writer = findings.name(value)
                }
                "session" | "date" => around.session = findings.name(value),
                "starttime" if value.contains('T') => {
                    around.session = value.split('T').next().and_then(|day| findings.name(day))
                }
                "task" => around.task = findings.name(value),
                "rate" | "samplerate" | "samplingrate" => around.rate = positive(value),
                "writingtype" => personal.push(("hand", value)),
                "devname" | "device" => personal.push(("device", value)),
                "nativelanguage" => personal.push(("native_language", value)),
                "age" | "sex" | "gender" | "hand" | "handedness" | "writinghand" | "dominanthand" | "country"
                | "job" => {
                    personal.push((name, value));
                }
                _ => {}
            }
        }
        let same_writer = outer.writer.is_none() || outer.writer == own.circumstances.writer;
        if !personal.is_empty() || !same_writer {
            let inherited = outer.attributes.iter().filter(|_| same_writer).flat_map(|all| all.iter());
            own.circumstances.attributes = last.collect(inherited.map(|(n, v)| (&**n, &**v)).chain(personal).collect());
        }
        own
    }
}

/// The names and values of an element's own annotations, in order.
fn pairs<'e>(element: &'e Element) -> Vec<(Cow<'e, str>, Cow<'e, str>)> {
    let text = |element: &'e Element| match element.attribute("space") {
        Some(space) if space == "preserve" => &*element.text,
        _ => element.text.trim(),
    };
    let mut pairs = Vec::new();
    for annotation in &element.children {
        let kind = || annotation.attribute("type").unwrap_or_default();
        match annotation.name() {
            "annotation" => pairs.push((kind(), text(annotation).into())),
            "annotationXML" if annotation.child("math").is_none() => {
                let describes_writer = kind().to_lowercase().contains("writer");
                pairs.extend(annotation.descendants().skip(1).map(|field| match field.name() {
                    // Office's level of analysis.
                    "context" => ("type".into(), field.attribute("type").unwrap_or_default()),
                    "captureTime" => ("date".into(), capture_day(field).unwrap_or_default().into()),
                    "name" | "id" if describes_writer => ("writer".into(), without_item(text(field)).into()),
                    name => (name.into(), text(field).into()),
                }));
            }
            _ => {}
        }
    }
    pairs
}
