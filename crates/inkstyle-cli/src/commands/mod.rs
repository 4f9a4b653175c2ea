//! One file a command.

mod completions;
mod files;
mod recognition;
mod study;
mod writers;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Study(study::Command),
    #[command(flatten)]
    Files(files::Command),
    #[command(flatten)]
    Writers(writers::Command),
    #[command(flatten)]
    Recognition(recognition::Command),
    /// Cross-validate on your own data, the papers' methods beside the default
    #[command(subcommand)]
    Evaluate(Evaluate),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

#[derive(clap::Subcommand)]
pub enum Evaluate {
    #[command(flatten)]
    Writers(writers::Evaluate),
    #[command(flatten)]
    Recognition(recognition::Evaluate),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Study(command) => command.run(context),
            Self::Files(command) => command.run(context),
            Self::Writers(command) => command.run(context),
            Self::Evaluate(Evaluate::Writers(command)) => command.run(context),
            Self::Recognition(command) => command.run(context),
            Self::Evaluate(Evaluate::Recognition(command)) => command.run(context),
            Self::Completions(arguments) => arguments.run(context),
        }
    }
}
