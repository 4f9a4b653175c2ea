//! What every command gets besides its own arguments.

use std::num::NonZeroUsize;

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
}
