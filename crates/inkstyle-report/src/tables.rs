//! A study's tables as CSV, and its prototypes as ink.

use std::io::{self, Write};

use inkstyle_core::allographs::{Flaw, SetAside};
use inkstyle_core::study::{Study, Table, Values};
use inkstyle_formats::{byte_order_mark, spreadsheet_cell};
use rayon::prelude::*;
use serde_json::json;

/// Writes CSV in which a missing value is an empty cell, and text stays text in a spreadsheet.
pub fn write_csv(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let names = table.columns.iter().map(|(name, _)| spreadsheet_cell(name));
    let header = std::iter::once(table.keys.0.into()).chain(names).collect::<Vec<_>>().join(",");
    let line = |(row, key): (usize, &std::sync::Arc<str>)| {
        let mut line = spreadsheet_cell(key).into_bytes();
        for (_, values) in &table.columns {
            line.push(b',');
            match values {
                Values::Text(texts) => line.extend(spreadsheet_cell(texts[row].as_deref().unwrap_or_default()).bytes()),
                Values::Exact(numbers) => match numbers[row] {
                    value if value.is_nan() => {}
                    value if value.fract() == 0.0 && value.abs() < 1e15 => write!(line, "{}", value as i64)?,
                    value => serde_json::to_writer(&mut line, &value)?,
                },
                Values::Numbers(numbers) => match (f64::from(numbers[row]) * 1e5).round() / 1e5 {
                    0.0 => line.push(b'0'),
                    value if value.is_nan() => {}
                    value => write!(line, "{value}")?,
                },
            }
        }
        line.push(b'\n');
        Ok(line)
    };
    let lines = table.keys.1.par_iter().enumerate().map(line).collect::<io::Result<Vec<_>>>()?;
    writeln!(out, "{}{header}", byte_order_mark(header.is_ascii() && lines.iter().all(|line| line.is_ascii())))?;
    lines.iter().try_for_each(|line| out.write_all(line))
}

/// Writes the samples that were set aside as JSON Lines, which serve as a list of ids to leave out.
pub fn write_set_aside(samples: &[SetAside], out: &mut dyn Write) -> io::Result<()> {
    for SetAside { label, example, flaw, .. } in samples {
        let (why, looks_like) = match flaw {
            Flaw::Fragment => ("fragment", None),
            Flaw::OtherClass(other) => ("other-class", Some(other)),
        };
        writeln!(
            out,
            "{}",
            json!({"id": example.id, "writer": example.writer, "label": label, "set_aside": why, "looks_like": looks_like})
        )?;
    }
    Ok(())
}

/// Writes the prototypes as JSON Lines ink, each with its origin and its users.
pub fn write_prototypes(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    let Some(part) = &study.characters else { return Ok(()) };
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
            "cut": study.letters.as_ref().is_some_and(|letters| letters.is_cut[at]),
            "origin": Some(&example.origin).filter(|origin| !origin.file.is_empty()),
            "users": part.users[at],
            "writers": part.adopters[at],
            "best_match_of": prototype.samples,
            "found_by": prototype.found_by.iter().map(|algorithm| algorithm.name()).collect::<Vec<_>>(),
            "strokes": example.shape.strokes().map(rounded).collect::<Vec<_>>(),
        });
        writeln!(out, "{line}")?;
    }
    Ok(())
}
