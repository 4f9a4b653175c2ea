//! Commands that make and use a study.

mod analyze;
mod demo;
mod learner;
mod place;
mod serve;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a synthetic corpus and analyse it
    Demo(demo::Arguments),
    /// Find the styles in pen data, and map its writers
    Analyze(analyze::Arguments),
    /// Put new writers on a saved map, and name their nearest writers
    Place(place::Arguments),
    /// Open the report with a writing pad, on this machine only
    Serve(serve::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Demo(arguments) => arguments.run(context),
            Self::Analyze(arguments) => arguments.run(context),
            Self::Place(arguments) => arguments.run(context),
            Self::Serve(arguments) => arguments.run(context),
        }
    }
}
