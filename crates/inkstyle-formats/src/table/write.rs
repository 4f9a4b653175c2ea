//! CSV with one point a row.

use std::io::{self, Write};

use inkstyle_core::ink::Corpus;
use rayon::prelude::*;

use super::cell::byte_order_mark;
use super::frame::{Field, PointTable, fields};

/// Samples that one thread turns into rows at a time.
const BATCH: usize = 16;

pub fn write(out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
    let (samples, fields) = (&corpus.samples, fields(corpus));
    let is_ascii = |(header, field): &(String, Field<'_>)| {
        header.is_ascii() && samples.iter().map_while(|sample| field.text(sample, corpus)).all(str::is_ascii)
    };
    write!(out, "{}{}", byte_order_mark(fields.iter().all(is_ascii)), PointTable::with(&fields, &[], corpus).header())?;
    let rows_of = |samples| {
        let mut rows = Vec::new();
        PointTable::with(&fields, samples, corpus).append_rows(&mut rows);
        rows
    };
    for batch in samples.chunks(32 * BATCH) {
        batch.par_chunks(BATCH).map(rows_of).collect::<Vec<_>>().iter().try_for_each(|rows| out.write_all(rows))?;
    }
    Ok(())
}
