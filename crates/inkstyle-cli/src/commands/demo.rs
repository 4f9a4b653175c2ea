use std::path::PathBuf;

use inkstyle_core::base::counted;
use inkstyle_core::synthetic::Population;
use inkstyle_formats::OutputFormat;
use inkstyle_report::results::{self, CORPUS};

use super::analyze::{Method, analyze};
use crate::context::Context;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the corpus and the results
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    output: PathBuf,
    /// The number of synthetic writers; 5,400 give a million characters
    #[arg(long, value_name = "N", default_value_t = Population::default().writers as u16, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    writers: u16,
    #[command(flatten)]
    method: Method,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let settings = self.method.settings(context)?;
        let mut folder = results::prepare(&self.output, false, context.force)?;
        let corpus = Population { writers: self.writers.into(), seed: context.seed, ..Population::default() }.corpus();
        let (samples, path) = (counted(corpus.samples.len(), "synthetic sample"), self.output.join(CORPUS));
        context.terminal.note(format_args!("Made {samples} for {}; no person wrote them", path.display()));
        folder.add(CORPUS, |out| OutputFormat::JsonLines.write(out, &corpus))?;
        analyze(corpus, &settings, &self.output, folder, context)
    }
}
