//! The measures of a study's writers, how their groups differ, and the tables of both.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Settings, Study, Table, Task, Values, Workers};
use crate::base::{Progress, Result, grouped, spread};
use crate::ink::{Attributes, Corpus, Kind, Sample};
use crate::measures::{COLUMNS, Difference, GroupComparison, MEASURES, Measured, Question, Replay, Variable, averaged};
use crate::text::Cutter;

/// The samples of one writer, session and task that a study measures; more would hardly change their mean.
const MOST_SAMPLES: usize = 50;
/// The writers who must use a letter form for groups to be compared in it.
const FEWEST_USERS: usize = 10;

/// The points of all replays, and of one: they take a few megabytes of the report.
const REPLAYED_POINTS: [usize; 2] = [400_000, 5000];
const MOST_REPLAYS: usize = 2000;

/// Where there is any text, only the text is measured.
fn measurable<I>(corpus: &Corpus<I>) -> (Kind, Vec<&Sample<I>>) {
    let kind = if corpus.samples.iter().any(|sample| sample.kind == Kind::Text) { Kind::Text } else { Kind::Character };
    (
        kind,
        corpus
            .samples
            .iter()
            .filter(|sample| sample.kind == kind && (kind == Kind::Text || sample.label.is_some()))
            .collect(),
    )
}

/// Fails if a question does not fit the writers, before any long work.
pub(super) fn check<I>(question: &Question, corpus: &Corpus<I>) -> Result<()> {
    question.check(&Vec::from_iter(measurable(corpus).1.into_iter().map(Measured::blank)), &corpus.attributes)
}

/// One sample of each writer, or of each of their sessions or tasks if those are compared: the one that most others
/// wrote too, so that they can stand side by side. A whole page may name its writer, so an anonymized study has none.
pub(super) fn replays<I>(
    corpus: &Corpus<I>,
    workers: &dyn Workers,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Replay>> {
    let ((kind, samples), field) = (measurable(corpus), settings.compare.as_ref().and_then(Question::field));
    let writers_of =
        grouped(BTreeSet::from_iter(samples.iter().map(|sample| ((&sample.task, &sample.label), &sample.writer))));
    let cells = grouped(
        samples
            .iter()
            .map(|sample| ((&sample.writer, field.map(|field| [&sample.session, &sample.task][field])), sample)),
    );
    let appeal = |sample: &&&&Sample<I>| {
        (writers_of[&(&sample.task, &sample.label)].len(), sample.label.as_deref().map(str::len))
    };
    let ids = BTreeSet::from_iter(
        cells.values().take(MOST_REPLAYS).filter_map(|own| Some(own.iter().rev().max_by_key(appeal)?.id.clone())),
    );
    if ids.is_empty() || corpus.anonymized {
        return Ok(Vec::new());
    }
    let most_points = REPLAYED_POINTS[1].min(REPLAYED_POINTS[0] / ids.len());
    let mut replays = workers.run(&Task::Replay(kind, ids, most_points, settings.measures), progress)?.replays;
    replays.sort_by(|a, b| (&a.writer, &a.fields).cmp(&(&b.writer, &b.fields)));
    Ok(replays)
}

/// One row for each writer, session and task.
pub(super) fn by_sitting<I>(
    corpus: &Corpus<I>,
    workers: &dyn Workers,
    cutter: Option<Cutter>,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Vec<Measured>> {
    let (kind, samples) = measurable(corpus);
    let cells = grouped(samples.iter().map(|sample| ((&sample.writer, &sample.session, &sample.task), &sample.id)));
    if cells.is_empty() {
        return Ok(Vec::new());
    }
    let ids = cells.values().flat_map(|ids| spread(ids, MOST_SAMPLES)).cloned().collect();
    let mut rows = workers.run(&Task::Measure(kind, ids, settings.measures, cutter), progress)?.measures;
    // In one order, however the samples were dealt to the workers.
    rows.sort_by(|a, b| (&a.writer, &a.fields).cmp(&(&b.writer, &b.fields)));
    Ok(grouped(rows.iter().map(|row| ((&row.writer, &row.fields[..2]), row)))
        .values()
        .map(|own| averaged(own))
        .collect())
}

impl Study {
    /// What groups are compared in besides the measures: the axes of style, and letter forms.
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

fn columns_in(rows: &[Measured]) -> usize {
    rows.first().map_or(MEASURES.len(), |row| row.values.len())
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
        columns.extend((0..columns_in(rows)).map(|at| (COLUMNS[at].about[0].clone(), numbers(&|row| row.values[at]))));
        for name in BTreeSet::from_iter(attributes.values().flat_map(Attributes::keys)) {
            let taken = name == "writer" || columns.iter().any(|(other, _)| other == name);
            columns.push((
                if taken { format!("given_{name}") } else { name.clone() },
                texts(rows, |row| attributes.get(&row.writer)?.get(name).cloned()),
            ));
        }
        Self { name: "measures", keys: ("writer", rows.iter().map(|row| row.writer.clone()).collect()), columns }
    }

    /// What each column of some rows of measures means.
    pub fn dictionary(rows: &[Measured]) -> Self {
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
                .chain(COLUMNS[..columns_in(rows)].iter().map(|own| own.about.each_ref().map(String::as_str))),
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
