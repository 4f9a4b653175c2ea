//! Reading in several processes, so that none holds all the ink.
//!
//! Ids, writers and selections depend on all files together. Each [`Batch`] therefore splits into an [`Outline`], which
//! is small enough to gather in one place, and its inks, which stay where it was read.

use std::path::PathBuf;

use inkstyle_core::base::{Error, Progress, Result};
use inkstyle_core::ink::{Corpus, Ink};
use inkstyle_core::study::sharding::InkHandle;
use serde::{Deserialize, Serialize};

use crate::assemble::assemble;
use crate::complete::ReadFile;
use crate::draft::{Draft, Item};
use crate::read::{inputs, read_all};
use crate::sources::Unzipped;
use crate::{Disk, InputFile, ReadOptions};

/// A batch ends after this many bytes, unless it is one file.
const MOST_BYTES: u64 = 64 << 20;

/// Some files to read together.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    number: usize,
    files: Vec<InputFile>,
}

/// What a batch holds, without the ink.
#[derive(Serialize, Deserialize)]
pub struct Outline(Vec<ReadFile<InkHandle>>);

impl Batch {
    /// The files that [`read`](super::read()) would read, in about `fewest` batches of like size, or more if they are large.
    pub fn split(paths: &[PathBuf], options: &ReadOptions, fewest: usize) -> Result<Vec<Self>> {
        if paths.iter().any(|path| path.as_os_str() == "-") {
            return Err(Error::Settings("other processes cannot read this one's standard input".into()));
        }
        let files = inputs(&Unzipped::new(&Disk), paths, options)?;
        // An included file is read with the one that names it.
        let size = |file: &InputFile| {
            if file.shelved || file.passed_over.is_some() {
                0
            } else {
                file.path.metadata().map_or(0, |facts| facts.len())
            }
        };
        let sizes: Vec<u64> = files.iter().map(size).collect();
        let room = sizes.iter().sum::<u64>().div_ceil(fewest.max(1) as u64).clamp(1, MOST_BYTES);
        let (mut batches, mut filled) = (Vec::<Self>::new(), 0);
        for (file, size) in files.into_iter().zip(sizes) {
            match batches.last_mut().filter(|_| filled < room) {
                Some(batch) => batch.files.push(file),
                None => {
                    batches.push(Self { number: batches.len(), files: vec![file] });
                    filled = 0;
                }
            }
            filled += size;
        }
        Ok(batches)
    }

    /// Reads the files. The outline's handles index the inks.
    pub fn read(self, options: &ReadOptions, progress: &dyn Progress) -> Result<(Outline, Vec<Ink>)> {
        let mut inks = Vec::new();
        let mut hold = |draft: Draft<Ink>| {
            let handle = InkHandle { batch: self.number, index: inks.len(), fingerprint: draft.fingerprint };
            Item::Draft(draft.map_ink(|ink| {
                inks.push(ink);
                handle
            }))
        };
        let outlined = |file: ReadFile| file.map_items(|item| item.and_then(&mut hold));
        let outline = Outline(
            read_all(&Unzipped::new(&Disk), self.files, options, progress)?.into_iter().map(outlined).collect(),
        );
        Ok((outline, inks))
    }
}

/// The corpus that [`read`](super::read()) would give, without its ink. The outlines must be in their batches' order.
pub fn join_outlines(outlines: Vec<Outline>, options: &ReadOptions) -> Result<Corpus<InkHandle>> {
    assemble(&Unzipped::new(&Disk), outlines.into_iter().flat_map(|outline| outline.0).collect(), options)
}
