use std::path::PathBuf;

use inkstyle::Error;
use inkstyle::base::{OutputKind, Saved, counted};
use inkstyle::ink::Sample;
use inkstyle::writers::Gallery;
use inkstyle_report::evidence::{self, ratio, support};
use serde_json::json;

use super::{report, some_of, warn_of_copies};
use crate::Context;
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
        if let Some(path) = &self.report {
            self.reading.check_output(&paths, path, OutputKind::Page("evidence"))?;
        }
        let gallery = Gallery::load(&self.gallery)?;
        self.reading.ignores_writers = true;
        let (sides, terminal) = (self.reading.read_apart(&paths, context)?, &context.terminal);
        for (path, writers) in paths.iter().zip(&sides).map(|(path, side)| (path.display(), side.writers())) {
            if writers.len() > 1 {
                let writers = some_of(&writers);
                terminal.warn(format!("{path} names several writers ({writers}); its ink is taken for one person's"));
            }
        }
        let [a, b] = [0, 1].map(|side| sides[side].samples.iter().collect::<Vec<&Sample>>());
        let comparison = gallery.compare(&a, &b, terminal)?;
        warn_of_copies(&comparison.identical, context);
        if let Some(path) = &self.report {
            let explanation = gallery.explain_comparison(&a, &b, terminal)?;
            let sources = report::sources(&self.gallery, &gallery, &[("A", &sides[0]), ("B", &sides[1])])?;
            report::write(path, &evidence::comparison(&comparison, &explanation, &sources))?;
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
