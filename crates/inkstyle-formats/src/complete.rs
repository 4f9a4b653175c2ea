//! Gives one file's drafts what the file left open, and checks their ink.

use std::path::PathBuf;
use std::sync::Arc;

use inkstyle_core::base::{Message, Problem, Setting};
use inkstyle_core::ink::{Fingerprinted, Ink, Kind, Recording};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::detect::Format;
use crate::draft::{Draft, Findings, Item};
use crate::fault::Fault;
use crate::{InputFile, ReadOptions, YAxis, limits, points};

#[derive(Serialize, Deserialize)]
pub struct ReadFile<I = Ink> {
    pub file: InputFile,
    pub items: Vec<Item<I>>,
    pub warnings: Vec<Problem>,
    /// The other files that this one brought in.
    pub included: Vec<PathBuf>,
    /// Some sample had no writer, and got the file's stem.
    pub named_by_stem: bool,
}

/// `parse` finds the drafts, and tells in which format.
pub fn complete(
    file: InputFile,
    options: &ReadOptions,
    parse: impl FnOnce(&InputFile, &mut Findings) -> Result<Option<Format>, Fault>,
) -> ReadFile {
    let mut findings = Findings::new(file.path.to_string_lossy().into());
    let outcome =
        parse(&file, &mut findings).and_then(|format| take_from_path(&file, &mut findings, options).and(Ok(format)));
    let format = outcome.unwrap_or_else(|fault| {
        findings.items = vec![Item::BadFile(fault.in_file(&findings.file))];
        None
    });
    if options.y_axis.is_some() && format.is_some_and(Format::fixes_y) {
        findings.warn(0, "the direction given for y does not apply to this file, whose format says which way y grows");
    }
    let flip = options.y_axis == Some(YAxis::Up)
        && matches!(format, Some(Format::JsonLines | Format::Table | Format::Workbook));
    let (stem, drafts) =
        (file.stem(), std::mem::take(&mut findings.items).into_par_iter().enumerate().with_min_len(512));
    let mut items: Vec<_> =
        drafts.map(|(index, item)| item.and_then(|draft| checked(draft, &stem, index + 1, flip, options))).collect();
    let (stem, mut named_by_stem) = (findings.name(&stem).unwrap_or_default(), false);
    for draft in items.iter_mut().filter_map(Item::draft_mut).filter(|draft| draft.sample.writer.is_empty()) {
        (draft.sample.writer, named_by_stem) = (stem.clone(), true);
    }
    ReadFile { file, items, warnings: findings.warnings, included: findings.included, named_by_stem }
}

fn checked(mut draft: Draft, stem: &str, number: usize, flip: bool, options: &ReadOptions) -> Item<Ink> {
    let mut recording = std::mem::take(&mut draft.sample.ink);
    draft.id_suffix = id_suffix(&recording);
    recording.rate = recording.rate.or(options.rate);
    if flip {
        points::negate_y(&mut recording);
    }
    let sample = &mut draft.sample;
    let outcome = Ink::try_from(recording).and_then(|ink| {
        if sample.id.is_empty() {
            sample.id = format!("{stem}:{}:{:06x}", draft.number.map_or(number, |own| own as usize), draft.id_suffix);
            sample.id.shrink_to_fit();
        }
        sample.kind = options.kind.or(draft.kind).unwrap_or_else(|| Kind::guess(sample.label.as_deref(), &ink));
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

fn take_from_path(file: &InputFile, findings: &mut Findings, options: &ReadOptions) -> Result<(), Fault> {
    let Some(pattern) = &options.path_pattern else { return Ok(()) };
    let Some((fields, is_open)) = pattern.fields(&file.absolute) else {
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
