use std::path::PathBuf;
use std::str::FromStr;

use inkstyle_core::ink::Kind;
use serde::Deserialize;

use super::PathPattern;

/// How to read ink files.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// What a bad file or sample does to the run.
    pub on_error: OnError,
    /// Overrides the kind of every sample.
    pub kind: Option<Kind>,
    /// A CSV or xlsx file of writers' attributes, one writer a row.
    pub writers_table: Option<PathBuf>,
    /// Takes the fields that a file lacks from its path.
    pub path_pattern: Option<PathPattern>,
    /// Keeps only the samples that have, for each field named, one of its values; or none, for `FIELD!`.
    pub conditions: Vec<Assignment>,
    /// A file that lists the ids of samples to leave out, one a line.
    pub exclude: Option<PathBuf>,
    /// Points a second, for files that do not say.
    pub rate: Option<f64>,
    /// The direction of y, for files that do not say.
    pub y_axis: Option<YAxis>,
    /// The headers of a table's columns, by field.
    pub columns: Vec<Assignment>,
    /// The job does not ask who wrote the ink, so files that name no writer need no warning.
    pub ignores_writers: bool,
}

impl ReadOptions {
    /// The files that the options name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.writers_table.iter().chain(&self.exclude)
    }
}

/// What a bad file or sample does to the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OnError {
    /// It is left out, and listed in the corpus.
    #[default]
    Skip,
    /// The first one ends the reading.
    Stop,
}

/// The direction in which y grows in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum YAxis {
    /// As on a graph.
    Up,
    /// As on a screen.
    Down,
}

/// `FIELD=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Assignment {
    /// What stands before the first `=`.
    pub field: String,
    /// What follows it.
    pub value: String,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            Some((field, value)) if !field.trim().is_empty() => {
                Ok(Self { field: field.trim().to_lowercase(), value: value.trim().into() })
            }
            _ => Err("expected a field, then =, then a value".into()),
        }
    }
}
