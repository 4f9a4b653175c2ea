//! "How they write": the differences between groups, in sentences and figures.

use askama::Template;
use inkstyle_core::base::counted;
use inkstyle_core::measures::{Difference, GroupComparison, Scale};
use inkstyle_core::study::Study;

use super::listed;
use crate::draw::Svg;
use crate::figures::groups::{dots, forest, rounded, typical_ink, unit};

/// The differences that get a sentence, and those that get a figure: for the groups that were asked about, and for others.
const SHOWN: [[usize; 2]; 2] = [[12, 6], [3, 3]];

#[derive(Template)]
#[template(path = "atlas/groups.html")]
pub(super) struct GroupSection<'a> {
    asked: Option<&'a GroupComparison>,
    parts: Vec<Part>,
    forest: Option<Svg>,
    ink: Option<Svg>,
}

/// One attribute's.
struct Part {
    scope: String,
    sentences: Vec<String>,
    dots: Vec<Svg>,
    notes: Vec<String>,
}

impl<'a> GroupSection<'a> {
    pub fn of(study: &'a Study) -> Option<Self> {
        let asked = study.comparison.as_ref();
        let [sentences, figures] = SHOWN[usize::from(asked.is_none())];
        let part = |comparison: &GroupComparison| {
            let shown = largest(comparison, sentences);
            let notes = comparison.notes.iter().filter(|_| asked.is_none() && !shown.is_empty());
            Part {
                scope: scope(comparison),
                sentences: shown.iter().map(|found| sentence(found, comparison)).collect(),
                dots: shown.iter().take(figures).map(|found| dots(found, comparison)).collect(),
                notes: notes.map(ToString::to_string).collect(),
            }
        };
        let parts = Vec::from_iter(asked.into_iter().chain(&study.by_attribute).map(part));
        (!parts.is_empty()).then(|| Self { asked, parts, forest: asked.and_then(forest), ink: typical_ink(study) })
    }
}

/// The surest of the clear differences, with the largest ratio first.
fn largest(comparison: &GroupComparison, count: usize) -> Vec<&Difference> {
    let mut clear = comparison.clear();
    clear.truncate(count);
    let size = |found: &Difference| if found.scale == Scale::Ratio { found.estimate.ln().abs() } else { 0.0 };
    clear.sort_by(|a, b| size(b).total_cmp(&size(a)));
    clear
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

pub(super) fn sentence(found: &Difference, comparison: &GroupComparison) -> String {
    let (size, interval, is_more) = match found.scale {
        Scale::Ratio => {
            let decimals = usize::from((found.estimate - 1.0).abs() < 0.03);
            (
                format!("{:.decimals$}%", 100.0 * (found.estimate - 1.0).abs()),
                found.interval.map(|ratio| format!("{:+.decimals$}%", 100.0 * (ratio - 1.0))),
                found.estimate > 1.0,
            )
        }
        Scale::Difference => (
            format!("{} {}", rounded(found.estimate.abs()), unit(found)),
            found.interval.map(rounded),
            found.estimate > 0.0,
        ),
    };
    let attribute = &comparison.question.groups;
    let whom = found.groups.as_ref().map_or(format!("for each unit of {attribute}"), |[group, against]| {
        format!("where {attribute} is {group} than where it is {against}")
    });
    let task = found
        .task
        .as_ref()
        .filter(|_| comparison.has_several_tasks)
        .map_or(String::new(), |task| format!(" in task {task}"));
    let (way, [low, high], writers) =
        (if is_more { "greater" } else { "less" }, interval, counted(found.writers, "writer"));
    format!("The {}{task} is {} {way} {whom} (95% interval {low} to {high}; {writers}).", found.words, size.trim())
}
