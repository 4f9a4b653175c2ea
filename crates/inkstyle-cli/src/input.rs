//! The arguments that every command which reads ink shares.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::bail;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use inkstyle_core::base::counted;
use inkstyle_core::ink::{Corpus, Kind};
use inkstyle_formats::{self as formats, Assignment, OnError, PathPattern, ReadOptions, Rotation, YAxis};
use inkstyle_storage::{FileKind, Output, Seal, check_is_no_input};
use strum::VariantNames;

use crate::context::Context;
use crate::terminal::Terminal;
use crate::wording::worded;

/// More lines than this about skipped input, or warnings, would bury the result.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub struct Input {
    /// Ink files, folders, zips, or - for standard input
    #[arg(required = true, value_name = "DATA")]
    pub data: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, clap::Args)]
pub struct Reading {
    /// What a bad file or sample does to the run [default: skip; for convert, stop]
    #[arg(long, value_name = "WHAT", value_parser = choice::<OnError>(), help_heading = "Reading")]
    pub on_error: Option<OnError>,
    /// Take every sample for this kind
    #[arg(long = "as", value_name = "KIND", value_parser = kind(), help_heading = "Reading")]
    kind: Option<Kind>,
    /// Writers' attributes, one writer a row, as CSV or a workbook
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    writers_table: Option<PathBuf>,
    /// Take what the files lack from their paths, as in '{writer}_s{session}_{task}.svc'; also {label}, * and any {attribute}
    #[arg(long, value_name = "PATTERN", help_heading = "Reading")]
    path_pattern: Option<PathPattern>,
    /// Keep only matching samples, as in label=a, 'label!=a', age=8..12, 'age>=8' or 'task=copy*'; can be repeated
    #[arg(long = "where", value_name = "FIELD=VALUE", help_heading = "Reading")]
    conditions: Vec<Assignment>,
    /// Leave out the samples whose ids this file lists, one a line
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    exclude: Option<PathBuf>,
    /// Points a second, for files that do not say
    #[arg(long, value_name = "HZ", help_heading = "Reading")]
    rate: Option<f64>,
    /// Units a millimetre, whatever the files say
    #[arg(long, value_name = "UNITS_PER_MM", help_heading = "Reading")]
    resolution: Option<f64>,
    /// The files give y first, and then x
    #[arg(long, help_heading = "Reading")]
    swap_axes: bool,
    /// Turn the ink clockwise
    #[arg(long, value_name = "DEGREES", value_parser = choice::<Rotation>(), help_heading = "Reading")]
    rotate: Option<Rotation>,
    /// Which way y grows in the files [default: up for UNIPEN and SVC, else down]
    #[arg(long, value_name = "WAY", value_parser = choice::<YAxis>(), help_heading = "Reading")]
    y_axis: Option<YAxis>,
    /// The headers of a table's columns, as in x=PosX,y=PosY,t_ms=Clock
    #[arg(long, value_name = "FIELD=HEADER", value_delimiter = ',', help_heading = "Reading")]
    columns: Vec<Assignment>,
    #[arg(skip)]
    pub ignores_writers: bool,
}

/// Parses one of the library's own options by its name.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new([PossibleValue::new("characters").alias("character"), "text".into()])
        .try_map(|name| name.parse())
}

impl Input {
    pub fn read(&self, context: &Context) -> anyhow::Result<Corpus> {
        self.reading.read(&self.data, context)
    }

    /// Reads without a word, even if there is no ink.
    pub fn read_silently(&self, context: &Context) -> inkstyle_core::Result<Corpus> {
        formats::read(&self.data, &self.reading.options(), &context.terminal)
    }

    /// Reads for a job whose result is wrong unless each writer is one person.
    pub fn read_with_writers(&self, context: &Context) -> anyhow::Result<Corpus> {
        let corpus = self.read(context)?;
        corpus.check_writers()?;
        Ok(corpus)
    }

    /// The place for an output, checked before the work.
    pub fn output(&self, path: &Path, kind: FileKind, context: &Context) -> anyhow::Result<Output> {
        self.reading.output(&self.data, path, kind, context)
    }

    /// The same for a page, if the user asked for one.
    pub fn page(&self, path: Option<&Path>, name: &'static str, context: &Context) -> anyhow::Result<Option<Output>> {
        path.map(|path| self.output(path, FileKind::Sealed(Seal::Page(name)), context)).transpose()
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

    /// As [`Input::output`], for commands with their own positional inputs.
    pub fn output(&self, inputs: &[PathBuf], path: &Path, kind: FileKind, context: &Context) -> anyhow::Result<Output> {
        // An earlier page or saved file within a folder is no ink, so only its name could make it an input.
        let is_earlier_output = kind != FileKind::Plain && Output::prepare(path, kind, false).is_ok();
        let inputs: Vec<_> = inputs.iter().filter(|input| !(is_earlier_output && input.is_dir())).cloned().collect();
        self.check_is_no_input(&inputs, path)?;
        Ok(Output::prepare(path, kind, context.force)?)
    }

    pub fn check_is_no_input(&self, inputs: &[PathBuf], path: &Path) -> inkstyle_core::Result<()> {
        if path.exists() { check_is_no_input(path, formats::files_read(inputs, &self.options())) } else { Ok(()) }
    }

    /// The same, without the options that pick samples: those are meant for the main data.
    pub fn for_background(&self) -> Self {
        Self { conditions: Vec::new(), exclude: None, writers_table: None, ..self.clone() }
    }

    /// The files besides the ink that are read, and what for.
    pub fn lists(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let lists = [("Writers' table", &self.writers_table), ("Exclusions", &self.exclude)];
        lists.into_iter().filter_map(|(role, path)| Some((role, path.as_deref()?)))
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            on_error: self.on_error.unwrap_or_default(),
            kind: self.kind,
            writers_table: self.writers_table.clone(),
            path_pattern: self.path_pattern.clone(),
            conditions: self.conditions.clone(),
            exclude: self.exclude.clone(),
            rate: self.rate,
            resolution: self.resolution,
            swap_axes: self.swap_axes,
            y_axis: self.y_axis,
            rotate: self.rotate,
            columns: self.columns.clone(),
            ignores_writers: self.ignores_writers,
        }
    }
}

fn report(corpus: Corpus, paths: &[PathBuf], terminal: &Terminal) -> anyhow::Result<Corpus> {
    corpus
        .skipped
        .iter()
        .take(MOST_NOTES)
        .for_each(|problem| terminal.warn(format_args!("skipped {}", worded(&problem.located()))));
    if corpus.skipped.len() > MOST_NOTES {
        let all = counted(corpus.skipped.len(), "bad item");
        terminal.warn(format_args!("skipped {all} in all; `inkstyle inspect --skipped` lists them"));
    }
    if !corpus.passed_over.is_empty() {
        let files = counted(corpus.passed_over.len(), "file");
        terminal.note(format_args!(
            "Passed over {files} that did not look like data; `inkstyle inspect --skipped` says which"
        ));
    }
    // The last warnings sum up the whole corpus, so it is the middle that goes.
    let hidden = MOST_NOTES / 2..corpus.warnings.len().saturating_sub(MOST_NOTES / 2);
    for (index, warning) in corpus.warnings.iter().enumerate() {
        if hidden.len() < 2 || !hidden.contains(&index) {
            terminal.warn(worded(warning));
        } else if index == hidden.start {
            terminal.warn(format_args!("and {} about single files", counted(hidden.len(), "more warning")));
        }
    }
    if corpus.samples.is_empty() {
        let paths = listed(paths);
        match corpus.skipped.len() {
            0 => bail!("{paths}: found no ink"),
            _ => bail!("{paths}: no sample is left to work on"),
        }
    }
    Ok(corpus)
}

pub fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}
