//! The names that files give to kinds of sample.

use inkstyle_core::ink::Kind;

use crate::fault::quoted;

pub fn named(name: &str) -> Result<Kind, String> {
    of_level(name).ok_or_else(|| format!("the kind is {}, expected character or text", quoted(name)))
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
