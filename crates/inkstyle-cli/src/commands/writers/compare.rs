use std::path::PathBuf;

use anyhow::ensure;
use inkstyle::Error;
use inkstyle::base::{OutputKind, Saved, counted};
use inkstyle::formats::Exclusions;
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
            self.reading.check_output(&[self.a.clone(), self.b.clone()], path, OutputKind::Page("evidence"))?;
        }
        let gallery = Gallery::load(&self.gallery)?;
        let [first, second] = self.read_both(context)?;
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

    fn read_both(&self, context: &Context) -> anyhow::Result<[Corpus; 2]> {
        // One list serves both inks, so an id need only be in either.
        let mut reading = self.reading.clone();
        let mut exclusions = reading.exclude.take().as_deref().map(Exclusions::read).transpose()?;
        reading.ignores_writers = true;
        let mut read = |path: &PathBuf| {
            let mut corpus = reading.read(std::slice::from_ref(path), context)?;
            if let Some(exclusions) = &mut exclusions {
                corpus.samples.retain(|sample| !exclusions.takes(&sample.id));
                corpus.gaps.retain(|gap| !gap.id.as_ref().is_some_and(|id| exclusions.takes(id)));
            }
            let (path, writers) = (path.display(), corpus.writers());
            ensure!(!writers.is_empty(), "{path}: no sample is left to work on");
            if writers.len() > 1 {
                let writers = some_of(&writers);
                let warning = format!("{path} names several writers ({writers}); its ink is taken for one person's");
                context.terminal.warn(warning);
            }
            Ok(corpus)
        };
        let both = [read(&self.a)?, read(&self.b)?];
        exclusions.map(Exclusions::finish).transpose()?;
        Ok(both)
    }
}
