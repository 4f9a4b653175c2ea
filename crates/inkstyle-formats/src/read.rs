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
use crate::contents::{Contents, decode_or_guess};
use crate::detect::{Format, SPREADSHEETS, head_as_text};
use crate::draft::{Draft, Findings, Item};
use crate::fault::Fault;
use crate::sources::{Archive, Disk, InputFile, NamedBytes, Source, Unzipped, discover};
use crate::{PointTable, ReadOptions, apps, attributes, iam, inkml, json, svc, table, time, uji, unipen, unread, xml};

/// The bytes that tell an earlier result, or data of an unknown format.
const LOOKED_AT: usize = 16 << 10;

/// Reads files, folders, and `-` for standard input. A zip is a folder. Files in folders that do not look like data
/// are passed over, and listed in the corpus.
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
    let source = &Unzipped::new(source);
    assemble(source, read_all(source, inputs(source, paths, options)?, options, progress)?, options)
}

/// Reads one file that is already in memory, as [`read`] would if it lay alone at `path`.
pub fn read_bytes(path: impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Corpus> {
    let path = path.as_ref().to_owned();
    read_from(&NamedBytes([(path.clone(), bytes)].into()), &[path], options, &Silent)
}

/// One sample from the strokes that signature_pad or MyScript give as JSON. A program that calls only this links no
/// other reader.
pub fn read_strokes(json: &str) -> Result<Sample> {
    let mut findings = Findings::new("ink".into());
    apps::stroke_json::read(json, &mut findings)
        .map_err(|fault| Error::Settings(fault.in_file(&findings.file).message))?;
    match findings.items.pop() {
        Some(Item::Draft(draft)) => Ok(Sample::new(draft.sample.ink.try_into().map_err(Error::Settings)?)),
        _ => Err(Error::TooLittleData("there is no ink".into())),
    }
}

/// [`read`] with one corpus for each path. An id to leave out need only be in one of them.
pub fn read_apart(paths: &[PathBuf], options: &ReadOptions, progress: &dyn Progress) -> Result<Vec<Corpus>> {
    let source = &Unzipped::new(&Disk);
    let sets = paths.chunks(1).map(|path| read_all(source, inputs(source, path, options)?, options, progress));
    assemble_each(source, sets.collect::<Result<_>>()?, options)
}

/// The files that [`read`] would open, those of the options included.
pub fn files_read(paths: &[PathBuf], options: &ReadOptions) -> Vec<PathBuf> {
    let found = paths
        .chunks(1)
        .flat_map(|path| discover(&Disk, path))
        .flatten()
        .filter(|file| file.passed_over.is_none())
        .map(|file| file.path);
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
    if options.resolution.is_some_and(|units| !(1e-9..=1e9).contains(&units)) {
        return Err(Error::Settings("the resolution must be a positive number of units a millimetre".into()));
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
    let pass_over = |findings: &mut Findings, reason: &str| {
        findings.passed_over = Some(reason.into());
        Ok(None)
    };
    if let Some(reason) = &file.passed_over {
        return pass_over(findings, reason);
    }
    let (contents, extension) = (source.contents(&file.absolute)?, file.extension());
    let promised = Format::promised_by(&extension);
    if contents.is_empty() {
        let may_be_data = file.named
            || promised.is_some()
            || SPREADSHEETS.contains(&&*extension)
            || ["dat", "json", "rm", "txyp"].contains(&&*extension);
        return if may_be_data { Err(Fault::new(0, "the file is empty")) } else { pass_over(findings, "it is empty") };
    }
    let head = head_as_text(&contents.head()[..contents.head().len().min(LOOKED_AT)]);
    if !file.named && unread::is_own_result(&head, &extension) {
        return pass_over(findings, "it is one of inkstyle's results");
    }
    let format = match Format::of(contents.head(), file, options) {
        None if file.named => return Err(Fault::new(0, unread::UNKNOWN_FORMAT)),
        None => return pass_over(findings, unread::reason(&head, &extension)?),
        Some(Format::Unipen) if file.shelved => return pass_over(findings, "no data file of its release includes it"),
        Some(format) => read_as(format, contents, (source, file), options, findings, progress)?,
    };
    // A notebook may well hold only typed text.
    let must_hold_ink = file.named || promised.is_some_and(|format| format != Format::Xournal);
    match (findings.items.is_empty(), must_hold_ink) {
        (false, _) => Ok(Some(format)),
        (true, true) => Err(Fault::new(0, "the file holds no ink")),
        (true, false) => pass_over(findings, "it holds no ink"),
    }
}

/// Gives the format that the file turned out to have.
fn read_as(
    format: Format,
    contents: Contents<'_>,
    (source, file): (&dyn Source, &InputFile),
    options: &ReadOptions,
    findings: &mut Findings,
    progress: &dyn Progress,
) -> Result<Format, Fault> {
    match format {
        Format::Unipen => unipen::read(source, file, contents.into_text()?, findings)?,
        Format::JsonLines => json::read(contents, findings, progress)?,
        Format::Inkml => inkml::read(&xml::decode(contents.into_bytes()?), false, findings)?,
        Format::Iam => iam::read(&xml::decode(contents.into_bytes()?), findings)?,
        Format::Xournal => apps::xournal::read(&xml::decode(contents.into_bytes()?), findings)?,
        Format::Uji => uji::read(&contents.into_text()?, findings),
        Format::Svc => svc::read(&contents.into_text()?, options.y_axis, findings)?,
        Format::StrokeJson => apps::stroke_json::read(&contents.into_text()?, findings)?,
        Format::Remarkable => apps::remarkable::read(&contents.into_bytes()?, findings)?,
        Format::Table => {
            let (text, guess) = decode_or_guess(contents.into_bytes()?);
            if let Some(name) = guess {
                let advice = "if its letters come out wrong, save it as CSV UTF-8";
                findings.warn(0, format!("the file is not UTF-8, and was taken for {name}; {advice}"));
            }
            table::read(&text, &options.columns, findings)?
        }
        Format::Workbook => table::read_workbook(&contents.into_bytes()?, file.named, &options.columns, findings)?,
        Format::Package => {
            let bytes: Arc<[u8]> = contents.into_bytes()?.into();
            let archive = Archive::open(bytes.clone())?;
            if !table::is_workbook(&archive) {
                return apps::read_package(&archive, findings).map(|()| format);
            }
            table::read_workbook(&bytes, file.named, &options.columns, findings)?;
            return Ok(Format::Workbook);
        }
    }
    Ok(format)
}
