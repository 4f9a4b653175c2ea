//! Commands that learn and check labels.

use crate::Context;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> anyhow::Result<()> {
        match self {}
    }
}

#[derive(clap::Subcommand)]
pub enum Evaluate {}

impl Evaluate {
    pub fn run(self, _context: &Context) -> anyhow::Result<()> {
        match self {}
    }
}
