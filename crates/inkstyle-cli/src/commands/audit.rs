use std::path::PathBuf;

use anyhow::ensure;
use inkstyle_core::audit::{Audit, Finding};
use inkstyle_core::base::with_commas;
use inkstyle_storage::{FileKind, Seal};

use super::train::Effort;
use crate::context::Context;
use crate::input::Input;
use crate::terminal::percent;

/// The rows of each kind of finding in the table.
const MOST_SHOWN: usize = 15;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Draw the ink behind the findings on a page
    #[arg(long, value_name = "FILE.html")]
    sheet: Option<PathBuf>,
    /// Write the findings as a list to edit, for --exclude and `convert --apply`
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Print every finding, however many there are
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    effort: Effort,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let training = self.effort.training(context)?;
        let [sheet, list] =
            [&self.sheet, &self.list].map(|path| path.as_ref().and_then(|path| std::path::absolute(path).ok()));
        ensure!(
            sheet.is_none() || sheet != list,
            inkstyle_core::Error::Settings("--sheet and --list need a file each".into())
        );
        let sheet = self.input.page(self.sheet.as_deref(), "audit", context)?;
        let list = self
            .list
            .map(|path| self.input.output(&path, FileKind::Sealed(Seal::List("audit")), context))
            .transpose()?;
        let (corpus, terminal) = (self.input.read(context)?, &context.terminal);
        let audit = Audit::run(&corpus.samples, &training, terminal)?;
        sheet.into_iter().try_for_each(|mut sheet| sheet.write_text(&inkstyle_report::audit::page(&audit, &corpus)))?;
        list.into_iter().try_for_each(|mut list| list.write_text(&inkstyle_report::audit::list(&audit.findings)))?;
        if context.json {
            return Ok(terminal.json_lines(&audit.findings)?);
        }
        terminal.line(audit.scope())?;
        let headings = [
            ("Doubtful labels, with the chance of a fault", audit.labels_unchecked()),
            ("One person under several ids, with the chance where only the hands are alike", audit.hands_unchecked()),
            ("Repeated ink", None),
        ];
        for (kind, (heading, unchecked)) in headings.into_iter().enumerate() {
            let rows: Vec<_> = audit.findings.iter().map(row).filter(|row| row.0 == kind).map(|row| row.1).collect();
            let hidden = if self.all { 0 } else { rows.len().saturating_sub(MOST_SHOWN) };
            terminal.line("")?;
            unchecked.into_iter().try_for_each(|why| terminal.line(why))?;
            if unchecked.is_none() || !rows.is_empty() {
                terminal.line(format_args!("{heading}: {}", with_commas(rows.len())))?;
            }
            terminal.table(&[], rows[..rows.len() - hidden].to_vec())?;
            if hidden > 0 {
                terminal.line(format_args!("and {} more; --all, --list and --sheet show them", with_commas(hidden)))?;
            }
        }
        Ok(())
    }
}

/// The number of a finding's kind, and its cells.
fn row(finding: &Finding) -> (usize, Vec<String>) {
    let (kind, subject) = match finding {
        Finding::Label { id, .. } | Finding::Transcription { id, .. } => (0, id.clone()),
        Finding::SameWriter { id, others, .. } => (1, format!("{id}, {}", others.join(", "))),
        Finding::Duplicate { id, .. } => (2, id.clone()),
    };
    let has_chance = matches!(finding, Finding::Label { .. } | Finding::SameWriter { log10_lr: Some(_), .. });
    let chance = if has_chance { format!("{:>6}", percent(finding.probability())) } else { String::new() };
    (kind, vec![chance, subject, finding.reason()])
}
