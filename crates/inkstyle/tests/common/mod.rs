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

/// Changes a sample's ink, which must stay sound.
#[allow(dead_code)]
pub fn edit(sample: &mut inkstyle::ink::Sample, change: impl FnOnce(&mut inkstyle::ink::Recording)) {
    sample.ink = sample.ink.edited(change).unwrap();
}

/// Moves every point of a sample's strokes.
#[allow(dead_code)]
pub fn move_points(sample: &mut inkstyle::ink::Sample, change: impl Fn([f64; 2]) -> [f64; 2]) {
    edit(sample, |ink| {
        ink.strokes.iter_mut().flat_map(|stroke| &mut stroke.points).for_each(|point| *point = change(*point))
    });
}
