//! The sheets of a workbook (xlsx, xls, xlsb or ods) as CSV text, so that one reader serves all.

use std::fmt::{Display, Write};
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets, open_workbook_auto_from_rs};

use super::cell::csv_cell;
use crate::fault::{Fault, quoted};
use crate::limits;
use crate::sources::Archive;

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    /// Row n is on line n.
    pub text: String,
    pub is_hidden: bool,
    /// The line of the first formula whose value was not saved.
    uncomputed: Option<u32>,
    /// The row and column at which the text ends.
    at: (u32, u32),
}

pub fn is_workbook(archive: &Archive) -> bool {
    let is_open_document = || archive.read("mimetype").is_ok_and(|kind| kind.ends_with(b"opendocument.spreadsheet"));
    archive.has("xl/workbook.xml") || archive.has("xl/workbook.bin") || is_open_document()
}

/// Whether a file starts as xls does, and other old Office files too.
pub fn is_old_workbook(head: &[u8]) -> bool {
    head.starts_with(&[0xd0, 0xcf, 0x11, 0xe0])
}

fn damaged(cause: impl Display) -> Fault {
    Fault::new(0, format!("the workbook is damaged, cut short or locked ({cause})"))
}

pub fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, Fault> {
    if !is_old_workbook(bytes) {
        // The sizes that an archive states may be false, so all of it is unpacked once under our limits.
        let archive = Archive::open(bytes.into())?;
        archive.files.keys().try_for_each(|part| archive.read(part).map(drop))?;
    }
    let mut room = limits::unpacked_bytes(bytes.len() as u64).min(limits::WHOLE_BYTES);
    let (mut workbook, mut sheets) = (open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?, Vec::new());
    for about in workbook.sheets_metadata().to_vec().into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let mut sheet =
            Sheet { is_hidden: about.visible != SheetVisible::Visible, name: about.name, ..Sheet::default() };
        // The usual format is read cell by cell, which takes no memory for empty ones.
        if let Sheets::Xlsx(workbook) = &mut workbook {
            let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
                let is_uncomputed = cell.formula.is_some() && cell.value == DataRef::Empty;
                sheet.uncomputed = sheet.uncomputed.or(is_uncomputed.then_some(cell.pos.0 + 1));
                sheet.add(cell.pos, &cell.value.into(), room)?;
            }
        } else {
            let range = workbook.worksheet_range(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            range.used_cells().try_for_each(|(row, column, value)| {
                sheet.add((top + row as u32, left + column as u32), value, room)
            })?;
        }
        room = room.saturating_sub(sheet.text.len() as u64);
        sheets.push(sheet);
    }
    Ok(sheets)
}

impl Sheet {
    /// Fails if a formula has no value, as in a workbook that a script wrote: it would pass for an empty cell.
    pub fn check_formulas(&self) -> Result<(), Fault> {
        let advice = "open the workbook in a spreadsheet and save it again";
        let fault = |line| {
            Fault::new(line, format!("a formula in the sheet {} has no saved value; {advice}", quoted(&self.name)))
        };
        self.uncomputed.map(fault).map_or(Ok(()), Err)
    }

    /// Cells come row by row. The text may grow to `room` bytes.
    fn add(&mut self, (row, column): (u32, u32), value: &Data, room: u64) -> Result<(), Fault> {
        if *value == Data::Empty || (row, column) < self.at {
            return Ok(());
        } else if self.text.len() as u64 + u64::from(row - self.at.0) + u64::from(column) > room {
            return Err(Fault::new(0, limits::too_compressed()));
        }
        self.text.extend((self.at.0..row).map(|_| '\n'));
        self.text.extend((if row > self.at.0 { 0 } else { self.at.1 }..column).map(|_| ','));
        self.at = (row, column);
        let out = &mut self.text;
        let _ = match value {
            Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
                out.write_str(&csv_cell(&text.replace(['\r', '\n'], " ")))
            }
            Data::DateTime(moment) if !(1.0..3e6).contains(&moment.as_f64()) || moment.is_duration() => {
                write!(out, "0:{:.6}", moment.as_f64() * 86_400.0)
            }
            Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, 0) => write!(out, "{year}-{month:02}-{day:02}"),
                (year, month, day, hour, minute, second, milli) => {
                    write!(out, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
                }
            },
            plain => write!(out, "{plain}"),
        };
        Ok(())
    }
}
