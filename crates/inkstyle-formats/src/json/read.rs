use std::collections::BTreeMap;
use std::sync::Arc;

use inkstyle_core::base::Progress;
use inkstyle_core::ink::{Attributes, Channel, Hover, Kind, Stroke};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::values::{Run, Text};
use crate::contents::{Contents, LineCounter};
use crate::draft::{Draft, Findings, Item};
use crate::fault::{Fault, quoted};
use crate::{attributes, kind, limits, time};

#[derive(Deserialize)]
#[serde(expecting = "an object with \"strokes\"")]
struct Line<'a> {
    #[serde(borrow, alias = "key_id")]
    id: Option<Text<'a>>,
    writer: Option<Text<'a>>,
    kind: Option<Text<'a>>,
    label: Option<Text<'a>>,
    session: Option<Text<'a>>,
    task: Option<Text<'a>>,
    time_unit: Option<Text<'a>>,
    once: Option<&'a RawValue>,
    rate: Option<f64>,
    resolution: Option<[f64; 2]>,
    attributes: Option<&'a RawValue>,
    strokes: Option<Vec<Run>>,
    channels: Option<Vec<Channels>>,
    hover: Option<Vec<HoverRun>>,
    // QuickDraw's fields mean something only beside `drawing`.
    drawing: Option<Vec<Vec<Vec<f64>>>>,
    word: Option<&'a RawValue>,
}

type Channels = BTreeMap<String, Vec<Option<f64>>>;

#[derive(Deserialize)]
struct HoverRun {
    before: usize,
    points: Run,
    #[serde(default)]
    channels: Channels,
}

/// Whether the text starts as JSON, and has a list under one of the keys that hold ink.
pub fn recognises(head: &str) -> bool {
    let has_list =
        |key: &str| head.split(key).skip(1).any(|after| after.trim_start_matches([' ', '\t', ':']).starts_with('['));
    head.trim_start().starts_with(['{', '[']) && (has_list("\"strokes\"") || has_list("\"drawing\""))
}

pub fn read(mut source: Contents, findings: &mut Findings, progress: &dyn Progress) -> Result<(), Fault> {
    let (mut first_line, mut bad) = (1, 0);
    let mut block = source.next_lines()?;
    while let Some(text) = block.filter(|_| !progress.cancelled()) {
        if first_line == 1 && (text.trim_start().starts_with('[') || text.lines().next().map(str::trim) == Some("{")) {
            return Err(Fault::new(1, "this is one JSON document; expected JSON Lines, with one sample on each line"));
        }
        let lines: Vec<(&str, u32)> =
            text.lines().zip(first_line..=u32::MAX).filter(|(line, _)| !line.trim_ascii().is_empty()).collect();
        first_line = first_line.saturating_add(LineCounter::new(&text).line_at(text.len()) - 1);
        let parse = || lines.chunks(limits::BAD_LINES).try_for_each(|batch| add_batch(batch, &mut bad, findings));
        let (next, parsed) = rayon::join(|| source.next_lines(), parse);
        parsed?;
        block = next?;
    }
    Ok(())
}

/// Gives up on a file that is mostly `bad` lines, whose list of faults would outgrow the file itself.
fn add_batch(lines: &[(&str, u32)], bad: &mut usize, findings: &mut Findings) -> Result<(), Fault> {
    let parts: Vec<_> = lines.par_chunks(128).map(|lines| read_lines(lines, &findings.file)).collect();
    for part in parts {
        *bad += part.items.iter().filter(|item| item.draft().is_none()).count();
        findings.items.extend(part.items);
    }
    let gives_up = *bad >= limits::BAD_LINES && 2 * *bad > findings.items.len();
    match findings.items.iter().take_while(|_| gives_up).find(|item| item.draft().is_none()) {
        Some(Item::BadSample { problem, .. }) => {
            Err(Fault::new(problem.location.line, format!("{}; most other lines are bad too", problem.message.text)))
        }
        _ => Ok(()),
    }
}

fn read_lines(lines: &[(&str, u32)], file: &Arc<str>) -> Findings {
    let mut findings = Findings::new(file.clone());
    let mut known = BTreeMap::new();
    for &(text, number) in lines {
        // Files that were joined end to end keep their byte-order marks.
        let text = text.trim().trim_start_matches('\u{feff}');
        if text.is_empty() {
            continue;
        }
        let (id, outcome) = match serde_json::from_str::<Line>(text) {
            Ok(mut line) => (line.id.take(), draft(line, number, &mut known, &mut findings)),
            Err(cause) => (id_of_bad_line(text), Err(explained(&cause, text))),
        };
        findings.add_with_id(outcome.map_err(Fault::at(number)), id.map(|id| id.0.into()));
    }
    findings
}

fn id_of_bad_line(text: &str) -> Option<Text<'_>> {
    #[derive(Deserialize)]
    struct Identified<'a> {
        #[serde(borrow)]
        id: Text<'a>,
    }
    serde_json::from_str::<Identified>(text).ok().map(|line| line.id)
}

fn explained(cause: &serde_json::Error, line: &str) -> String {
    let found = line.get(cause.column().saturating_sub(1)..).unwrap_or("");
    if let Some(word) = ["NaN", "Infinity"].iter().find(|&word| found.starts_with(word)) {
        return format!("found {word} at column {}, expected a number, or null for an unknown time", cause.column());
    }
    if cause.is_eof() {
        return "the line is cut short".into();
    }
    let message = cause.to_string().replace("f64", "a number");
    let message: String = message.split(" at line ").next().unwrap_or_default().chars().take(200).collect();
    format!("{message}, at column {}", cause.column())
}

fn draft<'a>(
    line: Line<'a>,
    number: u32,
    known: &mut BTreeMap<&'a str, Option<Arc<Attributes>>>,
    findings: &mut Findings,
) -> Result<Draft, String> {
    let mut draft = findings.draft(number);
    let mut name = |text: Option<Text>| findings.name(&text?.0);
    let sample = &mut draft.sample;
    sample.writer = name(line.writer).unwrap_or_default();
    [sample.label, sample.session, sample.task] = [line.label, line.session, line.task].map(&mut name);
    (sample.ink.rate, sample.ink.resolution) = (line.rate, line.resolution);
    draft.counts_once = line.once.is_some_and(|value| value.get() == "true");
    draft.kind = line.kind.map(|Text(name)| kind::named(&name)).transpose()?;
    if let Some(raw) = line.attributes.map(RawValue::get) {
        if !known.contains_key(raw) {
            known.insert(raw, writer_attributes(raw)?);
        }
        draft.attributes = known[raw].clone();
    }
    match (line.strokes, line.drawing) {
        (Some(strokes), _) => {
            let mut channels = line.channels.into_iter().flatten();
            for Run(stroke) in strokes {
                draft.add_run(with_channels(stroke, channels.next().unwrap_or_default(), findings)?, true);
            }
        }
        (None, Some(drawing)) => {
            sample.label = name(line.word.and_then(|word| serde_json::from_str(word.get()).ok()));
            draft.kind = Some(Kind::Character);
            for axes in drawing {
                draft.add_run(quickdraw_stroke(&axes)?, true);
            }
        }
        (None, None) => return Err("the line has no \"strokes\"".into()),
    }
    for HoverRun { before, points: Run(path), channels } in line.hover.into_iter().flatten() {
        let (before, path) = (before.min(draft.sample.ink.strokes.len()), with_channels(path, channels, findings)?);
        draft.sample.ink.hover.extend((!path.points.is_empty()).then_some(Hover { before, path }));
    }
    draft.sample.ink.hover.sort_by_key(|hover| hover.before);
    let ticks = |Text(unit)| {
        time::ticks(&unit).ok_or_else(|| format!("time_unit is {}, expected s, ms, us or ns", quoted(&unit)))
    };
    time::make_seconds(&mut draft.sample.ink, line.time_unit.map(ticks).transpose()?);
    Ok(draft)
}

fn writer_attributes(raw: &str) -> Result<Option<Arc<Attributes>>, String> {
    let pairs: BTreeMap<String, Option<Text>> =
        serde_json::from_str(raw).map_err(|_| "\"attributes\" must be an object of texts and numbers")?;
    if pairs.len() > limits::TABLE_COLUMNS {
        return Err(format!("there are more attributes than the limit of {}", limits::TABLE_COLUMNS));
    }
    let names = attributes::distinct_names(&Vec::from_iter(pairs.keys().map(String::as_str)));
    Ok(attributes::collect(
        names.iter().zip(pairs.values()).filter_map(|(name, value)| Some((name.as_str(), &*value.as_ref()?.0))),
    ))
}

fn with_channels(mut stroke: Stroke, channels: Channels, findings: &mut Findings) -> Result<Stroke, String> {
    for (name, values) in channels {
        if values.len() != stroke.points.len() {
            return Err(format!("the channel {} must have one value for each point of its stroke", quoted(&name)));
        }
        let values = values.iter().map(|value| value.unwrap_or(f64::NAN)).collect();
        stroke.channels.push(Channel { name: findings.name(&name).unwrap_or_default(), values });
    }
    Ok(stroke)
}

/// QuickDraw lists all x, then all y, then in its raw files all milliseconds.
fn quickdraw_stroke(axes: &[Vec<f64>]) -> Result<Stroke, String> {
    match axes {
        [x, y, times @ ..] if times.len() < 2 && axes.iter().all(|axis| axis.len() == x.len()) => Ok(Stroke {
            times: times.first().map_or_else(Vec::new, |times| times.iter().map(|time| time / 1000.0).collect()),
            ..Stroke::new(x.iter().zip(y).map(|(&x, &y)| [x, y]).collect())
        }),
        _ => Err("a stroke of \"drawing\" must be two or three lists of one length".into()),
    }
}
