//! Lists of samples' ids.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use inkstyle_core::audit::Finding;
use inkstyle_core::base::{Error, Result, counted};

use super::draft::Item;
use super::fault::{Fault, quoted};
use super::{Disk, Source};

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
