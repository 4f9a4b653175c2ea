//! The one rule for replacing a file.
//!
//! A file gives way only if its own checksum, or the manifest of its folder, shows that inkstyle wrote it and nobody
//! changed it; or if the new bytes are the same. Anything else takes force.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use inkstyle_core::base::{Message, Setting};
use inkstyle_core::{Error, Result};
use same_file::Handle;

use crate::container::{HEADER_BYTES, unpack};
use crate::seal::checksum;
use crate::{SavedKind, Seal};

/// What an output is. Only an earlier one of the same kind gives way to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A saved file.
    Saved(SavedKind),
    /// A page or a list.
    Sealed(Seal),
    /// A format that has no place for a checksum, as no ink file has.
    Plain,
}

/// What could show that a file is as inkstyle wrote it.
pub(crate) enum Proof<'a> {
    OwnChecksum(FileKind),
    /// The checksums that a manifest lists for it.
    Manifest(&'a BTreeSet<String>),
}

/// Fails if there is a file at `path` that may not give way to the file `new`. Before the work, there is none yet.
pub(crate) fn check_replaceable(path: &Path, proof: Proof<'_>, new: Option<&Path>, force: bool) -> Result<()> {
    let found = match path.metadata() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound && !path.is_symlink() => return Ok(()),
        found => found.map_err(Error::io(path))?,
    };
    let refusal = |why: &str| Message::new(format!("{}: {why}", path.display()));
    if !found.is_file() {
        let what = if found.is_dir() { "a folder" } else { "a device or a pipe" };
        return Err(Error::WouldOverwrite(refusal(&format!("this is {what}; the output is one file"))));
    }
    if force || new.is_some_and(|new| have_same_bytes(path, new).unwrap_or(false)) {
        return Ok(());
    }
    let objection = match found.permissions().readonly() {
        true => Some("this file is read-only".into()),
        false => objection(path, proof).map_err(Error::io(path))?,
    };
    let Some(why) = objection else { return Ok(()) };
    let message = refusal(&format!("{why}, so inkstyle will not replace it; choose another output"));
    Err(Error::WouldOverwrite(message.remedy(Setting::Force, "true", "to replace it all the same")))
}

/// What keeps the file at `path` from being proven ours and unchanged.
fn objection(path: &Path, proof: Proof<'_>) -> io::Result<Option<String>> {
    const UNPROVEN: &str = "nothing shows that inkstyle wrote this file as it is now";
    let kind = match proof {
        Proof::Manifest(sums) if sums.is_empty() => return Ok(Some(UNPROVEN.into())),
        Proof::Manifest(sums) => {
            return Ok((!sums.contains(&checksum(&fs::read(path)?))).then(|| "this result has been edited".into()));
        }
        Proof::OwnChecksum(kind) => kind,
    };
    let start = header(path)?;
    Ok(match (SavedKind::marked_in(&start), kind) {
        (Some(found), FileKind::Saved(own)) if found == own => {
            unpack(&fs::read(path)?, own, u16::MAX).err().map(|_| "this saved file is damaged".into())
        }
        (Some(found), _) => Some(format!("this is {found}")),
        (None, FileKind::Sealed(seal)) if Seal::starts(&start) => {
            match seal.is_on(&String::from_utf8_lossy(&fs::read(path)?)) {
                Some(true) => None,
                Some(false) => Some("this is a page or a list of another kind".into()),
                None => Some("this file has been edited".into()),
            }
        }
        (None, _) => Some(UNPROVEN.into()),
    })
}

/// As many of a file's first bytes as a saved file's header has.
pub(crate) fn header(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut start).map(|_| start)
}

fn have_same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (of_a, of_b) = (a.fill_buf()?, b.fill_buf()?);
        let length = of_a.len().min(of_b.len());
        if length == 0 || of_a[..length] != of_b[..length] {
            return Ok(of_a == of_b);
        }
        a.consume(length);
        b.consume(length);
    }
}

/// Fails if `output` is one of the `inputs`, under any name; `-` is standard input. No force overrides this.
pub fn check_is_no_input(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    // Opening a pipe would wait for its other end.
    let handle = |path: &Path| match path {
        _ if path == Path::new("-") => Handle::stdin().ok(),
        _ => path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
    };
    match handle(output) {
        Some(own) if inputs.into_iter().any(|input| handle(input.as_ref()).is_some_and(|input| input == own)) => {
            Err(Error::WouldOverwrite(
                format!("{}: this is one of the inputs; choose another output", output.display()).into(),
            ))
        }
        _ => Ok(()),
    }
}
