//! One output file: checked before the work, and written after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inkstyle_core::{Error, Result};

use crate::replace::{Proof, check_replaceable, header};
use crate::staging::{Staged, folder_of, lock, prepare_folder};
use crate::{FileKind, SavedKind};

/// What a saved file held at some moment: its header, which has its checksum. Empty if there was no file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub Vec<u8>);

impl Revision {
    /// What cannot be read counts as no file: whatever loads or replaces it will say why.
    pub fn of(path: &Path) -> Self {
        Self(header(path).unwrap_or_default())
    }
}

/// The place for one file. A link there is followed, and a file that is replaced keeps its permissions.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    kind: FileKind,
    force: bool,
    /// What the new content builds on. Galleries and profiles grow from run to run, so one that has changed since
    /// then has learnt something that would be lost.
    pub based_on: Revision,
}

impl Output {
    /// Fails now if the file could not be written later. Call it before loading what is at `path`.
    pub fn prepare(path: &Path, kind: FileKind, force: bool) -> Result<Self> {
        let path = if path.is_symlink() { path.canonicalize().map_err(Error::io(path))? } else { path.to_owned() };
        // A plain file may yet turn out to have the same bytes.
        check_replaceable(&path, Proof::OwnChecksum(kind), None, force || kind == FileKind::Plain)?;
        prepare_folder(folder_of(&path)).map_err(Error::io(&path))?;
        Ok(Self { based_on: Revision::of(&path), path, kind, force })
    }

    /// Writes the file whole or not at all.
    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let staged = Staged::write(&self.path, write)?;
        let (_other_runs_wait, own) = (lock(folder_of(&self.path)), Revision::of(staged.path()));
        check_replaceable(&self.path, Proof::OwnChecksum(self.kind), Some(staged.path()), self.force)?;
        let grows = matches!(self.kind, FileKind::Saved(SavedKind::Gallery | SavedKind::Profile));
        if grows && ![&self.based_on, &own, &Revision::default()].contains(&&Revision::of(&self.path)) {
            let why =
                "another run saved this file, and what it learnt would be lost; start again from the file as it is";
            return Err(Error::WouldOverwrite(format!("{}: {why}", self.path.display()).into()));
        }
        staged.publish(&self.path)?;
        self.based_on = own;
        Ok(())
    }

    /// [`write`](Self::write) for bytes that are ready.
    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(|out| out.write_all(bytes))
    }

    /// [`write`](Self::write) for a page or a list, which gets its seal.
    pub fn write_text(&mut self, text: &str) -> Result<()> {
        match self.kind {
            FileKind::Sealed(seal) => self.write_bytes(seal.on(text).as_bytes()),
            _ => self.write_bytes(text.as_bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::container::pack;

    #[test]
    fn a_save_does_not_undo_another() {
        let folder = tempfile::tempdir().unwrap();
        let (path, gallery) =
            (folder.path().join("gallery"), |text: &str| pack(SavedKind::Gallery, 1, text.as_bytes()));
        let output = || Output::prepare(&path, FileKind::Saved(SavedKind::Gallery), false).unwrap();
        let mut first = output();
        first.write_bytes(&gallery("first")).unwrap();
        let mut rival = output();
        first.write_bytes(&gallery("second")).unwrap();
        assert!(matches!(rival.write_bytes(&gallery("rival")), Err(Error::WouldOverwrite(_))));
        assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (gallery("second"), 1));
    }

    #[test]
    fn what_a_killed_run_left_goes_and_what_another_is_writing_stays() {
        let folder = tempfile::tempdir().unwrap();
        let [left, other] = [".inkstyle-a1B2c3", ".inkstyle-results"].map(|name| folder.path().join(name));
        [&left, &other].iter().for_each(|path| fs::write(path, "a name").unwrap());
        let busy = Staged::write(&folder.path().join("a"), |_| Ok(())).unwrap();
        Output::prepare(&folder.path().join("b"), FileKind::Plain, false).unwrap();
        assert_eq!([&left, &other, busy.path()].map(Path::exists), [false, true, true]);
    }
}
