use std::path::PathBuf;

use inkstyle_core::audit::{self, Applied};
use inkstyle_core::base::counted;
use inkstyle_core::ink::Inventory;
use inkstyle_formats::{OnError, OutputFormat};
use inkstyle_storage::FileKind;

use crate::context::Context;
use crate::input::Input;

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
        None => Err(FORMATS),
    }
}

const FORMATS: &str = "the extension chooses the format: .jsonl, .csv, .inkml or .unp";

/// A file to write ink to, for other commands.
pub fn ink_file(name: &str) -> Result<(PathBuf, OutputFormat), &'static str> {
    Ok((name.into(), OutputFormat::for_path(name.as_ref()).ok_or(FORMATS)?))
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let (terminal, (path, format)) = (&context.terminal, self.output);
        let inputs: Vec<_> = self.input.data.iter().chain(&self.apply).cloned().collect();
        let output =
            path.as_ref().map(|path| self.input.reading.output(&inputs, path, FileKind::Plain, context)).transpose()?;
        self.input.reading.on_error.get_or_insert(OnError::Stop);
        let mut corpus = self.input.read(context)?;
        if let Some(list) = &self.apply {
            let text = std::fs::read_to_string(list).map_err(inkstyle_core::Error::io(list))?;
            corpus.warnings.clear();
            let Applied { relabelled, removed, merged } = audit::apply(&text, &list.to_string_lossy(), &mut corpus)?;
            corpus.warnings.iter().for_each(|warning| terminal.warn(warning));
            let [relabelled, removed] = [relabelled, removed].map(|count| counted(count, "sample"));
            terminal
                .note(format_args!("Relabelled {relabelled}, left out {removed} and merged {}", counted(merged, "id")));
        }
        let Some((path, mut output)) = path.zip(output) else {
            return Ok(terminal.print(|out| format.write(out, &corpus))?);
        };
        output.write(|out| format.write(out, &corpus))?;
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
