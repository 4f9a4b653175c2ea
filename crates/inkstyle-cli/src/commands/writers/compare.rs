use std::path::PathBuf;

use inkstyle::Error;
use inkstyle::base::{Saved, counted};
use inkstyle::ink::{Corpus, Sample};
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
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        if self.a == self.b && self.a.as_os_str() == "-" {
            return Err(Error::Settings("only one of A and B can be standard input".into()).into());
        }
        if let Some(path) = &self.report {
            report::check_output(&self.reading, &[self.a.clone(), self.b.clone()], path)?;
        }
        let gallery = Gallery::load(&self.gallery)?;
        let (first, second) = (self.read(&self.a, context)?, self.read(&self.b, context)?);
        let [a, b] = [&first, &second].map(|corpus| corpus.samples.iter().collect::<Vec<&Sample>>());
        let terminal = &context.terminal;
        let comparison = gallery.compare(&a, &b, terminal)?;
        warn_of_copies(&comparison.identical, context);
        if let Some(path) = &self.report {
            let explanation = gallery.explain_comparison(&a, &b, terminal)?;
            let sources = report::sources(&self.gallery, &gallery, &[("A", &first), ("B", &second)])?;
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

    fn read(&self, path: &PathBuf, context: &Context) -> anyhow::Result<Corpus> {
        let corpus = self.reading.read(std::slice::from_ref(path), context)?;
        let writers = corpus.writers();
        if writers.len() > 1 {
            let (path, writers) = (path.display(), some_of(&writers));
            context
                .terminal
                .warn(format_args!("{path} names several writers ({writers}); its ink is taken for one person's"));
        }
        Ok(corpus)
    }
}
