use std::num::NonZeroUsize;
use std::path::PathBuf;

use inkstyle_core::ink::Sample;
use inkstyle_core::writers::{Gallery, Identification};
use inkstyle_report::evidence::{self, IdentificationLine, Query, Statement, outcome, ratio, summary};
use inkstyle_storage::Saved;
use rayon::prelude::*;

use super::evidence::{print, record};
use crate::context::Context;
use crate::input::Input;

/// Queries that a report explains; it lists the rest.
const MOST_EXPLAINED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// What `enroll` wrote
    gallery: PathBuf,
    #[command(flatten)]
    input: Input,
    /// Candidates to show for each query
    #[arg(long, value_name = "N", default_value = "5")]
    top: NonZeroUsize,
    /// Take all samples for one query; otherwise each `writer` is one
    #[arg(long)]
    one_query: bool,
    /// Also write a page that shows the shapes behind each answer
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    query: &'a str,
    #[serde(flatten)]
    answer: IdentificationLine<'a>,
    /// In the whole run.
    skipped: usize,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let report = self.input.page(self.report.as_deref(), "evidence", context)?;
        let gallery = Gallery::load(&self.gallery)?;
        self.input.reading.ignores_writers = self.one_query;
        let corpus = self.input.read(context)?;
        let mut queries: Vec<(&str, Vec<&Sample>)> =
            corpus.by_writer(|_| true).into_iter().map(|(id, own)| (&**id, own)).collect();
        if self.one_query && queries.len() > 1 {
            queries = vec![("all", corpus.samples.iter().collect())];
        }
        let identify = |(_, samples): &(&str, Vec<&Sample>)| {
            let mut answer = gallery.identify(samples);
            answer.candidates.truncate(self.top.get());
            answer.candidates.shrink_to_fit();
            answer
        };
        let answers: Vec<Identification> = queries.par_iter().map(identify).collect();
        if let Some(copy) = answers.iter().find_map(|answer| answer.identical.first()) {
            context
                .terminal
                .warn(format_args!("identical ink is not weighed, such as {}, which the gallery has", copy.sample));
        }
        if let Some(mut report) = report {
            let mut shown = Vec::new();
            for ((name, samples), answer) in queries.iter().zip(&answers) {
                let explanation = (shown.len() < MOST_EXPLAINED).then(|| gallery.explain(samples, answer));
                shown.push(Query { name, answer, explanation: explanation.transpose()? });
            }
            let record =
                record(Some((&self.gallery, &gallery)), &[("Questioned", &corpus)], &self.input.reading, context)?;
            report.write_text(&evidence::identification(&shown, &gallery, &record))?;
        }
        let named = queries.iter().map(|(name, _)| *name).zip(&answers);
        if context.json {
            let skipped = corpus.skipped.len();
            let line = |(query, answer)| Line { query, answer: IdentificationLine::new(answer, &gallery), skipped };
            return Ok(context.terminal.json_lines(named.map(line))?);
        }
        let header = ["query", "rank", "writer", "log10 LR", "finding"];
        context.terminal.table(&header, named.flat_map(|(name, answer)| rows(name, answer)))?;
        context.terminal.line("")?;
        let mut statements = answers.iter().map(|answer| Statement::of_identification(answer, &gallery));
        let mut statement = statements.next().unwrap_or_default();
        if answers.len() > 1 {
            let cautions = statements.map(|other| other.cautions).chain([statement.cautions]).max_by_key(Vec::len);
            let reasons = vec!["--report or --json gives the reasons for each.".into()];
            statement =
                Statement { finding: summary(&answers), reasons, cautions: cautions.unwrap_or_default(), ..statement };
        }
        Ok(print(&statement, context)?)
    }
}

fn rows(name: &str, answer: &Identification) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = (1..)
        .zip(&answer.candidates)
        .map(|(rank, candidate): (usize, _)| {
            vec![String::new(), rank.to_string(), candidate.writer.to_string(), ratio(candidate.evidence)]
        })
        .collect();

    rows[0][0] = name.to_owned();
    rows[0].push(outcome(answer));
    rows
}
