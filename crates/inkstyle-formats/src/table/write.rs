//! CSV with one point a row.

use std::io::{self, Write};

use inkstyle_core::ink::Corpus;
use rayon::prelude::*;

use super::frame::{Field, PointTable, fields};

/// Samples that one thread turns into rows at a time.
const BATCH: usize = 16;

pub fn write(out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
    let (samples, fields) = (&corpus.samples, fields(&corpus.samples));
    let is_ascii = |(_, field): &(_, Field)| match field {
        Field::Text(of) => samples.iter().all(|sample| of(sample).is_ascii()),
        _ => true,
    };
    // The mark makes Excel read UTF-8.
    let mark = if fields.iter().all(is_ascii) { "" } else { "\u{feff}" };
    write!(out, "{mark}{}", PointTable::with(&fields, &[]).header())?;
    let rows_of = |samples| {
        let mut rows = Vec::new();
        PointTable::with(&fields, samples).append_rows(&mut rows);
        rows
    };
    for batch in samples.chunks(32 * BATCH) {
        batch.par_chunks(BATCH).map(rows_of).collect::<Vec<_>>().iter().try_for_each(|rows| out.write_all(rows))?;
    }
    Ok(())
}
