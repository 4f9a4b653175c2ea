//! The sheets of an xlsx workbook as CSV text, so that one reader serves both.

use std::fmt::{Display, Write};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::cell::csv_cell;
use crate::fault::Fault;
use crate::limits;

pub struct Sheet {
    pub name: String,
    /// Row n is on line n.
    pub text: String,
}

pub fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04")
        && ["xl/work", "xl/_rels", "xl/theme"].iter().any(|part| memchr::memmem::find(head, part.as_bytes()).is_some())
}

fn damaged(cause: impl Display) -> Fault {
    Fault::new(0, format!("the workbook is damaged or cut short ({cause})"))
}

pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Fault> {
    let mut room = limits::unpacked_bytes(bytes.len() as u64).min(limits::WHOLE_BYTES);
    check_unpacked_size(bytes, room)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(damaged)?,
        };
        let (mut text, mut at) = (String::new(), (0, 0));
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            if *cell.get_value() == DataRef::Empty || (row, column) < at {
                continue;
            }
            if text.len() as u64 + u64::from(row - at.0) + u64::from(column) > room {
                return Err(Fault::new(0, limits::too_compressed()));
            }
            text.extend((at.0..row).map(|_| '\n'));
            text.extend((if row > at.0 { 0 } else { at.1 }..column).map(|_| ','));
            write_cell(&mut text, cell.get_value());
            at = (row, column);
        }
        room = room.saturating_sub(text.len() as u64);
        sheets.push(Sheet { name, text });
    }
    Ok(sheets)
}

/// Unpacks to nowhere first, for the sizes that an archive states may be false.
fn check_unpacked_size(bytes: &[u8], mut room: u64) -> Result<(), Fault> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(|| Fault::new(0, limits::too_compressed()))?;
    }
    Ok(())
}

fn write_cell(out: &mut String, value: &DataRef) {
    let mut text = |text: &str| out.write_str(&csv_cell(&text.replace(['\r', '\n'], " ")));
    let _ = match value {
        DataRef::String(own) | DataRef::DateTimeIso(own) | DataRef::DurationIso(own) => text(own),
        DataRef::SharedString(shared) => text(shared),
        DataRef::Int(number) => write!(out, "{number}"),
        DataRef::Float(number) => write!(out, "{number}"),
        DataRef::Bool(truth) => write!(out, "{truth}"),
        DataRef::Error(error) => write!(out, "{error}"),
        DataRef::DateTime(moment) if !(1.0..3e6).contains(&moment.as_f64()) || moment.is_duration() => {
            write!(out, "0:{:.6}", moment.as_f64() * 86_400.0)
        }
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, 0) => write!(out, "{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, milli) => {
                write!(out, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
            }
        },
        DataRef::Empty => Ok(()),
    };
}
