//! What the reading assumed, or could not do as it was told, as far as only all files together show it.

use inkstyle_core::base::{Message, Setting, counted, grouped};
use inkstyle_core::ink::{Corpus, Heading, Kind};

use crate::complete::ReadFile;
use crate::detect::Format;
use crate::draft::Item;
use crate::fault::quoted;
use crate::name_parts::{Unnamed, doubt};
use crate::{ReadOptions, YAxis, orientation};

/// The steps of text that show all files together to run vertically, and those that show one file among others to.
const FEWEST_STEPS: [u32; 2] = [6, 40];

/// The rising and falling strokes that show characters to be upside down.
const FEWEST_SLOPES: u32 = 20;

pub fn note<I>(files: &[ReadFile<I>], options: &ReadOptions, corpus: &mut Corpus<I>) {
    note_writers(files, options, corpus);
    corpus.warnings.extend(
        [kinds(files, options), sideways_text(files, options), upside_down(files, options)].into_iter().flatten(),
    );
    let has_ink = files.iter().any(|file| file.format.is_some());
    if has_ink
        && !options.columns.is_empty()
        && !files.iter().any(|file| matches!(file.format, Some(Format::Table | Format::Workbook)))
    {
        corpus.warnings.push("the columns given were not used, since no table was read".into());
    }
    if let Some(pattern) =
        options.path_pattern.as_ref().filter(|_| has_ink && !files.iter().any(|file| file.fits_pattern))
    {
        corpus.warnings.push(format!("'{pattern}' was not used, since no file's path matches it").into());
    }
}

fn note_writers<I>(files: &[ReadFile<I>], options: &ReadOptions, corpus: &mut Corpus<I>) {
    let unnamed = |ReadFile { file, .. }: &ReadFile<I>| Unnamed {
        folder: file.identity.parent().and_then(|up| up.file_name()).unwrap_or_default().to_string_lossy().into(),
        stem: file.stem(),
        extension: file.extension(),
    };
    let unnamed: Vec<_> = files.iter().filter(|file| file.named_by_stem).map(unnamed).collect();
    let Some(first) = unnamed.first().filter(|_| !options.ignores_writers) else { return };
    corpus.doubtful_writers = doubt(&unnamed);
    let (count, example) = (counted(unnamed.len(), "file"), quoted(&first.stem));
    let taken = Message::new(format!(
        "no writer is named in {count}, so each file's name was taken for its writer, such as {example}"
    ));
    let taken = taken.remedy(Setting::PathPattern, "PATTERN", "if their paths name the writers");
    corpus.warnings.push(corpus.doubtful_writers.clone().unwrap_or(taken));
}

/// Nothing where the labels leave no doubt: all are single signs on little ink, or all are words.
fn kinds<I>(files: &[ReadFile<I>], options: &ReadOptions) -> Option<Message> {
    let guessed = || {
        files
            .iter()
            .flat_map(|file| &file.items)
            .filter_map(Item::draft)
            .filter(|draft| options.kind.or(draft.kind).is_none())
    };
    let [characters, texts] =
        [Kind::Character, Kind::Text].map(|kind| guessed().filter(|draft| draft.sample.kind == kind).count());
    let is_in_doubt = characters.min(texts) > 0 || 2 * guessed().filter(|draft| draft.is_kind_in_doubt).count() > texts;
    let (characters, texts) = (counted(characters, "character"), counted(texts, "text"));
    let found = Message::new(format!("where the files give no kind, labels and ink suggest {characters} and {texts}"));
    is_in_doubt.then(|| found.remedy(Setting::Kind, "KIND", "to override this"))
}

fn sideways_text<I>(files: &[ReadFile<I>], options: &ReadOptions) -> Option<Message> {
    let (heading, is_up, files) =
        concerned(files, options, |heading, alone| heading.sideways(FEWEST_STEPS[usize::from(alone)]).is_some())?;
    Some(orientation::advice(heading.sideways(FEWEST_STEPS[0])?, is_up, &files, options))
}

fn upside_down<I>(files: &[ReadFile<I>], options: &ReadOptions) -> Option<Message> {
    // One writer in some hundreds does write upwards, so a file alone shows nothing among many.
    let is_amiss =
        |heading: Heading, alone: bool| heading.is_upside_down(FEWEST_SLOPES) && (!alone || files.len() <= 20);
    let (_, is_up, files) = concerned(files, options, is_amiss)?;
    let found = Message::new(format!(
        "the characters in {files}, are written from the bottom up, so they may have been read upside down"
    ));
    Some(found.remedy(Setting::YAxis, if is_up { "down" } else { "up" }, "to mend it"))
}

/// If all files together are `amiss`, those of the formats that are so, and else the files that are so alone. Gives their
/// heading, whether y was taken to grow upwards in the first, and words for them.
fn concerned<I>(
    files: &[ReadFile<I>],
    options: &ReadOptions,
    amiss: impl Fn(Heading, bool) -> bool,
) -> Option<(Heading, bool, String)> {
    let heading = |files: &[&ReadFile<I>]| files.iter().fold(Heading::default(), |sum, file| sum + file.heading);
    let mut concerned: Vec<&ReadFile<I>> = files.iter().filter(|file| file.heading != Heading::default()).collect();
    if amiss(heading(&concerned), false) {
        let mut formats = grouped(concerned.iter().map(|&file| (file.format, file)));
        formats.retain(|_, files| amiss(heading(files), false));
        concerned.retain(|file| formats.is_empty() || formats.contains_key(&file.format));
    } else {
        concerned.retain(|file| amiss(file.heading, true));
    }
    let first = concerned.first()?;
    let is_up = options.y_axis.map_or(first.format.is_some_and(Format::has_y_up), |way| way == YAxis::Up);
    Some((
        heading(&concerned),
        is_up,
        format!("{}, such as {}", counted(concerned.len(), "file"), quoted(&first.file.name())),
    ))
}
