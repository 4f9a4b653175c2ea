use std::path::PathBuf;

use inkstyle::base::{counted, write_atomically};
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
            self.input.reading.check_replacing(&self.input.data, path, || format.wrote(path))?;
        }
        self.input.reading.on_error.get_or_insert(Policy::Stop);
        let corpus = self.input.read(context)?;
        let Some(path) = path else { return Ok(terminal.print(|out| format.write(out, &corpus))?) };
        write_atomically(&path, |out| format.write(out, &corpus))?;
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
