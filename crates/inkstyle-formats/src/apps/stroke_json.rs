//! The strokes that signature_pad and MyScript give as JSON. Each document in a file is one sample.

use serde::Deserialize;

use super::erasing::{Page, Point};
use crate::draft::Findings;
use crate::fault::Fault;
use crate::limits;

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a list of strokes, each with its points, as signature_pad and MyScript give them"
)]
enum Document {
    List(Vec<Stroke>),
    Named {
        strokes: Vec<Stroke>,
    },
    Groups {
        #[serde(rename = "strokeGroups")]
        groups: Vec<Document>,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Stroke {
    /// signature_pad 2.
    Bare(Vec<Place>),
    Points {
        #[serde(alias = "pointers")]
        points: Vec<Place>,
        #[serde(rename = "compositeOperation")]
        blending: Option<String>,
        #[serde(rename = "maxWidth")]
        radius: Option<f64>,
    },
    /// MyScript's requests.
    Axes {
        x: Vec<f64>,
        y: Vec<f64>,
        #[serde(default)]
        t: Vec<f64>,
        #[serde(default)]
        p: Vec<f64>,
    },
}

#[derive(Deserialize)]
struct Place {
    x: f64,
    y: f64,
    #[serde(alias = "time")]
    t: Option<f64>,
    #[serde(alias = "pressure")]
    p: Option<f64>,
}

/// Whether the text starts as JSON whose strokes or points are objects with an x. A flat list of points is not: it has
/// no strokes, and may be many samples.
pub fn recognises(head: &str) -> bool {
    let start: String = head.trim_start().chars().take(4096).filter(|sign| !sign.is_whitespace()).collect();
    let has_objects = ["\"points\":[{", "\"pointers\":[{", "\"strokes\":[{"].iter().any(|list| start.contains(list));
    start.starts_with(['[', '{']) && start.contains("\"x\":") && (has_objects || start.starts_with("[[{"))
}

pub fn read(text: &str, findings: &mut Findings) -> Result<(), Fault> {
    if text.len() > limits::LINE_BYTES {
        return Err(Fault::new(0, format!("is a JSON document past the limit of {} MiB", limits::LINE_BYTES >> 20)));
    }
    for document in serde_json::Deserializer::from_str(text).into_iter::<Document>() {
        let mut page = Page::default();
        draw(document.map_err(|cause| Fault::new(cause.line() as u32, cause.to_string()))?, &mut page)?;
        page.add_to(findings, 0, None);
    }
    Ok(())
}

fn draw(document: Document, page: &mut Page) -> Result<(), Fault> {
    let points = |places: Vec<Place>| -> Vec<Point> {
        places.into_iter().map(|Place { x, y, t, p }| [x, y, t.unwrap_or(f64::NAN), p.unwrap_or(f64::NAN)]).collect()
    };
    let strokes = match document {
        Document::List(strokes) | Document::Named { strokes } => strokes,
        Document::Groups { groups } => return groups.into_iter().try_for_each(|group| draw(group, page)),
    };
    for stroke in strokes {
        match stroke {
            Stroke::Points { points: places, blending: Some(blending), radius } if blending == "destination-out" => {
                page.erase_along(&points(places), 2.0 * radius.unwrap_or(1.0))?;
            }
            Stroke::Bare(places) | Stroke::Points { points: places, .. } => page.draw(points(places)),
            Stroke::Axes { x, y, .. } if x.len() != y.len() => {
                return Err(Fault::new(0, "a stroke's x and y differ in length"));
            }
            Stroke::Axes { x, y, t, p } => {
                page.draw(
                    (0..x.len())
                        .map(|at| [&x, &y, &t, &p].map(|axis| axis.get(at).copied().unwrap_or(f64::NAN)))
                        .collect(),
                );
            }
        }
    }
    Ok(())
}
