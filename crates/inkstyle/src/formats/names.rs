//! One spelling for names and labels that look the same.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::draft::{Item, quoted};
use crate::base::counted;
use crate::ink::Sample;

/// A name with its accents composed, as every name that is read has them.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

fn unpadded(name: &str) -> &str {
    name.trim_matches(|sign: char| sign.is_whitespace() || ['\u{200b}', '\u{feff}'].contains(&sign))
}

type Field = fn(&mut Sample) -> Option<&mut Arc<str>>;

/// Takes the spaces off the names that would otherwise split one writer, class, sitting or task in two.
pub fn join_padded(items: &mut [Item], warnings: &mut Vec<String>) {
    let fields: [(&str, Field); 4] = [
        ("writer", |sample| Some(&mut sample.writer)),
        ("label", |sample| sample.label.as_mut()),
        ("session", |sample| sample.session.as_mut()),
        ("task", |sample| sample.task.as_mut()),
    ];
    for (noun, field) in fields {
        if names(items, field).all(|name| unpadded(name).len() == name.len()) {
            continue;
        }
        let mut spellings: BTreeMap<Arc<str>, BTreeSet<Arc<str>>> = BTreeMap::new();
        for name in names(items, field).map(|name| name.clone()).collect::<BTreeSet<_>>() {
            spellings.entry(unpadded(&name).into()).or_default().insert(name);
        }
        spellings.retain(|plain, spellings| !plain.is_empty() && spellings.len() > 1);
        for name in names(items, field) {
            if let Some((plain, _)) = spellings.get_key_value(unpadded(name)) {
                *name = plain.clone();
            }
        }
        if let Some(example) = spellings.keys().next() {
            let (count, example) = (counted(spellings.len(), noun), quoted(example));
            warnings.push(format!("joined the spellings of {count} that differ only in spaces, such as {example}"));
        }
    }
}

fn names(items: &mut [Item], field: Field) -> impl Iterator<Item = &mut Arc<str>> {
    items.iter_mut().filter_map(move |item| field(&mut item.draft_mut()?.sample))
}
