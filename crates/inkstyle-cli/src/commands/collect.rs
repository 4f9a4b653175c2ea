use std::num::NonZeroUsize;
use std::path::PathBuf;

use inkstyle_core::Error;
use inkstyle_core::base::counted;
use inkstyle_report::collect::{FIVE_MINUTES, Plan};
use inkstyle_storage::{FileKind, Output, Seal, check_is_no_input};

use crate::context::Context;

#[derive(clap::Args)]
pub struct Arguments {
    /// The page to write
    #[arg(short, long, value_name = "PAGE.html")]
    output: PathBuf,
    /// A text file with one prompt a line. It may also have the sections title, instructions, consent, questions, prompts
    /// and pages, each named in square brackets [default: five minutes of letters, digits, words and sentences]
    #[arg(long, value_name = "FILE")]
    prompts: Option<PathBuf>,
    /// How often each prompt comes
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroUsize,
    /// Put each round of prompts in an order of its own, by --seed
    #[arg(long)]
    shuffle: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        check_is_no_input(&self.output, self.prompts.clone())?;
        let text =
            self.prompts.as_deref().map(|path| std::fs::read_to_string(path).map_err(Error::io(path))).transpose()?;
        let plan = Plan::new(
            text.as_deref().unwrap_or(FIVE_MINUTES),
            self.repeats.get(),
            self.shuffle.then_some(context.seed),
        )?;
        Output::prepare(&self.output, FileKind::Sealed(Seal::Page("collect")), context.force)?
            .write_text(&plan.page())?;
        if context.json {
            return Ok(context.terminal.json_lines([serde_json::json!({"prompts": plan.prompts()})])?);
        }
        Ok(context.terminal.line(format_args!(
            "Wrote {} with {}. Give it to your participants, put their files in one folder, and run `inkstyle analyze FOLDER -o out`.",
            self.output.display(),
            counted(plan.prompts(), "prompt")
        ))?)
    }
}
