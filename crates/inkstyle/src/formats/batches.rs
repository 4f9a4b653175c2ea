//! Reading in several processes, so that none holds all the ink.
//!
//! Ids, writers and selections depend on all files together. Each [`Batch`] therefore splits into an [`Outline`], which
//! is small enough to gather in one place, and the [`HeldInk`], which stays where it was read.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ReadOptions;
use super::assemble::{ReadFile, assemble};
use super::discover::Candidate;
use super::draft::Item;
use super::read::{candidates, read_all};
use crate::base::{Error, Progress, Result};
use crate::ink::{Corpus, Hover, Sample, Stroke};

/// A batch ends after this many bytes, unless it is one file.
const MOST_BYTES: u64 = 64 << 20;

/// Some files to read together.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    number: usize,
    files: Vec<Candidate>,
}

/// What a batch holds, without the ink.
#[derive(Serialize, Deserialize)]
pub struct Outline(Vec<ReadFile>);

/// The ink of a batch's samples.
///
/// In its place each sample has one point, its last, whose time and pressure are the numbers of the batch and the ink.
#[derive(Serialize, Deserialize)]
pub struct HeldInk(Vec<(Vec<Stroke>, Vec<Hover>)>);

impl Batch {
    /// The files that [`read`](super::read()) would read, in about `fewest` batches of like size, or more if they are large.
    pub fn split(paths: &[PathBuf], options: &ReadOptions, fewest: usize) -> Result<Vec<Self>> {
        if paths.iter().any(|path| path.as_os_str() == "-") {
            return Err(Error::Settings("other processes cannot read this one's standard input".into()));
        }
        let files = candidates(paths, options)?;
        // An included file is read with the one that names it.
        let size =
            |file: &Candidate| if file.shelved { 0 } else { file.path.metadata().map_or(0, |facts| facts.len()) };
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

    /// Reads the files.
    pub fn read(self, options: &ReadOptions, progress: &dyn Progress) -> Result<(Outline, HeldInk)> {
        let (mut files, mut held) = (read_all(self.files, options, progress)?, Vec::new());
        for sample in files
            .iter_mut()
            .flat_map(|file| &mut file.findings.items)
            .filter_map(Item::draft_mut)
            .map(|draft| &mut draft.sample)
        {
            let last = sample.strokes.iter().rev().find_map(|stroke| stroke.points.last().copied()).unwrap_or_default();
            let ticket = Stroke {
                times: vec![self.number as f64],
                pressures: vec![held.len() as f64],
                ..Stroke::new(vec![last])
            };
            held.push((std::mem::replace(&mut sample.strokes, vec![ticket]), std::mem::take(&mut sample.hover)));
        }
        Ok((Outline(files), HeldInk(held)))
    }
}

/// The corpus that [`read`](super::read()) would give, without its ink. The outlines must be in their batches' order.
pub fn join_outlines(outlines: Vec<Outline>, options: &ReadOptions) -> Result<Corpus> {
    assemble(outlines.into_iter().flat_map(|outline| outline.0).collect(), options)
}

impl HeldInk {
    /// The number of the batch that holds the ink of a sample from [`join_outlines`].
    pub fn batch_of(sample: &Sample) -> usize {
        sample.strokes.first().and_then(|ticket| ticket.times.first()).map_or(0, |&batch| batch as usize)
    }

    /// Gives a sample of this batch its ink back.
    pub fn restore(&mut self, sample: &mut Sample) -> Result<()> {
        let number = sample.strokes.first().and_then(|ticket| ticket.pressures.first());
        let ink = number.and_then(|&number| self.0.get_mut(number as usize));
        (sample.strokes, sample.hover) =
            std::mem::take(ink.ok_or(Error::Settings("a file changed while it was analysed".into()))?);
        Ok(())
    }
}
