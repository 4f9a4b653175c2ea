//! Sorting items into groups, and picking a few.

use std::collections::BTreeMap;

/// The items by their keys, each group in the order given.
pub fn grouped<K: Ord, T>(items: impl IntoIterator<Item = (K, T)>) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    items.into_iter().for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups
}

/// At most `most` of the items, evenly spread.
pub fn spread<T: Clone>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|index| items[index * items.len() / count].clone()).collect()
}

/// Numbers keys from 0, in the order in which they are first met.
#[derive(Clone, Debug)]
pub(crate) struct Numbering<K>(BTreeMap<K, usize>);

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> Numbering<K> {
    pub fn of(&mut self, key: K) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }
}
