//! How groups of writers differ: one linear model for each variable and task, with the writer as the unit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::design::{Design, FEWEST_WRITERS, number};
use super::series::Series;
use super::{MEASURES, Measured, Question};
use crate::base::{Message, Result, grouped};
use crate::ink::Attributes;
use crate::math::{Coefficient, false_discovery_rates, least_squares, median};

/// So many writers must differ from the commonest value, or a t test would rest on one or two of them.
const FEWEST_DIFFERENT: usize = 5;
/// Sampling rates that differ by more than this factor come from different tablets.
const SAME_RATE: f64 = 1.15;

/// Unasked, so many attributes are compared at most, each with at most so many groups.
const MOST_ATTRIBUTES: usize = 12;
const MOST_GROUPS: usize = 6;
/// The differences in which a typical writer is near their group's middle.
const TYPICAL_IN: usize = 8;

/// Something of which each writer has one number, such as their use of a letter form.
pub struct Variable {
    /// Its name in the table.
    pub name: String,
    /// Its name in a sentence.
    pub words: String,
    /// The writers who have it.
    pub values: BTreeMap<Arc<str>, f64>,
}

/// What an estimate is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scale {
    /// A factor: the model is of the logarithm, since every value is positive.
    Ratio,
    /// In the variable's own unit.
    Difference,
}

/// One writer's part in a comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// The writer.
    pub writer: Arc<str>,
    /// Their group, or their number for a slope.
    pub group: String,
    /// The mean over their samples.
    pub value: f64,
}

/// One group against another in one variable, or a slope.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// The variable's name in the table.
    pub measure: String,
    /// Its name in a sentence.
    pub words: String,
    /// The task, if there are several.
    pub task: Option<Arc<str>>,
    /// The group, and the one that it is held against; `None` for a slope, which is for one unit more.
    pub groups: Option<[String; 2]>,
    /// The writers in the model.
    pub writers: usize,
    /// The estimate, allowing for the covariates.
    pub estimate: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// What those are.
    pub scale: Scale,
    /// Of a two-sided t test.
    pub p: f64,
    /// The false discovery rate among all the comparison's tests.
    pub p_adjusted: f64,
    /// What it rests on.
    pub observations: Arc<[Observation]>,
}

impl Difference {
    /// Whether chance is an unlikely cause.
    pub fn is_clear(&self) -> bool {
        self.p_adjusted <= 0.05
    }
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq)]
pub struct GroupComparison {
    /// What was asked.
    pub question: Question,
    /// Whether each writer was compared with themselves.
    pub is_paired: bool,
    /// Whether the differences are from more than one task.
    pub has_several_tasks: bool,
    /// Task by task, in the order of the measures and then of the further variables.
    pub differences: Vec<Difference>,
    /// Who was left out, and what could pass for an effect.
    pub notes: Vec<Message>,
}

impl GroupComparison {
    /// `rows` have the writers' measures by session and task. Fails if the question does not fit the writers.
    pub fn run(
        question: &Question,
        rows: &[Measured],
        further: &[Variable],
        attributes: &BTreeMap<Arc<str>, Attributes>,
    ) -> Result<Self> {
        let design = Design::new(question, rows, attributes)?;
        let is_compared = |level: &&str| design.levels.is_empty() || design.levels.iter().any(|own| own == level);
        let compared =
            Vec::from_iter(rows.iter().filter_map(|row| Some((row, design.level_of(row).filter(is_compared)?))));
        let mut comparison = Self {
            question: question.clone(),
            is_paired: design.paired.is_some(),
            has_several_tasks: false,
            differences: Vec::new(),
            notes: design.notes.clone(),
        };
        let has_one_unit = compared.iter().all(|(row, _)| row.in_millimetres == compared[0].0.in_millimetres);
        comparison.note_tablets(&compared, has_one_unit, &design, attributes);
        let tasks = grouped(
            compared
                .iter()
                .map(|&(row, level)| (row.fields[1].clone().filter(|_| design.paired != Some(1)), (row, level))),
        );
        for (task, rows) in &tasks {
            let before = comparison.differences.len();
            for (at, measure) in
                MEASURES.iter().enumerate().filter(|(_, measure)| has_one_unit || !measure.unit.starts_with('L'))
            {
                let values = rows.iter().map(|&(row, level)| (&row.writer, level, row.values[at]));
                comparison.add(
                    [measure.name, measure.words],
                    task.clone().filter(|_| tasks.len() > 1),
                    values,
                    true,
                    &design,
                );
            }
            if let Some(task) = task.as_ref().filter(|_| comparison.differences.len() == before) {
                comparison
                    .notes
                    .push(format!("Tasks are compared apart, and too few writers did the task {task} for that").into());
            }
        }
        for Variable { name, words, values } in further.iter().filter(|_| design.paired.is_none()) {
            let values =
                compared.iter().filter_map(|&(row, level)| Some((&row.writer, level, *values.get(&row.writer)?)));
            comparison.add([name, words], None, values, false, &design);
        }
        let tasks = BTreeSet::from_iter(comparison.differences.iter().filter_map(|found| found.task.clone()));
        comparison.has_several_tasks = tasks.len() > 1;
        Self::correct(std::slice::from_mut(&mut comparison));
        Ok(comparison)
    }

    /// One comparison for each attribute that has a few groups or is a number, corrected together. Where the writers
    /// come from several sources, each allows for the source.
    pub fn by_each_attribute(rows: &[Measured], attributes: &BTreeMap<Arc<str>, Attributes>) -> Vec<Self> {
        let values = grouped(attributes.values().flatten());
        let distinct = |name: &str| values.get(&name.to_owned()).map_or(0, |own| BTreeSet::from_iter(own).len());
        let is_comparable = |name: &&&String| {
            **name != "source"
                && (distinct(name) <= MOST_GROUPS || values[*name].iter().all(|value| number(value).is_some()))
        };
        let covariates = Vec::from_iter((distinct("source") > 1).then(|| "source".to_owned()));
        let compare = |name: &&&String| {
            Self::run(&Question { groups: name.to_string(), covariates: covariates.clone() }, rows, &[], attributes)
                .ok()
        };
        let names = Vec::from_iter(values.keys().filter(is_comparable).take(MOST_ATTRIBUTES));
        let mut all: Vec<Self> =
            names.par_iter().filter_map(compare).filter(|found| !found.differences.is_empty()).collect();
        Self::correct(&mut all);
        all
    }

    fn correct(comparisons: &mut [Self]) {
        let mut all = Vec::from_iter(comparisons.iter_mut().flat_map(|comparison| &mut comparison.differences));
        let rates = false_discovery_rates(&Vec::from_iter(all.iter().map(|found| found.p)));
        all.iter_mut().zip(rates).for_each(|(found, rate)| found.p_adjusted = rate);
    }

    /// For each group, its writers from the most typical to the least, by their ranks in the surest differences. Against
    /// a number, the groups are its lowest and its highest third.
    pub fn typical_writers(&self) -> Vec<(String, Vec<Arc<str>>)> {
        let mut surest = Vec::from_iter(&self.differences);
        surest.sort_by(|a, b| a.p.total_cmp(&b.p));
        surest.truncate(TYPICAL_IN);
        let mut numbers = Vec::from_iter(
            surest
                .iter()
                .take(1)
                .filter(|found| found.groups.is_none())
                .flat_map(|found| &*found.observations)
                .filter_map(|own| number(&own.group)),
        );
        numbers.sort_by(f64::total_cmp);
        let group_of = |own: &Observation| match (
            numbers.get(numbers.len() / 3).zip(numbers.get(2 * numbers.len() / 3)),
            number(&own.group),
        ) {
            (Some((low, _)), Some(value)) if value <= *low => Some(format!("{low} or less")),
            (Some((_, high)), value) => value.filter(|value| value >= high).map(|_| format!("{high} or more")),
            _ => Some(own.group.clone()),
        };
        let mut offsets = Vec::new();
        for (group, mut own) in surest
            .iter()
            .flat_map(|found| grouped(found.observations.iter().filter_map(|own| Some((group_of(own)?, own)))))
        {
            own.sort_by(|a, b| a.value.total_cmp(&b.value));
            let offset = |rank: usize| ((rank as f64 + 0.5) / own.len() as f64 - 0.5).powi(2);
            offsets.extend(own.iter().enumerate().map(|(rank, one)| (group.clone(), (&one.writer, offset(rank)))));
        }
        let ranked = |(group, own): (String, Vec<(&Arc<str>, f64)>)| {
            let mut writers = Vec::from_iter(
                grouped(own).into_iter().map(|(writer, offsets)| (Series::from_iter(offsets).mean(), writer.clone())),
            );
            writers.sort_by(|a, b| a.0.total_cmp(&b.0));
            (group, writers.into_iter().map(|(_, writer)| writer).collect())
        };
        grouped(offsets).into_iter().map(ranked).collect()
    }

    /// The clear differences, the surest first.
    pub fn clear(&self) -> Vec<&Difference> {
        let mut clear = Vec::from_iter(self.differences.iter().filter(|found| found.is_clear()));
        clear.sort_by(|a, b| a.p.total_cmp(&b.p));
        clear
    }

    fn add<'a>(
        &mut self,
        [measure, words]: [&str; 2],
        task: Option<Arc<str>>,
        values: impl Iterator<Item = (&'a Arc<str>, &'a str, f64)>,
        may_be_ratio: bool,
        design: &Design<'_>,
    ) {
        let known = grouped(
            values.filter(|(.., value)| value.is_finite()).map(|(writer, level, value)| ((writer, level), value)),
        );
        let means = BTreeMap::from_iter(known.into_iter().map(|(key, values)| (key, Series::from_iter(values).mean())));
        let commonest =
            grouped(means.values().map(|value| (value.to_bits(), ()))).values().map(Vec::len).max().unwrap_or(0);
        if means.len() - commonest < FEWEST_DIFFERENT {
            return;
        }
        let scale =
            if may_be_ratio && means.values().all(|&value| value > 0.0) { Scale::Ratio } else { Scale::Difference };
        let modelled = |value: &f64| if scale == Scale::Ratio { value.ln() } else { *value };
        let observations: Arc<[Observation]> = means
            .iter()
            .map(|(&(writer, level), &value)| Observation { writer: writer.clone(), group: level.into(), value })
            .collect();
        let mut keep = |group: Option<&str>, writers: usize, Coefficient { estimate, interval, p }| {
            let shown = |value: f64| if scale == Scale::Ratio { value.exp() } else { value };
            let (groups, estimate, interval) =
                (group.map(|group| [group.into(), design.levels[0].clone()]), shown(estimate), interval.map(shown));
            let (measure, words, task, observations) =
                (measure.into(), words.into(), task.clone(), observations.clone());
            self.differences.push(Difference {
                measure,
                words,
                task,
                groups,
                writers,
                estimate,
                interval,
                scale,
                p,
                p_adjusted: p,
                observations,
            });
        };
        let covariates = self.question.covariates.len();
        if design.paired.is_some() {
            for level in &design.levels[1..] {
                let change = |(&(writer, own), value): (&(&'a Arc<str>, &str), &f64)| {
                    Some((
                        writer,
                        modelled(value) - modelled(means.get(&(writer, &*design.levels[0])).filter(|_| own == level)?),
                    ))
                };
                let (writers, changes): (Vec<_>, Vec<f64>) = means.iter().filter_map(change).unzip();
                let fit = least_squares(&design.columns(&writers, covariates).0, &changes)
                    .filter(|_| writers.len() >= FEWEST_WRITERS);
                fit.into_iter().for_each(|fit| keep(Some(level), writers.len(), fit[0]));
            }
            return;
        }
        let (writers, values): (Vec<_>, Vec<f64>) =
            means.iter().map(|(&(writer, _), value)| (writer, modelled(value))).unzip();
        let (columns, tested) = design.columns(&writers, covariates);
        let is_enough = |level: &str| means.keys().filter(|(_, own)| *own == level).count() >= FEWEST_WRITERS;
        for (group, &coefficient) in
            tested.into_iter().zip(least_squares(&columns, &values).iter().flat_map(|fit| &fit[1..]))
        {
            if group.is_none_or(|group| is_enough(group) && is_enough(&design.levels[0])) {
                keep(group, writers.len(), coefficient);
            }
        }
    }

    fn note_tablets(
        &mut self,
        rows: &[(&Measured, &str)],
        has_one_unit: bool,
        design: &Design<'_>,
        attributes: &BTreeMap<Arc<str>, Attributes>,
    ) {
        if !has_one_unit {
            self.notes.push(
                "Some of the ink is in millimetres and some in its tablet's units, so no length or speed was compared"
                    .into(),
            );
        }
        let groups = grouped(rows.iter().filter(|_| !design.levels.is_empty()).map(|&(row, level)| (level, row)));
        let rates = Vec::from_iter(
            groups.iter().filter_map(|(level, own)| Some((level, median(own.iter().map(|row| row.rate))?))),
        );
        if rates.iter().any(|(_, a)| rates.iter().any(|(_, b)| *a > SAME_RATE * b)) {
            let listed = Vec::from_iter(rates.iter().map(|(level, rate)| format!("{level}: {rate:.0} Hz"))).join(", ");
            self.notes.push(
                format!(
                    "The groups were recorded at different rates ({listed}), and another tablet can pass for an effect"
                )
                .into(),
            );
        }
        for name in ["source", "device", "tablet"]
            .into_iter()
            .filter(|&name| name != self.question.groups && !self.question.covariates.iter().any(|own| own == name))
        {
            let usual =
                |own: &Vec<&Measured>| median(own.iter().filter_map(|row| attributes.get(&row.writer)?.get(name)));
            if BTreeSet::from_iter(groups.values().filter_map(usual)).len() > 1 {
                self.notes.push(format!("The groups differ in their {name}, and another tablet can pass for an effect; allow for it as a covariate").into());
            }
        }
    }
}
