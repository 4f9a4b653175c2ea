//! Who is compared with whom, and what is allowed for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Measured;
use crate::base::{Error, Message, Result, counted, grouped, some_of};
use crate::ink::Attributes;
use crate::math::least_squares;

/// A smaller group is left out.
pub(super) const FEWEST_WRITERS: usize = 3;
/// A number with more values than this has a slope, and no groups.
const MOST_GROUPS_OF_A_NUMBER: usize = 4;
/// Values that name the group which the others are held against.
const CONTROLS: [&str; 12] =
    ["0", "no", "n", "false", "none", "control", "controls", "healthy", "hc", "typical", "td", "pre"];

/// How do groups differ, allowing for some covariates?
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// An attribute, or `session` or `task`, which are compared within each writer.
    pub groups: String,
    /// Further attributes.
    #[serde(default)]
    pub covariates: Vec<String>,
}

impl Question {
    /// Fails if it does not fit the writers of some rows, of which nothing need be measured yet.
    pub(crate) fn check(&self, rows: &[Measured], attributes: &BTreeMap<Arc<str>, Attributes>) -> Result<()> {
        Design::new(self, rows, attributes).map(|_| ())
    }

    /// The place of `session` or `task` among a row's fields, if that is what is compared.
    pub fn field(&self) -> Option<usize> {
        ["session", "task"].iter().position(|&field| plain(&self.groups) == field)
    }
}

fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// A question, checked against the writers.
pub(super) struct Design<'a> {
    /// The field of a row that is compared within writers, if that is asked.
    pub paired: Option<usize>,
    /// The groups, the one that the others are held against first; empty for a slope.
    pub levels: Vec<String>,
    /// For each writer who has them all, the value that is compared and each covariate.
    pub writers: BTreeMap<&'a Arc<str>, Vec<&'a str>>,
    /// Whether each covariate is a number.
    numeric: Vec<bool>,
    pub notes: Vec<Message>,
}

pub(super) fn number(value: &str) -> Option<f64> {
    value.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl<'a> Design<'a> {
    pub fn new(
        question: &Question,
        rows: &'a [Measured],
        attributes: &'a BTreeMap<Arc<str>, Attributes>,
    ) -> Result<Self> {
        let known = BTreeSet::from_iter(attributes.values().flat_map(Attributes::keys));
        let paired = question.field().filter(|&at| rows.iter().any(|row| row.fields[at].is_some()));
        let find = |name: &String| {
            let have = if known.is_empty() {
                "they have none".into()
            } else {
                format!("they have {}", Vec::from_iter(known.iter().map(|name| name.as_str())).join(", "))
            };
            known
                .iter()
                .copied()
                .find(|own| plain(own) == plain(name))
                .ok_or_else(|| Error::Settings(format!("the writers have no attribute {name:?}; {have}").into()))
        };
        let group = paired.is_none().then(|| find(&question.groups)).transpose()?;
        let covariates = question.covariates.iter().map(find).collect::<Result<Vec<_>>>()?;
        let values = |writer: &Arc<str>| {
            let value = |name: &String| Some(attributes.get(writer)?.get(name)?.as_str());
            [group.map_or(Some(""), value)]
                .into_iter()
                .chain(covariates.iter().map(|name| value(name)))
                .collect::<Option<Vec<&str>>>()
        };
        let everyone = BTreeSet::from_iter(rows.iter().map(|row| &row.writer));
        let writers = BTreeMap::from_iter(everyone.iter().filter_map(|&writer| Some((writer, values(writer)?))));
        let numeric =
            Vec::from_iter((1..=covariates.len()).map(|at| writers.values().all(|own| number(own[at]).is_some())));
        let mut design = Self { paired, levels: Vec::new(), writers, numeric, notes: Vec::new() };
        let lacking = Vec::from_iter(everyone.into_iter().filter(|writer| !design.writers.contains_key(writer)));
        if !lacking.is_empty() {
            let names =
                Vec::from_iter(group.into_iter().chain(covariates.iter().copied()).map(String::as_str)).join(" or ");
            design.notes.push(
                format!(
                    "The comparison leaves out {} whose {names} is missing: {}",
                    counted(lacking.len(), "writer"),
                    some_of(&lacking)
                )
                .into(),
            );
        }
        design.find_levels(&question.groups, rows)?;
        design.check_covariates(&covariates, &question.groups).map(|()| design)
    }

    fn find_levels(&mut self, name: &str, rows: &[Measured]) -> Result<()> {
        let of_row = |row: &'_ Measured| Some((self.level_of(row)?.to_owned(), row.writer.clone()));
        let members = grouped(BTreeSet::from_iter(rows.iter().filter_map(of_row)));
        if self.paired.is_none()
            && members.len() > MOST_GROUPS_OF_A_NUMBER
            && members.keys().all(|value| number(value).is_some())
        {
            return Ok(());
        }
        let (mut levels, tiny): (Vec<&String>, Vec<_>) =
            members.keys().partition(|&level| members[level].len() >= FEWEST_WRITERS);
        if levels.len() < 2 {
            let sizes = Vec::from_iter(members.iter().map(|(level, own)| format!("{level} ({})", own.len())));
            let found = if sizes.is_empty() { "none".into() } else { some_of(&sizes) };
            return Err(Error::TooLittleData(format!("a comparison by {name} needs two groups of {FEWEST_WRITERS} writers or more; its groups are {found}").into()));
        }
        if !tiny.is_empty() {
            self.notes.push(
                format!(
                    "The comparison leaves out the groups with fewer than {FEWEST_WRITERS} writers: {}",
                    some_of(&tiny)
                )
                .into(),
            );
        }
        levels.sort_by_key(|level| !CONTROLS.contains(&&*level.to_lowercase()));
        self.levels = levels.into_iter().cloned().collect();
        Ok(())
    }

    fn check_covariates(&self, names: &[&String], groups: &str) -> Result<()> {
        let is_compared = |own: &Vec<&str>| {
            self.paired.is_some() || self.levels.is_empty() || self.levels.iter().any(|level| level == own[0])
        };
        let writers =
            Vec::from_iter(self.writers.iter().filter(|(_, own)| is_compared(own)).map(|(&writer, _)| writer));
        // Any values that no model fits exactly will do.
        let values = Vec::from_iter((0..writers.len()).map(|at| (at as f64).powi(2).sin()));
        let Some(first) =
            (1..=names.len()).find(|&count| least_squares(&self.columns(&writers, count).0, &values).is_none())
        else {
            return Ok(());
        };
        let name = names[first - 1];
        Err(Error::Settings(format!("the covariate {name} cannot be told from {groups} or the covariates before it, or has nearly as many values as there are writers; leave it out").into()))
    }

    /// The value that is compared, if the row's writer has all that is needed.
    pub fn level_of<'b>(&'b self, row: &'b Measured) -> Option<&'b str> {
        let own = self.writers.get(&row.writer)?;
        self.paired.map_or(Some(own[0]), |field| row.fields[field].as_deref())
    }

    /// The model's columns for some writers and the first so many covariates, and the group that each column after the
    /// intercept stands for. Covariates are centred, so that the intercept is the mean writer's.
    pub fn columns(&self, writers: &[&Arc<str>], covariates: usize) -> (Vec<Vec<f64>>, Vec<Option<&str>>) {
        let column = |at: usize, value: &dyn Fn(&str) -> f64| {
            Vec::from_iter(writers.iter().map(|writer| value(self.writers[writer][at])))
        };
        let as_number = |at: usize| column(at, &|value| number(value).unwrap_or(0.0));
        let (mut columns, mut tested) = (vec![vec![1.0; writers.len()]], Vec::new());
        if self.paired.is_none() && self.levels.is_empty() {
            (columns, tested) = (vec![columns.remove(0), as_number(0)], vec![None]);
        }
        for level in
            self.levels.iter().skip(1).filter(|&level| writers.iter().any(|writer| self.writers[writer][0] == level))
        {
            columns.push(column(0, &|value| f64::from(value == level)));
            tested.push(Some(level.as_str()));
        }
        for at in 1..=covariates {
            let values = BTreeSet::from_iter(writers.iter().map(|writer| self.writers[writer][at]));
            let dummies = || values.iter().skip(1).map(|&own| column(at, &|value| f64::from(value == own))).collect();
            for mut own in if self.numeric[at - 1] && values.len() > 1 { vec![as_number(at)] } else { dummies() } {
                let mean = own.iter().sum::<f64>() / own.len() as f64;
                own.iter_mut().for_each(|value| *value -= mean);
                columns.push(own);
            }
        }
        (columns, tested)
    }
}
