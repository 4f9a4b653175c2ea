//! The drafts of all files to one corpus.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::discover::Candidate;
use super::draft::{Draft, Findings, Item, quoted};
use super::path_pattern::{self, Unnamed};
use super::{Assignment, OnError, ReadOptions, attributes, names, selection, table, unipen};
use crate::base::{Problem, Result, counted};
use crate::ink::{Attributes, Corpus, Gap};

#[derive(Serialize, Deserialize)]
pub struct ReadFile {
    pub candidate: Candidate,
    pub findings: Findings,
    /// Some sample had no writer, and got the file's stem.
    pub named_by_stem: bool,
    /// How many characters and texts were told by their label and ink.
    pub guessed: [usize; 2],
}

impl ReadFile {
    pub fn new(candidate: Candidate) -> Self {
        let findings = Findings::new(candidate.path.to_string_lossy().into());
        Self { candidate, findings, named_by_stem: false, guessed: [0; 2] }
    }
}

pub fn assemble(files: Vec<ReadFile>, options: &ReadOptions) -> Result<Corpus> {
    Ok(assemble_each(vec![files], options)?.remove(0))
}

/// One corpus for each set of files. The list of samples to leave out serves them all.
pub fn assemble_each(sets: Vec<Vec<ReadFile>>, options: &ReadOptions) -> Result<Vec<Corpus>> {
    let mut sets: Vec<_> = sets.into_iter().map(|files| join(files, options)).collect::<Result<_>>()?;
    // Ids and attributes stay as they were typed.
    let spelt = |Assignment { field, value }: &Assignment| {
        let is_name = ["writer", "label", "session", "task"].contains(&&*attributes::usual_name(field));
        Assignment { field: field.clone(), value: if is_name { names::composed(value).into() } else { value.clone() } }
    };
    let options = &ReadOptions { conditions: options.conditions.iter().map(spelt).collect(), ..options.clone() };
    let samples = sets.iter().flat_map(|(items, _)| drafts(items)).map(|draft| &draft.sample);
    selection::check_names(samples, &options.conditions)?;
    if let Some(list) = &options.exclude {
        selection::exclude(sets.iter_mut().map(|(items, _)| items), list)?;
    }
    sets.into_iter().map(|(items, corpus)| fill(corpus, items, options)).collect()
}

/// The files' items under their final ids, and a corpus that lacks only its samples.
fn join(mut files: Vec<ReadFile>, options: &ReadOptions) -> Result<(Vec<Item>, Corpus)> {
    let others = |file: &ReadFile| file.findings.included.clone();
    let included: HashSet<_> = files.iter().flat_map(others).collect();
    files.retain(|file| !included.contains(&file.candidate.identity));

    let mut corpus = Corpus { warnings: grouped_warnings(&files), ..Corpus::default() };
    note_assumptions(&files, options, &mut corpus);
    let all = files.into_iter().map(|file| file.findings.items).reduce(|mut all, more| {
        all.extend(more);
        all
    });
    let mut items = all.unwrap_or_default();

    unipen::reconcile(&mut items);
    names::join_padded(&mut items, &mut corpus.warnings);
    make_ids_unique(&mut items, &mut corpus.warnings);
    corpus.attributes = gather_attributes(&items, &mut corpus.warnings);
    if let Some(path) = &options.writers_table {
        let writers = drafts(&items).map(|draft| &draft.sample.writer).collect();
        table::add_writers_table(path, &writers, &mut corpus)?;
    }
    attributes::unify_spellings(&mut corpus.attributes);
    Ok((items, corpus))
}

fn fill(mut corpus: Corpus, mut items: Vec<Item>, options: &ReadOptions) -> Result<Corpus> {
    selection::keep_matching(&mut items, &options.conditions, &corpus.attributes)?;
    count_copies(&items, &mut corpus.warnings);
    take_samples(items, &mut corpus);

    if let Some(problem) = corpus.skipped.first().filter(|_| options.on_error == OnError::Stop) {
        let message = format!("{}; pass --on-error skip to leave it out", problem.message);
        return Err(Problem { message, ..problem.clone() }.into());
    }
    let writers: HashSet<_> = corpus.samples.iter().map(|sample| &sample.writer).collect();
    corpus.attributes.retain(|writer, _| writers.contains(writer));
    Ok(corpus)
}

fn drafts(items: &[Item]) -> impl Iterator<Item = &Draft> + Clone {
    items.iter().filter_map(Item::draft)
}

/// Each message once, at its first place.
fn grouped_warnings(files: &[ReadFile]) -> Vec<String> {
    let mut groups: Vec<(&Problem, usize)> = Vec::new();
    let mut indices = HashMap::new();
    for warning in files.iter().flat_map(|file| &file.findings.warnings) {
        let index = *indices.entry(&warning.message).or_insert(groups.len());
        match groups.get_mut(index) {
            Some((_, more)) => *more += 1,
            None => groups.push((warning, 0)),
        }
    }
    let worded = |(warning, more): (&Problem, usize)| match more {
        0 => warning.to_string(),
        _ => format!("{warning} (and in {})", counted(more, "other place")),
    };
    groups.into_iter().map(worded).collect()
}

fn note_assumptions(files: &[ReadFile], options: &ReadOptions, corpus: &mut Corpus) {
    let unnamed = |ReadFile { candidate, .. }: &ReadFile| Unnamed {
        folder: candidate.identity.parent().and_then(|up| up.file_name()).unwrap_or_default().to_string_lossy().into(),
        stem: candidate.stem(),
        extension: candidate.extension(),
    };
    let unnamed: Vec<_> = files.iter().filter(|file| file.named_by_stem).map(unnamed).collect();
    if let Some(first) = unnamed.first().filter(|_| !options.ignores_writers) {
        corpus.suggested_pattern = path_pattern::suggest(&unnamed).filter(|_| options.path_pattern.is_none());
        let remedy = match &corpus.suggested_pattern {
            Some(pattern) => format!("the names seem to hold more than that: try --path-pattern '{pattern}'"),
            None => "to change that, use --path-pattern, or add a writer column or field".into(),
        };
        corpus.warnings.push(format!(
            "no writer is named in {}, so each file's name was taken for its writer, such as {}; {remedy}",
            counted(unnamed.len(), "file"),
            quoted(&first.stem)
        ));
    }
    let [characters, texts] = [0, 1].map(|kind| files.iter().map(|file| file.guessed[kind]).sum());
    if characters + texts > 0 {
        corpus.warnings.push(format!(
            "where the files give no kind, labels and ink suggest {} and {}; --as overrides this",
            counted(characters, "character"),
            counted(texts, "text")
        ));
    }
}

/// Renames every holder of a shared id, so that a list of ids can never pick the wrong one.
fn make_ids_unique(items: &mut [Item], warnings: &mut Vec<String>) {
    let mut taken = HashSet::with_capacity(items.len());
    let shared: HashSet<String> =
        drafts(items).map(|d| &d.sample.id).filter(|&id| !taken.insert(id)).cloned().collect();
    let Some(example) = shared.iter().min() else { return };
    let mut taken: HashSet<String> = taken.into_iter().filter(|id| id.contains('~')).cloned().collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for draft in items.iter_mut().filter_map(Item::draft_mut).filter(|draft| shared.contains(&draft.sample.id)) {
        let stem = format!("{}~{:06x}", draft.sample.id, draft.fingerprint >> 40);
        let count = uses.entry(stem.clone()).or_default();
        draft.sample.id = loop {
            *count += 1;
            let id = if *count == 1 { stem.clone() } else { format!("{stem}-{count}") };
            if taken.insert(id.clone()) {
                break id;
            }
        };
    }
    warnings.push(format!(
        "samples that share an id got a suffix to tell them apart ({}, such as {})",
        counted(shared.len(), "id"),
        quoted(example)
    ));
}

fn gather_attributes(items: &[Item], warnings: &mut Vec<String>) -> BTreeMap<Arc<str>, Attributes> {
    let mut writers: BTreeMap<Arc<str>, Attributes> = BTreeMap::new();
    let mut conflicts = BTreeMap::new();
    let mut previous = None;
    for Draft { sample, attributes, .. } in drafts(items) {
        let Some(attributes) = attributes else { continue };
        let current = (&sample.writer, Arc::as_ptr(attributes));
        if previous.replace(current) == Some(current) {
            continue;
        }
        let known = writers.entry(sample.writer.clone()).or_default();
        for (name, value) in attributes.iter() {
            let first = known.entry(name.clone()).or_insert_with(|| value.clone());
            if first != value && name == "style" {
                *first = "mixed".into();
            } else if !first.eq_ignore_ascii_case(value) && matches!(name.as_str(), "sex" | "hand") {
                conflicts.entry(&sample.writer).or_insert(name);
            }
        }
    }
    if let Some((writer, name)) = conflicts.first_key_value() {
        warnings.push(format!(
            "the files disagree about {}, such as the {name} of {}; the first value was kept, but one id may stand \
             for two people",
            counted(conflicts.len(), "writer"),
            quoted(writer)
        ));
    }
    writers
}

fn count_copies(items: &[Item], warnings: &mut Vec<String>) {
    let mut seen = HashSet::with_capacity(items.len());
    let copies = drafts(items).filter(|draft| !seen.insert((draft.fingerprint, draft.sample.kind))).count();
    if copies > 0 {
        let copies = counted(copies, "sample");
        warnings.push(format!("kept {copies} with the very ink of an earlier one; `inkstyle audit` lists them"));
    }
}

fn take_samples(items: Vec<Item>, corpus: &mut Corpus) {
    let mut before = 0;
    // Collecting from the vector's own iterator reuses its memory.
    let samples = items.into_iter().filter_map(|item| {
        match item {
            Item::Draft(draft) => {
                before += 1;
                return Some(draft.sample);
            }
            Item::BadSample { problem, id } => {
                corpus.gaps.push(Gap { before, id });
                corpus.skipped.push(problem);
            }
            Item::BadFile(problem) => corpus.skipped.push(problem),
        }
        None
    });
    corpus.samples = samples.collect();
    corpus.samples.shrink_to_fit();
}
