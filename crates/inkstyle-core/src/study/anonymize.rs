//! Taking the writers' ids out of a corpus, before any result is made from it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Trait;
use crate::base::{Location, Problem, counted};
use crate::ink::{Attributes, Corpus, Fingerprinted, Sample};

/// These say too little to name anyone, even where only one writer has the value.
const GENERAL: [&str; 4] = ["sex", "hand", "age", "style"];

/// Replaces writers' ids, and everything that is often made from them: samples' ids, file names, sittings, tasks,
/// messages, and attribute values that only one writer has.
///
/// Numbers go by the ink, so they say nothing about the ids and are the same in every run on the same data.
pub fn anonymize<I: Fingerprinted>(corpus: &mut Corpus<I>) {
    let by_first_ink = |(id, samples): (&Arc<str>, Vec<&Sample<I>>)| (samples[0].ink.fingerprint(), id.clone());
    let mut writers: Vec<_> = corpus.by_writer(|_| true).into_iter().map(by_first_ink).collect();
    writers.sort_unstable();
    corpus.anonymized = true;
    let digits = writers.len().to_string().len().max(3);
    let pseudonym = |(number, (_, id))| (id, (Arc::from(format!("writer-{number:0digits$}")), 0));
    let mut pseudonyms: BTreeMap<Arc<str>, (Arc<str>, usize)> = (1_usize..).zip(writers).map(pseudonym).collect();

    let [sessions, tasks] = [|s: &Sample<I>| s.session.clone(), |s: &Sample<I>| s.task.clone()].map(
        |field: fn(&Sample<I>) -> Option<Arc<str>>| {
            let mut names: Vec<Arc<str>> = corpus.samples.iter().filter_map(field).collect();
            names.sort_unstable();
            names.dedup();
            names
        },
    );
    for sample in &mut corpus.samples {
        let Some((pseudonym, count)) = pseudonyms.get_mut(&sample.writer) else { continue };
        *count += 1;
        sample.parent = None;
        (sample.id, sample.writer, sample.origin) =
            (format!("{pseudonym}-{count}"), pseudonym.clone(), Location::default());
        for (field, names, noun) in [(&mut sample.session, &sessions, "session"), (&mut sample.task, &tasks, "task")] {
            *field =
                field.as_ref().map(|name| format!("{noun}-{}", names.partition_point(|other| other < name) + 1).into());
        }
    }

    let mut attributes = std::mem::take(&mut corpus.attributes);
    keep_only_quartiles(&mut attributes);
    let mut holders: BTreeMap<(&String, &String), usize> = BTreeMap::new();
    attributes.values().flatten().for_each(|entry| *holders.entry(entry).or_default() += 1);
    for (id, known) in &attributes {
        let harmless = |&(name, value): &(&String, &String)| {
            GENERAL.contains(&name.as_str())
                || (holders[&(name, value)] > 1 && !pseudonyms.contains_key(value.as_str()))
        };
        let kept: Attributes =
            known.iter().filter(harmless).map(|(name, value)| (name.clone(), value.clone())).collect();
        corpus.attributes.extend(pseudonyms.get(id).map(|(pseudonym, _)| (pseudonym.clone(), kept)));
    }

    let withheld =
        || Problem { location: Location::default(), message: "a file or sample whose name is withheld".into() };
    corpus.skipped.fill_with(withheld);
    corpus.passed_over.fill_with(withheld);
    corpus.without_attributes =
        corpus.without_attributes.iter().filter_map(|id| Some(pseudonyms.get(id)?.0.clone())).collect();
    corpus.without_attributes.sort();
    if !corpus.warnings.is_empty() {
        corpus.warnings = vec![
            format!(
                "reading gave {}, withheld here because they can name writers",
                counted(corpus.warnings.len(), "warning")
            )
            .into(),
        ];
    }
}

/// A measurement may be one writer's alone, but its quartile is all that the tests use.
fn keep_only_quartiles(attributes: &mut BTreeMap<Arc<str>, Attributes>) {
    let names: BTreeSet<String> = attributes.values().flat_map(Attributes::keys).cloned().collect();
    for name in names.into_iter().filter(|name| !GENERAL.contains(&name.as_str())) {
        let values: Vec<_> = attributes.values().map(|known| known.get(&name).cloned()).collect();
        let Some(ranges) = Trait::in_ranges(&name, &values) else { continue };
        for (known, range) in attributes.values_mut().zip(ranges.of_writer) {
            known.remove(&name);
            known.extend(range.map(|range| (name.clone(), format!("quartile {}", range + 1))));
        }
    }
}
