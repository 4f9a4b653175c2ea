//! "How they write": the differences between groups, in sentences and figures.

use askama::Template;
use inkstyle_core::base::counted;
use inkstyle_core::measures::{Difference, GroupComparison, MEASURES, Scale};

use super::listed;
use crate::draw::Svg;
use crate::figures::groups::{dots, forest, rounded};

/// The differences that get a sentence, and those that get a figure.
const SHOWN: [usize; 2] = [12, 6];

#[derive(Template)]
#[template(path = "atlas/groups.html")]
pub(super) struct GroupSection<'a> {
    comparison: &'a GroupComparison,
    scope: String,
    sentences: Vec<String>,
    forest: Option<Svg>,
    dots: Vec<(Svg, String)>,
}

impl<'a> GroupSection<'a> {
    pub fn new(comparison: &'a GroupComparison) -> Self {
        let (mut clear, name) = (comparison.clear(), &comparison.question.groups);
        clear.truncate(SHOWN[0]);
        let size = |found: &Difference| if found.scale == Scale::Ratio { found.estimate.ln().abs() } else { 0.0 };
        clear.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let figure = |found: &&Difference| {
            (dots(found, name), format!("{}{}{}", found.words, in_brackets(unit(found)), in_task(found)))
        };
        Self {
            comparison,
            scope: scope(comparison),
            sentences: clear.iter().map(|found| sentence(found, name)).collect(),
            forest: forest(comparison),
            dots: clear.iter().take(SHOWN[1]).map(figure).collect(),
        }
    }
}

fn unit(found: &Difference) -> &'static str {
    MEASURES
        .iter()
        .find(|measure| measure.name == found.measure)
        .map_or("", |measure| if measure.unit.starts_with('L') || measure.unit == "tablet" { "" } else { measure.unit })
}

fn in_brackets(unit: &str) -> String {
    if unit.is_empty() { String::new() } else { format!(" ({unit})") }
}

fn in_task(found: &Difference) -> String {
    found.task.as_ref().map_or(String::new(), |task| format!(" in task {task}"))
}

/// What was compared, and how much of it differs.
pub(super) fn scope(comparison: &GroupComparison) -> String {
    let allowing = match listed(&comparison.question.covariates) {
        names if names.is_empty() => names,
        names => format!(", allowing for {names}"),
    };
    let (name, all) = (&comparison.question.groups, counted(comparison.differences.len(), "comparison"));
    match comparison.clear().len() {
        0 => format!("No clear difference by {name} was found in {all}{allowing}."),
        clear => format!("The writing differs by {name} in {clear} of {all}{allowing}."),
    }
}

pub(super) fn sentence(found: &Difference, attribute: &str) -> String {
    let (size, interval, is_more) = match found.scale {
        Scale::Ratio => (
            format!("{:.0}%", 100.0 * (found.estimate - 1.0).abs()),
            found.interval.map(|ratio| format!("{:+.0}%", 100.0 * (ratio - 1.0))),
            found.estimate > 1.0,
        ),
        Scale::Difference => (
            format!("{} {}", rounded(found.estimate.abs()), unit(found)),
            found.interval.map(rounded),
            found.estimate > 0.0,
        ),
    };
    let whom = found.groups.as_ref().map_or(format!("with one more of {attribute}"), |[group, against]| {
        format!("for {attribute} {group} than for {against}")
    });
    let (way, [low, high]) = (if is_more { "greater" } else { "less" }, interval);
    format!(
        "The {}{} is {} {way} {whom} (95% interval {low} to {high}; {}).",
        found.words,
        in_task(found),
        size.trim(),
        counted(found.writers, "writer")
    )
}
