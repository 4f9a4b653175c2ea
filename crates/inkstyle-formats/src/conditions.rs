//! Which samples have the wanted values in their fields and their writers' attributes.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use inkstyle_core::base::{Error, Message, Result};
use inkstyle_core::ink::{Attributes, Kind, Sample};
use regex::RegexBuilder;

use crate::draft::{Item, composed};
use crate::fault::quoted;
use crate::points::number;
use crate::{Assignment, attributes, kind};

const FIELDS: [&str; 6] = ["id", "writer", "label", "session", "task", "kind"];

type Writers = BTreeMap<Arc<str>, Attributes>;

/// All must hold.
pub struct Conditions(Vec<Condition>);

struct Condition {
    field: String,
    is_negated: bool,
    /// The values in the data that it picks; a missing one is empty.
    picked: BTreeSet<String>,
    /// As the user gave it.
    text: String,
}

impl Conditions {
    /// Finds which of the data's values each condition picks. Fails if one names a field, a sample or a writer that is
    /// not there: after `!=`, a slip would keep what was to go. Any other value that never occurs gets a warning.
    pub fn of<'a, I: 'a>(
        given: &[Assignment],
        samples: impl Iterator<Item = (&'a Sample<I>, &'a Writers)> + Clone,
        warnings: &mut Vec<Message>,
    ) -> Result<Self> {
        let mut wanted: BTreeMap<(String, &str), Vec<&str>> = BTreeMap::new();
        for Assignment { field, value } in given {
            let name = field.trim_end_matches(|sign: char| sign.is_ascii_punctuation() && sign != ')' || sign == ' ');
            wanted.entry((attributes::usual_name(name), field[name.len()..].trim())).or_default().push(value);
        }
        let mut conditions = Vec::new();
        for ((field, sign), values) in wanted.into_iter().filter(|_| samples.clone().next().is_some()) {
            let occurring: BTreeSet<&str> =
                samples.clone().map(|(sample, writers)| value_of(&field, sample, writers)).collect();
            if !FIELDS.contains(&&*field) && occurring.iter().all(|value| value.is_empty()) {
                let known: BTreeSet<&str> = samples
                    .clone()
                    .filter_map(|(sample, writers)| writers.get(&sample.writer))
                    .flat_map(Attributes::keys)
                    .map(String::as_str)
                    .collect();
                let known = FIELDS.into_iter().chain(known).collect::<Vec<_>>().join(", ");
                return Err(Error::Settings(
                    format!("the data has no field {} to select by; it has {known}", quoted(&field)).into(),
                ));
            }
            let mut picked = BTreeSet::new();
            for value in &values {
                let found = pick(&field, sign, value, &occurring).map_err(|why| Error::Settings(why.into()))?;
                let lacking = format!("no sample has the {field} {}, which a condition names", quoted(value));
                match (found.is_empty() && matches!(sign, "" | "!"), &*field) {
                    (true, "id" | "writer") => return Err(Error::TooLittleData(lacking.into())),
                    (true, _) => warnings.push(lacking.into()),
                    (false, _) => picked.extend(found.into_iter().map(String::from)),
                }
            }
            let text = format!(
                "{field} {sign}{} {}",
                if matches!(sign, "" | "!") { "=" } else { "" },
                Vec::from_iter(values.into_iter().map(quoted)).join(" or ")
            );
            conditions.push(Condition { field, is_negated: sign == "!", picked, text });
        }
        Ok(Self(conditions))
    }

    /// Fails if no sample is left.
    pub fn keep_matching<I>(&self, items: &mut Vec<Item<I>>, writers: &Writers) -> Result<()> {
        let has_samples = |items: &[Item<I>]| items.iter().any(|item| item.draft().is_some());
        for Condition { field, is_negated, picked, text } in &self.0 {
            let had_any = has_samples(items);
            items.retain(|item| {
                item.draft().is_none_or(|draft| picked.contains(value_of(field, &draft.sample, writers)) != *is_negated)
            });
            if had_any && !has_samples(items) {
                return Err(Error::TooLittleData(format!("the condition {text} leaves no sample").into()));
            }
        }
        Ok(())
    }
}

fn value_of<'a, I>(field: &str, sample: &'a Sample<I>, writers: &'a Writers) -> &'a str {
    match field {
        "id" => Some(&*sample.id),
        "writer" => Some(&*sample.writer),
        "label" => sample.label.as_deref(),
        "session" => sample.session.as_deref(),
        "task" => sample.task.as_deref(),
        "kind" => Some(name_of(sample.kind)),
        _ => writers.get(&sample.writer).and_then(|known| known.get(field)).map(String::as_str),
    }
    .unwrap_or_default()
}

fn name_of(kind: Kind) -> &'static str {
    if kind == Kind::Character { "character" } else { "text" }
}

/// The occurring values that one value of a condition stands for. One that occurs as it is, such as the label `*`, is
/// no wildcard or range.
fn pick<'a>(field: &str, sign: &str, wanted: &str, occurring: &BTreeSet<&'a str>) -> Result<Vec<&'a str>, String> {
    let is_attribute = !FIELDS.contains(&field);
    let those = |test: &dyn Fn(&str) -> bool| Vec::from_iter(occurring.iter().copied().filter(|value| test(value)));
    let is_ordered = |value: &str, bound: &str, test: fn(Ordering) -> bool| order(value, bound).is_some_and(test);
    let test = match sign {
        "" | "!" => None,
        "<" => Some(Ordering::is_lt as fn(Ordering) -> bool),
        "<=" => Some(Ordering::is_le as _),
        ">" => Some(Ordering::is_gt as _),
        ">=" => Some(Ordering::is_ge as _),
        _ => return Err(format!("a condition knows =, !=, <, <=, > and >=, and not {}", quoted(&format!("{sign}=")))),
    };
    if let Some(test) = test {
        return Ok(those(&|value| is_ordered(value, wanted, test)));
    }
    let spelt = match field {
        "kind" => name_of(kind::named(wanted)?).into(),
        "id" => wanted.into(),
        _ if is_attribute => attributes::comparable(field, &attributes::usual_value(field, wanted).unwrap_or_default()),
        _ => composed(wanted).into_owned(),
    };
    let equal =
        those(&|value| if is_attribute { attributes::comparable(field, value) == spelt } else { value == spelt });
    let dashed = wanted.split_once('-').filter(|(low, high)| number(low).and(number(high)).is_some());
    Ok(match wanted.split_once("..").or(dashed) {
        _ if !equal.is_empty() || wanted.chars().count() == 1 && field == "label" => equal,
        Some((low, high)) => those(&|value| {
            (low.is_empty() || is_ordered(value, low, Ordering::is_ge))
                && (high.is_empty() || is_ordered(value, high, Ordering::is_le))
        }),
        None if wanted.contains(['*', '?']) => {
            let expression =
                format!("(?s)^{}$", regex::escape(&composed(wanted)).replace("\\*", ".*").replace("\\?", "."));
            let expression = RegexBuilder::new(&expression)
                .case_insensitive(is_attribute)
                .build()
                .map_err(|fault| fault.to_string())?;
            those(&|value| !value.is_empty() && expression.is_match(value))
        }
        None => equal,
    })
}

/// By number if the bound is one, and else as text, which also orders letters and ISO dates. A missing value has no order.
fn order(value: &str, bound: &str) -> Option<Ordering> {
    match number(bound.trim()) {
        Some(bound) => number(value)?.partial_cmp(&bound),
        None => (!value.is_empty()).then(|| value.cmp(bound.trim())),
    }
}
