//! Segments to samples.

use std::sync::Arc;

use inkstyle_core::base::counted;
use inkstyle_core::ink::{Attributes, Kind};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ATTRIBUTES;
use super::document::{Document, Statement};
use super::quirks::pendigits_writer;
use super::set::{Component, Header, Segment, Set, sets};
use crate::contents::LineCounter;
use crate::draft::{Cut, Draft, Findings};
use crate::fault::{Fault, quoted};
use crate::limits::Budget;
use crate::points::{Layout, negate_y, positive, push_numbers};
use crate::sources::InputFile;
use crate::{Source, attributes, kind};

/// A component and a point in it.
type Place = (usize, usize);

pub fn read(source: &dyn Source, file: &InputFile, text: String, findings: &mut Findings) -> Result<(), Fault> {
    let document = Document::load(source, file, text)?;
    findings.included = document.files[1..].iter().map(|file| file.identity.clone()).collect();
    let sets = sets(&document);
    let budget = Budget::for_bytes(document.bytes);
    let mut reader = Reader { file_name: file.name(), findings, budget, described: None, lacks_ink: false };
    let segmented = sets.iter().any(|set| !set.segments.is_empty());
    for set in &sets {
        let has_writing = set.segments.iter().any(|segment| kind::of_level(level_of(segment)).is_some());
        let is_sample = |&index: &usize| !is_part_of_a_sample(level_of(&set.segments[index]), &set.last, has_writing);
        match segmented {
            true => (0..set.segments.len()).filter(is_sample).try_for_each(|index| reader.add_segment(set, index))?,
            false => reader.add_unsegmented(set),
        }
    }
    if let Some(missing) = document.missing_includes.first().filter(|_| reader.lacks_ink) {
        let line = if missing.location.file == findings.file { missing.location.line } else { 0 };
        return Err(Fault::new(line, format!("{}, and the segments need its ink", missing.message)));
    }
    if !findings.items.is_empty() {
        findings.warnings.extend(document.missing_includes.iter().cloned());
    }
    Ok(())
}

struct Reader<'a, 'f> {
    file_name: String,
    findings: &'f mut Findings,
    budget: Budget,
    /// The last header used, and what it says; neighbouring samples share it.
    described: Option<(Header<'a>, Description)>,
    /// A segment points past the ink.
    lacks_ink: bool,
}

struct Description {
    layout: Result<Layout, String>,
    attributes: Option<Arc<Attributes>>,
}

impl<'a> Reader<'a, '_> {
    fn add_unsegmented(&mut self, set: &Set<'a>) {
        let owner = |component: &Component<'a>| (component.header.get("WRITER_ID"), component.header.get("DATE"));
        let mut first = 0;
        for run in set.components.chunk_by(|a, b| owner(a) == owner(b)) {
            let whole = [[(first, 0), (first + run.len() - 1, usize::MAX)]];
            let outcome = self.cut(set, &whole, None, "", 0);
            self.findings.add(outcome);
            self.findings.warn(0, "there is no .SEGMENT, so all of a writer's ink was taken for one sample");
            first += run.len();
        }
    }

    fn add_segment(&mut self, set: &Set<'a>, index: usize) -> Result<(), Fault> {
        let segment = &set.segments[index];
        let Statement { argument, file, line, .. } = segment.statement;
        let (words, label) = argument.split_once('"').unwrap_or((argument, ""));
        let mut words = words.split_whitespace();
        let (level, delineation) = (words.next().unwrap_or(""), words.next().unwrap_or("?"));

        let label = words.nth(1).map_or_else(|| unescaped(label), String::from);
        let outcome = self.ranges(set, index, delineation).map_err(Fault::at(line)).and_then(|ranges| {
            let mut draft = self.cut(set, &ranges, Some(segment), level, line)?;
            draft.sample.origin.file = file.name.clone();
            draft.sample.label = self.findings.name(&label);
            if let Some(number) = pendigits_writer(segment, &label).filter(|_| draft.sample.writer.is_empty()) {
                draft.sample.writer = self.findings.name(&format!("{}-{number}", self.file_name)).unwrap_or_default();
            }
            Ok(draft)
        });
        match outcome {
            Err(fault) if self.budget.is_spent() => return Err(fault),
            Err(fault) if file.name != self.findings.file => {
                self.findings.add(Err(Fault::new(0, fault.in_file(&file.name).to_string())));
            }
            outcome => self.findings.add(outcome),
        }
        Ok(())
    }

    /// The first and last place of each part of a delineation such as `1:40-3,5`.
    fn ranges(&mut self, set: &Set, index: usize, delineation: &str) -> Result<Vec<[Place; 2]>, String> {
        let ranges = match delineation {
            "?" => implied_range(set, index).map(|range| vec![range]),
            _ => delineation
                .split(',')
                .filter(|part| !part.is_empty())
                .map(|part| range(part, set.components.len()))
                .collect(),
        };
        let shown = quoted(delineation);
        let ranges = ranges.filter(|ranges| !ranges.is_empty());
        let ranges = ranges.ok_or_else(|| format!("the delineation is {shown}, expected components such as 3-5,8"))?;
        if ranges.iter().any(|[_, last]| last.0 >= set.components.len()) {
            self.lacks_ink = true;
            let held = counted(set.components.len(), "component");
            return Err(format!("the segment {shown} points past the ink, which has {held}, counted from 0"));
        }
        Ok(ranges)
    }

    fn cut(
        &mut self,
        set: &Set<'a>,
        ranges: &[[Place; 2]],
        segment: Option<&Segment<'a>>,
        level: &str,
        line: u32,
    ) -> Result<Draft, Fault> {
        let header = set.header(ranges[0][0].0, segment);
        let mut draft = self.findings.draft(line);
        let sample = &mut draft.sample;
        sample.writer =
            header.get("WRITER_ID").filter(|&id| id != "?").and_then(|id| self.findings.name(id)).unwrap_or_default();
        sample.session = header.get("DATE").and_then(session).and_then(|date| self.findings.name(&date));
        sample.ink.rate = header.get("POINTS_PER_SECOND").and_then(positive);
        sample.ink.resolution = resolution(&header);
        draft.kind = kind::of_level(level);

        self.described.take_if(|(known, _)| *known != header);
        let (_, description) = self.described.get_or_insert_with(|| (header.clone(), describe(&header)));
        let layout = description.layout.as_ref().map_err(|message| Fault::new(line, message.as_str()))?;
        draft.attributes = description.attributes.clone();

        let (mut delineation, mut ends) = (0, [(u32::MAX, 0), (0, 0)]);
        for &[first, last] in ranges {
            for (index, component) in set.components.iter().enumerate().take(last.0 + 1).skip(first.0) {
                let values = values(component, layout.width, line, segment)?;
                let count = values.len() / layout.width;
                let end = if index == last.0 { last.1.saturating_add(1).min(count) } else { count };
                let start = if index == first.0 { first.1.min(end) } else { 0 };
                let values = &values[start * layout.width..end * layout.width];
                self.budget.spend(values.len()).map_err(Fault::at(line))?;
                draft.add_run(layout.stroke(values), component.pen_down);
                let at = component.parts[0].line;
                ends = [ends[0].min((at, start)), ends[1].max((at, end))];
                let part = [component.parts[0].file.key, at.into(), start as u64, end as u64];
                delineation = xxh3_64_with_seed(part.map(u64::to_le_bytes).as_flattened(), delineation);
            }
        }
        negate_y(&mut draft.sample.ink);
        let data_source = draft.attributes.as_ref().and_then(|known| self.findings.name(known.get("source")?));
        let (file, level) =
            (set.components[ranges[0][0].0].parts[0].file.key, self.findings.name(level).unwrap_or_default());
        draft.cut = Some(Box::new(Cut { file, ends, delineation, level, kind: draft.kind, data_source }));
        Ok(draft)
    }
}

fn describe(header: &Header) -> Description {
    Description {
        layout: Layout::of(header.get("COORD").unwrap_or("X Y").split_whitespace(), "P", 1000.0),
        attributes: attributes::collect(
            ATTRIBUTES.into_iter().filter_map(|(name, keyword)| Some((name, header.get(keyword)?))),
        ),
    }
}

/// A component's numbers. A fault in another file than the segment's is named from the segment's `line`.
fn values<'c>(
    component: &'c Component,
    width: usize,
    line: u32,
    segment: Option<&Segment>,
) -> Result<&'c [f64], Fault> {
    let Statement { argument, file, line: first_line, .. } = component.parts[0];
    let parse = || {
        let mut values = Vec::with_capacity(argument.len() / 4);
        for &Statement { argument, line, .. } in &component.parts {
            let at = |offset| line + LineCounter::new(argument).line_at(offset) - 1;
            push_numbers(argument, &mut values).map_err(|(offset, message)| Fault::new(at(offset), message))?;
        }
        Ok(values)
    };
    let fault = match component.values.get_or_init(parse) {
        // Lines that all hold another count than declared would be misread as other points.
        Ok(values) if values.len() % width == 0 && first_line_fits(argument, width) => return Ok(values),
        Ok(_) => Fault::new(first_line, format!("the points do not have the {width} values that .COORD declares")),
        Err(fault) => fault.clone(),
    };
    match segment.is_none_or(|segment| segment.statement.file.key == file.key) {
        true => Err(fault),
        false => Err(Fault::new(line, fault.in_file(&file.name).to_string())),
    }
}

fn first_line_fits(points: &str, width: usize) -> bool {
    let count = points.trim_start().lines().next().unwrap_or("").split_ascii_whitespace().count();
    count == 1 || count.is_multiple_of(width)
}

/// An end that is left out is that of the set, which has so many `components`.
fn range(part: &str, components: usize) -> Option<[Place; 2]> {
    let place = |text: &str, default: usize| match text.split_once(':') {
        Some((component, point)) => Some((component.parse().ok()?, point.parse().ok()?)),
        None => Some((text.parse().ok()?, default)),
    };
    let (first, last) = part.split_once('-').unwrap_or((part, part));
    let first = if first.is_empty() { (0, 0) } else { place(first, 0)? };
    let last = if last.is_empty() {
        (components.saturating_sub(1).max(first.0), usize::MAX)
    } else {
        place(last, usize::MAX)?
    };
    Some([first, last]).filter(|[first, last]| first.0 <= last.0)
}

/// Without a delineation, a segment is the ink up to the next of its level; or from the last, if segments follow ink.
fn implied_range(set: &Set, index: usize) -> Option<[Place; 2]> {
    let own = &set.segments[index];
    let same = |segment: &&Segment| level_of(segment) == level_of(own);
    let (start, end) = if set.segments.last()?.position == set.components.len() {
        (set.segments[..index].iter().rev().find(same).map_or(0, |before| before.position), own.position)
    } else {
        (own.position, set.segments[index + 1..].iter().find(same).map_or(set.components.len(), |next| next.position))
    };
    (start < end).then(|| [(start, 0), (end - 1, usize::MAX)])
}

fn level_of<'a>(segment: &Segment<'a>) -> &'a str {
    segment.statement.argument.split_whitespace().next().unwrap_or_default()
}

/// Whether a level lies below characters, or is that of strokes in a set that also has words or characters.
fn is_part_of_a_sample(level: &str, header: &Header, has_writing: bool) -> bool {
    let levels = header.get("HIERARCHY").unwrap_or("").split_whitespace().take(32);
    let mut below = levels.skip_while(|&name| kind::of_level(name) != Some(Kind::Character));
    let is_stroke =
        ["STROKE", "COMPONENT", "DIACRITICAL", "LIGATURE"].iter().any(|name| name.eq_ignore_ascii_case(level));
    kind::of_level(level).is_none() && (has_writing && is_stroke || below.any(|name| name == level))
}

/// A label, from after its opening quote. The last quote closes it, for inner ones are not always escaped.
fn unescaped(text: &str) -> String {
    let mut signs = text.rsplit_once('"').map_or(text.trim_end(), |(label, _)| label).chars().peekable();
    let mut label = String::new();
    while let Some(sign) = signs.next() {
        match (sign, signs.next_if(|next| sign == '\\' && "\"\\tn ".contains(*next))) {
            (_, Some('t')) => label.push('\t'),
            (_, Some('n')) => label.push('\n'),
            (_, Some(escaped)) => label.push(escaped),
            ('\r', None) => {}
            ('\n' | '\t', None) => label.push(' '),
            (sign, None) => label.push(sign),
        }
    }
    label
}

/// `month day year` as `1994-06-28`, so that one day has one spelling; any other form as it is.
pub fn session(date: &str) -> Option<String> {
    let numbers: Result<Vec<u32>, _> = date.split_whitespace().map(str::parse).collect();
    match numbers.as_deref() {
        Ok(&[month @ 1..=12, day @ 1..=31, year]) => {
            let century = if year < 70 { 2000 } else { 1900 * u32::from(year < 200) };
            Some(format!("{}-{month:02}-{day:02}", year + century))
        }
        _ => date.contains(char::is_alphanumeric).then(|| date.into()),
    }
}

fn resolution(header: &Header) -> Option<[f64; 2]> {
    let value = |keyword: &str| header.get(keyword).and_then(positive);
    let per_mm = |mm, inch| value(mm).or_else(|| Some(value(inch)? / 25.4));
    Some([per_mm("X_POINTS_PER_MM", "X_POINTS_PER_INCH")?, per_mm("Y_POINTS_PER_MM", "Y_POINTS_PER_INCH")?])
}
