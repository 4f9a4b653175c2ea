//! Character or text, where the format does not say.

use unicode_normalization::char::is_combining_mark;

use crate::ink::{Bounds, Kind, Sample};

pub fn named(name: &str) -> Result<Kind, String> {
    of_level(name).ok_or_else(|| format!("the kind is {}, expected character or text", super::draft::quoted(name)))
}

/// The kind of a level of segmentation, if its name is a usual one.
pub fn of_level(level: &str) -> Option<Kind> {
    match level.to_ascii_lowercase().as_str() {
        "character" | "characters" | "char" | "digit" | "letter" | "symbol" | "glyph" => Some(Kind::Character),
        "text" | "word" | "line" | "textline" | "phrase" | "sentence" | "paragraph" | "page" | "document"
        | "formula" | "sheet" => Some(Kind::Text),
        _ => None,
    }
}

/// A character has a label of one sign, and no more ink than such a sign needs.
pub fn guess(sample: &Sample) -> Kind {
    let Some(label) = sample.label.as_deref() else { return Kind::Text };
    let mut signs = label.chars().filter(|&sign| !is_combining_mark(sign));
    let is_latex_symbol = label.strip_prefix('\\').is_some_and(|name| name.chars().all(char::is_alphabetic));
    let sign = match (signs.next(), signs.next()) {
        (Some(_), Some(_)) if !is_latex_symbol => return Kind::Text,
        (sign, _) => sign.unwrap_or_default(),
    };
    let bounds = Bounds::of(sample.square_points());
    let most_movements = match sign {
        _ if bounds.width() > 4.0 * bounds.height() => 7,
        // Past Latin, Greek and Cyrillic, a sign may be a whole syllable or word.
        '\u{530}'.. => 64,
        _ => 16,
    };
    let least_rise = 0.15 * bounds.height().max(0.1 * bounds.width()) / sample.aspect();
    let movements: usize = sample.strokes.iter().map(|stroke| ups_and_downs(&stroke.points, least_rise).max(1)).sum();
    if movements <= most_movements { Kind::Character } else { Kind::Text }
}

/// How many times the pen rises or falls by more than `least`.
fn ups_and_downs(points: &[[f64; 2]], least: f64) -> usize {
    let (mut count, mut direction, mut extreme) = (0, 0.0, points[0][1]);
    for &[_, y] in points {
        if (y - extreme) * direction > 0.0 {
            extreme = y;
        } else if (y - extreme).abs() > least {
            (count, direction, extreme) = (count + 1, (y - extreme).signum(), y);
        }
    }
    count
}
