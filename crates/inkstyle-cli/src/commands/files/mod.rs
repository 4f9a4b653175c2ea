//! Commands on ink files.

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> anyhow::Result<()> {
        match self {}
    }
}
