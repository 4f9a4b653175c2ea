//! One file a command.

mod analyze;
mod audit;
mod collect;
mod compare;
mod convert;
mod demo;
mod enroll;
mod evaluate_recognition;
mod evaluate_writers;
mod evidence;
mod identify;
mod inspect;
mod learner;
mod measure;
mod place;
mod recognize;
mod segment;
mod serve;
mod train;
mod transcribe;

use clap::CommandFactory;

use crate::context::{Context, General};

/// Handwriting style analysis for pen data.
#[derive(clap::Parser)]
#[command(name = "inkstyle", bin_name = "inkstyle", version, after_help = "Start with: inkstyle demo -o out")]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub general: General,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a synthetic corpus and analyse it
    Demo(demo::Arguments),
    /// Write an offline page on which participants give their handwriting
    Collect(collect::Arguments),
    /// Find the styles in pen data, and map its writers
    Analyze(analyze::Arguments),
    /// Write a table of time, size, speed, pressure and fluency
    Measure(measure::Arguments),
    /// Put new writers on a saved map, and name their nearest writers
    Place(place::Arguments),
    /// Open the report with a writing pad, on this machine only
    Serve(serve::Arguments),
    /// Say what the files hold, by writer, sitting and task
    Inspect(inspect::Arguments),
    /// Write ink as JSON Lines, CSV, InkML or UNIPEN
    Convert(convert::Arguments),
    /// Learn known writers, or change a gallery of them
    Enroll(enroll::Arguments),
    /// Rank the known writers for each query, with the weight of evidence
    Identify(identify::Arguments),
    /// Weigh whether two inks have one writer, with a gallery as the population, or show them side by side
    Compare(compare::Arguments),
    /// Learn characters from labelled samples, or with --text learn to read words and lines
    Train(train::Arguments),
    /// Label each sample with a trained recogniser
    Recognize(recognize::Arguments),
    /// Read words and lines with a trained reader
    Transcribe(transcribe::Arguments),
    /// Cut labelled text into its letters, or pages into lines or words
    Segment(segment::Arguments),
    /// List doubtful labels, repeated ink, and writers who look like one person
    Audit(audit::Arguments),
    /// Cross-validate on your own data, the papers' methods beside the default
    #[command(subcommand)]
    Evaluate(Evaluate),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Subcommand)]
pub enum Evaluate {
    /// How well writers are named, against the amount of ink
    Writers(evaluate_writers::Arguments),
    /// How well the characters of unseen writers are recognised
    Recognition(evaluate_recognition::Arguments),
    /// What learning a writer gains, and what some classes tell of the others
    Adaptation(evaluate_recognition::Arguments),
    /// How well the words and lines of unseen writers are read; one of the folds is tested
    Reading(evaluate_recognition::Arguments),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match self {
            Self::Demo(arguments) => arguments.run(context),
            Self::Collect(arguments) => arguments.run(context),
            Self::Analyze(arguments) => arguments.run(context),
            Self::Measure(arguments) => arguments.run(context),
            Self::Place(arguments) => arguments.run(context),
            Self::Serve(arguments) => arguments.run(context),
            Self::Inspect(arguments) => arguments.run(context),
            Self::Convert(arguments) => arguments.run(context),
            Self::Enroll(arguments) => arguments.run(context),
            Self::Identify(arguments) => arguments.run(context),
            Self::Compare(arguments) => arguments.run(context),
            Self::Train(arguments) => arguments.run(context),
            Self::Recognize(arguments) => arguments.run(context),
            Self::Transcribe(arguments) => arguments.run(context),
            Self::Segment(arguments) => arguments.run(context),
            Self::Audit(arguments) => arguments.run(context),
            Self::Evaluate(Evaluate::Writers(arguments)) => arguments.run(context),
            Self::Evaluate(Evaluate::Recognition(arguments)) => arguments.recognition(context),
            Self::Evaluate(Evaluate::Adaptation(arguments)) => arguments.adaptation(context),
            Self::Evaluate(Evaluate::Reading(arguments)) => arguments.reading(context),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut CommandLine::command(), "inkstyle", &mut script);
                Ok(context.terminal.print(|out| out.write_all(&script))?)
            }
        }
    }
}
