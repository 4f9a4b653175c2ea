//! From paths to a corpus, file by file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Default;

use super::assemble::{ReadFile, assemble, assemble_each};
use super::detect::Format;
use super::discover::{Candidate, discover, identity};
use super::draft::{Draft, Fault, Findings, Item};
use super::source::{Source, decode_or_guess};
use super::{ReadOptions, YAxis, attributes, iam, inkml, json, kind, limits, points, svc, table, time, uji, unipen};
use crate::base::{Error, Problem, Progress, Result, Silent};
use crate::ink::{Attributes, Corpus, Kind, Sample};

/// Reads files, folders, and `-` for standard input. Files in folders that are not ink are passed over.
///
/// Fails if a path is missing, if an option does not fit the data, or under [`OnError::Stop`](super::OnError::Stop) at
/// the first bad file or sample. The corpus may be empty.
pub fn read(paths: &[PathBuf], options: &ReadOptions, progress: &dyn Progress) -> Result<Corpus> {
    assemble(read_all(candidates(paths, options)?, options, progress)?, options)
}

/// [`read`] with one corpus for each path. An id to leave out need only be in one of them.
pub fn read_apart(paths: &[PathBuf], options: &ReadOptions, progress: &dyn Progress) -> Result<Vec<Corpus>> {
    let sets = paths.chunks(1).map(|path| read_all(candidates(path, options)?, options, progress));
    assemble_each(sets.collect::<Result<_>>()?, options)
}

pub(super) fn candidates(paths: &[PathBuf], options: &ReadOptions) -> Result<Vec<Candidate>> {
    if options.rate.is_some_and(|rate| !(rate > 0.0 && rate <= 1e9)) {
        return Err(Error::Settings("--rate must be a positive number of points a second".into()));
    }
    table::check_choices(&options.columns).map_err(Error::Settings)?;
    let mut candidates = discover(paths)?;
    let lists: Vec<_> = options.writers_table.iter().chain(&options.exclude).map(|path| identity(path)).collect();
    candidates.retain(|candidate| candidate.named || !lists.contains(&candidate.identity));
    Ok(candidates)
}

pub(super) fn read_all(
    candidates: Vec<Candidate>,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> Result<Vec<ReadFile>> {
    progress.begin("Reading", candidates.len() as u64);
    let read_one = |candidate: Candidate| {
        let source = Source::open(&candidate.absolute);
        let file = read_file(candidate, source, options, progress);
        progress.step(1).map(|()| file)
    };
    candidates.into_par_iter().with_max_len(8).map(read_one).collect()
}

/// Checks samples that were made in memory, and completes them as those of a file: an empty id or writer is filled in,
/// and a kind that is not given is told from the label and the ink. Fails at the first bad sample.
pub fn from_samples(samples: Vec<(Sample, Option<Kind>)>, mut known: BTreeMap<Arc<str>, Attributes>) -> Result<Corpus> {
    let options = ReadOptions::default();
    let mut file = ReadFile::new(Candidate::named(Path::new("ink")));
    for (mut sample, kind) in samples {
        time::make_seconds(&mut sample, None);
        sample.writer = file.findings.name(&sample.writer).unwrap_or_default();
        for name in [&mut sample.label, &mut sample.session, &mut sample.task] {
            *name = name.as_ref().and_then(|name| file.findings.name(name));
        }
        file.findings.items.push(Item::Draft(Draft { sample, kind, ..Draft::default() }));
    }
    complete(&mut file, None, &options).map_err(|fault| fault.in_file(&Arc::default()))?;
    let mut corpus = assemble(vec![file], &options)?;
    if let (Some(gap), Some(problem)) = (corpus.gaps.first(), corpus.skipped.first()) {
        return Err(
            Problem { message: format!("sample {}: {}", gap.before, problem.message), ..problem.clone() }.into()
        );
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

/// Reads one file that is already in memory, as [`read`] would if it lay at `path`.
pub fn read_bytes(path: &Path, bytes: &[u8], options: &ReadOptions) -> Result<Corpus> {
    let source = Source::new(bytes, bytes.len() as u64);
    assemble(vec![read_file(Candidate::named(path), source, options, &Silent)], options)
}

fn read_file(
    candidate: Candidate,
    source: std::io::Result<Source>,
    options: &ReadOptions,
    progress: &dyn Progress,
) -> ReadFile {
    let mut file = ReadFile::new(candidate);
    if let Some(problem) = file.candidate.unreachable.take() {
        file.findings.items.push(Item::BadFile(problem));
        return file;
    }
    let outcome = source.map_err(Fault::from).and_then(|source| {
        let format = parse(&file.candidate, source, options, &mut file.findings, progress)?;
        complete(&mut file, format, options)
    });
    if let Err(fault) = outcome {
        file.findings.items = vec![Item::BadFile(fault.in_file(&file.findings.file))];
    }
    file
}

fn parse(
    candidate: &Candidate,
    source: Source,
    options: &ReadOptions,
    findings: &mut Findings,
    progress: &dyn Progress,
) -> Result<Option<Format>, Fault> {
    let extension = candidate.extension();
    let must_be_ink = candidate.named || Format::promised_by(&extension).is_some();
    if source.is_empty() {
        return if must_be_ink { Err(Fault::new(0, "the file is empty")) } else { Ok(None) };
    }
    let format = Format::of(source.head(), candidate, options);
    match format {
        Some(Format::Unipen) if candidate.shelved => return Ok(None),
        Some(Format::Unipen) => unipen::read(candidate, source.into_text()?, findings)?,
        Some(Format::JsonLines) => json::read(source, findings, progress)?,
        Some(Format::Inkml) => inkml::read(&source.into_text()?, findings)?,
        Some(Format::Iam) => iam::read(&source.into_text()?, findings)?,
        Some(Format::Uji) => uji::read(&source.into_text()?, findings),
        Some(Format::Svc) => svc::read(&source.into_text()?, options.y_axis, findings)?,
        Some(Format::Table) => {
            let (text, guess) = decode_or_guess(source.into_bytes()?);
            if let Some(name) = guess {
                findings.warn(0, format!("the file is not UTF-8, and was taken for {name}; if its letters come out wrong, save it as CSV UTF-8"));
            }
            table::read(&text, &options.columns, findings)?
        }
        Some(Format::Workbook) => {
            table::read_workbook(&source.into_bytes()?, candidate.named, &options.columns, findings)?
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

/// Gives each draft what its file left open, and rejects those that break the limits.
fn complete(file: &mut ReadFile, format: Option<Format>, options: &ReadOptions) -> Result<(), Fault> {
    take_from_path(file, options)?;
    let stem = file.candidate.stem();
    let flip = options.y_axis == Some(YAxis::Up)
        && matches!(format, Some(Format::JsonLines | Format::Table | Format::Workbook));
    if options.y_axis.is_some() && format.is_some_and(Format::fixes_y) {
        file.findings.warn(0, "--y-axis does not apply to this file, whose format says which way y grows");
    }
    let complete_one = |(index, item): (usize, &mut Item)| {
        let draft = item.draft_mut()?;
        let guessed = options.kind.or(draft.kind).is_none();
        match complete_draft(draft, &stem, index + 1, flip, options) {
            Ok(()) => guessed.then_some(draft.sample.kind),
            Err(message) => {
                item.reject(message);
                None
            }
        }
    };
    let items = file.findings.items.par_iter_mut().enumerate().with_min_len(512);
    for kind in items.filter_map(complete_one).collect::<Vec<_>>() {
        file.guessed[kind as usize] += 1;
    }
    let stem = file.findings.name(&stem).unwrap_or_default();
    for draft in file.findings.items.iter_mut().filter_map(Item::draft_mut).filter(|d| d.sample.writer.is_empty()) {
        draft.sample.writer = stem.clone();
        file.named_by_stem = true;
    }
    Ok(())
}

fn complete_draft(
    draft: &mut Draft,
    stem: &str,
    number: usize,
    flip: bool,
    options: &ReadOptions,
) -> Result<(), String> {
    let sample = &mut draft.sample;
    points::check_ink(sample)?;
    draft.fingerprint = fingerprint(sample);
    if sample.id.is_empty() {
        let number = draft.number.map_or(number, |own| own as usize);
        // The ink tells apart files of one name, wherever they lie and whatever else is read.
        sample.id = format!("{stem}:{number}:{:06x}", draft.fingerprint >> 40);
        sample.id.shrink_to_fit();
    }
    if flip {
        points::negate_y(sample);
    }
    sample.rate = sample.rate.or(options.rate);
    sample.kind = options.kind.or(draft.kind).unwrap_or_else(|| kind::guess(sample));
    if sample.kind == Kind::Character && sample.strokes.len() > limits::STROKES_A_CHARACTER {
        let (strokes, limit) = (sample.strokes.len(), limits::STROKES_A_CHARACTER);
        return Err(format!(
            "a character has {strokes} strokes, past the limit of {limit}; if it is text, use --as text"
        ));
    }
    Ok(())
}

fn fingerprint(sample: &Sample) -> u64 {
    let mut hasher = Xxh3Default::new();
    let mut bytes = Vec::new();
    for stroke in &sample.strokes {
        bytes.clear();
        bytes.extend(stroke.points.as_flattened().iter().flat_map(|value| (value + 0.0).to_le_bytes()));
        hasher.update(&bytes);
        hasher.update(b"|");
    }
    hasher.digest()
}

fn take_from_path(file: &mut ReadFile, options: &ReadOptions) -> Result<(), Fault> {
    let Some(pattern) = &options.path_pattern else { return Ok(()) };
    let findings = &mut file.findings;
    let Some((fields, is_open)) = pattern.fields(&file.candidate.absolute) else {
        let needs_it = findings.items.iter().filter_map(Item::draft).any(|draft| draft.sample.writer.is_empty());
        return if needs_it { Err(Fault::new(0, format!("the path does not match '{pattern}'"))) } else { Ok(()) };
    };
    if is_open {
        findings.warn(0, format!("'{pattern}' fits the path in several ways; the shortest writer was taken"));
    }
    let fields: [Option<Arc<str>>; 4] = fields.map(|field| findings.name(&field?));
    let mut overruled = false;
    for Draft { sample, .. } in findings.items.iter_mut().filter_map(Item::draft_mut) {
        let mut writer = Some(sample.writer.clone()).filter(|writer| !writer.is_empty());
        for (own, found) in
            [&mut writer, &mut sample.session, &mut sample.task, &mut sample.label].into_iter().zip(&fields)
        {
            overruled |= found.as_ref().is_some_and(|found| own.get_or_insert_with(|| found.clone()) != found);
        }
        sample.writer = writer.unwrap_or_default();
    }
    if overruled {
        findings.warn(0, "the file and its path give different values for a field; the file's were kept");
    }
    Ok(())
}
