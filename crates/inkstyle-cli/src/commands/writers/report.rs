//! What the commands' `--report` pages share.

use std::collections::BTreeSet;
use std::path::Path;

use inkstyle::Error;
use inkstyle::base::{counted, write_atomically};
use inkstyle::ink::Corpus;
use inkstyle::writers::{Gallery, digest, ink_digest};
use inkstyle_report::evidence::{Source, Sources};

pub fn write(path: &Path, page: &str) -> inkstyle::Result<()> {
    write_atomically(path, |out| out.write_all(page.as_bytes()))
}

/// The gallery and each ink, by their sums, with the settings.
pub fn sources(path: &Path, gallery: &Gallery, inks: &[(&'static str, &Corpus)]) -> anyhow::Result<Sources> {
    let file = |role: &'static str, path: &Path| -> inkstyle::Result<Source> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        Ok(Source { role, name, sha256: digest(&std::fs::read(path).map_err(Error::io(path))?) })
    };
    let mut inputs = vec![file("Gallery", path)?];
    for &(role, corpus) in inks {
        let paths: BTreeSet<&Path> = corpus.samples.iter().map(|sample| Path::new(&*sample.origin.file)).collect();
        // Standard input and pipes cannot be read again; the sum of the ink covers them.
        for path in paths.into_iter().filter(|path| path.is_file()) {
            inputs.push(file(role, path)?);
        }
        let name = format!("the ink as read ({})", counted(corpus.samples.len(), "sample"));
        inputs.push(Source { role, name, sha256: ink_digest(&corpus.samples) });
    }
    Ok(Sources { inputs, settings: gallery.settings(), writers: gallery.writers().len() })
}
