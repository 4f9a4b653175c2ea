//! Commands that name writers.

mod compare;
mod enroll;
mod evaluate;
mod identify;
mod report;

use inkstyle::writers::IdenticalInk;

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn known writers, or change a gallery of them
    Enroll(enroll::Arguments),
    /// Rank the known writers for each query, with the weight of evidence
    Identify(identify::Arguments),
    /// Weigh whether two inks have one writer, with a gallery as the population
    Compare(compare::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Enroll(arguments) => arguments.run(context),
            Self::Identify(arguments) => arguments.run(context),
            Self::Compare(arguments) => arguments.run(context),
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Evaluate {
    /// How well writers are named, against the amount of ink
    Writers(evaluate::Arguments),
}

impl Evaluate {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let Self::Writers(arguments) = self;
        arguments.run(context)
    }
}

fn warn_of_copies<'a>(copies: impl IntoIterator<Item = &'a IdenticalInk>, context: &Context) {
    let mut copies = copies.into_iter();
    if let Some(IdenticalInk { sample, same_as, writer }) = copies.next() {
        let more = match copies.count() {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        context.terminal.warn(format_args!(
            "identical ink: {sample} is a copy of {same_as} by {writer}{more}; a ratio that rests on a copy says nothing about the hand"
        ));
    }
}

/// A few names, and how many more there are.
fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
