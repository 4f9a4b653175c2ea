//! The measures of a study's writers, how their groups differ, and the tables of both.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Settings, Study, Table, Task, Values, Workers};
use crate::base::{Progress, Result, grouped, spread};
use crate::ink::{Attributes, Corpus, Kind};
use crate::measures::{Difference, GroupComparison, MEASURES, Measured, Variable, averaged};

/// The samples of one writer, session and task that a study measures; more would hardly change their mean.
const MOST_SAMPLES: usize = 50;
/// The writers who must use a letter form for groups to be compared in it.
const FEWEST_USERS: usize = 10;

/// One row for each writer, session and task. Where there is any text, only the text is measured.
pub(super) fn by_sitting<I>(
    corpus: &Corpus<I>,
    workers: &dyn Workers,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Measured>> {
    let kind = if corpus.samples.iter().any(|sample| sample.kind == Kind::Text) { Kind::Text } else { Kind::Character };
    let measurable =
        corpus.samples.iter().filter(|sample| sample.kind == kind && (kind == Kind::Text || sample.label.is_some()));
    let cells = grouped(measurable.map(|sample| ((&sample.writer, &sample.session, &sample.task), &sample.id)));
    if cells.is_empty() {
        return Ok(Vec::new());
    }
    let ids = cells.values().flat_map(|ids| spread(ids, MOST_SAMPLES)).cloned().collect();
    let mut rows = workers.run(&Task::Measure(kind, ids, settings.measures), progress)?.measures;
    // In one order, however the samples were dealt to the workers.
    rows.sort_by(|a, b| (&a.writer, &a.fields).cmp(&(&b.writer, &b.fields)));
    Ok(grouped(rows.iter().map(|row| ((&row.writer, &row.fields[..2]), row)))
        .values()
        .map(|own| averaged(own))
        .collect())
}

impl Study {
    /// What groups are compared in besides the measures: the axes of style, how joined the writing is, and letter forms.
    pub(super) fn style_variables(&self) -> Vec<Variable> {
        let mut variables = Vec::new();
        for (map, prefix) in self.maps().into_iter().flatten().zip(["", "text_"]) {
            for (number, axis) in (1..).zip(&map.axes) {
                let values = map.writers.iter().cloned().zip(axis.places.iter().copied().map(f64::from)).collect();
                variables.push(Variable {
                    name: format!("{prefix}axis_{number}"),
                    words: format!("place on {}style axis {number}", prefix.replace('_', " ")),
                    values,
                });
            }
        }
        if let Some(letters) = &self.letters {
            let values =
                letters.writers.iter().filter_map(|own| Some((own.writer.clone(), f64::from(own.joined()?)))).collect();
            variables.push(Variable {
                name: "joined_share".into(),
                words: "share of letters that are joined".into(),
                values,
            });
        }
        let Some(part) = &self.characters else { return variables };
        let classes = part.classes.iter().zip(&part.scores);
        for (prototype, scores, at) in classes.flat_map(|(class, scores)| {
            class.prototypes.iter().zip(0..).map(move |(prototype, at)| (prototype, scores, at))
        }) {
            let share = |(writer, usage): (&Arc<str>, &[f32])| {
                (writer.clone(), f64::from(usage[at]) / f64::from(usage.iter().sum::<f32>()))
            };
            if prototype.writers >= FEWEST_USERS {
                let values = scores.writers.iter().zip(scores.usage.iter_rows()).map(share).collect();
                variables.push(Variable {
                    name: prototype.name.clone(),
                    words: format!("use of the style {}", prototype.name),
                    values,
                });
            }
        }
        variables
    }
}

fn texts<T>(rows: &[T], text: impl Fn(&T) -> Option<String>) -> Values {
    Values::Text(rows.iter().map(text).collect())
}

impl Table {
    /// Some rows of measures, each with its writer's attributes.
    pub fn of_measures(rows: &[Measured], attributes: &BTreeMap<Arc<str>, Attributes>) -> Self {
        let numbers = |value: &dyn Fn(&Measured) -> f64| Values::Exact(rows.iter().map(value).collect());
        let fields = ["session", "task", "id", "label"].into_iter().enumerate();
        let mut columns = Vec::from_iter(
            fields.map(|(at, name)| (name.to_owned(), texts(rows, |row| row.fields[at].as_deref().map(String::from)))),
        );
        let unit = |row: &Measured| row.in_millimetres.map(|is_mm| if is_mm { "mm" } else { "tablet" }.to_owned());
        let about = [
            ("samples", numbers(&|row| row.samples as f64)),
            ("length_unit", texts(rows, unit)),
            ("rate_hz", numbers(&|row| row.rate)),
            ("pause_before_s", numbers(&|row| row.pause_before)),
        ];
        columns.extend(about.map(|(name, values)| (name.to_owned(), values)));
        columns.extend(
            MEASURES.iter().enumerate().map(|(at, measure)| (measure.name.to_owned(), numbers(&|row| row.values[at]))),
        );
        for name in BTreeSet::from_iter(attributes.values().flat_map(Attributes::keys)) {
            let taken = name == "writer" || columns.iter().any(|(other, _)| other == name);
            columns.push((
                if taken { format!("given_{name}") } else { name.clone() },
                texts(rows, |row| attributes.get(&row.writer)?.get(name).cloned()),
            ));
        }
        Self { name: "measures", keys: ("writer", rows.iter().map(|row| row.writer.clone()).collect()), columns }
    }

    /// What each column of measures means.
    pub fn dictionary() -> Self {
        let about = [
            ["samples", "", "number of samples", "The samples that the row is the mean of", ""],
            [
                "length_unit",
                "",
                "unit of length",
                "What L stands for in the units: mm if the resolution is known, and else tablet",
                "",
            ],
            ["rate_hz", "1/s", "sampling rate", "Steps on paper over time on paper", ""],
            [
                "pause_before_s",
                "s",
                "pause before it",
                "For a word, letter or stroke, the time since the stroke before; 0 for a joined letter",
                "Alamargot et al. 2006",
            ],
        ];
        let rows = Vec::from_iter(
            about
                .into_iter()
                .chain(MEASURES.iter().map(|own| [own.name, own.unit, own.words, own.formula, own.source])),
        );
        let columns = (1..)
            .zip(["unit", "meaning", "formula", "source"])
            .map(|(at, name)| (name.to_owned(), texts(&rows, |row| Some(row[at].to_owned()))));
        Self {
            name: "measures-dictionary",
            keys: ("column", rows.iter().map(|row| row[0].into()).collect()),
            columns: columns.collect(),
        }
    }

    pub(super) fn of_comparison(GroupComparison { question, differences, .. }: &GroupComparison) -> Self {
        let numbers = |value: fn(&Difference) -> f64| Values::Exact(differences.iter().map(value).collect());
        let columns = [
            (
                "group",
                texts(differences, |found| {
                    Some(found.groups.as_ref().map_or(&question.groups, |[group, _]| group).clone())
                }),
            ),
            ("against", texts(differences, |found| found.groups.as_ref().map(|[_, against]| against.clone()))),
            ("n", numbers(|found| found.writers as f64)),
            ("estimate", numbers(|found| found.estimate)),
            ("low", numbers(|found| found.interval[0])),
            ("high", numbers(|found| found.interval[1])),
            ("scale", texts(differences, |found| Some(found.scale.to_string()))),
            ("p", numbers(|found| found.p)),
            ("p_adjusted", numbers(|found| found.p_adjusted)),
            ("task", texts(differences, |found| found.task.as_deref().map(String::from))),
        ];
        let keys = ("measure", differences.iter().map(|found| found.measure.as_str().into()).collect());
        Self { name: "comparisons", keys, columns: columns.map(|(name, values)| (name.to_owned(), values)).into() }
    }
}
