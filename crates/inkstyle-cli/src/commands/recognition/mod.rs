//! Commands that learn and check labels.

mod recognize;
mod train;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn characters from labelled samples
    Train(train::Arguments),
    /// Label each sample with a trained recogniser
    Recognize(recognize::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Train(arguments) => arguments.run(context),
            Self::Recognize(arguments) => arguments.run(context),
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Evaluate {}

impl Evaluate {
    pub fn run(self, _context: &Context) -> anyhow::Result<()> {
        match self {}
    }
}

fn percent(share: impl Into<f64>) -> String {
    format!("{:.1}%", 100.0 * share.into())
}
