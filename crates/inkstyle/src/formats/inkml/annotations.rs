//! What annotations say. The standard leaves them open, so each corpus has its own names.

use std::sync::Arc;

use crate::formats::attributes::{self, plain_name};
use crate::formats::draft::Findings;
use crate::formats::kind;
use crate::formats::points::positive;
use crate::formats::xml::Element;
use crate::ink::{Attributes, Kind};

/// Marks an annotation as an attribute of the writer, whatever its name.
pub const ATTRIBUTE_PREFIX: &str = "writer:";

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

impl Annotations {
    pub fn of(element: &Element, outer: &Circumstances, findings: &mut Findings) -> Self {
        let pairs = pairs(element);
        let mut own = Self { circumstances: outer.clone(), ..Self::default() };
        let mut personal = Vec::new();
        // In reverse, so that the first of two counts.
        for (name, value) in pairs.iter().rev().filter(|(_, value)| !value.is_empty()) {
            let around = &mut own.circumstances;
            match plain_name(name).replace('_', "").as_str() {
                _ if name.starts_with(ATTRIBUTE_PREFIX) => personal.push((&name[ATTRIBUTE_PREFIX.len()..], &**value)),
                "id" | "sampleid" => own.id = Some(value.clone()),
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
            own.circumstances.attributes = attributes::collect(inherited.map(|(n, v)| (&**n, &**v)).chain(personal));
        }
        own
    }
}

/// The names and values of an element's own annotations, in order.
fn pairs(element: &Element) -> Vec<(String, String)> {
    let text = |element: &Element| match element.attribute("space") {
        Some(space) if space == "preserve" => element.text.to_string(),
        _ => element.text.trim().into(),
    };
    let mut pairs = Vec::new();
    for annotation in &element.children {
        let kind = || annotation.attribute("type").unwrap_or_default();
        match annotation.name() {
            "annotation" => pairs.push((kind().into(), text(annotation))),
            "annotationXML" if annotation.child("math").is_none() => {
                let describes_writer = kind().to_lowercase().contains("writer");
                pairs.extend(annotation.descendants().skip(1).map(|field| match field.name() {
                    // Office's level of analysis.
                    "context" => ("type".into(), field.attribute("type").unwrap_or_default().into()),
                    "name" | "id" if describes_writer => ("writer".into(), without_item(&text(field)).into()),
                    name => (name.into(), text(field)),
                }));
            }
            _ => {}
        }
    }
    pairs
}

/// ImadocSen names its writers anew in each file, as `writer3-sentence12`.
fn without_item(name: &str) -> &str {
    name.rsplit_once("-sentence").filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(writer, _)| writer)
}
