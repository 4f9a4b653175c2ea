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
    /// For ink that does not say: a character has a label of one sign, and no more ink than such a sign needs.
    pub fn guess(label: Option<&str>, ink: &Recording) -> Self {
        let Some(label) = label else { return Self::Text };
        let mut signs = label.chars().filter(|&sign| !is_combining_mark(sign));
        let is_latex_symbol = label.strip_prefix('\\').is_some_and(|name| name.chars().all(char::is_alphabetic));
        let sign = match (signs.next(), signs.next()) {
            (Some(_), Some(_)) if !is_latex_symbol => return Self::Text,
            (sign, _) => sign.unwrap_or_default(),
        };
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
