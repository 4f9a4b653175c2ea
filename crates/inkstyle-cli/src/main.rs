//! The `inkstyle` command.

fn main() -> std::process::ExitCode {
    inkstyle_cli::run(std::env::args_os()).into()
}
