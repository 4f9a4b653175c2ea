//! What a study found, in plain sentences.

use inkstyle_core::allographs::{Correlation, Flaw};
use inkstyle_core::base::{counted, some_of, with_commas};
use inkstyle_core::study::{
    Association, CharacterStudy, CutLetters, Grouping, Structure, Study, TextStudy, Trait, WriterMap,
};

use super::{listed, percent};
use crate::results::SET_ASIDE;

/// One thing that a study found.
pub struct Finding {
    /// The finding, in a sentence.
    pub lead: String,
    /// What it rests on.
    pub detail: String,
    /// Whether it limits what the rest may be taken to mean.
    pub(super) caution: bool,
    /// The map whose clusters or axes it is about: 0 by characters, 1 by strokes.
    pub(super) map: Option<usize>,
}

fn finding(lead: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { lead: lead.into(), detail: detail.into(), caution: false, map: None }
}

fn caution(lead: impl Into<String>, detail: impl Into<String>) -> Finding {
    Finding { caution: true, ..finding(lead, detail) }
}

/// The findings about the writers and their styles.
pub fn about_style(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(comparison) = &study.comparison {
        let surest = comparison.clear().into_iter().take(3).map(|found| super::groups::sentence(found, comparison));
        findings.push(finding(super::groups::scope(comparison), Vec::from_iter(surest).join(" ")));
    }
    let of_map = |map: &WriterMap, number: usize, by: &str| {
        [Finding { map: Some(number), ..groups(study, map, by) }]
            .into_iter()
            .chain(attributes(study, map, by))
            .collect::<Vec<_>>()
    };
    if let Some(part) = &study.characters {
        findings.extend(
            [Some(styles(part)), study.letters.as_ref().map(cut_letters), set_aside(part), pairs(part)]
                .into_iter()
                .flatten(),
        );
        findings.extend(part.map.iter().flat_map(|map| of_map(map, 0, "their characters")));
    }
    if let Some(part) = &study.text {
        findings.push(strokes(study, part));
        findings.extend(part.map.iter().flat_map(|map| of_map(map, 1, "their strokes")));
    }
    findings
}

/// What was not read or could not be computed.
pub(super) fn about_the_data(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::from_iter(study.gaps.iter().map(|gap| caution("", format!("{gap}."))));
    if !study.without_attributes.is_empty() {
        let lead = format!("The writers' table has no row for {}.", counted(study.without_attributes.len(), "writer"));
        findings
            .push(caution(lead, format!("Its attributes were tested without {}.", some_of(&study.without_attributes))));
    }
    let passed_over = match study.passed_over.len() {
        0 => String::new(),
        count => format!(" The notes at the end list {} that did not look like data.", counted(count, "other file")),
    };
    let why = format!("The notes at the end say where and why.{passed_over}");
    findings.push(match study.skipped.len() {
        0 => finding("", format!("No data file or sample was skipped.{passed_over}")),
        1 => caution("One file or sample could not be read.", why),
        count => caution(format!("{} files or samples could not be read.", with_commas(count)), why),
    });
    findings.push(finding("Limits.", study.limits().join(" ")));
    findings
}

fn styles(part: &CharacterStudy) -> Finding {
    let (styles, classes) = (counted(part.users.len(), "style"), counted(part.classes.len(), "class"));
    let (samples, shared) =
        (counted(part.samples() - part.set_aside.len(), "character"), with_commas(part.styles_with_several_writers()));
    let mut detail = format!(
        "This rests on {samples} by {}. Styles used by more than one writer: {shared}.",
        counted(part.styles.writers.len(), "writer")
    );
    if let Some(most) =
        part.classes.iter().rev().max_by_key(|class| class.prototypes.len()).filter(|_| part.classes.len() > 1)
    {
        detail += &format!(" “{}” is written in the most ways: {}.", most.label, most.prototypes.len());
    }
    finding(format!("We found {styles} of writing {classes}."), detail)
}

fn cut_letters(letters: &CutLetters) -> Finding {
    let ([found, analysed], shares) =
        (letters.counts(), Vec::from_iter(letters.writers.iter().filter_map(|writer| writer.joined())));
    let those = |range: std::ops::Range<f32>| with_commas(shares.iter().filter(|share| range.contains(share)).count());
    finding(
        format!("For this, we cut {} from labelled text.", counted(analysed, "letter")),
        format!(
            "They are the surer ones of {}, at most 100 of a class for each writer. Of {}, {} mostly print, {} mix, and {} join more than two thirds of their letters.",
            with_commas(found),
            counted(shares.len(), "writer"),
            those(0.0..1.0 / 3.0),
            those(1.0 / 3.0..2.0 / 3.0),
            those(2.0 / 3.0..2.0),
        ),
    )
}

fn set_aside(part: &CharacterStudy) -> Option<Finding> {
    let (all, fragments) =
        (part.set_aside.len(), part.set_aside.iter().filter(|sample| sample.flaw == Flaw::Fragment).count());
    let lead = format!("We first set aside {} of {}:", with_commas(all), counted(part.samples(), "character"));
    let kinds = [
        (fragments > 0).then(|| counted(fragments, "fragment")),
        (all > fragments).then(|| format!("{} with the usual form of another class", with_commas(all - fragments))),
    ];
    (all > 0).then(|| {
        finding(lead, format!("{}. {SET_ASIDE} lists them.", listed(&Vec::from_iter(kinds.into_iter().flatten()))))
    })
}

fn pairs(part: &CharacterStudy) -> Option<Finding> {
    let (together, prototypes) = (&part.correlations.together, part.prototypes());
    let Some(best) = together.first() else {
        let none = "No two styles were found to go together more often than by chance.";
        return (part.correlations.styles_tested > 1).then(|| finding("", none));
    };
    let example = in_counts(best, best.styles.map(|style| prototypes[style].name.clone()));
    let lead = format!(
        "{} of styles {} together.",
        counted(together.len(), "pair"),
        if together.len() == 1 { "goes" } else { "go" }
    );
    Some(finding(lead, format!("The surest: {example} correlations.csv lists them.")))
}

/// A pair of styles, as counts of writers.
pub(super) fn in_counts(
    &Correlation { writers, users: [first, second], both, .. }: &Correlation,
    [a, b]: [String; 2],
) -> String {
    let others = percent((second - both) as f64 / (writers - first).max(1) as f64);
    format!(
        "{} of the {} who write {a} also write {b}, against {others} of the other {}.",
        with_commas(both),
        with_commas(first),
        with_commas(writers - first)
    )
}

fn strokes(study: &Study, part: &TextStudy) -> Finding {
    let (analysis, test) = (&part.analysis, &part.analysis.test);
    let all = format!("{} in {}", counted(analysis.strokes, "stroke"), counted(analysis.samples, "text sample"));
    if test.writers.is_empty() {
        return finding(format!("The text has {all}."), "");
    }
    let halves =
        study.settings.split_by.map_or("odd and even words".into(), |field| format!("words from two {field}s"));
    let (named, writers) = (with_commas(test.discriminant_correct()), counted(test.writers.len(), "writer"));
    finding(
        format!("{named} of {writers} were recognised from their strokes alone."),
        format!(
            "Each writer's {halves} made two halves, one to learn from and one to recognise; for {}, the halves are more like each other than like anyone else's. This rests on {}, at most 40 a writer. A map uses all {all}.",
            counted(test.halves_paired(), "writer"),
            counted(part.words_tested(), "word"),
        ),
    )
}

/// What the two tests of some clusters showed.
pub(super) fn trial(structure: &Structure) -> String {
    if structure.parts_only_a_few() {
        return "All clusters but the largest have too few writers to be groups.".into();
    }
    let (stability, p) = (structure.mean_stability(), structure.continuum_p);
    let comes_back = match stability {
        Structure::STABLE.. => "come back",
        Structure::RECURRING.. => "come back only in part",
        _ => "do not come back",
    };
    let link = if (stability >= Structure::STABLE) == (p <= 0.05) { "and" } else { "but" };
    let distinct = if p <= 0.05 { "more distinct" } else { "not clearly more distinct" };
    format!(
        "The {} clusters {comes_back} when the data is resampled (stability {stability:.2} of 1), {link} they are {distinct} than the parts of one smooth cloud of writers (p = {p:.2}).",
        structure.count()
    )
}

fn groups(study: &Study, map: &WriterMap, by: &str) -> Finding {
    let by = study
        .settings
        .adjust_for
        .as_ref()
        .map_or(format!("By {by}"), |name| format!("By {by}, with the effect of {name} taken out"));
    let (count, trial) = (map.structure.count(), trial(&map.structure));
    let axis = map.axes.first().map_or(String::new(), |axis| {
        format!(" The main axis of style accounts for {} of the differences between writers.", percent(axis.share))
    });
    match map.structure.grouping() {
        _ if count < 2 => caution(format!("{by}, the writers are too few or too alike to divide."), ""),
        Grouping::Groups => finding(format!("{by}, the writers fall into {count} groups."), trial),
        Grouping::Borderline => {
            caution(format!("{by}, it is borderline whether the writers fall into groups."), trial + &axis)
        }
        Grouping::Continuum => finding(
            format!("{by}, no groups of writers were found: style varies by degrees."),
            format!("{trial} Take them as regions of the map, not as kinds of writer.{axis}"),
        ),
    }
}

fn attributes(study: &Study, map: &WriterMap, by: &str) -> Vec<Finding> {
    let name = |association: &Association| study.traits[association.attribute].name.as_str();
    let significant = |association: &Association| {
        let (what, warning) = match name(association) {
            Trait::SOURCE => (
                "data source",
                " Tablet, country and task change with the source, so this may not be style; --adjust-for source takes it out.",
            ),
            Trait::COPIED_TEXT => {
                ("the text that was copied", " Other words have other strokes, so this may not be style.")
            }
            Trait::CLASSES_WRITTEN => {
                ("which classes were written", " Writers are compared on different classes, so this may not be style.")
            }
            other => (other, ""),
        };
        let (share, writers) = (percent(association.explained), counted(association.writers, "writer"));
        let size = if association.explained < 0.05 {
            " a little"
        } else if association.explained >= 0.25 {
            " strongly"
        } else {
            ""
        };
        let within = if association.within_source { " within their sources" } else { "" };
        let clusters = if association.clusters_follow() { " The clusters largely follow it." } else { "" };
        let detail = format!(
            "it accounts for {share} of the differences between {writers}{within}, by {by}.{clusters}{warning}"
        );
        Finding { caution: !warning.is_empty(), ..finding(format!("Style differs{size} by {what}:"), detail) }
    };
    let mut findings =
        Vec::from_iter(map.associations.iter().filter(|association| association.is_significant()).map(significant));
    let those = |test: fn(&Association) -> bool| {
        listed(&Vec::from_iter(map.associations.iter().filter(|found| test(found)).map(name)))
    };
    let (chance, untested) =
        (those(|found| found.p.is_some() && !found.is_significant()), those(|found| found.p.is_none()));
    let sentences = [
        (!chance.is_empty()).then(|| format!("No difference beyond chance was found in {by} by {chance}.")),
        (!untested.is_empty()).then(|| format!("Not tested, for reasons that the report's table gives: {untested}.")),
    ];
    let rest = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
    findings.extend((!rest.is_empty()).then(|| finding("", rest)));
    findings
}

/// What an association comes to, in a few words.
pub(super) fn verdict(association: &Association) -> String {
    match association.untested {
        Some(why) => format!("not tested: {why}"),
        None if association.clusters_follow() => "the clusters largely follow it".into(),
        None if association.is_significant() => "style differs by it".into(),
        None => "could be chance".into(),
    }
}
