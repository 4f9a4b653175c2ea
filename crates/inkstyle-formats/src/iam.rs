//! IAM-OnDB's whiteboard recordings: one text a file.

use inkstyle_core::ink::Kind;

use super::draft::Findings;
use super::fault::Fault;
use super::points::{Layout, not_a_number, number};
use super::xml::{self, Element};

pub fn read(text: &str, findings: &mut Findings) -> Result<(), Fault> {
    let root = xml::parse(text)?;
    let layout = Layout::of(["x", "y", "t"], "", 1.0).map_err(Fault::at(0))?;
    let mut draft = findings.draft(root.line);
    draft.kind = Some(Kind::Text);
    // Only the database's original files have these; its files of single lines do not.
    let writer = root.child("General").and_then(|general| general.child("Form")?.attribute("writerID"));
    draft.sample.writer = writer.and_then(|writer| findings.name(&writer)).unwrap_or_default();
    let transcription = root.child("Transcription").and_then(|transcription| transcription.child("Text"));
    draft.sample.label = transcription.and_then(|text| findings.name(text.text.trim()));
    for stroke in root.children.iter().filter(|set| set.name() == "StrokeSet").flat_map(|set| &set.children) {
        let points = stroke.children.iter().filter(|child| child.name() == "Point");
        let points: Vec<_> = points.map(point).collect::<Result<_, _>>()?;
        draft.add_run(layout.stroke(points.as_flattened()), true);
    }
    findings.add(Ok(draft));
    Ok(())
}

fn point(element: &Element) -> Result<[f64; 3], Fault> {
    let mut point = [f64::NAN; 3];
    for (name, value) in element.attributes() {
        if let Some(at) = ["x", "y", "time"].iter().position(|&known| known == name) {
            point[at] = number(value.trim()).ok_or_else(|| Fault::new(element.line, not_a_number(name, &value)))?;
        }
    }
    if point[0].is_nan() || point[1].is_nan() {
        Err(Fault::new(element.line, "a point lacks x or y"))
    } else {
        Ok(point)
    }
}
