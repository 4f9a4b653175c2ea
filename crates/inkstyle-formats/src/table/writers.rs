//! A table of writers' attributes, one writer a row.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use inkstyle_core::base::{Error, Result, counted, grouped};
use inkstyle_core::ink::{Attributes, Corpus};

use super::cell::plain_text;
use super::columns::Columns;
use super::grid::Grid;
use super::workbook;
use crate::contents::decode;
use crate::draft::Findings;
use crate::fault::{Fault, quoted};
use crate::{Source, attributes, limits};

/// Adds the table's attributes to `corpus`, over those from the ink files. Fails if it names none of `writers`.
pub fn add_writers_table<I>(
    source: &dyn Source,
    path: &Path,
    writers: &BTreeSet<&Arc<str>>,
    corpus: &mut Corpus<I>,
) -> Result<()> {
    let bytes = source.contents(path).and_then(|contents| contents.into_bytes()).map_err(Error::io(path))?;
    let file: Arc<str> = path.to_string_lossy().into();
    let mut notes = Vec::new();
    let mut rows = read(bytes, writers, &mut notes).map_err(|fault| fault.in_file(&file))?;
    join_respelt_ids(&mut rows, writers, &mut notes);
    corpus.warnings.extend(notes.into_iter().map(|note| format!("{file}: {note}").into()));
    let (known, strangers): (Vec<_>, Vec<_>) = rows.iter().partition(|(id, _)| writers.contains(id));
    let strangers: Vec<_> = strangers.into_iter().map(|(id, _)| id).collect();
    if known.is_empty() && !writers.is_empty() {
        let (ids, writers) = (examples(strangers.iter().copied()), examples(writers.iter().copied()));
        let message = format!("no id in the table ({ids}) is a writer of the ink ({writers})");
        return Err(Fault::new(0, message).in_file(&file).into());
    }
    if !strangers.is_empty() {
        let (count, ids) = (counted(strangers.len(), "id"), examples(strangers.into_iter()));
        corpus.warnings.push(format!("{file}: no writer matches {count}: {ids}").into());
    }
    corpus.without_attributes =
        writers.iter().filter(|&&writer| !rows.contains_key(writer)).map(|&writer| writer.clone()).collect();
    if known.len() < writers.len() {
        let absent = examples(corpus.without_attributes.iter());
        corpus.warnings.push(
            format!("{file}: there is no row for {}: {absent}", counted(writers.len() - known.len(), "writer")).into(),
        );
    }
    for (writer, attributes) in known {
        corpus.attributes.entry(writer.clone()).or_default().extend(attributes.clone());
    }
    Ok(())
}

/// An id without what spreadsheets and typists change: leading zeros, a decimal zero, case and spaces.
fn bare_id(id: &str) -> String {
    let (mut bare, signs) = (String::new(), id.strip_suffix(".0").unwrap_or(id).to_lowercase());
    let mut signs = signs.chars().filter(|sign| !sign.is_whitespace()).peekable();
    while let Some(sign) = signs.next() {
        let is_padding = sign == '0'
            && !bare.ends_with(|last: char| last.is_ascii_digit())
            && signs.peek().is_some_and(char::is_ascii_digit);
        bare.extend((!is_padding).then_some(sign));
    }
    bare
}

/// Gives a row the id of the one writer whom it can mean, such as `00119` for `119`.
fn join_respelt_ids(rows: &mut BTreeMap<Arc<str>, Attributes>, writers: &BTreeSet<&Arc<str>>, notes: &mut Vec<String>) {
    let (of_rows, of_writers) = (
        grouped(rows.keys().map(|id| (bare_id(id), id.clone()))),
        grouped(writers.iter().map(|&id| (bare_id(id), id))),
    );
    let only_pair = |(bare, ids): (&String, &Vec<Arc<str>>)| match (&ids[..], of_writers.get(bare)?.as_slice()) {
        ([id], &[writer]) if id != writer => Some((id.clone(), writer.clone())),
        _ => None,
    };
    let pairs: Vec<_> = of_rows.iter().filter_map(only_pair).collect();
    notes.extend(pairs.first().map(|(id, writer)| {
        format!(
            "{} could each mean only one writer, such as {} for {}",
            counted(pairs.len(), "id"),
            quoted(id),
            quoted(writer)
        )
    }));
    for (id, writer) in pairs {
        let known = rows.remove(&id).unwrap_or_default();
        rows.insert(writer, known);
    }
}

fn examples<'a>(ids: impl Iterator<Item = &'a Arc<str>>) -> String {
    let shown: Vec<_> =
        ids.take(6).enumerate().map(|(at, id)| if at < 5 { quoted(id) } else { "...".into() }).collect();
    if shown.is_empty() { "it has none".into() } else { shown.join(", ") }
}

fn read(
    bytes: Vec<u8>,
    writers: &BTreeSet<&Arc<str>>,
    notes: &mut Vec<String>,
) -> Result<BTreeMap<Arc<str>, Attributes>, Fault> {
    let texts = match bytes.starts_with(b"PK\x03\x04") || workbook::is_old_workbook(&bytes) {
        true => {
            let shown = workbook::sheets(&bytes)?.into_iter().filter(|sheet| !sheet.is_hidden);
            shown.map(|sheet| sheet.check_formulas().map(|()| sheet.text)).collect::<Result<_, _>>()?
        }
        false => vec![decode(bytes)],
    };
    let is_full =
        |grid: &Grid| grid.separator != b' ' && grid.header.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let grids = || texts.iter().flat_map(|text| Grid::candidates(text)).filter(is_full);
    let by_header = grids().find_map(|grid| {
        let columns = Columns::of(&grid.header, &[]);
        Some((columns.get("writer").or(columns.get("sample"))?, grid))
    });
    let by_content = || {
        let writers: BTreeSet<String> = writers.iter().map(|id| bare_id(id)).collect();
        let is_writer = |cell: &String| writers.contains(&bare_id(plain_text(cell)));
        grids().find_map(|grid| {
            Some((grid.first_rows(1).first()?.iter().position(is_writer).filter(|&at| at < grid.header.len())?, grid))
        })
    };
    let no_ids =
        || Fault::new(0, "expected a header with a writer column and at least one more, then one writer a row");
    let (id_column, grid) = by_header.or_else(by_content).ok_or_else(no_ids)?;
    let (mut rows, mut names) = (BTreeMap::<Arc<str>, Attributes>::new(), Findings::default());
    if grid.header.len() > limits::TABLE_COLUMNS {
        return Err(Fault::new(
            grid.header_line,
            format!("there are more columns than the limit of {}", limits::TABLE_COLUMNS),
        ));
    }
    let header = |(at, header): (usize, &String)| {
        if at == id_column || header.starts_with("Unnamed: ") { String::new() } else { header.clone() }
    };
    let headers: Vec<String> = grid.header.iter().enumerate().map(header).collect();
    let attributes = attributes::distinct_names(&Vec::from_iter(headers.iter().map(String::as_str)));
    for (header, name) in
        headers.iter().zip(&attributes).filter(|(header, name)| attributes::usual_name(header) != **name)
    {
        notes.push(format!("the column {} is called {name}, to tell it from another", quoted(header)));
    }
    grid.rows(|row, line| {
        let id = row.get(id_column).map(plain_text).filter(|&id| id != grid.header[id_column]);
        let Some(id) = id.and_then(|id| names.name(id)) else { return Ok(()) };
        let named = attributes.iter().map(String::as_str).zip(row.iter().map(plain_text));
        let known = rows.entry(id.clone()).or_default();
        for (name, value) in attributes::collect(named).iter().flat_map(|all| all.iter()) {
            if known.insert(name.clone(), value.clone()).is_some_and(|earlier| earlier != *value) {
                return Err(Fault::new(
                    line,
                    format!("an earlier row gives {} another {name}; keep one row a writer", quoted(&id)),
                ));
            }
        }
        Ok(())
    })?;
    Ok(rows)
}
