//! The drafts of all files to one corpus.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use inkstyle_core::base::{Message, Problem, Result, Setting, counted};
use inkstyle_core::ink::{Attributes, Corpus, Gap};

use crate::assumptions;
use crate::complete::ReadFile;
use crate::conditions::Conditions;
use crate::draft::{Draft, Item};
use crate::fault::quoted;
use crate::{OnError, PathPattern, ReadOptions, Source, attributes, names, selection, table, unipen};

pub fn assemble<I>(source: &dyn Source, files: Vec<ReadFile<I>>, options: &ReadOptions) -> Result<Corpus<I>> {
    Ok(assemble_each(source, vec![files], options)?.remove(0))
}

/// One corpus for each set of files. The list of samples to leave out serves them all.
pub fn assemble_each<I>(
    source: &dyn Source,
    sets: Vec<Vec<ReadFile<I>>>,
    options: &ReadOptions,
) -> Result<Vec<Corpus<I>>> {
    let mut sets: Vec<_> = sets.into_iter().map(|files| join(source, files, options)).collect::<Result<_>>()?;
    let mut warnings = Vec::new();
    let samples =
        sets.iter().flat_map(|(items, corpus)| drafts(items).map(|draft| (&draft.sample, &corpus.attributes)));
    let conditions = Conditions::of(&options.conditions, samples, &mut warnings)?;
    sets.iter_mut().take(1).for_each(|(_, corpus)| corpus.warnings.append(&mut warnings));
    if let Some(list) = &options.exclude {
        selection::exclude(source, sets.iter_mut().map(|(items, _)| items), list)?;
    }
    sets.into_iter().map(|(items, corpus)| fill(corpus, items, &conditions, options)).collect()
}

/// The files' items under their final ids, and a corpus that lacks only its samples.
fn join<I>(
    source: &dyn Source,
    mut files: Vec<ReadFile<I>>,
    options: &ReadOptions,
) -> Result<(Vec<Item<I>>, Corpus<I>)> {
    let included: HashSet<_> = files.iter().flat_map(|read| read.included.clone()).collect();
    files.retain(|file| !included.contains(&file.file.identity));

    let mut corpus = Corpus { warnings: grouped_warnings(&files), ..Corpus::default() };
    assumptions::note(&files, options, &mut corpus);
    corpus.passed_over =
        files.iter().filter_map(|read| Some(Problem::in_file(&read.file.path, read.passed_over.as_deref()?))).collect();
    let all = files.into_iter().map(|file| file.items).reduce(|mut all, more| {
        all.extend(more);
        all
    });
    let mut items = all.unwrap_or_default();

    unipen::reconcile(&mut items);
    drop_repeats(&mut items, &mut corpus.warnings);
    names::join_padded(&mut items, &mut corpus.warnings);
    make_ids_unique(&mut items, &mut corpus.warnings);
    corpus.attributes = gather_attributes(&items, options.path_pattern.as_ref(), &mut corpus.warnings);
    if let Some(path) = &options.writers_table {
        let writers = drafts(&items).map(|draft| &draft.sample.writer).collect();
        table::add_writers_table(source, path, &writers, &mut corpus)?;
    }
    attributes::unify_spellings(&mut corpus.attributes);
    Ok((items, corpus))
}

fn fill<I>(
    mut corpus: Corpus<I>,
    mut items: Vec<Item<I>>,
    conditions: &Conditions,
    options: &ReadOptions,
) -> Result<Corpus<I>> {
    conditions.keep_matching(&mut items, &corpus.attributes)?;
    count_copies(&items, &mut corpus.warnings);
    take_samples(items, &mut corpus);

    if let Some(problem) = corpus.skipped.first().filter(|_| options.on_error == OnError::Stop) {
        let message = problem.message.clone().remedy(Setting::OnError, "skip", "to leave it out");
        return Err(Problem { message, ..problem.clone() }.into());
    }
    let writers: HashSet<_> = corpus.samples.iter().map(|sample| &sample.writer).collect();
    corpus.attributes.retain(|writer, _| writers.contains(writer));
    corpus.without_attributes.retain(|writer| writers.contains(writer));
    Ok(corpus)
}

fn drafts<I>(items: &[Item<I>]) -> impl Iterator<Item = &Draft<I>> + Clone {
    items.iter().filter_map(Item::draft)
}

/// Each message once, at its first place.
fn grouped_warnings<I>(files: &[ReadFile<I>]) -> Vec<Message> {
    let mut groups: Vec<(&Problem, usize)> = Vec::new();
    let mut indices = HashMap::new();
    for warning in files.iter().flat_map(|file| &file.warnings) {
        let index = *indices.entry(&warning.message).or_insert(groups.len());
        match groups.get_mut(index) {
            Some((_, more)) => *more += 1,
            None => groups.push((warning, 0)),
        }
    }
    let worded = |(warning, more): (&Problem, usize)| match more {
        0 => warning.located(),
        _ => {
            warning.message.clone().after(format_args!("{} (and {}): ", warning.location, counted(more, "other place")))
        }
    };
    groups.into_iter().map(worded).collect()
}

fn drop_repeats<I>(items: &mut Vec<Item<I>>, warnings: &mut Vec<Message>) {
    let (mut seen, before) = (HashSet::new(), items.len());
    items.retain(|item| {
        item.draft().is_none_or(|draft| !draft.counts_once || seen.insert((draft.sample.id.clone(), draft.fingerprint)))
    });
    if items.len() < before {
        warnings.push(
            format!("left out the second copy of {} handed in twice", counted(before - items.len(), "sample")).into(),
        );
    }
}

/// Renames every holder of a shared id, so that a list of ids can never pick the wrong one.
fn make_ids_unique<I>(items: &mut [Item<I>], warnings: &mut Vec<Message>) {
    let mut taken = HashSet::with_capacity(items.len());
    let shared: HashSet<String> =
        drafts(items).map(|d| &d.sample.id).filter(|&id| !taken.insert(id)).cloned().collect();
    let Some(example) = shared.iter().min() else { return };
    let mut taken: HashSet<String> = taken.into_iter().filter(|id| id.contains('~')).cloned().collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for draft in items.iter_mut().filter_map(Item::draft_mut).filter(|draft| shared.contains(&draft.sample.id)) {
        let stem = format!("{}~{:06x}", draft.sample.id, draft.id_suffix);
        let count = uses.entry(stem.clone()).or_default();
        draft.sample.id = loop {
            *count += 1;
            let id = if *count == 1 { stem.clone() } else { format!("{stem}-{count}") };
            if taken.insert(id.clone()) {
                break id;
            }
        };
    }
    warnings.push(
        format!(
            "samples that share an id got a suffix to tell them apart ({}, such as {})",
            counted(shared.len(), "id"),
            quoted(example)
        )
        .into(),
    );
}

fn gather_attributes<I>(
    items: &[Item<I>],
    pattern: Option<&PathPattern>,
    warnings: &mut Vec<Message>,
) -> BTreeMap<Arc<str>, Attributes> {
    let mut writers: BTreeMap<Arc<str>, Attributes> = BTreeMap::new();
    let (mut conflicts, mut varying) = (BTreeMap::new(), BTreeMap::new());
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
            } else if !first.eq_ignore_ascii_case(value) && pattern.is_some_and(|pattern| pattern.gives(name)) {
                *first = "mixed".into();
                varying.entry(name).or_insert(&sample.writer);
            } else if !first.eq_ignore_ascii_case(value) && matches!(name.as_str(), "sex" | "hand") {
                conflicts.entry(&sample.writer).or_insert(name);
            }
        }
    }
    for (name, writer) in varying {
        let advice = "if it tells one writer's files apart, call it {session} or {task}";
        warnings.push(
            format!(
                "{{{name}}} differs between the files of a writer such as {}, whose {name} is now \"mixed\"; {advice}",
                quoted(writer)
            )
            .into(),
        );
    }
    if let Some((writer, name)) = conflicts.first_key_value() {
        warnings.push(
            format!(
                "the files disagree about {}, such as the {name} of {}; the first value was kept, but one id may stand \
             for two people",
                counted(conflicts.len(), "writer"),
                quoted(writer)
            )
            .into(),
        );
    }
    writers
}

fn count_copies<I>(items: &[Item<I>], warnings: &mut Vec<Message>) {
    let mut seen = HashSet::with_capacity(items.len());
    let copies = drafts(items).filter(|draft| !seen.insert((draft.fingerprint, draft.sample.kind))).count();
    if copies > 0 {
        let copies = counted(copies, "sample");
        warnings.push(format!("kept {copies} with the ink of an earlier one; an audit lists them").into());
    }
}

fn take_samples<I>(items: Vec<Item<I>>, corpus: &mut Corpus<I>) {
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
