//! The answers as JSON, for the command line and Python alike.

use std::sync::Arc;

use inkstyle_core::writers::{Comparison, Gallery, Identification};
use serde::Serialize;

use super::Statement;

/// One query's answer.
#[derive(Serialize)]
pub struct IdentificationLine<'a> {
    #[serde(rename = "match")]
    matched: Option<&'a Arc<str>>,
    #[serde(flatten)]
    answer: &'a Identification,
    #[serde(flatten)]
    statement: Statement,
}

impl<'a> IdentificationLine<'a> {
    /// The answer with its statement.
    pub fn new(answer: &'a Identification, gallery: &Gallery) -> Self {
        Self { matched: answer.matched(), answer, statement: Statement::of_identification(answer, gallery) }
    }
}

/// The answer for two inks.
#[derive(Serialize)]
pub struct ComparisonLine<'a> {
    #[serde(flatten)]
    comparison: &'a Comparison,
    #[serde(flatten)]
    statement: Statement,
}

impl<'a> ComparisonLine<'a> {
    /// The answer with its statement.
    pub fn new(comparison: &'a Comparison, gallery: Option<&Gallery>) -> Self {
        Self { comparison, statement: Statement::of_comparison(comparison, gallery) }
    }
}
