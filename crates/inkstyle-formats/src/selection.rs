//! Which samples the user wants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use inkstyle_core::audit::Finding;
use inkstyle_core::base::{Error, Result, counted};
use inkstyle_core::ink::{Attributes, Sample};

use super::draft::Item;
use super::fault::{Fault, quoted};
use super::{Assignment, Disk, Source, attributes, kind};

/// The sample ids in a file: one a line, bare or as the `id` of a JSON object.
pub fn read_ids(list: &Path) -> Result<BTreeSet<String>> {
    Ok(ids_with_lines(&Disk, list)?.into_keys().collect())
}

fn ids_with_lines(source: &dyn Source, list: &Path) -> Result<BTreeMap<String, Option<u32>>> {
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    enum Line {
        Finding(Finding),
        Other { id: String },
    }
    let text = source.contents(list).and_then(|contents| contents.into_text()).map_err(Error::io(list))?;
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let id_in = |line: &str| match serde_json::from_str(line) {
        Ok(Line::Finding(finding)) => finding.sample().map(String::from),
        Ok(Line::Other { id }) => Some(id),
        Err(_) => Some(line.into()),
    };
    Ok(lines.filter_map(|(line, number)| Some((id_in(line)?, Some(number)))).collect())
}

/// Leaves out the samples whose ids `list` holds. Fails if it has an id that is in none of the sets.
pub fn exclude<'a, I: 'a>(
    source: &dyn Source,
    sets: impl IntoIterator<Item = &'a mut Vec<Item<I>>>,
    list: &Path,
) -> Result<()> {
    // An id keeps its line until a sample has had it.
    let mut listed = ids_with_lines(source, list)?;
    let mut takes = |id: &str| listed.get_mut(id).map(Option::take).is_some();
    for items in sets {
        items.retain(|item| match item {
            Item::Draft(draft) => !takes(&draft.sample.id),
            Item::BadSample { id: Some(id), .. } => !takes(id),
            _ => true,
        });
    }
    let unmet = listed.iter().filter(|(id, _)| !id.starts_with('#')).filter_map(|(id, line)| Some(((*line)?, id)));
    let Some((line, id)) = unmet.clone().min() else { return Ok(()) };
    let message = format!("no sample has the id {} ({} in all)", quoted(id), counted(unmet.count(), "unknown id"));
    Err(Fault::new(line, message).in_file(&list.to_string_lossy().into()).into())
}

/// Fails if a condition names a sample or writer that is not there: after `!=`, a slip would keep what was to go.
pub fn check_names<'a, I: 'a>(
    samples: impl Iterator<Item = &'a Sample<I>> + Clone,
    conditions: &[Assignment],
) -> Result<()> {
    for field in ["id", "writer"] {
        let named = conditions.iter().filter(|condition| attributes::usual_name(&condition.field) == field);
        let mut unmet: BTreeSet<&str> = named.map(|condition| &*condition.value).collect();
        if unmet.is_empty() || samples.clone().next().is_none() {
            continue;
        }
        for sample in samples.clone() {
            unmet.remove(if field == "id" { &*sample.id } else { &*sample.writer });
        }
        if let Some(name) = unmet.first() {
            return Err(Error::TooLittleData(
                format!("no sample has the {field} {}, which a condition names", quoted(name)).into(),
            ));
        }
    }
    Ok(())
}

/// Keeps the samples that have, for each field named, one of its values; or none of them, after `FIELD!`.
pub fn keep_matching<I>(
    items: &mut Vec<Item<I>>,
    conditions: &[Assignment],
    writers: &BTreeMap<Arc<str>, Attributes>,
) -> Result<()> {
    let mut wanted: BTreeMap<(String, bool), Vec<&str>> = BTreeMap::new();
    for Assignment { field, value } in conditions {
        if field.ends_with(['<', '>', '~', '^', '$', '*']) {
            return Err(Error::Settings(
                format!("a condition knows = and !=, and not {}", quoted(&format!("{field}="))).into(),
            ));
        }
        wanted.entry((attributes::usual_name(field), field.ends_with('!'))).or_default().push(value);
    }
    for ((field, negated), values) in wanted {
        let matches = matcher(&field, &values, writers)?;
        let had_any = items.iter().any(|item| item.draft().is_some());
        items.retain(|item| item.draft().is_none_or(|draft| matches(&draft.sample) != negated));
        if had_any && !items.iter().any(|item| item.draft().is_some()) {
            let values = values.iter().map(|value| quoted(value)).collect::<Vec<_>>().join(" or ");
            let which = if negated { "each" } else { "none" };
            return Err(Error::TooLittleData(
                format!("a condition leaves no sample: {which} has the {field} {values}").into(),
            ));
        }
    }
    Ok(())
}

type Matcher<'a, I> = Box<dyn Fn(&Sample<I>) -> bool + 'a>;

fn matcher<'a, I: 'a>(
    field: &'a str,
    values: &'a [&str],
    writers: &'a BTreeMap<Arc<str>, Attributes>,
) -> Result<Matcher<'a, I>> {
    let own = |value: fn(&Sample<I>) -> Option<&str>| -> Result<Matcher<'a, I>> {
        Ok(Box::new(move |sample| values.contains(&value(sample).unwrap_or(""))))
    };
    match field {
        "id" => own(|sample| Some(&sample.id)),
        "writer" => own(|sample| Some(&sample.writer)),
        "label" => own(|sample| sample.label.as_deref()),
        "session" => own(|sample| sample.session.as_deref()),
        "task" => own(|sample| sample.task.as_deref()),
        "kind" => {
            let kinds: Result<Vec<_>, _> = values.iter().map(|value| kind::named(value)).collect();
            let kinds = kinds.map_err(|why| Error::Settings(why.into()))?;
            Ok(Box::new(move |sample| kinds.contains(&sample.kind)))
        }
        _ if writers.values().any(|known| known.contains_key(field)) => {
            let comparable = |value: &String| attributes::comparable(field, value);
            let values: Vec<_> =
                values.iter().map(|value| attributes::usual_value(field, value).as_ref().map(comparable)).collect();
            Ok(Box::new(move |sample| {
                values.contains(&writers.get(&sample.writer).and_then(|known| known.get(field)).map(comparable))
            }))
        }
        _ => {
            let known: BTreeSet<_> = writers.values().flat_map(|known| known.keys()).collect();
            let known: String = known.iter().map(|name| format!(", {name}")).collect();
            Err(Error::Settings(
                format!(
                    "the data has no field {} to select by; it has id, writer, label, session, task, kind{known}",
                    quoted(field)
                )
                .into(),
            ))
        }
    }
}
