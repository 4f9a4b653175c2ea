use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use inkstyle_core::base::{grouped, with_commas};
use inkstyle_core::ink::{Corpus, Inventory, Sample};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
use crate::wording::worded;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Draw some of the ink on this page
    #[arg(long, value_name = "FILE.html")]
    sheet: Option<PathBuf>,
    /// List every writer, sitting and task, and draw every sample on the sheet
    #[arg(long)]
    all: bool,
    /// List every file and sample that was not read, in place of the counts
    #[arg(long)]
    skipped: bool,
}

type Field = fn(&Sample) -> Option<&Arc<str>>;

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let sheet = self.input.page(self.sheet.as_deref(), "sheet", context)?;
        let corpus = if self.skipped { self.input.read_silently(context)? } else { self.input.read(context)? };
        let unread = corpus
            .skipped
            .iter()
            .map(|problem| (problem, true))
            .chain(corpus.passed_over.iter().map(|problem| (problem, false)));
        sheet
            .into_iter()
            .try_for_each(|mut sheet| sheet.write_text(&inkstyle_report::sheet::page(&corpus, self.all)))?;
        let terminal = &context.terminal;
        match (self.skipped, context.json) {
            (true, true) => terminal.json_lines(unread.map(|(problem, skipped)| {
    json!({"location": problem.location, "message": worded(&problem.message), "skipped": skipped})
}))?,
(true, false) => {
    for (problem, skipped) in unread {
        terminal.line(format_args!("{}{}", if skipped { "" } else { "passed over " }, worded(&problem.located())))?;
    }
}
            (false, true) => terminal.json_lines([Inventory::of(&corpus)])?,
            (false, false) => {
                terminal.table(&[], totals(&corpus))?;
                self.print_groups(&corpus, "writer", |sample| Some(&sample.writer), context)?;
                self.print_groups(&corpus, "session", |sample| sample.session.as_ref(), context)?;
                self.print_groups(&corpus, "task", |sample| sample.task.as_ref(), context)?;
            }
        }
        Ok(())
    }

    fn print_groups(&self, corpus: &Corpus, name: &str, field: Field, context: &Context) -> std::io::Result<()> {
        let groups = grouped(corpus.samples.iter().map(|sample| (field(sample), sample)));
        if groups.keys().all(Option::is_none) {
            return Ok(());
        }
        let shown = if self.all || groups.len() <= 50 { groups.len() } else { 20 };
        let rows = groups.iter().take(shown).map(|(key, samples)| {
            let Inventory { writers, characters, texts, classes, .. } = Inventory::of_samples(samples.iter().copied());
            let distinct =
                |field: Field| samples.iter().filter_map(|&sample| field(sample)).collect::<BTreeSet<_>>().len();
            let (sessions, tasks) =
                (distinct(|sample| sample.session.as_ref()), distinct(|sample| sample.task.as_ref()));
            let counts = [writers, sessions, tasks, characters, classes, texts].map(with_commas);
            [key.map_or("(none)".into(), |key| key.to_string())].into_iter().chain(counts).collect()
        });
        let header = [name, "writers", "sessions", "tasks", "characters", "classes", "texts"];
        // A group has one value of its own field, so that column says nothing.
        let own = header.iter().position(|heading| heading.strip_suffix('s') == Some(name)).unwrap_or(1);
        context.terminal.line("")?;
        context.terminal.table(&without(header.to_vec(), own), rows.map(|row| without(row, own)))?;
        match groups.len() - shown {
            0 => Ok(()),
            more => context.terminal.line(format_args!("and {} more; --all lists them", with_commas(more))),
        }
    }
}

fn without<T>(mut row: Vec<T>, column: usize) -> Vec<T> {
    row.remove(column);
    row
}

fn totals(corpus: &Corpus) -> Vec<Vec<String>> {
    let Inventory { writers, characters, texts, classes, strokes, skipped, passed_over } = Inventory::of(corpus);
    let having = |test: fn(&Sample) -> bool| corpus.samples.iter().filter(|sample| test(sample)).count();
    let counts = [
        ("writers", writers),
        ("characters", characters),
        ("classes", classes),
        ("texts", texts),
        ("strokes", strokes),
        ("skipped", skipped),
        ("other files, passed over", passed_over),
        ("samples with a label", having(|sample| sample.label.is_some())),
        (
            "samples with times or a rate",
            having(|sample| sample.ink.rate.is_some() || !sample.ink.strokes[0].times.is_empty()),
        ),
        ("samples with pressure", having(|sample| !sample.ink.strokes[0].pressures.is_empty())),
    ];
    let mut rows: Vec<_> = counts.iter().map(|&(name, count)| vec![name.into(), with_commas(count)]).collect();
    let mut known: BTreeMap<&String, usize> = BTreeMap::new();
    corpus.attributes.values().flat_map(|all| all.keys()).for_each(|name| *known.entry(name).or_default() += 1);
    rows.extend(known.into_iter().map(|(name, count)| vec![format!("writers with {name}"), with_commas(count)]));
    rows
}
