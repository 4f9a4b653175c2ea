//! Commands on ink files.

mod convert;
mod inspect;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say what the files hold, by writer, sitting and task
    Inspect(inspect::Arguments),
    /// Write ink as JSON Lines, CSV, InkML or UNIPEN
    Convert(convert::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Inspect(arguments) => arguments.run(context),
            Self::Convert(arguments) => arguments.run(context),
        }
    }
}
