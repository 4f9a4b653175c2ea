use std::path::PathBuf;

use inkstyle_core::Error;
use inkstyle_core::base::{counted, some_of};
use inkstyle_core::writers::Gallery;
use inkstyle_report::evidence::{self, ratio, support};
use inkstyle_storage::{FileKind, Saved, Seal};
use serde_json::json;

use super::evidence::{sources, warn_of_copies};
use crate::context::Context;
use crate::input::Reading;

#[derive(clap::Args)]
pub struct Arguments {
    /// What `enroll` wrote; its writers stand for the population
    gallery: PathBuf,
    /// One ink: a file, a folder, or - for standard input
    a: PathBuf,
    /// The other ink
    b: PathBuf,
    /// Also write a page that shows the shapes behind the answer
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        if self.a == self.b && self.a.as_os_str() == "-" {
            return Err(Error::Settings("only one of A and B can be standard input".into()).into());
        }
        let paths = [self.a, self.b];
        let page = FileKind::Sealed(Seal::Page("evidence"));
        let report = self.report.map(|path| self.reading.output(&paths, &path, page, context)).transpose()?;
        let gallery = Gallery::load(&self.gallery)?;
        self.reading.ignores_writers = true;
        let (sides, terminal) = (self.reading.read_apart(&paths, context)?, &context.terminal);
        for (path, writers) in paths.iter().zip(&sides).map(|(path, side)| (path.display(), side.writers())) {
            if writers.len() > 1 {
                let writers = some_of(&writers);
                terminal.warn(format!("{path} names several writers ({writers}); its ink is taken for one person's"));
            }
        }
        let comparison = gallery.compare(&sides[0], &sides[1], terminal)?;
        warn_of_copies(&comparison.identical, context);
        if let Some(mut report) = report {
            let explanation = gallery.explain_comparison(&sides[0], &sides[1], terminal)?;
            let sources = sources(&self.gallery, &gallery, &[("A", &sides[0]), ("B", &sides[1])])?;
            report.write_text(&evidence::comparison(&comparison, &explanation, &sources))?;
        }
        if context.json {
            return Ok(terminal.json_lines([json!({
                "log10_lr": comparison.evidence.log10_lr,
                "calibration": comparison.calibration,
                "at_bound": comparison.evidence.at_bound,
                "population": comparison.population,
                "left_out": comparison.left_out,
                "words": comparison.words,
                "identical": comparison.identical,
            })])?);
        }
        let left_out = if comparison.left_out.is_empty() {
            String::new()
        } else {
            format!(", without {}", some_of(&comparison.left_out))
        };
        let rows = [
            ("log10 LR", ratio(comparison.evidence)),
            ("meaning", support(comparison.evidence)),
            ("calibration", comparison.calibration.to_string()),
            ("population", counted(comparison.population, "writer") + &left_out),
        ];
        Ok(terminal.table(&[], rows.map(|(name, value)| vec![name.into(), value]))?)
    }
}
