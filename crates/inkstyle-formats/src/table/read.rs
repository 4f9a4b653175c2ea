//! From a table's rows to samples: gather the rows by sample, mend what saving did to them, and make drafts.

use std::collections::HashSet;

use inkstyle_core::base::{Message, Setting};
use inkstyle_core::ink::Kind;

use super::PointTable;
use super::cell::{is_missing, is_missing_name};
use super::columns::{ATTRIBUTES, Columns};
use super::find::{check_header, find, recognises};
use super::gather::{Gathered, Gatherer, PRESSURE, TIME};
use super::order::{sort_by_number, sort_by_time};
use super::row::{FrameRow, Row};
use super::workbook::{self, Sheet};
use crate::draft::{Draft, Findings, Item};
use crate::fault::{Fault, quoted};
use crate::points::{Layout, not_a_number, number};
use crate::time::{SECONDS, TimeSteps};
use crate::{Assignment, attributes, kind, unread};

/// A few samples may each be a dot. When this many are and none is more, the sample column counts points.
const FEWEST_SUSPECT_DOTS: usize = 10;
/// The unread headers that a warning names; more would bury it.
const MOST_HEADERS_NAMED: usize = 8;

/// Reads each sheet that has ink. Of several, each is a task unless it says otherwise.
pub fn read_workbook(bytes: &[u8], named: bool, chosen: &[Assignment], findings: &mut Findings) -> Result<(), Fault> {
    let (hidden, sheets): (Vec<_>, Vec<_>) = workbook::sheets(bytes)?.into_iter().partition(|sheet| sheet.is_hidden);
    let has_ink = |sheet: &&Sheet| recognises(&sheet.text, true, chosen);
    for sheet in hidden.iter().filter(has_ink) {
        findings.warn(0, format!("the sheet {} is hidden, and was not read", quoted(&sheet.name)));
    }
    let inked: Vec<_> = sheets.iter().filter(has_ink).collect();
    inked.iter().try_for_each(|sheet| sheet.check_formulas())?;
    match (&inked[..], sheets.first()) {
        // A workbook that the user named gets a message about what its first sheet lacks.
        (&[sheet], _) => return read(&sheet.text, chosen, findings),
        ([], Some(sheet)) if named => return read(&sheet.text, chosen, findings),
        ([], _) => return sheets.iter().try_for_each(|sheet| unread::reason(&sheet.text, "xlsx").map(drop)),
        _ => {}
    }
    for sheet in inked {
        let in_sheet = |message: Message| message.after(format_args!("in the sheet {}, ", quoted(&sheet.name)));
        let (start, task) = (findings.items.len(), findings.name(&sheet.name));
        read(&sheet.text, chosen, findings).map_err(|fault| Fault::new(fault.line, in_sheet(fault.message)))?;
        for item in &mut findings.items[start..] {
            match item {
                Item::Draft(Draft { sample, .. }) => sample.task = sample.task.take().or(task.clone()),
                Item::BadSample { problem, .. } | Item::BadFile(problem) => {
                    problem.message = in_sheet(problem.message.clone())
                }
            }
        }
    }
    Ok(())
}

/// Reads separated text.
pub fn read(text: &str, chosen: &[Assignment], findings: &mut Findings) -> Result<(), Fault> {
    let (grid, columns) = find(text, chosen)?;
    let (table, headers) = (Table::new(&grid.header, columns, grid.header_line)?, grid.header.len());
    let (mut gatherer, x) = (Gatherer::new(table.header, &table.columns), table.columns.get("x").unwrap_or(0));
    grid.rows(|row, line| {
        // Tables that were joined end to end repeat their header, and some have a row of units under it.
        let gives_units = gatherer.samples.is_empty() && !row.as_slice().contains(|sign: char| sign.is_ascii_digit());
        if gives_units || row.cell(x).trim_ascii() == grid.header[x] {
            return Ok(());
        }
        gatherer.add(row, line);
        if row.len() > headers && row.iter().skip(headers).any(|cell| !cell.trim().is_empty()) {
            let advice = "a decimal comma or a separator in a text needs quotes";
            gatherer
                .spoil(Fault::new(line, format!("the row has {} cells and the header {headers}; {advice}", row.len())));
        }
        Ok(())
    })?;
    gatherer.numbers.check(grid.separator)?;
    table.add_samples(gatherer, findings)
}

/// Reads columns in memory. Their rows are numbered as the lines of a file would be, under a header.
pub fn read_frame(frame: &PointTable, chosen: &[Assignment], findings: &mut Findings) -> Result<(), Fault> {
    let header: Vec<String> = frame.0.iter().map(|(name, _)| name.trim().into()).collect();
    let table = Table::new(&header, Columns::of(&header, chosen), 1)?;
    let mut gatherer = Gatherer::new(&header, &table.columns);
    let has_values =
        |row: &FrameRow<'_>| (0..header.len()).any(|at| row.number(at).is_some() || !row.cell(at).is_empty());
    let rows = (0..frame.rows()).map(|index| FrameRow(frame, index)).zip(2..);
    rows.filter(|(row, _)| has_values(row)).for_each(|(row, line)| gatherer.add(&row, line));
    gatherer.numbers.check(b',')?;
    table.add_samples(gatherer, findings)
}

/// A header whose columns are known.
struct Table<'a> {
    header: &'a [String],
    columns: Columns,
    /// The header's own.
    line: u32,
}

impl<'a> Table<'a> {
    fn new(header: &'a [String], columns: Columns, line: u32) -> Result<Self, Fault> {
        check_header(header, &columns).map_err(|message| Fault::new(line, message))?;
        Ok(Self { header, columns, line })
    }

    fn add_samples(&self, gatherer: Gatherer<'_>, findings: &mut Findings) -> Result<(), Fault> {
        let Gatherer { mut layout, mut samples, reopened, shared_label, attributes, repetitions, .. } = gatherer;
        if let Some((column, line)) = repetitions.found() {
            return Err(Fault::new(line, self.about_repetitions(&self.header[column])));
        }
        shared_label.into_iter().for_each(|line| {
            findings.warn(line, "a sample without a label took the one above it, as under a merged cell")
        });
        reopened
            .into_iter()
            .for_each(|line| findings.warn(line, "the rows of a sample are not together; they were joined"));
        self.restore_order(&mut samples, &layout, findings);
        mend_names(&mut samples, findings);
        self.check_samples_have_points(&samples, &layout)?;
        layout.ticks = self.columns.ticks.unwrap_or_else(|| self.guess_ticks(&samples, &layout, findings));
        let (lifts_by_pressure, id_field) = (self.lifts_by_pressure(&samples, &layout, findings), id_field(&samples));
        for sample in samples {
            let id = Some(sample.cell(id_field)).filter(|id| !id.is_empty()).map(String::from);
            let outcome = draft(sample, &layout, &attributes, lifts_by_pressure, findings);
            findings.add_with_id(outcome, id);
        }
        Ok(())
    }

    fn about_repetitions(&self, header: &str) -> Message {
        let found =
            Message::new(format!("only {} tells some samples apart, and that column is not read", quoted(header)));
        match ["sample", "task", "session"].into_iter().find(|field| self.columns.get(field).is_none()) {
            Some(field) => found.remedy(Setting::Columns, format!("{field}={header}"), "to read it"),
            None => Message::new(format!("{}; make it a part of the samples' names", found.text)),
        }
    }

    /// Sorts the samples whose rows are plainly out of order, and warns of the rest.
    fn restore_order(&self, samples: &mut [Gathered], layout: &Layout, findings: &mut Findings) {
        for sample in samples.iter_mut().filter(|sample| sample.reversed.is_some() && sample.fault.is_none()) {
            sample.reversed = sample
                .reversed
                .filter(|_| !(sort_by_time(sample, layout.width) || sort_by_number(sample, layout.width)));
        }
        let Some(line) = samples.iter().filter_map(|sample| sample.reversed).min() else { return };
        let unread = (0..self.header.len()).filter(|&at| !self.columns.is_used(at)).map(|at| quoted(&self.header[at]));
        let unread = unread.take(MOST_HEADERS_NAMED).collect::<Vec<_>>().join(", ");
        let hint = if unread.is_empty() { unread } else { format!(" (not read: {unread})") };
        let found =
            Message::new("time, or the number of the stroke or point, runs backwards within a sample; sort the rows");
        findings
            .warn(line, found.remedy(Setting::Columns, "sample=HEADER", format!("if they are several samples{hint}")));
    }

    fn check_samples_have_points(&self, samples: &[Gathered], layout: &Layout) -> Result<(), Fault> {
        let all_dots =
            samples.len() >= FEWEST_SUSPECT_DOTS && samples.iter().all(|sample| sample.values.len() == layout.width);
        let Some(at) = self.columns.get("sample").filter(|_| all_dots) else { return Ok(()) };
        let message = Message::new(format!("{} differs in every row, so it counts points", quoted(&self.header[at])))
            .remedy(Setting::Columns, "sample=HEADER", "to name another")
            .remedy(Setting::Columns, "sample=", "for none");
        Err(Fault::new(self.line, message))
    }

    /// Units of time in a second, where the header does not say.
    fn guess_ticks(&self, samples: &[Gathered], layout: &Layout, findings: &mut Findings) -> f64 {
        let mut steps = TimeSteps::default();
        samples.iter().for_each(|sample| steps.observe(sample.values.iter().skip(TIME).step_by(layout.width).copied()));
        if let Some(step) = steps.odd_step() {
            let seconds = step / steps.ticks(SECONDS);
            let message = Message::new(format!(
                "time moves in steps of {step}, taken for {seconds} s, which is slow for a tablet"
            ))
            .remedy(Setting::Columns, "t_ms=HEADER", "(or t_s) to state its unit")
            .remedy(Setting::Columns, "t=", "to drop it");
            findings.warn(self.line, message);
        }
        steps.ticks(SECONDS)
    }

    /// Whether no column marks the strokes, and a pressure of 0 can stand in for one.
    fn lifts_by_pressure(&self, samples: &[Gathered], layout: &Layout, findings: &mut Findings) -> bool {
        if ["stroke", "pen", "pen_up"].iter().any(|field| self.columns.get(field).is_some()) {
            return false;
        }
        let pressures = || samples.iter().flat_map(|sample| sample.values.iter().skip(PRESSURE).step_by(layout.width));
        let by_pressure = pressures().any(|&pressure| pressure == 0.0) && pressures().any(|&pressure| pressure > 0.0);
        let outcome = match by_pressure {
            true => Message::new("the pen was taken to be up where the pressure is 0"),
            false => Message::new("each sample is one stroke").remedy(Setting::Columns, "stroke=HEADER", "to name one"),
        };
        findings.warn(self.line, outcome.after("there is no stroke or pen column, so "));
        by_pressure
    }
}

/// Undoes what R and pandas do to missing names and to digits.
fn mend_names(samples: &mut [Gathered], findings: &mut Findings) {
    Gathered::clear_missing_names(samples);
    if let Some((line, name)) =
        samples.iter().map(|sample| (sample.line, sample.cell("writer"))).find(|(_, name)| is_missing_name(name))
    {
        let found = Message::new(format!("{} was taken for one writer", quoted(name)));
        findings.warn(line, found.remedy(Setting::Conditions, format!("writer!={name}"), "if it means none"));
    }
    let is_transcribed =
        |sample: &Gathered| kind::of_level(sample.cell("kind")) == Some(Kind::Text) && !sample.cell("label").is_empty();
    if !samples.iter().any(is_transcribed) {
        Gathered::trim_float_labels(samples);
    }
}

/// The sample column gives ids only if its names never repeat and are not mere numbers, which other files would share.
fn id_field(samples: &[Gathered]) -> &'static str {
    let names: HashSet<&str> = samples.iter().map(|sample| sample.cell("sample")).collect();
    if names.len() == samples.len() && names.iter().any(|name| number(name).is_none()) {
        "sample"
    } else {
        "sample_name"
    }
}

fn draft(
    gathered: Gathered,
    layout: &Layout,
    marked: &[(&str, usize)],
    lifts_by_pressure: bool,
    findings: &mut Findings,
) -> Result<Draft, Fault> {
    if let Some(fault) = gathered.fault {
        return Err(fault);
    }
    let (mut draft, fault) = (findings.draft(gathered.line), Fault::at(gathered.line));
    let given = |field: &str| Some(gathered.cell(field)).filter(|cell| !cell.is_empty());
    let quantity = |field: &str| match gathered.cell(field) {
        cell if is_missing(cell) => Ok(None),
        cell => number(&cell.replace(',', ".")).map(Some).ok_or_else(|| fault(not_a_number(field, cell))),
    };
    let sample = &mut draft.sample;
    sample.writer = findings.name(gathered.cell("writer")).unwrap_or_default();
    [sample.session, sample.task, sample.label] =
        ["session", "task", "label"].map(|field| findings.name(gathered.cell(field)));
    sample.ink.rate = quantity("rate")?;
    sample.ink.resolution = quantity("x_resolution")?.zip(quantity("y_resolution")?).map(Into::into);
    draft.kind = given("kind").map(kind::named).transpose().map_err(&fault)?;
    draft.number = gathered.cell("sample").parse().ok();
    let marked = marked.iter().zip(&gathered.attributes).map(|(&(name, _), value)| (name, value.as_str()));
    draft.attributes =
        attributes::collect(ATTRIBUTES.into_iter().filter_map(|name| Some((name, given(name)?))).chain(marked));
    for (run, values) in gathered.spans() {
        draft.add_runs(layout, values, |point| run.pen_down && !(lifts_by_pressure && point[PRESSURE] == 0.0));
    }
    Ok(draft)
}
