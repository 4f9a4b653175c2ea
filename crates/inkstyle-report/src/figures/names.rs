//! Names cut short, so that they stay in their places.

use std::sync::Arc;

/// At most `most` characters of a name. The middle goes, since names mostly differ at their ends.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let signs = Vec::from_iter(text.chars());
    if signs.len() <= most {
        return text.to_owned();
    }
    let start = (most - 1) / 2;
    signs[..start].iter().chain(&['…']).chain(&signs[signs.len() - (most - 1 - start)..]).collect()
}

/// The number of characters that all writers' ids have in common at their start, and at their end.
#[derive(Clone, Copy)]
pub(crate) struct ShortIds([usize; 2]);

impl ShortIds {
    pub fn of(ids: &[Arc<str>]) -> Self {
        fn common(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
            a.zip(b).take_while(|(a, b)| a == b).count()
        }
        let least =
            |shared: fn(&str, &str) -> usize| ids.windows(2).map(|pair| shared(&pair[0], &pair[1])).min().unwrap_or(0);
        Self([least(|a, b| common(a.chars(), b.chars())), least(|a, b| common(a.chars().rev(), b.chars().rev()))])
    }

    /// At most `most` characters of an id. What all ids have in common goes first.
    pub fn clipped(self, id: &str, most: usize) -> String {
        let mut signs = Vec::from_iter(id.chars());
        let over = |signs: &[char], common: usize| common.min((signs.len() + 1).saturating_sub(most));
        if let cut @ 2.. = over(&signs, self.0[0]) {
            signs.splice(..cut, ['…']);
        }
        if let cut @ 2.. = over(&signs, self.0[1]) {
            signs.splice(signs.len() - cut.., ['…']);
        }
        clipped(&String::from_iter(signs), most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_ids_keep_the_part_that_differs() {
        for (ids, short) in [
            (["study-2024-participant-017", "study-2024-participant-018"], "…pant-017"),
            (["a-long-start-17-and-a-long-end", "a-long-start-28-and-a-long-end"], "…17-and-…"),
            (["ann", "bob"], "ann"),
        ] {
            assert_eq!(ShortIds::of(&ids.map(Arc::from)).clipped(ids[0], 9), short);
        }
    }
}
