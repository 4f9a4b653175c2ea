//! Writing that leaves earlier results whole, whatever goes wrong.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use tempfile::TempPath;

use super::{Error, Result, SavedKind};

/// Writes `path` whole or not at all, making its folder if need be. A link is followed, and permissions stay.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_if(path, write, || Ok(()))
}

/// [`write_atomically`], if `allow` agrees at the last moment. Other writers in the folder wait meanwhile.
pub(super) fn write_if(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    allow: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let path = if path.is_symlink() { &path.canonicalize().map_err(Error::io(path))? } else { path };
    let staged = stage(path, write)?;
    // Not every system can lock a folder; there, the moment of the renaming is unguarded.
    let _lock = fs::File::open(folder_of(path)).and_then(|folder| folder.lock().map(|()| folder));
    allow()?;
    publish(staged, path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What a single output file is. It may replace only one of its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// A saved file.
    Saved(SavedKind),
    /// A page, by the name after `inkstyle` in its generator tag.
    Page(&'static str),
}

impl OutputKind {
    /// Fails if something else is at `path`.
    pub fn check(self, path: &Path) -> Result<()> {
        const PAGE_MARK: &str = r#"<meta name="generator" content="inkstyle "#;
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        let mut start = Vec::new();
        if path.is_file() {
            fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).map_err(Error::io(path))?;
        }
        let text = String::from_utf8_lossy(&start);
        let page = text.split_once(PAGE_MARK).and_then(|(_, rest)| rest.split('"').next());
        let found = match (self, SavedKind::marked_in(&start), page) {
            (Self::Saved(own), Some(kind), _) if own == kind => return Ok(()),
            (Self::Page(own), None, Some(page)) if own == page => return Ok(()),
            (_, Some(kind), _) => kind.described(),
            (_, _, Some(_)) => "a page of another kind",
            _ => return Err(not_ours(path)),
        };
        let path = path.display();
        Err(Error::WouldOverwrite(format!(
            "{path}: this is {found}, and it will not be replaced; choose another output"
        )))
    }
}

/// The refusal to replace a file that is the user's own, or that they have edited.
pub fn not_ours(path: &Path) -> Error {
    Error::WouldOverwrite(format!(
        "{}: inkstyle did not write this file as it is now, and will not replace it; choose another output",
        path.display()
    ))
}

pub(super) fn stage(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<TempPath> {
    let staged = || {
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        // Opened by hand so that the file gets the user's usual permissions, not a temporary file's.
        let file = tempfile::Builder::new().prefix(".inkstyle-").make_in(folder, |name| fs::File::create_new(name))?;
        if let Ok(earlier) = path.metadata() {
            keep_access(file.as_file(), &earlier)?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
        write(&mut out)?;
        out.into_inner()?.sync_all()?;
        Ok(file.into_temp_path())
    };
    staged().map_err(Error::io(path))
}

/// Those who may read a file stay the same when it is replaced.
fn keep_access(file: &fs::File, earlier: &fs::Metadata) -> io::Result<()> {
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

pub(super) fn publish(staged: TempPath, path: &Path) -> Result<()> {
    staged.persist(path).map_err(|failure| Error::io(path)(failure.error))
}
