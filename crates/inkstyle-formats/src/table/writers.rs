//! A table of writers' attributes, one writer a row.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use inkstyle_core::base::{Error, Result, counted};
use inkstyle_core::ink::{Attributes, Corpus};

use super::cell::plain_text;
use super::columns::Columns;
use super::grid::Grid;
use super::workbook;
use crate::contents::decode;
use crate::draft::Findings;
use crate::fault::{Fault, quoted};
use crate::{Source, attributes};

/// Adds the table's attributes to `corpus`, over those from the ink files. Fails if it names none of `writers`.
pub fn add_writers_table<I>(
    source: &dyn Source,
    path: &Path,
    writers: &BTreeSet<&Arc<str>>,
    corpus: &mut Corpus<I>,
) -> Result<()> {
    let bytes = source.contents(path).and_then(|contents| contents.into_bytes()).map_err(Error::io(path))?;
    let file: Arc<str> = path.to_string_lossy().into();
    let rows = read(bytes, writers).map_err(|fault| fault.in_file(&file))?;
    let (known, strangers): (Vec<_>, Vec<_>) = rows.iter().partition(|(id, _)| writers.contains(id));
    let strangers: Vec<_> = strangers.into_iter().map(|(id, _)| id).collect();
    if known.is_empty() && !writers.is_empty() {
        let (ids, writers) = (examples(strangers.iter().copied()), examples(writers.iter().copied()));
        let message =
            format!("no id in the table ({ids}) is a writer of the ink ({writers}); ids are compared as text");
        return Err(Fault::new(0, message).in_file(&file).into());
    }
    if !strangers.is_empty() {
        let (count, ids) = (counted(strangers.len(), "id"), examples(strangers.into_iter()));
        corpus.warnings.push(format!("{file}: no writer matches {count}: {ids}; ids are compared as text").into());
    }
    if known.len() < writers.len() {
        let absent = examples(writers.iter().copied().filter(|&writer| !rows.contains_key(writer)));
        corpus.warnings.push(
            format!("{file}: there is no row for {}: {absent}", counted(writers.len() - known.len(), "writer")).into(),
        );
    }
    for (writer, attributes) in known {
        corpus.attributes.entry(writer.clone()).or_default().extend(attributes.clone());
    }
    Ok(())
}

fn examples<'a>(ids: impl Iterator<Item = &'a Arc<str>>) -> String {
    let shown: Vec<_> =
        ids.take(6).enumerate().map(|(at, id)| if at < 5 { quoted(id) } else { "...".into() }).collect();
    if shown.is_empty() { "it has none".into() } else { shown.join(", ") }
}

fn read(bytes: Vec<u8>, writers: &BTreeSet<&Arc<str>>) -> Result<BTreeMap<Arc<str>, Attributes>, Fault> {
    let texts = match workbook::is_workbook(&bytes) {
        true => workbook::sheets(&bytes)?.into_iter().map(|sheet| sheet.text).collect(),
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
        let is_writer = |cell: &String| writers.contains(&Arc::from(plain_text(cell)));
        grids().find_map(|grid| {
            Some((grid.first_row().iter().position(is_writer).filter(|&at| at < grid.header.len())?, grid))
        })
    };
    let no_ids =
        || Fault::new(0, "expected a header with a writer column and at least one more, then one writer a row");
    let (id_column, grid) = by_header.or_else(by_content).ok_or_else(no_ids)?;
    let (mut rows, mut names) = (BTreeMap::<Arc<str>, Attributes>::new(), Findings::default());
    grid.rows(|row, line| {
        let id = row.get(id_column).map(plain_text).filter(|&id| id != grid.header[id_column]);
        let Some(id) = id.and_then(|id| names.name(id)) else { return Ok(()) };
        let cells = grid.header.iter().zip(row).enumerate().filter(|&(at, _)| at != id_column);
        let named = cells
            .map(|(_, (name, cell))| (name.as_str(), plain_text(cell)))
            .filter(|(name, _)| !name.starts_with("Unnamed: "));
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
