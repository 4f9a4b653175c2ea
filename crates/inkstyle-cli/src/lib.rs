//! The `inkstyle` command line: arguments in, library calls, results out. It computes nothing.

mod commands;
mod context;
mod input;
mod terminal;
mod wording;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{CommandFactory, FromArgMatches};
use inkstyle_core::Error;

use crate::commands::CommandLine;
use crate::context::{Context, General, deciding_options};
use crate::terminal::Terminal;
use crate::wording::worded;

/// Runs a command line and gives its exit status: 0 done, 1 bad input or failed work, 2 bad usage.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let parsed = CommandLine::command()
        .try_get_matches_from(arguments)
        .and_then(|given| Ok((CommandLine::from_arg_matches(&given)?, given)));
    let (CommandLine { command, general: General { json, seed, threads, force } }, given) = match parsed {
        Ok(parsed) => parsed,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    #[cfg(unix)]
    clean_up_on_signals();
    let context = Context {
        terminal: Terminal::new(),
        json,
        seed,
        force,
        options: deciding_options(&CommandLine::command(), &given),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    let outcome = pool.map_err(anyhow::Error::from).and_then(|pool| pool.install(|| command.run(&context)));
    context.terminal.clear();
    match outcome {
        Ok(()) => 0,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            let own = error.downcast_ref::<Error>();
            let message = own.map_or_else(|| format!("{error:#}"), |error| worded(&error.message()));
            context.terminal.note(format_args!("error: {message}"));
            if matches!(own, Some(Error::Settings(_))) { 2 } else { 1 }
        }
    }
}

/// Ctrl-C and a plain kill end the process as usual, but first remove the files that it was writing.
#[cfg(unix)]
fn clean_up_on_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            inkstyle_storage::remove_unfinished_files();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// The reader of our output has seen enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}
