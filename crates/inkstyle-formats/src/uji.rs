//! UJI Pen Characters, version 2: `WORD label writer-session`, `NUMSTROKES n`, then `POINTS n # x y ...` for each.

use inkstyle_core::ink::{Kind, Stroke};

use super::draft::{Draft, Findings};
use super::fault::{Fault, quoted};
use super::points::push_numbers;

fn statements(text: &str) -> impl Iterator<Item = (&str, u32)> {
    text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with("//"))
}

pub fn recognises(head: &str) -> bool {
    let mut lines = statements(head);
    ["WORD ", "NUMSTROKES "].iter().all(|keyword| lines.next().is_some_and(|(line, _)| line.starts_with(keyword)))
}

pub fn read(text: &str, findings: &mut Findings) {
    let lines: Vec<_> = statements(text).collect();
    for lines in lines.chunk_by(|_, (next, _)| !next.starts_with("WORD ")) {
        let outcome = character(lines, findings);
        findings.add(outcome);
    }
}

fn character(lines: &[(&str, u32)], findings: &mut Findings) -> Result<Draft, Fault> {
    let (heading, first) = lines[0];
    let ["WORD", label, sitting] = heading.split_ascii_whitespace().collect::<Vec<_>>()[..] else {
        return Err(Fault::new(first, format!("found {}, expected WORD, a label and a writer", quoted(heading))));
    };
    let (writer, session) = sitting.rsplit_once('-').unwrap_or((sitting, ""));
    let mut draft = findings.draft(first);
    draft.kind = Some(Kind::Character);
    draft.sample.writer = findings.name(writer).unwrap_or_default();
    [draft.sample.label, draft.sample.session] = [label, session].map(|name| findings.name(name));
    let count = |text: &str, keyword: &str| text.strip_prefix(keyword)?.trim().parse::<usize>().ok();
    if lines.get(1).and_then(|(line, _)| count(line, "NUMSTROKES")).is_none_or(|strokes| strokes != lines.len() - 2) {
        return Err(Fault::new(first, "the character does not have the strokes that NUMSTROKES must declare"));
    }
    let mut values = Vec::new();
    for &(line, number) in &lines[2..] {
        let (declared, points) = line.split_once('#').unwrap_or((line, ""));
        values.clear();
        push_numbers(points, &mut values).map_err(|(_, message)| Fault::new(number, message))?;
        match values.as_chunks() {
            (points, []) if count(declared, "POINTS") == Some(points.len()) => {
                draft.add_run(Stroke::new(points.into()), true)
            }
            _ => return Err(Fault::new(number, "the stroke does not have the points that POINTS must declare")),
        }
    }
    Ok(draft)
}
