//! Files are written under a temporary name, and get their own only when they are whole.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use inkstyle_core::{Error, Result};
use tempfile::NamedTempFile;

const PREFIX: &str = ".inkstyle-";
const RANDOM_SIGNS: usize = 6;

/// The temporary names that this process has in use.
fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static NAMES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the files that this process is writing, and lets it start no more. For a process that a signal is ending.
pub fn remove_unfinished_files() {
    let names = unfinished();
    names.iter().for_each(|name| _ = fs::remove_file(name));
    std::mem::forget(names);
}

/// A file under a temporary name. It is locked while it exists, which tells it from one that a killed run left.
#[derive(Debug)]
pub(crate) struct Staged {
    file: NamedTempFile,
    _listed: Listed,
}

#[derive(Debug)]
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

impl Staged {
    fn create(folder: &Path) -> io::Result<Self> {
        let (_no_sweep_meanwhile, mut names) = (lock(folder), unfinished());
        // Opened by hand so that the file gets the user's usual permissions, not a temporary file's.
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_SIGNS)
            .make_in(folder, |name| File::create_new(name))?;
        let _ = file.as_file().lock();
        names.insert(file.path().to_owned());
        Ok(Self { _listed: Listed(file.path().to_owned()), file })
    }

    /// Writes what is to become `path`, making its folder if need be.
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let staged = || {
            fs::create_dir_all(folder_of(path))?;
            let staged = Self::create(folder_of(path))?;
            if let Ok(earlier) = path.metadata() {
                keep_access(staged.file.as_file(), &earlier)?;
            }
            let mut out = BufWriter::with_capacity(1 << 16, staged.file.as_file());
            write(&mut out)?;
            out.into_inner()?.sync_all()?;
            Ok(staged)
        };
        staged().map_err(Error::io(path))
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn publish(self, path: &Path) -> Result<()> {
        self.file.persist(path).map(drop).map_err(|failure| Error::io(path)(failure.error))
    }
}

/// Before any work: removes what killed runs left in `folder`, and fails if no file can be made there.
pub(crate) fn prepare_folder(folder: &Path) -> io::Result<()> {
    let is_temporary = |path: &PathBuf| {
        let random = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
        random
            .is_some_and(|signs| signs.len() == RANDOM_SIGNS && signs.bytes().all(|sign| sign.is_ascii_alphanumeric()))
    };
    let no_new_files_meanwhile = lock(folder);
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_temporary) {
        if path.is_file() && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(path);
        }
    }
    drop(no_new_files_meanwhile);
    let existing = folder.ancestors().find(|up| up.symlink_metadata().is_ok());
    Staged::create(existing.unwrap_or(Path::new("."))).map(drop)
}

/// Other runs wait for the folder while this is held. Not every system can lock one; there, they do not.
pub(crate) fn lock(folder: &Path) -> Option<File> {
    Some(folder)
        .filter(|folder| folder.is_dir())
        .and_then(|folder| File::open(folder).ok())
        .filter(|folder| folder.lock().is_ok())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Those who may read a file stay the same when it is replaced.
fn keep_access(file: &File, earlier: &fs::Metadata) -> io::Result<()> {
    // Only a member may give a file to a group.
    #[cfg(unix)]
    let _ = std::os::unix::fs::fchown(file, None, Some(std::os::unix::fs::MetadataExt::gid(earlier)));
    // Some file systems have one mode for all files, and refuse even to set that.
    if file.metadata()?.permissions() == earlier.permissions() {
        Ok(())
    } else {
        file.set_permissions(earlier.permissions())
    }
}
