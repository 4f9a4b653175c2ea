//! What `identify` and `compare` share.

use std::collections::BTreeSet;
use std::path::Path;

use inkstyle_core::Error;
use inkstyle_core::base::counted;
use inkstyle_core::ink::Corpus;
use inkstyle_core::writers::{Gallery, IdenticalInk};
use inkstyle_report::evidence::{Source, Sources, digest, ink_digest};

use crate::context::Context;

pub fn warn_of_copies<'a>(copies: impl IntoIterator<Item = &'a IdenticalInk>, context: &Context) {
    let mut copies = copies.into_iter();
    let Some(IdenticalInk { sample, same_as, writer }) = copies.next() else { return };
    let more =
        Some(copies.count()).filter(|&more| more > 0).map_or(String::new(), |more| format!(" (and {more} more)"));
    context.terminal.warn(format_args!(
        "identical ink: {sample} is a copy of {same_as} by {writer}{more}; a ratio that rests on a copy says nothing about the hand"
    ));
}

/// The gallery and each ink, by their sums, with the settings.
pub fn sources(path: &Path, gallery: &Gallery, inks: &[(&'static str, &Corpus)]) -> anyhow::Result<Sources> {
    let file = |role: &'static str, path: &Path| -> inkstyle_core::Result<Source> {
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
