//! Carrying out the findings that a curator has agreed with.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::Serialize;

use super::Finding;
use crate::base::{Location, Problem, Result};
use crate::ink::Corpus;

/// What a list changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Applied {
    /// The samples that got another label.
    pub relabelled: usize,
    /// The copies and bad segments that were left out.
    pub removed: usize,
    /// The writers' ids that gave way to another.
    pub merged: usize,
}

/// Carries out the findings in `list`, the text of `file`: one a line as JSON, where `#` starts a comment. If a line is bad or does not fit the corpus, the error
/// names it and the corpus stays as it was. Attributes that a merge overrules are added to its warnings.
pub fn apply(list: &str, file: &str, corpus: &mut Corpus) -> Result<Applied> {
    let Changes { labels, removed, mut merges } = Changes::read(list, file, corpus)?;
    // Each id is led to the end of its chain of merges.
    let ends: Vec<Arc<str>> = merges.keys().map(|writer| kept_id(&merges, writer)).collect();
    merges.values_mut().zip(ends).for_each(|(next, end)| *next = end);
    let relabelled = labels.keys().filter(|index| !removed.contains(index)).count();
    labels.into_iter().for_each(|(index, label)| corpus.samples[index].label = Some(label));
    for sample in &mut corpus.samples {
        sample.writer = merges.get(&sample.writer).unwrap_or(&sample.writer).clone();
    }
    for (writer, kept) in &merges {
        for (name, value) in corpus.attributes.remove(writer).into_iter().flatten() {
            let own = corpus.attributes.entry(kept.clone()).or_default().entry(name.clone()).or_insert(value.clone());
            if *own != value {
                let change = format!("the {name} of {writer:?} was {value:?}, and is now that of {kept:?}, {own:?}");
                corpus.warnings.push(format!("{change}; are they one person?").into());
            }
        }
    }
    let mut indices = 0..;
    corpus.samples.retain(|_| indices.next().is_some_and(|index| !removed.contains(&index)));
    let gone: Vec<usize> = removed.into_iter().collect();
    corpus.gaps.iter_mut().for_each(|gap| gap.before -= gone.partition_point(|&index| index < gap.before));
    Ok(Applied { relabelled, removed: gone.len(), merged: merges.len() })
}

#[derive(Default)]
struct Changes {
    labels: BTreeMap<usize, Arc<str>>,
    removed: BTreeSet<usize>,
    /// For each id that gives way, the one that it gives way to.
    merges: BTreeMap<Arc<str>, Arc<str>>,
}

fn kept_id(merges: &BTreeMap<Arc<str>, Arc<str>>, writer: &Arc<str>) -> Arc<str> {
    std::iter::successors(Some(writer), |writer| merges.get(*writer)).last().unwrap_or(writer).clone()
}

impl Changes {
    fn read(list: &str, file: &str, corpus: &Corpus) -> Result<Self, Problem> {
        let indices: HashMap<&str, usize> = corpus.samples.iter().map(|sample| &*sample.id).zip(0..).collect();
        let (writers, mut changes) = (corpus.writers(), Self::default());
        for (text, line) in list.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..) {
            if !text.is_empty() && !text.starts_with('#') {
                let finding =
                    serde_json::from_str(text).map_err(|fault| format!("expected a finding of the audit: {fault}"));
                let added = finding.and_then(|finding| changes.add(finding, corpus, &indices, &writers));
                added.map_err(|message| Problem {
                    location: Location { file: file.into(), line },
                    message: message.into(),
                })?;
            }
        }
        Ok(changes)
    }

    fn add(
        &mut self,
        finding: Finding,
        corpus: &Corpus,
        indices: &HashMap<&str, usize>,
        writers: &[Arc<str>],
    ) -> Result<(), String> {
        let index = |id: &str| {
            indices
                .get(id)
                .copied()
                .ok_or_else(|| format!("no sample has the id {id:?}, among those that were read and kept"))
        };
        match finding {
            Finding::Label { id, label, likely, .. } => {
                let index = index(&id)?;
                if corpus.samples[index].label.as_ref() != Some(&label) {
                    return Err(format!("the sample {id:?} is not labelled {label:?}; audit this data again"));
                }
                match likely {
                    Some(likely) if likely.trim().is_empty() => return Err("the likely label is empty".into()),
                    Some(likely) => self.labels.extend([(index, likely)]),
                    None => self.removed.extend([index]),
                }
            }
            Finding::Transcription { id, .. } => self.removed.extend([index(&id)?]),
            // Without its original, a copy is the only one.
            Finding::Duplicate { id, of, .. } => self.removed.extend([index(&of).and(index(&id))?]),
            Finding::SameWriter { id, others, .. } => {
                if let Some(unknown) = others.iter().chain([&id]).find(|id| writers.binary_search(id).is_err()) {
                    return Err(format!("no writer has the id {unknown:?}"));
                }
                for other in &others {
                    let [kept, merged] = [&id, other].map(|writer| kept_id(&self.merges, writer));
                    if kept != merged {
                        self.merges.insert(merged, kept);
                    }
                }
            }
        }
        Ok(())
    }
}
