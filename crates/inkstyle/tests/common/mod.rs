use std::io::Write;
use std::path::{Path, PathBuf};

/// A path under `INKSTYLE_DATA`; without that variable, says that the test is skipped.
pub fn real_data(name: &str) -> Option<PathBuf> {
    let root = std::env::var_os("INKSTYLE_DATA");
    if root.is_none() {
        // Not `eprintln`, which the test runner hides.
        let _ = writeln!(std::io::stderr(), "skipped a test on {name}: INKSTYLE_DATA is not set");
    }
    Some(Path::new(&root?).join(name))
}
