use std::num::NonZeroUsize;
use std::path::PathBuf;

use inkstyle_core::ink::Sample;
use inkstyle_core::writers::{Gallery, Identification};
use inkstyle_report::evidence::{self, Query, ratio};
use inkstyle_storage::Saved;
use rayon::prelude::*;
use serde_json::json;

use super::evidence::{sources, warn_of_copies};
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
        warn_of_copies(answers.iter().flat_map(|answer| &answer.identical), context);
        if let Some(mut report) = report {
            let mut shown = Vec::new();
            for ((name, samples), answer) in queries.iter().zip(&answers) {
                let explanation =
                    (shown.len() < MOST_EXPLAINED).then(|| gallery.explain(samples, &answer.candidates[0].writer));
                shown.push(Query { name, answer, explanation: explanation.transpose()? });
            }
            let sources = sources(&self.gallery, &gallery, &[("Questioned", &corpus)])?;
            report.write_text(&evidence::identification(&shown, &sources))?;
        }
        let named = queries.iter().map(|(name, _)| *name).zip(&answers);
        if context.json {
            return Ok(context.terminal.json_lines(named.map(|(name, answer)| {
                json!({
                    "query": name,
                    "candidates": answer.candidates,
                    "match": answer.matched(),
                    "calibration": answer.calibration,
                    "verdict": answer.verdict,
                    "words": answer.words,
                    "identical": answer.identical,
                })
            }))?);
        }
        let header = ["query", "rank", "writer", "log10 LR", "match", "calibration"];
        Ok(context.terminal.table(&header, named.flat_map(|(name, answer)| rows(name, answer)))?)
    }
}

fn rows(name: &str, answer: &Identification) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = (1..)
        .zip(&answer.candidates)
        .map(|(rank, candidate): (usize, _)| {
            vec![String::new(), rank.to_string(), candidate.writer.to_string(), ratio(candidate.evidence)]
        })
        .collect();
    let matched = answer.matched().map_or_else(|| format!("none: {}", answer.verdict), ToString::to_string);
    rows[0][0] = name.to_owned();
    rows[0].extend([matched, answer.calibration.to_string()]);
    rows
}
