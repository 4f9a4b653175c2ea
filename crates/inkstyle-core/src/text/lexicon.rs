//! The words that a text may have.

use std::collections::BTreeMap;

use super::signs::spelling;
use crate::base::{Error, Result};

/// Words as a tree of their prefixes, whose root is node 0.
#[derive(Clone, Debug)]
pub struct Lexicon {
    children: Vec<BTreeMap<char, usize>>,
    ends_word: Vec<bool>,
}

impl Lexicon {
    /// Each entry is a word or a phrase; a text is one or more of them. Fails if there is none.
    pub fn new(entries: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let (mut children, mut ends_word) = (vec![BTreeMap::new()], vec![false]);
        for entry in entries {
            let mut node = 0;
            for sign in spelling(entry.as_ref().trim_start_matches('\u{feff}')) {
                node = *children[node].entry(sign).or_insert(ends_word.len());
                if node == ends_word.len() {
                    children.push(BTreeMap::new());
                    ends_word.push(false);
                }
            }
            ends_word[node] = node > 0;
        }
        if children.len() > 1 {
            Ok(Self { children, ends_word })
        } else {
            Err(Error::Settings("the lexicon has no word".into()))
        }
    }

    /// The signs that may follow at a node, by their numbers in a reader's `alphabet`, each with the node that it leads to.
    pub(super) fn next(&self, node: usize, alphabet: &[char]) -> impl Iterator<Item = (u16, usize)> {
        let next_word = (self.ends_word[node] && !self.children[node].contains_key(&' ')).then_some((' ', 0));
        let all = self.children[node].iter().map(|(&sign, &child)| (sign, child)).chain(next_word);
        all.filter_map(|(sign, child)| Some((alphabet.binary_search(&sign).ok()? as u16 + 1, child)))
    }

    pub(super) fn ends_word(&self, node: usize) -> bool {
        self.ends_word[node]
    }
}
