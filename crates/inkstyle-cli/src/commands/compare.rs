use std::path::PathBuf;

use inkstyle_core::Error;
use inkstyle_core::base::some_of;
use inkstyle_core::writers::{Comparison, Explanation, Gallery};
use inkstyle_report::evidence::{self, ComparisonLine, Statement, ratio};
use inkstyle_storage::{FileKind, Saved, Seal};

use super::evidence::{print, record};
use crate::context::Context;
use crate::input::Reading;

#[derive(clap::Args)]
#[command(override_usage = "inkstyle compare [OPTIONS] [GALLERY] <A> <B>")]
pub struct Arguments {
    /// What `enroll` wrote, whose writers stand for the population; then the two inks, each a file, a folder, or - for
    /// standard input. Without a gallery there is no ratio
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also write a page that shows the two inks, and the shapes behind the answer
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    answer: ComparisonLine<'a>,
    skipped: usize,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let (gallery_path, paths) = match &self.paths[..] {
            [.., a, b] if a == b && a.as_os_str() == "-" => {
                return Err(Error::Settings("only one of A and B can be standard input".into()).into());
            }
            [gallery @ .., a, b] if gallery.len() < 2 => (gallery.first(), [a.clone(), b.clone()]),
            _ => return Err(Error::Settings("compare takes a gallery and two inks, or two inks alone".into()).into()),
        };
        let page = FileKind::Sealed(Seal::Page("evidence"));
        let report = self.report.map(|path| self.reading.output(&self.paths, &path, page, context)).transpose()?;
        let gallery = gallery_path.map(Gallery::load).transpose()?;
        self.reading.ignores_writers = true;
        let (mut sides, terminal) = (self.reading.read_apart(&paths, context)?, &context.terminal);
        let names = paths.each_ref().map(|path| path.display().to_string());
        for (name, side) in names.iter().zip(&mut sides).filter(|(_, side)| side.writers().len() > 1) {
            let warning = format!(
                "{name} names several writers ({}); its ink is taken for one person's",
                some_of(&side.writers())
            );
            terminal.warn(&warning);
            side.warnings.push(warning.into());
        }
        let (a, b) = (&sides[0], &sides[1]);
        let comparison = match &gallery {
            Some(gallery) => gallery.compare(a, b, terminal)?,
            None => Comparison::without_gallery(a, b),
        };
        if let Some(copy) = comparison.identical.first() {
            terminal.warn(format_args!("identical ink is not weighed, such as {}, which both sides have", copy.sample));
        }
        if let Some(mut report) = report {
            let explanation = match &gallery {
                Some(gallery) => gallery.explain_comparison(a, b, &comparison, terminal)?,
                None => Explanation::side_by_side(a, b),
            };
            let known = gallery_path.map(PathBuf::as_path).zip(gallery.as_ref());
            let record = record(known, &[("A", a), ("B", b)], &self.reading, context)?;
            report.write_text(&evidence::comparison(
                &comparison,
                &explanation,
                [&names[0], &names[1]],
                gallery.as_ref(),
                &record,
            ))?;
        }
        if context.json {
            let answer = ComparisonLine::new(&comparison, gallery.as_ref());
            return Ok(terminal.json_lines([Line { answer, skipped: a.skipped.len() + b.skipped.len() }])?);
        }
        let [a, b] = names;
        terminal.table(
            &[],
            [("A", a), ("B", b), ("log10 LR", ratio(comparison.evidence))]
                .map(|(name, value)| vec![name.into(), value]),
        )?;
        terminal.line("")?;
        Ok(print(&Statement::of_comparison(&comparison, gallery.as_ref()), context)?)
    }
}
