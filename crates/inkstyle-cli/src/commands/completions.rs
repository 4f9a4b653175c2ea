use clap::CommandFactory;

use crate::Context;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Arguments::command(), "inkstyle", &mut script);
        Ok(context.terminal.print(|out| out.write_all(&script))?)
    }
}
