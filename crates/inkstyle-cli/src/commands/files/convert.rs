use std::path::PathBuf;

use inkstyle::audit::{self, Applied};
use inkstyle::base::counted;
use inkstyle::formats::{Inventory, OutputFormat};

use crate::Context;
use crate::input::{Input, Policy};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to write: .jsonl, .csv, .inkml or .unp; or - for JSON Lines on standard output
    #[arg(short, long, value_name = "FILE", value_parser = target)]
    output: (Option<PathBuf>, OutputFormat),
    /// Carry out the relabellings, removals and merges in a list from `audit --list`
    #[arg(long, value_name = "FILE")]
    apply: Option<PathBuf>,
}

fn target(name: &str) -> Result<(Option<PathBuf>, OutputFormat), &'static str> {
    match OutputFormat::for_path(name.as_ref()) {
        Some(format) => Ok((Some(name.into()), format)),
        None if name == "-" => Ok((None, OutputFormat::JsonLines)),
        None => Err("the extension chooses the format: .jsonl, .csv, .inkml or .unp"),
    }
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let (terminal, (path, format)) = (&context.terminal, self.output);
        if let Some(path) = &path {
            let inputs: Vec<_> = self.input.data.iter().chain(&self.apply).cloned().collect();
            self.input.reading.check_no_input(&inputs, path)?;
            format.check_replaceable(path)?;
        }
        self.input.reading.on_error.get_or_insert(Policy::Stop);
        let mut corpus = self.input.read(context)?;
        if let Some(list) = &self.apply {
            let text = std::fs::read_to_string(list).map_err(inkstyle::Error::io(list))?;
            corpus.warnings.clear();
            let Applied { relabelled, removed, merged } = audit::apply(&text, &list.to_string_lossy(), &mut corpus)?;
            corpus.warnings.iter().for_each(|warning| terminal.warn(warning));
            let [relabelled, removed] = [relabelled, removed].map(|count| counted(count, "sample"));
            terminal
                .note(format_args!("Relabelled {relabelled}, left out {removed} and merged {}", counted(merged, "id")));
        }
        let Some(path) = path else { return Ok(terminal.print(|out| format.write(out, &corpus))?) };
        format.save(&path, &corpus)?;
        let losses = format.losses(&corpus);
        if !losses.is_empty() {
            terminal.warn(format_args!("this format cannot hold {}; .jsonl holds everything", losses.join(", ")));
        }
        if context.json {
            return Ok(terminal.json_lines([Inventory::of(&corpus)])?);
        }
        Ok(terminal.line(format_args!("Wrote {} to {}", counted(corpus.samples.len(), "sample"), path.display()))?)
    }
}
