//! The `inkstyle` command line: arguments in, library calls, results out. It computes nothing.

mod commands;
mod input;
mod terminal;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::Parser;

use crate::commands::Command;
use crate::terminal::Terminal;

/// Handwriting style analysis for pen data.
#[derive(Parser)]
#[command(name = "inkstyle", bin_name = "inkstyle", version, after_help = "Start with: inkstyle demo -o out")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line in place of a table
    #[arg(long, global = true, help_heading = "General")]
    json: bool,
    /// The same input and seed give the same bytes
    #[arg(long, global = true, value_name = "N", default_value_t = 0, help_heading = "General")]
    seed: u64,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    threads: Option<NonZeroUsize>,
}

/// What every command gets besides its own arguments.
struct Context {
    terminal: Terminal,
    json: bool,
    seed: u64,
}

/// Runs a command line and gives its exit status: 0 done, 1 bad input or failed work, 2 bad usage.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, json, seed, threads } = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    let context = Context { terminal: Terminal::new(), json, seed };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    let outcome = pool.map_err(anyhow::Error::from).and_then(|pool| pool.install(|| command.run(&context)));
    context.terminal.clear();
    match outcome {
        Ok(()) => 0,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            context.terminal.note(format_args!("error: {error:#}"));
            if matches!(error.downcast_ref(), Some(inkstyle::Error::Settings(_))) { 2 } else { 1 }
        }
    }
}

/// The reader of our output has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}
