//! Character or text.

use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;

use super::geometry::{Bounds, turning_points};
use super::{Recording, Stroke};

/// Whether a sample is one example of a class, or a word or more.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// One example of a class.
    #[strum(serialize = "character", serialize = "characters")]
    Character,
    /// A word, a line or a page.
    #[default]
    Text,
}

impl Kind {
    /// A label's one sign, with any accents on it. A LaTeX symbol, such as `\alpha` or `\{`, counts as one.
    pub fn only_sign(label: &str) -> Option<char> {
        let is_symbol = |name: &str| name.chars().all(char::is_alphabetic) || name.chars().count() == 1;
        let mut signs = label.chars().filter(|&sign| !is_combining_mark(sign));
        let first = signs.next().unwrap_or_default();
        (signs.next().is_none() || label.strip_prefix('\\').is_some_and(is_symbol)).then_some(first)
    }

    /// For ink that does not say: a character has a label of one sign, and no more ink than such a sign needs.
    pub fn guess(label: Option<&str>, ink: &Recording) -> Self {
        let Some(sign) = label.and_then(Self::only_sign) else { return Self::Text };
        let bounds = Bounds::of(ink.square_points());
        let most_movements = match sign {
            _ if bounds.width() > 4.0 * bounds.height() => 7,
            // Past Latin, Greek and Cyrillic, a sign may be a whole syllable or word.
            '\u{530}'.. => 64,
            _ => 16,
        };
        let least_rise = 0.15 * bounds.height().max(0.1 * bounds.width()) / ink.aspect();
        let ups_and_downs =
            |stroke: &Stroke| 1 + turning_points(stroke.points.iter().map(|&[_, y]| y), least_rise).len();
        if ink.strokes.iter().map(ups_and_downs).sum::<usize>() <= most_movements {
            Self::Character
        } else {
            Self::Text
        }
    }
}
