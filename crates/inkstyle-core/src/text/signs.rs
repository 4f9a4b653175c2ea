//! Labels as sequences of signs.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// One sign of a label that is not a space, with its accents.
pub(super) struct Sign {
    /// Its bytes in the label.
    pub bytes: Range<usize>,
    /// The letter without its accents.
    pub base: char,
    pub starts_word: bool,
    /// Whether it has a dot, a bar or an accent that may be added later.
    pub takes_marks: bool,
}

pub(super) fn signs(label: &str) -> Vec<Sign> {
    let (mut signs, mut starts_word) = (Vec::<Sign>::new(), true);
    for (at, sign) in label.char_indices() {
        let end = at + sign.len_utf8();
        // UNIPEN and LaTeX put a backslash before a sign that would else mean something to them.
        let is_escaped =
            sign.is_ascii_punctuation() && signs.last().is_some_and(|last| &label[last.bytes.clone()] == "\\");
        match signs.last_mut().filter(|_| !starts_word && (is_escaped || is_combining_mark(sign))) {
            Some(last) if is_escaped => (last.bytes.end, last.base) = (end, sign),
            Some(last) => (last.bytes.end, last.takes_marks) = (end, true),
            None if sign.is_whitespace() => {}
            None => {
                // Letters with a stroke have no decomposition.
                let unstruck =
                    "đĐøØłŁ".chars().zip("dDoOlL".chars()).find(|&(struck, _)| struck == sign).map(|(_, plain)| plain);
                let accented = Some(Vec::from_iter(sign.nfd()))
                    .filter(|parts| parts[1..].iter().all(|&part| is_combining_mark(part)));
                let base = unstruck.or(accented.map(|parts| parts[0])).unwrap_or(sign);
                signs.push(Sign {
                    bytes: at..end,
                    base,
                    starts_word,
                    takes_marks: base != sign || "ijtfxAEFHIJT:;!?%".contains(sign),
                });
            }
        }
        starts_word = sign.is_whitespace();
    }
    signs
}

/// What a reader spells: each accent apart from its letter, and one space between words.
pub(super) fn spelling(label: &str) -> Vec<char> {
    Vec::from_iter(label.split_whitespace()).join(" ").nfd().collect()
}

/// The Levenshtein distance between two texts, in characters.
pub fn edit_distance(a: &str, b: &str) -> usize {
    let mut row = Vec::from_iter(0..=b.chars().count());
    for (done, x) in a.chars().enumerate() {
        let mut corner = std::mem::replace(&mut row[0], done + 1);
        for (at, y) in b.chars().enumerate() {
            let least = (row[at].min(row[at + 1]) + 1).min(corner + usize::from(x != y));
            corner = std::mem::replace(&mut row[at + 1], least);
        }
    }
    row[row.len() - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_stay_with_their_letter_and_spaces_are_no_sign() {
        let label = "đe\u{302} ж\\{";
        let found =
            Vec::from_iter(signs(label).into_iter().map(|sign| (&label[sign.bytes], sign.base, sign.starts_word)));
        assert_eq!(found, [("đ", 'd', true), ("e\u{302}", 'e', false), ("ж", 'ж', true), ("\\{", '{', false)]);
        assert_eq!(edit_distance("kitten", "sitting"), 3);
    }
}
