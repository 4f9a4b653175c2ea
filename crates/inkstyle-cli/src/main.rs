//! The `inkstyle` command.

/// Ink is millions of small vectors, which this allocator makes faster and packs closer than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    inkstyle_cli::run(std::env::args_os()).into()
}
