//! From paths to a corpus, file by file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inkstyle_core::base::Problem;
use inkstyle_core::ink::{Attributes, Corpus, Kind, Recording, Sample};
use inkstyle_core::{Error, Progress, Result, Silent};
use rayon::prelude::*;

use crate::assemble::{assemble, assemble_each};
use crate::complete::{ReadFile, complete};
use crate::contents::decode_or_guess;
use crate::detect::Format;
use crate::draft::{Draft, Findings, Item};
use crate::fault::Fault;
use crate::sources::{Disk, InputFile, NamedBytes, Source, discover};
use crate::{PointTable, ReadOptions, attributes, iam, inkml, json, svc, table, time, uji, unipen};

/// Reads files, folders, and `-` for standard input. Files in folders that are not ink are passed over.
///
/// Fails if a path is missing, if an option does not fit the data, or under [`OnError::Stop`](crate::OnError::Stop) at
/// the first bad file or sample. The corpus may be empty.
pub fn read(
    paths: impl IntoIterator<Item: AsRef<Path>>,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Corpus> {
    read_from(&Disk, &Vec::from_iter(paths.into_iter().map(|path| path.as_ref().to_owned())), options, progress)
}

/// [`read`] from any source, which also holds the files that the options name.
pub fn read_from(
    source: &dyn Source,
    paths: &[PathBuf],
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Corpus> {
    assemble(source, read_all(source, inputs(source, paths, options)?, options, progress)?, options)
}

/// Reads one file that is already in memory, as [`read`] would if it lay alone at `path`.
pub fn read_bytes(path: impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Corpus> {
    let path = path.as_ref().to_owned();
    read_from(&NamedBytes([(path.clone(), bytes)].into()), &[path], options, &Silent)
}

/// [`read`] with one corpus for each path. An id to leave out need only be in one of them.
pub fn read_apart(paths: &[PathBuf], options: &ReadOptions, progress: &dyn Progress) -> Result<Vec<Corpus>> {
    let sets = paths.chunks(1).map(|path| read_all(&Disk, inputs(&Disk, path, options)?, options, progress));
    assemble_each(&Disk, sets.collect::<Result<_>>()?, options)
}

/// The files that [`read`] would open, those of the options included.
pub fn files_read(paths: &[PathBuf], options: &ReadOptions) -> Vec<PathBuf> {
    let found = paths.chunks(1).flat_map(|path| discover(&Disk, path)).flatten().map(|file| file.path);
    found.chain(options.files().cloned()).collect()
}

/// Reads columns in memory, by the rules for a table's headers and rows.
pub fn from_table(columns: &PointTable, options: &ReadOptions) -> Result<Corpus> {
    check(options)?;
    let file = InputFile::at(Path::new("frame"));
    let parse = |_: &InputFile, findings: &mut Findings| {
        table::read_frame(columns, &options.columns, findings).map(|()| Some(Format::Table))
    };
    assemble(&Disk, vec![complete(file, options, parse)], options)
}

/// Checks samples that were made in memory, and completes them as those of a file: an empty id or writer is filled in,
/// and a kind that is not given is told from the label and the ink. Fails at the first bad sample.
pub fn from_samples(
    samples: Vec<(Sample<Recording>, Option<Kind>)>,
    mut known: BTreeMap<Arc<str>, Attributes>,
) -> Result<Corpus> {
    let add_all = |_: &InputFile, findings: &mut Findings| {
        for (mut sample, kind) in samples {
            time::make_seconds(&mut sample.ink, None);
            sample.writer = findings.name(&sample.writer).unwrap_or_default();
            for name in [&mut sample.label, &mut sample.session, &mut sample.task] {
                *name = name.as_ref().and_then(|name| findings.name(name));
            }
            findings.items.push(Item::Draft(Draft { kind, ..Draft::new(sample) }));
        }
        Ok(None)
    };
    let options = ReadOptions::default();
    let mut corpus = assemble(&Disk, vec![complete(InputFile::at(Path::new("ink")), &options, add_all)], &options)?;
    if let (Some(gap), Some(Problem { location, message })) = (corpus.gaps.first(), corpus.skipped.first().cloned()) {
        return Err(Error::Input(Problem {
            location,
            message: message.after(format_args!("sample {}: ", gap.before)),
        }));
    }
    // They are about files, and say how to read those otherwise.
    corpus.warnings.clear();
    for writer in corpus.writers() {
        let given = known.remove(&writer).unwrap_or_default();
        let usual = attributes::collect(given.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        corpus.attributes.extend(usual.map(|usual| (writer, Arc::unwrap_or_clone(usual))));
    }
    attributes::unify_spellings(&mut corpus.attributes);
    Ok(corpus)
}

fn check(options: &ReadOptions) -> Result<()> {
    if options.rate.is_some_and(|rate| !(rate > 0.0 && rate <= 1e9)) {
        return Err(Error::Settings("the rate must be a positive number of points a second".into()));
    }
    table::check_choices(&options.columns).map_err(|why| Error::Settings(why.into()))
}

pub(crate) fn inputs(source: &dyn Source, paths: &[PathBuf], options: &ReadOptions) -> Result<Vec<InputFile>> {
    check(options)?;
    let (mut files, lists) =
        (discover(source, paths)?, Vec::from_iter(options.files().map(|path| source.identity(path))));
    files.retain(|file| file.named || !lists.contains(&file.identity));
    Ok(files)
}

pub(crate) fn read_all(
    source: &dyn Source,
    files: Vec<InputFile>,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Vec<ReadFile>> {
    progress.begin("Reading", files.len() as u64);
    let read_one = |file| {
        let read = complete(file, options, |file, findings| parse(source, file, options, findings, progress));
        progress.step(1).map(|()| read)
    };
    files.into_par_iter().with_max_len(8).map(read_one).collect()
}

fn parse(
    source: &dyn Source,
    file: &InputFile,
    options: &ReadOptions,
    findings: &mut Findings,
    progress: &dyn Progress,
) -> Result<Option<Format>, Fault> {
    if let Some(cause) = &file.unreachable {
        return Err(Fault::new(0, cause.as_str()));
    }
    let (contents, extension) = (source.contents(&file.absolute)?, file.extension());
    let must_be_ink = file.named || Format::promised_by(&extension).is_some();
    if contents.is_empty() {
        return if must_be_ink { Err(Fault::new(0, "the file is empty")) } else { Ok(None) };
    }
    let format = Format::of(contents.head(), file, options);
    match format {
        Some(Format::Unipen) if file.shelved => return Ok(None),
        Some(Format::Unipen) => unipen::read(source, file, contents.into_text()?, findings)?,
        Some(Format::JsonLines) => json::read(contents, findings, progress)?,
        Some(Format::Inkml) => inkml::read(&contents.into_text()?, findings)?,
        Some(Format::Iam) => iam::read(&contents.into_text()?, findings)?,
        Some(Format::Uji) => uji::read(&contents.into_text()?, findings),
        Some(Format::Svc) => svc::read(&contents.into_text()?, options.y_axis, findings)?,
        Some(Format::Table) => {
            let (text, guess) = decode_or_guess(contents.into_bytes()?);
            if let Some(name) = guess {
                let advice = "if its letters come out wrong, save it as CSV UTF-8";
                findings.warn(0, format!("the file is not UTF-8, and was taken for {name}; {advice}"));
            }
            table::read(&text, &options.columns, findings)?
        }
        Some(Format::Workbook) => {
            table::read_workbook(&contents.into_bytes()?, file.named, &options.columns, findings)?
        }
        None => {}
    }
    match format {
        _ if !findings.items.is_empty() || !must_be_ink => Ok(format),
        None if ["xls", "ods"].contains(&&*extension) => Err(Fault::new(0, "save this workbook as xlsx or CSV")),
        Some(_) => Err(Fault::new(0, "the file holds no ink")),
        None => Err(Fault::new(
            0,
            "this is not ink in a known format: JSON Lines, a table with x and y columns, InkML, UNIPEN, SVC, UJI, \
             IAM-OnDB or QuickDraw",
        )),
    }
}
