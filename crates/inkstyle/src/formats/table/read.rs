//! Finding the ink in a table, and making samples of its rows.

use super::cell::{is_missing, is_missing_name};
use super::columns::Columns;
use super::gather::{Gathered, Gatherer, PRESSURE, TIME};
use super::grid::Grid;
use super::order::sort_by_time;
use super::workbook;
use crate::formats::attributes::plain_name;
use crate::formats::draft::{Draft, Fault, Findings, Item, quoted};
use crate::formats::points::{Layout, not_a_number, number};
use crate::formats::time::TimeSteps;
use crate::formats::{Assignment, attributes, kind};
use crate::ink::Kind;

const ATTRIBUTES: [&str; 4] = ["sex", "hand", "age", "country"];

fn candidates<'a>(text: &'a str, chosen: &[Assignment]) -> impl Iterator<Item = (Grid<'a>, Columns)> {
    Grid::candidates(text).map(|grid| {
        let columns = Columns::of(&grid.header, chosen);
        (grid, columns)
    })
}

fn find<'a>(text: &'a str, chosen: &[Assignment]) -> Option<(Grid<'a>, Columns)> {
    let tables = || candidates(text, chosen).filter(|(_, columns)| columns.get("x").and(columns.get("y")).is_some());
    // A title may mention x and y too, but no numbers follow it.
    tables().find(starts_with_numbers).or_else(|| tables().find(|(grid, _)| grid.separator != b' '))
}

fn starts_with_numbers((grid, columns): &(Grid, Columns)) -> bool {
    let row = grid.first_row();
    ["x", "y"].iter().any(|axis| columns.get(axis).and_then(|at| number(&row.get(at)?.replace(',', "."))).is_some())
}

/// A spreadsheet with some of the columns of ink, or with rows of numbers under no header, is meant as ink. It gets
/// a message about the rest.
fn is_meant_as_ink(text: &str, chosen: &[Assignment]) -> bool {
    let has_columns = |(grid, columns): (Grid, Columns)| {
        let starts_a_header = |axis| grid.header.iter().any(|cell| plain_name(cell).split('_').next() == Some(axis));
        let known = ["x", "y", "stroke", "pen", "pressure"].iter().filter(|field| columns.get(field).is_some());
        grid.separator != b' ' && (known.count() > 1 || starts_a_header("x") && starts_a_header("y"))
    };
    let has_numbers = |line: &&str| line.split([',', ';', '\t']).filter_map(|cell| number(cell.trim())).count() > 1;
    candidates(text, chosen).any(has_columns) || text.lines().take(10).filter(has_numbers).count() == 10
}

pub fn recognises(head: &str, is_spreadsheet: bool, chosen: &[Assignment]) -> bool {
    find(head, chosen).is_some_and(|table| is_spreadsheet || starts_with_numbers(&table))
        || is_spreadsheet && is_meant_as_ink(head, chosen)
}

/// Reads each sheet that has ink. Of several, each is a task unless it says otherwise.
pub fn read_workbook(bytes: &[u8], named: bool, chosen: &[Assignment], findings: &mut Findings) -> Result<(), Fault> {
    let sheets = workbook::sheets(bytes)?;
    let inked: Vec<_> = sheets.iter().filter(|sheet| recognises(&sheet.text, true, chosen)).collect();
    match inked[..] {
        [] => return sheets.first().filter(|_| named).map_or(Ok(()), |sheet| read(&sheet.text, chosen, findings)),
        [only] => return read(&only.text, chosen, findings),
        _ => {}
    }
    for sheet in inked {
        let in_sheet = |message: &str| format!("in the sheet {}, {message}", quoted(&sheet.name));
        let (start, task) = (findings.items.len(), findings.name(&sheet.name));
        read(&sheet.text, chosen, findings).map_err(|fault| Fault::new(fault.line, in_sheet(&fault.message)))?;
        for item in &mut findings.items[start..] {
            match item {
                Item::Draft(Draft { sample, .. }) => sample.task = sample.task.take().or(task.clone()),
                Item::BadSample { problem, .. } | Item::BadFile(problem) => {
                    problem.message = in_sheet(&problem.message)
                }
            }
        }
    }
    Ok(())
}

pub fn read(text: &str, chosen: &[Assignment], findings: &mut Findings) -> Result<(), Fault> {
    let (grid, columns) = find(text, chosen).ok_or_else(|| no_header(text, chosen))?;
    let line = grid.header_line;
    if let Some(doubt) = &columns.doubt {
        return Err(Fault::new(line, doubt));
    }
    let mut gatherer = Gatherer::new(&grid, &columns);
    grid.rows(|row, line| {
        gatherer.add(row, line);
        Ok(())
    })?;
    gatherer.numbers.check(grid.separator)?;
    if let Some(line) = gatherer.reopened {
        findings.warn(line, "the rows of a sample are not together; they were joined");
    }
    let (mut layout, mut samples) = (gatherer.layout, gatherer.samples);
    for sample in samples.iter_mut().filter(|sample| sample.reversed.is_some() && sample.fault.is_none()) {
        if sort_by_time(sample, layout.width) {
            sample.reversed = None;
        }
    }
    if let Some(line) = samples.iter().filter_map(|sample| sample.reversed).min() {
        let unused = (0..grid.header.len()).filter(|&at| !columns.is_used(at)).map(|at| quoted(&grid.header[at]));
        let unused = unused.take(8).collect::<Vec<_>>().join(", ");
        let unused = if unused.is_empty() { unused } else { format!(" (not read: {unused})") };
        findings.warn(
            line,
            format!(
                "time or the stroke's number runs backwards within a sample; sort the rows, or if they are several \
                 samples, name what tells them apart with --columns sample=HEADER{unused}"
            ),
        );
    }
    Gathered::clear_missing_names(&mut samples);
    if let Some(sample) = samples.iter().find(|sample| is_missing_name(sample.cell("writer"))) {
        let name = quoted(sample.cell("writer"));
        findings
            .warn(sample.line, format!("{name} was taken for one writer; if it means none, leave it out with --where"));
    }
    let is_text = |sample: &Gathered| kind::of_level(sample.cell("kind")) == Some(Kind::Text);
    if !samples.iter().any(|sample| is_text(sample) && !sample.cell("label").is_empty()) {
        Gathered::trim_float_labels(&mut samples);
    }
    let all_dots = samples.len() > 9 && samples.iter().all(|sample| sample.values.len() == layout.width);
    if let Some(at) = columns.get("sample").filter(|_| all_dots) {
        let header = quoted(&grid.header[at]);
        return Err(Fault::new(
            line,
            format!(
                "{header} differs in every row, so it counts points; pass --columns sample=HEADER, or sample= for none"
            ),
        ));
    }
    layout.ticks = columns.ticks.unwrap_or_else(|| guessed_ticks(&samples, &layout, line, findings));
    let pressures = || samples.iter().flat_map(|sample| sample.values.iter().skip(PRESSURE).step_by(layout.width));
    let unmarked = ["stroke", "pen", "pen_up"].iter().all(|field| columns.get(field).is_none());
    let by_pressure =
        unmarked && pressures().any(|&pressure| pressure == 0.0) && pressures().any(|&pressure| pressure > 0.0);
    if by_pressure {
        findings.warn(line, "there is no stroke or pen column, so the pen was taken to be up where the pressure is 0");
    } else if unmarked {
        findings.warn(
            line,
            "there is no stroke or pen column, so each sample is one stroke; --columns stroke=HEADER names one",
        );
    }
    let mut names: Vec<_> = samples.iter().map(|sample| sample.cell("sample")).collect();
    names.sort_unstable();
    let are_ids = names.windows(2).all(|pair| pair[0] != pair[1]) && !names.iter().all(|name| number(name).is_some());
    for sample in samples {
        let id = Some(sample.cell(if are_ids { "sample" } else { "sample_name" }))
            .filter(|id| !id.is_empty())
            .map(String::from);
        let outcome = draft(sample, &layout, by_pressure, findings);
        findings.add_with_id(outcome, id);
    }
    Ok(())
}

fn no_header(text: &str, chosen: &[Assignment]) -> Fault {
    let likeliest = candidates(text, chosen)
        .min_by_key(|(grid, columns)| (std::cmp::Reverse(columns.count()), grid.separator == b' '));
    let Some((grid, columns)) = likeliest else {
        return Fault::new(0, "the table has no header; expected a row that names at least x and y");
    };
    let axis = if columns.get("x").is_none() { "x" } else { "y" };
    let headers = quoted(&grid.header.join(", "));
    let missing = format!("there is no {axis} column among {headers}; name it with --columns {axis}=HEADER");
    Fault::new(grid.header_line, columns.doubt.unwrap_or(missing))
}

fn guessed_ticks(samples: &[Gathered], layout: &Layout, line: u32, findings: &mut Findings) -> f64 {
    let mut steps = TimeSteps::default();
    samples.iter().for_each(|sample| steps.observe(sample.values.iter().skip(TIME).step_by(layout.width).copied()));
    let ticks = steps.ticks();
    if let Some(step) = steps.odd_step() {
        let seconds = step / ticks;
        findings.warn(
            line,
            format!(
                "time moves in steps of {step}, taken for {seconds} s, which is slow for a tablet; state its unit with \
             --columns t_s=HEADER or t_ms=HEADER, or drop it with t="
            ),
        );
    }
    ticks
}

fn draft(gathered: Gathered, layout: &Layout, by_pressure: bool, findings: &mut Findings) -> Result<Draft, Fault> {
    if let Some(fault) = gathered.fault {
        return Err(fault);
    }
    let mut draft = findings.draft(gathered.line);
    let fault = Fault::at(gathered.line);
    let quantity = |field: &str| match gathered.cell(field) {
        cell if is_missing(cell) => Ok(None),
        cell => number(&cell.replace(',', ".")).map(Some).ok_or_else(|| fault(not_a_number(field, cell))),
    };
    let sample = &mut draft.sample;
    sample.writer = findings.name(gathered.cell("writer")).unwrap_or_default();
    [sample.session, sample.task, sample.label] =
        ["session", "task", "label"].map(|field| findings.name(gathered.cell(field)));
    sample.rate = quantity("rate")?;
    sample.resolution = quantity("x_resolution")?.zip(quantity("y_resolution")?).map(Into::into);
    draft.kind =
        Some(gathered.cell("kind")).filter(|cell| !cell.is_empty()).map(kind::named).transpose().map_err(&fault)?;
    draft.number = gathered.cell("sample").parse().ok();
    draft.attributes = attributes::collect(
        ATTRIBUTES.map(|name| (name, gathered.cell(name))).into_iter().filter(|(_, v)| !v.is_empty()),
    );
    for (run, values) in gathered.spans() {
        draft.add_runs(layout, values, |point| run.pen_down && !(by_pressure && point[PRESSURE] == 0.0));
    }
    Ok(draft)
}
