//! What a study found, in plain sentences.

use inkstyle_core::base::{counted, some_of, with_commas};
use inkstyle_core::study::{Association, CharacterStudy, Study, TextStudy, Trait, WriterMap};

use super::percent;

pub(super) struct Finding {
    pub lead: String,
    pub detail: String,
    /// Whether it limits what the rest may be taken to mean.
    pub caution: bool,
    /// The map whose clusters it is about: 0 by characters, 1 by strokes.
    pub clusters_of: Option<usize>,
}

fn finding(lead: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { lead: lead.into(), detail: detail.into(), caution: false, clusters_of: None }
}

fn caution(lead: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { caution: true, ..finding(lead, detail) }
}

pub(super) fn all(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(part) = &study.characters {
        findings.push(styles(part));
        findings.extend(part.map.iter().flat_map(|map| of_map(study, map, "characters")));
    }
    if let Some(part) = &study.text {
        findings.push(strokes(study, part));
        findings.extend(part.map.iter().flat_map(|map| of_map(study, map, "strokes")));
    }
    findings.extend(study.gaps.iter().map(|gap| caution("", format!("{gap}."))));
    if !study.without_attributes.is_empty() {
        let lead = format!("The writers' table has no row for {}.", counted(study.without_attributes.len(), "writer"));
        findings
            .push(caution(lead, format!("Its attributes were tested without {}.", some_of(&study.without_attributes))));
    }
    let passed_over = match study.passed_over.len() {
        0 => String::new(),
        count => format!(" The notes at the end list {} that did not look like data.", counted(count, "other file")),
    };
    findings.push(match study.skipped.len() {
        0 => finding("", format!("No data file or sample was skipped.{passed_over}")),
        1 => caution(
            "One file or sample could not be read.",
            format!("The notes at the end say where and why.{passed_over}"),
        ),
        count => caution(
            format!("{} files or samples could not be read.", with_commas(count)),
            format!("The notes at the end say where and why.{passed_over}"),
        ),
    });
    findings
}

fn styles(part: &CharacterStudy) -> Finding {
    let (styles, classes) = (counted(part.users.len(), "style"), counted(part.classes.len(), "class"));
    let mut detail = format!(
        "They come from {}; {} have more than one user.",
        counted(part.samples(), "character"),
        with_commas(part.shared.len())
    );
    if let Some(most) =
        part.classes.iter().rev().max_by_key(|class| class.prototypes.len()).filter(|_| part.classes.len() > 1)
    {
        detail += &format!(" “{}” is written in the most ways: {}.", most.label, most.prototypes.len());
    }
    finding(format!("{styles} in {classes}."), detail)
}

fn strokes(study: &Study, TextStudy { analysis, .. }: &TextStudy) -> Finding {
    let (test, source) = (
        &analysis.test,
        format!("{} in {}", counted(analysis.strokes, "stroke"), counted(analysis.samples, "text sample")),
    );
    if test.writers.is_empty() {
        return finding(format!("{source}."), "");
    }
    let halves = study.settings.split_by.map_or("The odd and even words".into(), |field| format!("Two {field}s"));
    finding(
        format!(
            "Strokes name {} of {}.",
            with_commas(test.discriminant_correct()),
            counted(test.writers.len(), "writer")
        ),
        format!(
            "{halves} of one writer are each other's nearest in the tree for {} of them. This rests on {source}.",
            with_commas(test.halves_paired())
        ),
    )
}

fn of_map(study: &Study, map: &WriterMap, basis: &str) -> Vec<Finding> {
    let (count, structure) = (map.clusters.count, &map.structure);
    let stable = structure.stable();
    let mut findings = vec![if count < 2 {
        caution(format!("No clusters by {basis}."), "The writers are too few, or too alike, to divide.")
    } else if structure.has_clusters() {
        let detail =
            format!("Stable when the writers are resampled: {stable} of {count}. These shapes mark them most:");
        finding(format!("{count} clusters of writers by {basis}."), detail)
    } else {
        let why = if stable < 2 {
            "The division does not come back when the writers are resampled"
        } else {
            "The writers divide no more cleanly than a continuum does"
        };
        let detail = format!("{why}. Take the {count} clusters as regions of the map, not as kinds of writer.");
        caution(format!("No clear structure by {basis}."), detail)
    }];
    findings[0].clusters_of = (count >= 2).then_some(usize::from(basis != "characters"));
    let name = |association: &Association| study.traits[association.attribute].name.as_str();
    let mut others = Vec::new();
    for association in map.associations.iter().filter(|association| association.is_significant()) {
        let (what, why) = match name(association) {
            Trait::SOURCE => {
                ("the data source", "Tablet, country and task change with the source, so this may not be style.")
            }
            Trait::COPIED_TEXT => {
                ("the text that was copied", "Other words have other strokes, so this may not be style.")
            }
            Trait::CLASSES_WRITTEN => {
                ("which classes were written", "Writers are compared on different classes, so this may not be style.")
            }
            other => {
                others.push(format!("“{other}” ({} of the variation)", percent(association.explained)));
                continue;
            }
        };
        let lead = if association.clusters_follow() {
            format!("The clusters by {basis} follow {what}.")
        } else {
            format!("The map by {basis} partly follows {what}.")
        };
        findings.push(caution(lead, format!("It explains {} of the variation. {why}", percent(association.explained))));
    }
    let tested: Vec<_> = map
        .associations
        .iter()
        .filter(|association| association.p.is_some() && !association.is_significant())
        .map(name)
        .collect();
    match (others.is_empty(), tested.is_empty()) {
        (true, true) => {}
        (true, false) => {
            findings.push(finding("", format!("By {basis}, no link beyond chance was found with {}.", listed(&tested))))
        }
        (false, _) => {
            findings.push(finding("", format!("By {basis}, the writers' places go with {}.", listed(&others))))
        }
    }
    findings
}

fn listed(items: &[impl AsRef<str>]) -> String {
    match items.iter().map(AsRef::as_ref).collect::<Vec<_>>().split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        Some((only, _)) => (*only).to_owned(),
        None => String::new(),
    }
}

/// What an association comes to, in a few words.
pub(super) fn verdict(association: &Association) -> &'static str {
    match association.p {
        None => "cannot be told from the source",
        _ if association.clusters_follow() => "the clusters follow it",
        _ if association.is_significant() => "linked with style",
        _ => "could be chance",
    }
}

pub(super) fn settings(study: &Study) -> String {
    let settings = &study.settings;
    let prototypes = if settings.prototypes.is_some() {
        "prototypes chosen by the user".into()
    } else {
        format!("style distance {}", settings.style_distance)
    };
    format!(
        "{} method; {prototypes}; seed {}.",
        if settings.paper { "The papers'" } else { "inkstyle's" },
        settings.seed
    )
}
