//! One spelling for names and labels that look the same.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use inkstyle_core::base::{Message, counted};
use inkstyle_core::ink::Sample;

use super::draft::Item;
use super::fault::quoted;

/// Without spaces around it, with single ones between its words, and without those of no width.
fn unpadded(name: &str) -> Cow<'_, str> {
    const UNSEEN: [char; 2] = ['\u{200b}', '\u{feff}'];
    match name.trim() {
        plain if !plain.contains(UNSEEN) && !plain.contains("  ") => plain.into(),
        _ => name
            .replace(UNSEEN, "")
            .trim()
            .split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
            .into(),
    }
}

type Field<I> = fn(&mut Sample<I>) -> Option<&mut Arc<str>>;

/// Takes the spaces off the names that would otherwise split one writer, class, sitting or task in two.
pub fn join_padded<I>(items: &mut [Item<I>], warnings: &mut Vec<Message>) {
    let fields: [(&str, Field<I>); 4] = [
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
            if let Some((plain, _)) = spellings.get_key_value(&*unpadded(name)) {
                *name = plain.clone();
            }
        }
        if let Some(example) = spellings.keys().next() {
            let (count, example) = (counted(spellings.len(), noun), quoted(example));
            warnings
                .push(format!("joined the spellings of {count} that differ only in spaces, such as {example}").into());
        }
    }
}

fn names<I>(items: &mut [Item<I>], field: Field<I>) -> impl Iterator<Item = &mut Arc<str>> {
    items.iter_mut().filter_map(move |item| field(&mut item.draft_mut()?.sample))
}
