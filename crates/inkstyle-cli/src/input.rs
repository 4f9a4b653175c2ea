//! The arguments that every command which reads ink shares.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use inkstyle::base::{OutputKind, counted};
use inkstyle::formats::{self, Assignment, OnError, PathPattern, ReadOptions, YAxis};
use inkstyle::ink::{Corpus, Kind};
use inkstyle::strokes::SplitBy;

use crate::Context;
use crate::terminal::Terminal;

/// More lines than this about skipped input, or warnings, would bury the result.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub struct Input {
    /// Ink files, folders, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    pub data: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(clap::Args)]
pub struct Reading {
    /// What a bad file or sample does to the run [default: skip; for convert, stop]
    #[arg(long, value_name = "WHAT", help_heading = "Reading")]
    pub on_error: Option<Policy>,
    /// Take every sample for this kind
    #[arg(long = "as", value_name = "KIND", help_heading = "Reading")]
    kind: Option<As>,
    /// Writers' attributes, one writer a row, as CSV or xlsx
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    writers_table: Option<PathBuf>,
    /// Take what the files lack from their paths, as in '{writer}_s{session}_{task}.svc'; also {label} and *
    #[arg(long, value_name = "PATTERN", help_heading = "Reading")]
    path_pattern: Option<PathPattern>,
    /// Keep only matching samples, or with != the others; repeat it for other fields, or for other values of one
    #[arg(long = "where", value_name = "FIELD=VALUE", help_heading = "Reading")]
    conditions: Vec<Assignment>,
    /// Leave out the samples whose ids this file lists, one a line
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    exclude: Option<PathBuf>,
    /// Points a second, for files that do not say
    #[arg(long, value_name = "HZ", help_heading = "Reading")]
    rate: Option<f64>,
    /// Which way y grows in tables, SVC and JSON Lines [default: down; for SVC, up]
    #[arg(long, value_name = "WAY", help_heading = "Reading")]
    y_axis: Option<Way>,
    /// The headers of a table's columns, as in x=PosX,y=PosY,t_ms=Clock
    #[arg(long, value_name = "FIELD=HEADER", value_delimiter = ',', help_heading = "Reading")]
    columns: Vec<Assignment>,
    #[arg(skip)]
    pub ignores_writers: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Policy {
    Skip,
    Stop,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum As {
    #[value(alias = "character")]
    Characters,
    Text,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Way {
    Up,
    Down,
}

/// Parses the value of `--split-by`.
pub fn split_field() -> impl TypedValueParser<Value = SplitBy> {
    PossibleValuesParser::new(["session", "task"])
        .map(|field| if field == "task" { SplitBy::Task } else { SplitBy::Session })
}

impl Input {
    pub fn read(&self, context: &Context) -> anyhow::Result<Corpus> {
        self.reading.read(&self.data, context)
    }

    /// Reads for a job whose result is wrong unless each writer is one person.
    pub fn read_with_writers(&self, context: &Context) -> anyhow::Result<Corpus> {
        let corpus = self.read(context)?;
        corpus.check_writers()?;
        Ok(corpus)
    }

    /// Refuses an output that is an input, or anything but an earlier output of its kind.
    pub fn check_output(&self, path: &Path, kind: OutputKind) -> anyhow::Result<()> {
        self.reading.check_output(&self.data, path, kind)
    }
}

impl Reading {
    /// Reads, tells the user what was skipped or assumed, and fails if nothing is left.
    pub fn read(&self, paths: &[PathBuf], context: &Context) -> anyhow::Result<Corpus> {
        report(formats::read(paths, &self.options(), &context.terminal)?, paths, &context.terminal)
    }

    /// The same, with one corpus for each path.
    pub fn read_apart(&self, paths: &[PathBuf], context: &Context) -> anyhow::Result<Vec<Corpus>> {
        let corpora = formats::read_apart(paths, &self.options(), &context.terminal)?;
        corpora.into_iter().zip(paths.chunks(1)).map(|(corpus, path)| report(corpus, path, &context.terminal)).collect()
    }

    /// As [`Input::check_output`], for commands with their own positional inputs.
    pub fn check_output(&self, inputs: &[PathBuf], path: &Path, kind: OutputKind) -> anyhow::Result<()> {
        let replaceable = kind.check(path);
        // A folder's earlier page or saved file is no ink, so only a name makes it an input.
        let inputs: Vec<_> = inputs.iter().filter(|input| !(replaceable.is_ok() && input.is_dir())).cloned().collect();
        self.check_no_input(&inputs, path)?;
        Ok(replaceable?)
    }

    /// Refuses an output that is a folder or an input.
    pub fn check_no_input(&self, inputs: &[PathBuf], path: &Path) -> anyhow::Result<()> {
        let inputs: Vec<_> = inputs.iter().chain(&self.writers_table).chain(&self.exclude).cloned().collect();
        match path.display() {
            _ if path.symlink_metadata().is_err() => Ok(()),
            shown if path.is_dir() => bail!("{shown}: this is a folder; the output is one file"),
            shown if formats::would_read(&inputs, path) => {
                bail!("{shown}: this is one of the inputs; choose another output")
            }
            _ => Ok(()),
        }
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            on_error: if self.on_error == Some(Policy::Stop) { OnError::Stop } else { OnError::Skip },
            kind: self.kind.map(|kind| if kind == As::Text { Kind::Text } else { Kind::Character }),
            writers_table: self.writers_table.clone(),
            path_pattern: self.path_pattern.clone(),
            conditions: self.conditions.clone(),
            exclude: self.exclude.clone(),
            rate: self.rate,
            y_axis: self.y_axis.map(|way| if way == Way::Up { YAxis::Up } else { YAxis::Down }),
            columns: self.columns.clone(),
            ignores_writers: self.ignores_writers,
        }
    }
}

fn report(corpus: Corpus, paths: &[PathBuf], terminal: &Terminal) -> anyhow::Result<Corpus> {
    corpus.skipped.iter().take(MOST_NOTES).for_each(|problem| terminal.warn(format_args!("skipped {problem}")));
    if corpus.skipped.len() > MOST_NOTES {
        let all = counted(corpus.skipped.len(), "bad item");
        terminal.warn(format_args!("skipped {all} in all; `inkstyle inspect --skipped` lists them"));
    }
    // The last warnings sum up the whole corpus, so it is the middle that goes.
    let hidden = MOST_NOTES / 2..corpus.warnings.len().saturating_sub(MOST_NOTES / 2);
    for (index, warning) in corpus.warnings.iter().enumerate() {
        if hidden.len() < 2 || !hidden.contains(&index) {
            terminal.warn(warning);
        } else if index == hidden.start {
            terminal.warn(format_args!("and {} about single files", counted(hidden.len(), "more warning")));
        }
    }
    if corpus.samples.is_empty() {
        let paths = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        match corpus.skipped.len() {
            0 => bail!("{paths}: found no ink; name a file itself to learn why it was passed over"),
            _ => bail!("{paths}: no sample is left to work on"),
        }
    }
    Ok(corpus)
}
