//! What every command gets besides its own arguments.

use std::num::NonZeroUsize;

use clap::parser::ValueSource;

use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct General {
    /// Print one JSON object a line in place of a table
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
    /// The same input and seed give the same bytes
    #[arg(long, global = true, value_name = "N", default_value_t = 0, help_heading = "General")]
    pub seed: u64,
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    pub threads: Option<NonZeroUsize>,
    /// Replace an output file even if inkstyle did not write it, or it was changed since; never an input
    #[arg(long, global = true, help_heading = "General")]
    pub force: bool,
}

pub struct Context {
    pub terminal: Terminal,
    pub json: bool,
    pub seed: u64,
    pub force: bool,
    /// The options that the user gave and that can change a result, for a page to record.
    pub options: Vec<String>,
}

/// Those of the innermost command, as in `--y-axis up`.
pub fn deciding_options(command: &clap::Command, given: &clap::ArgMatches) -> Vec<String> {
    const ONLY_OUTPUT: [&str; 4] = ["report", "json", "threads", "force"];
    if let Some((inner, given)) =
        given.subcommand().and_then(|(name, given)| Some((command.find_subcommand(name)?, given)))
    {
        return deciding_options(inner, given);
    }
    let is_given = |option: &&clap::Arg| given.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine);
    let mut options = Vec::new();
    for option in command.get_arguments().filter(is_given) {
        let Some(name) = option.get_long().filter(|name| !ONLY_OUTPUT.contains(name)) else { continue };
        for value in given.get_raw(option.get_id().as_str()).into_iter().flatten() {
            let has_value = option.get_action().takes_values();
            options.push(if has_value { format!("--{name} {}", value.display()) } else { format!("--{name}") });
        }
    }
    options
}
