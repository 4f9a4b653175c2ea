//! One spelling for what is known of writers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use inkstyle_core::ink::Attributes;

use super::points::number;

/// Marks a column or an annotation as an attribute of the writer, whatever its name.
pub const ATTRIBUTE_PREFIX: &str = "writer:";

/// A name in lower case, with `_` between its words.
pub fn plain_name(name: &str) -> String {
    let lower = name.to_lowercase();
    if lower.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return lower;
    }
    lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub fn usual_name(name: &str) -> String {
    match plain_name(name).as_str() {
        "gender" => "sex",
        "handedness" | "writing_hand" | "writinghand" => "hand",
        "countrycode" | "country_code" => "country",
        "data_source" => "source",
        other => other,
    }
    .into()
}

/// The usual names of some headers, no two the same. Where they would be, a header that needs no respelling keeps the
/// name, and the others spell out their signs or get a number.
pub fn distinct_names(headers: &[&str]) -> Vec<String> {
    let usual: Vec<String> = headers.iter().map(|header| usual_name(header)).collect();
    let (mut order, mut names, mut taken) = (Vec::from_iter(0..headers.len()), usual.clone(), HashSet::new());
    order.sort_by_key(|&at| headers[at].to_lowercase() != usual[at]);
    for at in order.into_iter().filter(|&at| !usual[at].is_empty()) {
        let spelt = usual_name(&headers[at].replace('%', " percent ").replace('#', " number "));
        let is_shared = usual.iter().filter(|&name| *name == usual[at]).count() > 1;
        let numbered = (2..).map(|number| format!("{}_{number}", plain_name(headers[at])));
        let mut choices = [if is_shared { spelt } else { usual[at].clone() }].into_iter().chain(numbered);
        names[at] = choices.find(|name| taken.insert(name.clone())).unwrap_or_default();
    }
    names
}

/// The usual spelling of a value of the attribute `name`; nothing if it stands for "unknown".
pub fn usual_value(name: &str, value: &str) -> Option<String> {
    let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
    let usual = match (name, plain_name(&value).as_str()) {
        _ if matches!(value.trim_matches('?'), "" | "-") => return None,
        ("country", "na") if value == "NA" => &value,
        (_, "unknown" | "na" | "n_a" | "nan" | "null") => return None,
        ("age", _) if number(&value.replace(',', ".")).is_some_and(|age| age <= 0.0) => return None,
        ("sex", "m" | "male" | "man" | "boy") => "male",
        ("sex", "f" | "w" | "female" | "woman" | "girl") => "female",
        ("hand", "l" | "lh" | "left" | "left_handed" | "lefthanded" | "left_hand") => "left",
        ("hand", "r" | "rh" | "right" | "right_handed" | "righthanded" | "right_hand") => "right",
        ("style", "print" | "printed" | "handprint") => "print",
        ("style", "cursive") => "cursive",
        ("style", "mixed") => "mixed",
        ("age", _) => return Some(number(&value.replace(',', ".")).map_or(value, |age| age.to_string())),
        // UNIPEN has `region/country`.
        ("country", _) => value.rsplit('/').find(|part| !part.is_empty())?.trim(),
        _ => &value,
    };
    Some(usual.into())
}

/// Attributes in their usual spelling; of two values for one name, the later counts.
pub fn collect<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<Arc<Attributes>> {
    let usual = |(name, value)| {
        let name = usual_name(name);
        usual_value(&name, value).filter(|_| !name.is_empty()).map(|value| (name, value))
    };
    let attributes: Attributes = pairs.into_iter().filter_map(usual).collect();
    (!attributes.is_empty()).then(|| Arc::new(attributes))
}

/// What is left of a value when mere spelling is set aside.
pub fn comparable(name: &str, value: &str) -> String {
    if name == "country" { plain_name(value).replace('_', "") } else { value.to_lowercase() }
}

/// Gives the values that differ only in spelling, such as `USA` and `U.S.A.`, the first of their spellings.
pub fn unify_spellings(writers: &mut BTreeMap<Arc<str>, Attributes>) {
    let mut spellings = HashMap::new();
    for (name, value) in writers.values_mut().flatten() {
        value.clone_from(spellings.entry((name, comparable(name, value))).or_insert_with(|| value.clone()));
    }
}
