use inkstyle_core::base::with_commas;
use inkstyle_core::evaluation::Validation;
use inkstyle_core::evaluation::adaptation::{self, Adaptation};
use inkstyle_core::evaluation::reading::{self, ReadingAccuracy};
use inkstyle_core::evaluation::recognition::{self, Accuracy};
use inkstyle_core::ink::{Corpus, SplitBy};
use inkstyle_core::math::Estimate;
use inkstyle_storage::latin_reader;
use serde::Serialize;

use super::train::Effort;
use crate::context::Context;
use crate::input::{Input, choice};
use crate::terminal::percent;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The parts to split the writers into; each is tested after training on the rest
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..))]
    folds: u8,
    /// Split by this field in place of the writer
    #[arg(long, value_name = "FIELD", value_parser = choice::<SplitBy>())]
    split_by: Option<SplitBy>,
    #[command(flatten)]
    effort: Effort,
}

/// A row in JSON, with the name of its table.
#[derive(Serialize)]
struct Tagged<'a, T> {
    table: &'static str,
    #[serde(flatten)]
    row: &'a T,
}

impl Arguments {
    fn read(&self, context: &Context) -> anyhow::Result<(Corpus, Validation)> {
        let validation =
            Validation { folds: self.folds.into(), split_by: self.split_by, training: self.effort.training(context)? };
        Ok((self.input.read_with_writers(context)?, validation))
    }

    pub fn recognition(self, context: &Context) -> anyhow::Result<()> {
        let ((corpus, validation), terminal) = (self.read(context)?, &context.terminal);
        let results = recognition::evaluate(&corpus.samples, &validation, terminal)?;
        if context.json {
            return Ok(terminal.json_lines(&results)?);
        }
        let row = |found: &Accuracy| {
            let shares =
                [shown(found.error), percent(found.expected_error), shown(found.top3_error), shown(found.rejected)];
            [found.method.into(), with_commas(found.samples)].into_iter().chain(shares).collect()
        };
        terminal.table(
            &["method", "samples", "error", "expected", "not in top 3", "none of these"],
            results.iter().map(row),
        )?;
        let mistakes = results.iter().take(1).flat_map(|found| &found.confusions);
        let rows =
            mistakes.map(|found| vec![found.label.to_string(), found.answer.to_string(), with_commas(found.count)]);
        Ok(section("The default's commonest mistakes", &["label", "answer", "samples"], rows.collect(), context)?)
    }

    pub fn reading(self, context: &Context) -> anyhow::Result<()> {
        let ((corpus, validation), terminal) = (self.read(context)?, &context.terminal);
        let results = reading::evaluate(&corpus.samples, &validation, Some(latin_reader()), terminal)?;
        if context.json {
            return Ok(terminal.json_lines(&results)?);
        }
        let row = |found: &ReadingAccuracy| {
            let [lexicon, adapting] =
                [found.lexicon, found.adapting].map(|is_used| if is_used { "yes" } else { "no" }.into());
            let shares = [shown(found.character_error), shown(found.error), percent(found.expected_error)];
            [found.method.into(), lexicon, adapting, with_commas(found.samples)].into_iter().chain(shares).collect()
        };
        let header = ["method", "lexicon", "adapting", "samples", "character error", "samples misread", "expected"];
        Ok(terminal.table(&header, results.iter().map(row))?)
    }

    pub fn adaptation(self, context: &Context) -> anyhow::Result<()> {
        let ((corpus, validation), terminal) = (self.read(context)?, &context.terminal);
        let found = adaptation::evaluate(&corpus.samples, &validation, terminal)?;
        if !context.json {
            return Ok(print_adaptation(&found, context)?);
        }
        terminal.json_lines(found.learning.iter().map(|row| Tagged { table: "learning", row }))?;
        terminal.json_lines(found.prediction.iter().map(|row| Tagged { table: "prediction", row }))?;
        terminal.json_lines(found.ordering.iter().map(|row| Tagged { table: "ordering", row }))?;
        Ok(terminal.json_lines(found.pruning.iter().map(|row| Tagged { table: "pruning", row }))?)
    }
}

fn print_adaptation(
    Adaptation { learning, prediction, ordering, pruning }: &Adaptation,
    context: &Context,
) -> std::io::Result<()> {
    let rows = learning.iter().map(|row| {
        let before = ["never", "once", "twice or more"][row.shown.min(2)];
        let errors = [row.error, row.adapted_error, row.misled_error].map(shown);
        [row.method.into(), before.into(), with_commas(row.samples)].into_iter().chain(errors).collect()
    });
    context.terminal.table(&["method", "class shown", "samples", "error", "adapting", "with 5% wrong labels"], rows)?;

    let rows = prediction.iter().map(|row| {
        let shares = [row.explained, row.favourite_found, row.favourite_found_by_mean].map(shown);
        [row.known_classes, row.writers].map(with_commas).into_iter().chain(shares).collect()
    });
    let header = ["classes known", "writers", "the mean's error removed", "favourite found", "by the mean"];
    section("Predicting the rest of a style vector", &header, rows.collect(), context)?;

    let rows = ordering.iter().map(|row| vec![row.by.clone(), shown(row.work)]);
    section("Ordering the prototypes", &["by", "work left of a full search"], rows.collect(), context)?;

    let rows = pruning.iter().map(|row| {
        let cells = [format!("{:.0}%", 100.0 * row.kept), row.by.clone().unwrap_or_default(), shown(row.error)];
        cells.into_iter().chain(row.look_alike_error.map(shown)).collect()
    });
    let columns = if pruning.iter().any(|row| row.look_alike_error.is_some()) { 4 } else { 3 };
    section(
        "Pruning the prototypes",
        &["kept", "by", "error", "between 0, O and o"][..columns],
        rows.collect(),
        context,
    )
}

fn section(heading: &str, header: &[&str], rows: Vec<Vec<String>>, context: &Context) -> std::io::Result<()> {
    context.terminal.line("")?;
    if rows.is_empty() {
        return context.terminal.line(format_args!("{heading}: nothing to show in this data"));
    }
    context.terminal.line(heading)?;
    context.terminal.table(header, rows)
}

fn shown(Estimate { value, low, high }: Estimate) -> String {
    format!("{} ({:.1} to {:.1})", percent(value), 100.0 * low, 100.0 * high)
}
