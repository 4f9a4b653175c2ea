use std::path::{Path, PathBuf};

use anyhow::ensure;
use inkstyle::audit::{self, Audit, Finding};
use inkstyle::base::{OutputKind, not_ours, with_commas, write_atomically};

use super::percent;
use super::train::Effort;
use crate::Context;
use crate::input::Input;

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
        self.check_outputs()?;
        let (corpus, terminal) = (self.input.read(context)?, &context.terminal);
        let audit = Audit::run(&corpus.samples, &training, terminal)?;
        let write = |path: &Path, text: String| write_atomically(path, |out| out.write_all(text.as_bytes()));
        self.sheet.iter().try_for_each(|path| write(path, inkstyle_report::audit::page(&audit, &corpus)))?;
        self.list.iter().try_for_each(|path| write(path, audit::list(&audit.findings)))?;
        if context.json {
            return Ok(terminal.json_lines(&audit.findings)?);
        }
        terminal.line(audit.scope())?;
        let headings = ["Doubtful labels", "One person, several ids", "Repeated ink"];
        for (kind, heading) in headings.into_iter().enumerate() {
            let rows: Vec<_> = audit.findings.iter().map(row).filter(|row| row.0 == kind).map(|row| row.1).collect();
            let hidden = if self.all { 0 } else { rows.len().saturating_sub(MOST_SHOWN) };
            terminal.line("")?;
            terminal.line(format_args!("{heading}: {}", with_commas(rows.len())))?;
            terminal.table(&[], rows[..rows.len() - hidden].to_vec())?;
            if hidden > 0 {
                terminal.line(format_args!("and {} more; --all, --list and --sheet show them", with_commas(hidden)))?;
            }
        }
        Ok(())
    }

    fn check_outputs(&self) -> anyhow::Result<()> {
        let Input { data, reading } = &self.input;
        self.sheet.iter().try_for_each(|path| self.input.check_output(path, OutputKind::Page("audit")))?;
        let Some(list) = &self.list else { return Ok(()) };
        let same = self.sheet.as_ref().map(std::path::absolute).transpose()? == Some(std::path::absolute(list)?);
        ensure!(!same, inkstyle::Error::Settings("--sheet and --list need a file each".into()));
        reading.check_no_input(data, list)?;
        let is_unedited = std::fs::read_to_string(list).is_ok_and(|text| audit::is_unedited_list(&text));
        ensure!(is_unedited || list.symlink_metadata().is_err(), not_ours(list));
        Ok(())
    }
}

/// The number of a finding's kind, and its cells.
fn row(finding: &Finding) -> (usize, Vec<String>) {
    let (kind, subject) = match finding {
        Finding::Label { id, .. } => (0, id.clone()),
        Finding::SameWriter { id, others, .. } => (1, format!("{id}, {}", others.join(", "))),
        Finding::Duplicate { id, .. } => (2, id.clone()),
    };
    (kind, vec![format!("{:>6}", percent(finding.probability())), subject, finding.reason()])
}
