//! The pages' scripts. Their modules import from each other for the checkers' sake, and run as one.

/// What any page may need of the browser.
pub(crate) const BROWSER: &str = include_str!("../assets/browser.js");
pub(crate) const DOM: &str = include_str!("../assets/dom.js");
pub(crate) const SHELF: &str = include_str!("../assets/pad/shelf.js");
pub(crate) const SURFACE: &str = include_str!("../assets/pad/surface.js");

pub(crate) fn joined(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.collect::<Vec<_>>().join("\n")
}

/// As JSON in which no `<` is left to end a script element.
pub(crate) fn data(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}
