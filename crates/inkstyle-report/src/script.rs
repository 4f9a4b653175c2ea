//! The pages' scripts. Their modules import from each other for the checkers' sake, and run as one.

/// What any page may need of the browser.
pub(crate) const BROWSER: &str = include_str!("../assets/browser.js");

pub(crate) fn joined(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.collect::<Vec<_>>().join("\n")
}
