use std::path::PathBuf;

use inkstyle_core::base::some_of;
use inkstyle_core::evaluation::writers::{Figures, WriterEvaluation, WriterEvaluationSettings};
use inkstyle_core::ink::{Kind, SplitBy};
use inkstyle_report::evidence::{self, FigureTable};
use serde::Serialize;

use super::evidence::{describe, record};
use crate::context::Context;
use crate::input::{Input, choice, listed};
use inkstyle_core::writers::GallerySettings;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The most words or characters enrolled for a writer [default: 20 words, 60 characters]
    #[arg(long, value_name = "N")]
    enroll: Option<usize>,
    /// Enrol and query from different sittings or tasks
    #[arg(long, value_name = "FIELD", value_parser = choice::<SplitBy>())]
    split_by: Option<SplitBy>,
    /// Evaluate only the 1994 paper's stroke histograms
    #[arg(long)]
    paper: bool,
    /// How long each gallery's encoder trains, as a multiple of the usual; 0 leaves it out
    #[arg(long, value_name = "TIMES", default_value_t = 1.0)]
    effort: f32,
    /// Also write a page with the plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line<'a> {
    kind: Kind,
    writers: usize,
    sharing_a_sitting: usize,
    #[serde(flatten)]
    figures: &'a Figures,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let report = self.input.page(self.report.as_deref(), "evaluation", context)?;
        let (corpus, terminal) = (self.input.read_with_writers(context)?, &context.terminal);
        let settings = WriterEvaluationSettings {
            enrolled: self.enroll,
            split_by: self.split_by,
            paper_only: self.paper,
            seed: context.seed,
            effort: self.effort,
        };
        let evaluations = WriterEvaluation::run(&corpus, &settings, terminal)?;
        if let Some(mut report) = report {
            let mut record = record(None, &[("Data", &corpus)], &self.input.reading, context)?;
            let enrolled =
                self.enroll.map_or("20 words or 60 characters".into(), |most| format!("{most} words or characters"));
            let method = describe(GallerySettings { paper: self.paper, seed: context.seed, effort: self.effort });
            record.settings = vec![method, format!("up to {enrolled} enrolled for each writer")];
            report.write_text(&evidence::evaluation(&evaluations, &settings, &listed(&self.input.data), &record))?;
        }
        for evaluation in &evaluations {
            let table = FigureTable::of(evaluation);
            if !evaluation.left_out.is_empty() {
                terminal.warn(format_args!("left out, for want of two halves: {}", some_of(&evaluation.left_out)));
            }
            table.caution.iter().for_each(|caution| terminal.warn(caution));
            if context.json {
                let &WriterEvaluation { kind, writers, sharing_a_sitting, .. } = evaluation;
                terminal.json_lines(evaluation.figures.iter().map(|figures| Line {
                    kind,
                    writers,
                    sharing_a_sitting,
                    figures,
                }))?;
            } else {
                terminal.line(format_args!("{}, with 95% intervals", table.title))?;
                terminal.table(&table.header, table.rows)?;
            }
        }
        Ok(())
    }
}
