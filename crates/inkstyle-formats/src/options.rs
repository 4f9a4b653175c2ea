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
    /// A CSV file or a workbook of writers' attributes, one writer a row.
    pub writers_table: Option<PathBuf>,
    /// Takes the fields that a file lacks from its path.
    pub path_pattern: Option<PathPattern>,
    /// Keeps only the samples that have, for each field named, one of its values; or none, for `FIELD!`. A value may
    /// be a range or have wildcards, and a field may end in `<`, `<=`, `>` or `>=`.
    pub conditions: Vec<Assignment>,
    /// A file that lists the ids of samples to leave out, one a line.
    pub exclude: Option<PathBuf>,
    /// Points a second, for files that do not say.
    pub rate: Option<f64>,
    /// Units a millimetre along both axes, whatever the files say.
    pub resolution: Option<f64>,
    /// Whether the files give y where x is expected, and x where y is.
    pub swap_axes: bool,
    /// The direction of y, whatever the format says.
    pub y_axis: Option<YAxis>,
    /// Turns the ink, after the two above.
    pub rotate: Option<Rotation>,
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

/// A clockwise turn, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(try_from = "u16")]
pub enum Rotation {
    /// The top goes to the right.
    #[strum(serialize = "90")]
    Quarter = 1,
    /// The top goes to the bottom.
    #[strum(serialize = "180")]
    Half = 2,
    /// The top goes to the left.
    #[strum(serialize = "270")]
    ThreeQuarters = 3,
}

impl TryFrom<u16> for Rotation {
    type Error = String;

    fn try_from(degrees: u16) -> Result<Self, String> {
        degrees.to_string().parse().map_err(|_| format!("ink can be turned by 90, 180 or 270 degrees, not {degrees}"))
    }
}

/// `FIELD=VALUE`, or a comparison such as `FIELD<=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Assignment {
    /// What stands before the first `=`, or the field with its comparison.
    pub field: String,
    /// What follows it.
    pub value: String,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let at = text
            .find(['=', '<', '>'])
            .filter(|&at| !text[..at].trim().is_empty())
            .ok_or("expected a field, then =, then a value")?;
        let (field, rest) = text.split_at(at);
        let sign = ["<=", ">=", "<", ">"].into_iter().find(|sign| rest.starts_with(sign)).unwrap_or_default();
        Ok(Self { field: field.trim().to_lowercase() + sign, value: rest[sign.len().max(1)..].trim().into() })
    }
}
