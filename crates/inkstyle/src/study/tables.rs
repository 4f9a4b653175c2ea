//! A study's tables, one writer a row, and its prototypes as ink.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::json;

use super::Study;
use crate::base::Matrix;
use crate::formats::spreadsheet_text;
use crate::strokes::Alphabet;

/// Rows formatted together on one thread.
const BATCH: usize = 64;

/// One column's values. NaN and `None` are missing.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Numbers.
    Numbers(Vec<f32>),
    /// Text.
    Text(Vec<Option<String>>),
}

/// Columns of values about writers.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The file's stem, such as `style-vectors`.
    pub name: &'static str,
    /// The writer of each row.
    pub writers: Vec<Arc<str>>,
    /// Each column's name and values.
    pub columns: Vec<(String, Values)>,
}

impl Table {
    fn of_matrix(
        name: &'static str,
        writers: &[Arc<str>],
        names: impl Iterator<Item = String>,
        values: &Matrix,
    ) -> Self {
        let columns = names.enumerate().map(|(column, name)| (name, Values::Numbers(values.column(column).collect())));
        Self { name, writers: writers.to_vec(), columns: columns.collect() }
    }

    /// Writes CSV in which a missing value is an empty cell, and text stays text in a spreadsheet.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut header = csv::Writer::from_writer(&mut *out);
        header.write_field("writer")?;
        header.write_record(self.columns.iter().map(|(name, _)| spreadsheet_text(name).into_owned()))?;
        header.into_inner().map_err(|failure| failure.into_error())?;
        let batches = self.writers.par_chunks(BATCH).enumerate().map(|(batch, writers)| {
            let (mut rows, mut number) = (csv::Writer::from_writer(Vec::new()), Vec::new());
            for (row, writer) in (batch * BATCH..).zip(writers) {
                rows.write_field(&*spreadsheet_text(writer))?;
                for (_, values) in &self.columns {
                    match values {
                        Values::Text(texts) => {
                            rows.write_field(&*spreadsheet_text(texts[row].as_deref().unwrap_or_default()))?
                        }
                        Values::Numbers(numbers) => {
                            number.clear();
                            match (f64::from(numbers[row]) * 1e5).round() / 1e5 {
                                0.0 => number.push(b'0'),
                                value if value.is_nan() => {}
                                value => write!(number, "{value}")?,
                            }
                            rows.write_field(&number)?;
                        }
                    }
                }
                rows.write_record(None::<&[u8]>)?;
            }
            rows.into_inner().map_err(|failure| failure.into_error())
        });
        batches.collect::<io::Result<Vec<_>>>()?.iter().try_for_each(|batch| out.write_all(batch))
    }
}

impl Study {
    /// `writers`, then `style-vectors` and `style-usage` if there are characters, and `stroke-histograms` if text.
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![self.writers_table()];
        if let Some(part) = &self.characters {
            let (prototypes, writers) = (part.prototypes(), &part.styles.writers);
            let shared = part.shared.iter().map(|&at| prototypes[at].name.clone());
            tables.push(Table::of_matrix(
                "style-vectors",
                writers,
                shared,
                &part.styles.similarities.select_columns(&part.shared),
            ));
            tables.push(Table::of_matrix(
                "style-usage",
                writers,
                prototypes.iter().map(|p| p.name.clone()),
                &part.styles.usage,
            ));
        }
        if let Some(part) = &self.text {
            let writers = &part.analysis.writers;
            let counts =
                Matrix::from_fn(writers.len(), Alphabet::CELLS, |row, cell| writers[row].histogram.counts[cell] as f32);
            let lattice = part.analysis.alphabet.lattice();
            let names = (0..Alphabet::CELLS)
                .map(|cell| lattice.cell(cell))
                .map(|(row, column)| format!("row{row}_column{column}"));
            tables.push(Table::of_matrix(
                "stroke-histograms",
                &writers.iter().map(|w| w.id.clone()).collect::<Vec<_>>(),
                names,
                &counts,
            ));
        }
        tables
    }

    fn writers_table(&self) -> Table {
        let writers = &self.census.writers;
        let mut columns = Vec::new();
        for (kind, name) in ["characters", "texts"].into_iter().enumerate() {
            columns.push((
                name.to_owned(),
                Values::Numbers(self.census.counts.iter().map(|counts| counts[kind] as f32).collect()),
            ));
        }
        // The plain names go to the first map that there is.
        for (map, prefix) in self.maps().into_iter().flatten().zip(["", "text_"]) {
            let rows = || writers.iter().map(|writer| map.row_of(writer));
            let place = |row: usize| {
                let (map_row, map_column) = map.map.lattice().cell(map.units[row]);
                [map_row, map_column, map.cluster_of(row) + 1]
            };
            for (part, name) in ["row", "column", "cluster"].into_iter().enumerate() {
                let values = rows().map(|row| row.map_or(f32::NAN, |row| place(row)[part] as f32));
                columns.push((format!("{prefix}{name}"), Values::Numbers(values.collect())));
            }
            let nearest = rows().map(|row| Some(map.writers[*map.nearest[row?].first()?].to_string()));
            columns.push((format!("{prefix}nearest"), Values::Text(nearest.collect())));
        }
        for name in self.attributes.values().flat_map(|known| known.keys()).collect::<BTreeSet<_>>() {
            let taken = name == "writer" || columns.iter().any(|(other, _)| other == name);
            let values = writers.iter().map(|writer| self.attributes.get(writer)?.get(name).cloned()).collect();
            columns.push((if taken { format!("given_{name}") } else { name.clone() }, Values::Text(values)));
        }
        Table { name: "writers", writers: writers.clone(), columns }
    }

    /// Writes the prototypes as JSON Lines ink, each with its origin and its users.
    pub fn write_prototypes(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(part) = &self.characters else { return Ok(()) };
        for (at, prototype) in part.prototypes().into_iter().enumerate() {
            let example = &prototype.example;
            let rounded = |stroke: &[[f32; 2]]| {
                stroke.iter().map(|p| p.map(|x| (f64::from(x) * 1e4).round() / 1e4)).collect::<Vec<_>>()
            };
            let line = json!({
                "id": example.id,
                "name": prototype.name,
                "writer": example.writer,
                "label": part.classes[part.class_of[at]].label,
                "kind": "character",
                "origin": Some(&example.origin).filter(|origin| !origin.file.is_empty()),
                "users": part.users[at],
                "best_match_of": prototype.samples,
                "found_by": prototype.found_by.iter().map(|algorithm| algorithm.name()).collect::<Vec<_>>(),
                "strokes": example.shape.strokes().map(rounded).collect::<Vec<_>>(),
            });
            writeln!(out, "{line}")?;
        }
        Ok(())
    }
}
