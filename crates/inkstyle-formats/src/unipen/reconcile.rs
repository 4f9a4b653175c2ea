//! What only all UNIPEN files together can tell.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use inkstyle_core::ink::Kind;

use crate::draft::{Cut, Item};

fn cut<I>(item: &Item<I>) -> Option<&Cut> {
    item.draft()?.cut.as_deref()
}

pub fn reconcile<I>(items: &mut Vec<Item<I>>) {
    if !items.iter().any(|item| cut(item).is_some()) {
        return;
    }
    let coarse = coarser_texts(items);
    // A release's sections index the same ink more than once.
    let mut seen = HashSet::new();
    items.retain(|item| {
        cut(item).is_none_or(|cut| {
            let key = (cut.file, cut.delineation, cut.kind == Some(Kind::Character));
            !coarse.contains(&key) && seen.insert(key)
        })
    });
    separate_namesakes(items);
}

/// The texts that hold a text of another level, as a line holds a word.
fn coarser_texts<I>(items: &[Item<I>]) -> HashSet<(u64, u64, bool)> {
    let mut texts: Vec<&Cut> = items.iter().filter_map(cut).filter(|cut| cut.kind != Some(Kind::Character)).collect();
    texts.sort_by_key(|cut| (cut.file, cut.ends[0], Reverse(cut.ends[1])));
    let holds_another = |&(index, outer): &(usize, &&Cut)| {
        // What it holds starts right after it, among a few repeats from other sections.
        texts[index + 1..].iter().take(16).any(|inner| {
            inner.file == outer.file
                && inner.level != outer.level
                && inner.ends[1] <= outer.ends[1]
                && inner.ends != outer.ends
                && (inner.kind.is_some() || outer.kind.is_none())
        })
    };
    texts.iter().enumerate().filter(holds_another).map(|(_, cut)| (cut.file, cut.delineation, false)).collect()
}

/// Equal ids from different data sources are different people: they become `source/id`.
fn separate_namesakes<I>(items: &mut [Item<I>]) {
    let mut sources: HashMap<Arc<str>, HashSet<Arc<str>>> = HashMap::new();
    for draft in items.iter().filter_map(Item::draft) {
        if let Some(source) = draft.cut.as_ref().and_then(|cut| cut.data_source.clone()) {
            sources.entry(draft.sample.writer.clone()).or_default().insert(source);
        }
    }
    for draft in items.iter_mut().filter_map(Item::draft_mut) {
        let source = draft.cut.take().and_then(|cut| cut.data_source);
        if let Some(source) = source.filter(|_| sources[&draft.sample.writer].len() > 1) {
            draft.sample.writer = format!("{source}/{}", draft.sample.writer).into();
        }
    }
}
