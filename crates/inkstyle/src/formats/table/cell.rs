//! Users' text in a spreadsheet's cell.

use std::borrow::Cow;

/// `text` as a CSV cell that no spreadsheet runs as a formula: behind an apostrophe, if it could be taken for one.
///
/// The table reader takes that apostrophe off again. Quoting is left to the CSV writer.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Text that only looks guarded is guarded too, so that undoing it is exact.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || bare.starts_with(char::is_whitespace)
}
