//! Which samples the user wants.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::draft::{Fault, Item, quoted};
use super::source::Source;
use super::{Assignment, attributes, kind};
use crate::base::{Error, Result, counted};
use crate::ink::{Attributes, Sample};

/// The sample ids in a file: one a line, bare or as the `id` of a JSON object.
pub fn read_ids(list: &Path) -> Result<BTreeSet<String>> {
    Ok(ids_with_lines(list)?.into_keys().collect())
}

fn ids_with_lines(list: &Path) -> Result<BTreeMap<String, Option<u32>>> {
    #[derive(serde::Deserialize)]
    struct Finding {
        id: String,
        finding: Option<String>,
    }
    let text = Source::open(list).and_then(Source::into_text).map_err(Error::io(list))?;
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let id_in = |line: &str| match serde_json::from_str::<Finding>(line) {
        // The audit's finding about writers names no sample.
        Ok(Finding { id, finding }) => (finding.as_deref() != Some("same_writer")).then_some(id),
        Err(_) => Some(line.into()),
    };
    Ok(lines.filter_map(|(line, number)| Some((id_in(line)?, Some(number)))).collect())
}

/// A list of samples to leave out, which may be spread over several corpora.
pub struct Exclusions {
    file: Arc<str>,
    /// Each id with its line, until a sample has had it.
    listed: BTreeMap<String, Option<u32>>,
}

impl Exclusions {
    /// Reads the list, as [`read_ids`] does.
    pub fn read(list: &Path) -> Result<Self> {
        Ok(Self { file: list.to_string_lossy().into(), listed: ids_with_lines(list)? })
    }

    /// Whether the sample with this id is to be left out.
    pub fn takes(&mut self, id: &str) -> bool {
        self.listed.get_mut(id).map(Option::take).is_some()
    }

    /// Fails if the list has an id that no sample had.
    pub fn finish(self) -> Result<()> {
        let ids = self.listed.iter().filter(|(id, _)| !id.starts_with('#'));
        let unmet = ids.filter_map(|(id, line)| Some(((*line)?, id)));
        let Some((line, id)) = unmet.clone().min() else { return Ok(()) };
        let message = format!("no sample has the id {} ({} in all)", quoted(id), counted(unmet.count(), "unknown id"));
        Err(Fault::new(line, message).in_file(&self.file).into())
    }
}

/// Leaves out the samples whose ids `list` holds.
pub fn exclude(items: &mut Vec<Item>, list: &Path) -> Result<()> {
    let mut exclusions = Exclusions::read(list)?;
    items.retain(|item| match item {
        Item::Draft(draft) => !exclusions.takes(&draft.sample.id),
        Item::BadSample { id: Some(id), .. } => !exclusions.takes(id),
        _ => true,
    });
    exclusions.finish()
}

/// Keeps the samples that have, for each field named, one of its values; or none of them, after `FIELD!`.
pub fn keep_matching(
    items: &mut Vec<Item>,
    conditions: &[Assignment],
    writers: &BTreeMap<Arc<str>, Attributes>,
) -> Result<()> {
    let mut wanted: BTreeMap<(String, bool), Vec<&str>> = BTreeMap::new();
    for Assignment { field, value } in conditions {
        if field.ends_with(['<', '>', '~', '^', '$', '*']) {
            return Err(Error::Settings(format!("--where knows = and !=, and not {}", quoted(&format!("{field}=")))));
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
            return Err(Error::TooLittleData(format!("--where leaves no sample: {which} has the {field} {values}")));
        }
    }
    Ok(())
}

type Matcher<'a> = Box<dyn Fn(&Sample) -> bool + 'a>;

fn matcher<'a>(field: &'a str, values: &'a [&str], writers: &'a BTreeMap<Arc<str>, Attributes>) -> Result<Matcher<'a>> {
    let own = |value: fn(&Sample) -> Option<&str>| -> Result<Matcher<'a>> {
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
            let kinds = kinds.map_err(Error::Settings)?;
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
            Err(Error::Settings(format!(
                "--where: the data has no field {}; it has id, writer, label, session, task, kind{known}",
                quoted(field)
            )))
        }
    }
}
