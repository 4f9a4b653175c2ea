//! Commands that learn and check labels.

mod audit;
mod evaluate;
mod recognize;
mod train;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn characters from labelled samples
    Train(train::Arguments),
    /// Label each sample with a trained recogniser
    Recognize(recognize::Arguments),
    /// List doubtful labels, repeated ink, and writers who look like one person
    Audit(audit::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Train(arguments) => arguments.run(context),
            Self::Recognize(arguments) => arguments.run(context),
            Self::Audit(arguments) => arguments.run(context),
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Evaluate {
    /// How well the characters of unseen writers are recognised
    Recognition(evaluate::Arguments),
    /// What learning a writer gains, and what some classes tell of the others
    Adaptation(evaluate::Arguments),
}

impl Evaluate {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Recognition(arguments) => arguments.recognition(context),
            Self::Adaptation(arguments) => arguments.adaptation(context),
        }
    }
}

fn percent(share: impl Into<f64>) -> String {
    format!("{:.1}%", 100.0 * share.into())
}
