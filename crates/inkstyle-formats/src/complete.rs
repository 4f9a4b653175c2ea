//! Gives one file's drafts what the file left open, and checks their ink.

use std::path::PathBuf;
use std::sync::Arc;

use inkstyle_core::base::{Message, Problem, Setting};
use inkstyle_core::ink::{Fingerprinted, Heading, Ink, Kind, Recording};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::detect::Format;
use crate::draft::{Draft, Findings, Item};
use crate::fault::Fault;
use crate::orientation::orient;
use crate::{InputFile, PathPattern, ReadOptions, attributes, limits};

#[derive(Serialize, Deserialize)]
pub struct ReadFile<I = Ink> {
    pub file: InputFile,
    pub items: Vec<Item<I>>,
    pub warnings: Vec<Problem>,
    /// The other files that this one brought in.
    pub included: Vec<PathBuf>,
    /// Some sample had no writer, and got the file's stem.
    pub named_by_stem: bool,
    /// Why it was not read, if it does not look like data.
    pub passed_over: Option<String>,
    pub format: Option<Format>,
    /// Whether its path fits the pattern.
    pub fits_pattern: bool,
    /// The way that its ink lies.
    pub heading: Heading,
}

impl<I> ReadFile<I> {
    pub fn map_items<J>(self, change: impl FnMut(Item<I>) -> Item<J>) -> ReadFile<J> {
        let Self { file, items, warnings, included, named_by_stem, passed_over, format, fits_pattern, heading } = self;
        let items = items.into_iter().map(change).collect();
        ReadFile { file, items, warnings, included, named_by_stem, passed_over, format, fits_pattern, heading }
    }
}

/// The samples of a file whose heading is measured; more would only take longer.
const MOST_HEADINGS: usize = 40;

/// `parse` finds the drafts, and tells in which format.
pub fn complete(
    file: InputFile,
    options: &ReadOptions,
    parse: impl FnOnce(&InputFile, &mut Findings) -> Result<Option<Format>, Fault>,
) -> ReadFile {
    let mut findings = Findings::new(file.path.to_string_lossy().into());
    let outcome =
        parse(&file, &mut findings).and_then(|format| Ok((format, take_from_path(&file, &mut findings, options)?)));
    let (format, fits_pattern) = outcome.unwrap_or_else(|fault| {
        findings.items = vec![Item::BadFile(fault.in_file(&findings.file))];
        (None, false)
    });
    let declares_another_rate =
        |draft: &Draft| draft.sample.ink.rate.zip(options.rate).is_some_and(|(own, given)| own != given);
    if findings.items.iter().filter_map(Item::draft).any(declares_another_rate) {
        findings.warn(0, "the rate given does not apply to this file, which declares its own");
    }
    let (stem, drafts) =
        (file.stem(), std::mem::take(&mut findings.items).into_par_iter().enumerate().with_min_len(512));
    let mut items: Vec<_> =
        drafts.map(|(index, item)| item.and_then(|draft| checked(draft, &stem, index + 1, format, options))).collect();
    let (stem, mut named_by_stem) = (findings.name(&stem).unwrap_or_default(), false);
    for draft in items.iter_mut().filter_map(Item::draft_mut).filter(|draft| draft.sample.writer.is_empty()) {
        (draft.sample.writer, named_by_stem) = (stem.clone(), true);
    }
    let heading_of = |draft: &Draft<Ink>| match draft.sample.kind {
        Kind::Text => Heading::of_text(&draft.sample.ink),
        Kind::Character => Heading::of_character(&draft.sample.ink),
    };
    let heading = items
        .iter()
        .filter_map(Item::draft)
        .take(MOST_HEADINGS)
        .map(heading_of)
        .fold(Heading::default(), |sum, one| sum + one);
    let Findings { warnings, included, passed_over, .. } = findings;
    ReadFile { file, items, warnings, included, named_by_stem, passed_over, format, fits_pattern, heading }
}

fn checked(mut draft: Draft, stem: &str, number: usize, format: Option<Format>, options: &ReadOptions) -> Item<Ink> {
    let mut recording = std::mem::take(&mut draft.sample.ink);
    draft.id_suffix = id_suffix(&recording);
    recording.rate = recording.rate.or(options.rate);
    orient(&mut recording, format, options);
    let sample = &mut draft.sample;
    let outcome = Ink::try_from(recording).and_then(|ink| {
        if sample.id.is_empty() {
            sample.id = format!("{stem}:{}:{:06x}", draft.number.map_or(number, |own| own as usize), draft.id_suffix);
            sample.id.shrink_to_fit();
        }
        sample.kind = options.kind.or(draft.kind).unwrap_or_else(|| Kind::guess(sample.label.as_deref(), &ink));
        draft.is_kind_in_doubt = options.kind.or(draft.kind).is_none()
            && sample.kind == Kind::Text
            && sample.label.as_deref().map_or_else(
                || Kind::guess(Some("a"), &ink) == Kind::Character,
                |label| Kind::only_sign(label).is_some(),
            );
        match (ink.strokes.len(), limits::STROKES_A_CHARACTER) {
            (strokes, limit) if sample.kind == Kind::Character && strokes > limit => {
                let message = Message::new(format!("a character has {strokes} strokes, past the limit of {limit}"));
                Err(message.remedy(Setting::Kind, "text", "if it is text"))
            }
            _ => Ok(ink),
        }
    });
    match outcome {
        Ok(ink) => Item::Draft(Draft { fingerprint: ink.fingerprint(), ..draft.map_ink(|_| ink) }),
        Err(message) => {
            let id = Some(draft.sample.id).filter(|id| !id.is_empty());
            Item::BadSample { problem: Problem { location: draft.sample.origin, message }, id }
        }
    }
}

/// Tells apart the samples of files with one name, wherever those lie and whatever else is read. Users keep lists of
/// ids, so it must never change; whether two inks are the same is for their fingerprints to say.
fn id_suffix(recording: &Recording) -> u32 {
    let (mut hasher, mut bytes) = (Xxh3Default::new(), Vec::new());
    for stroke in &recording.strokes {
        bytes.clear();
        bytes.extend(stroke.points.as_flattened().iter().flat_map(|value| (value + 0.0).to_le_bytes()));
        hasher.update(&bytes);
        hasher.update(b"|");
    }
    (hasher.digest() >> 40) as u32
}

/// Gives whether the path fits the pattern.
fn take_from_path(file: &InputFile, findings: &mut Findings, options: &ReadOptions) -> Result<bool, Fault> {
    let Some(pattern) = options.path_pattern.as_ref().filter(|_| !findings.items.is_empty()) else { return Ok(false) };
    let Some((mut found, is_open)) = pattern.fields(&file.absolute) else {
        let needs_it = findings.items.iter().filter_map(Item::draft).any(|draft| draft.sample.writer.is_empty());
        return if needs_it { Err(Fault::new(0, format!("the path does not match '{pattern}'"))) } else { Ok(false) };
    };
    if is_open {
        findings.warn(0, format!("'{pattern}' fits the path in several ways; the shortest writer was taken"));
    }
    let fields: [Option<Arc<str>>; 4] = PathPattern::FIELDS.map(|field| findings.name(&found.remove(field)?));
    let (of_path, mut overruled) =
        (attributes::collect(found.iter().map(|(name, value)| (*name, value.as_str()))), false);
    for Draft { sample, attributes, .. } in findings.items.iter_mut().filter_map(Item::draft_mut) {
        *attributes = match (&of_path, attributes.take()) {
            (Some(of_path), Some(own)) => {
                overruled |= of_path.iter().any(|(name, value)| own.get(name).is_some_and(|own| own != value));
                Some(Arc::new(
                    of_path.iter().chain(own.iter()).map(|(name, value)| (name.clone(), value.clone())).collect(),
                ))
            }
            (_, own) => own.or(of_path.clone()),
        };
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
    Ok(true)
}
