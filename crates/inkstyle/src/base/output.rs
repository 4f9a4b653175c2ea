//! Writing that leaves earlier results whole, whatever goes wrong.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::TempPath;

use super::{Error, Result, SavedKind};

/// Lists the files in a results folder that inkstyle wrote, and so may replace.
const MANIFEST: &str = ".inkstyle-results";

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

fn stage(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<TempPath> {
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

fn publish(staged: TempPath, path: &Path) -> Result<()> {
    staged.persist(path).map_err(|failure| Error::io(path)(failure.error))
}

/// A manifest comes with its folder, from anywhere, and must not get files elsewhere removed.
fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// A folder of results that are all written first, and only then replace the earlier ones.
#[derive(Debug)]
pub struct ResultsFolder {
    folder: PathBuf,
    earlier: BTreeSet<String>,
    staged: Vec<(String, TempPath)>,
}

impl ResultsFolder {
    /// Looks at what an earlier run left in `folder`; writes nothing yet.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = folder.join(MANIFEST);
        let earlier = match fs::read_to_string(&manifest) {
            Ok(names) => names.lines().filter(|name| stays_inside(name)).map(String::from).collect(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => BTreeSet::new(),
            Err(cause) => return Err(Error::io(folder)(cause)),
        };
        Ok(Self { folder: folder.to_owned(), earlier, staged: Vec::new() })
    }

    /// The files that the earlier run wrote.
    pub fn earlier_files(&self) -> impl Iterator<Item = PathBuf> {
        self.earlier.iter().map(|name| self.folder.join(name))
    }

    /// Fails if `name` is there already and is no earlier result.
    pub fn check(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        if path.symlink_metadata().is_ok() && !self.earlier.contains(name) {
            let path = path.display();
            return Err(Error::WouldOverwrite(format!(
                "{path}: an earlier analysis did not write this file, so it will not be replaced; choose another folder"
            )));
        }
        Ok(())
    }

    /// Writes the file `name` (with `/` between folders) under a temporary name.
    pub fn add(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.check(name)?;
        self.staged.push((name.to_owned(), stage(&self.folder.join(name), write)?));
        Ok(())
    }

    /// Gives every added file its name, and removes the earlier results that `outdated` picks and nothing replaced.
    pub fn finish(self, outdated: impl Fn(&str) -> bool) -> Result<()> {
        let fresh: BTreeSet<String> = self.staged.iter().map(|(name, _)| name.clone()).collect();
        let list = |names: &BTreeSet<String>| {
            let manifest = self.folder.join(MANIFEST);
            publish(stage(&manifest, |out| names.iter().try_for_each(|name| writeln!(out, "{name}")))?, &manifest)
        };
        // Listed before they appear: a kill in between must not leave files that the next run takes for the user's.
        let mut ours = &self.earlier | &fresh;
        list(&ours)?;
        for (name, staged) in self.staged {
            publish(staged, &self.folder.join(name))?;
        }
        for name in self.earlier.difference(&fresh).filter(|name| outdated(name)) {
            if fs::remove_file(self.folder.join(name)).is_ok() {
                ours.remove(name);
            }
        }
        list(&ours)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(folder: &Path, names: &[&str], text: &str) -> Result<()> {
        let mut results = ResultsFolder::open(folder)?;
        for name in names {
            results.add(name, |out| out.write_all(text.as_bytes()))?;
        }
        results.finish(|name| name.starts_with("figures/"))
    }

    #[test]
    fn a_failed_run_leaves_the_earlier_results_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &["a", "b"], "first").unwrap();
        let mut results = ResultsFolder::open(folder.path()).unwrap();
        results.add("a", |out| out.write_all(b"second")).unwrap();
        assert!(results.add("b", |_| Err(io::ErrorKind::StorageFull.into())).is_err());
        drop(results);
        assert_eq!(fs::read_to_string(folder.path().join("a")).unwrap(), "first");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }

    #[test]
    #[cfg(unix)]
    fn a_replaced_file_stays_private_and_a_link_is_followed() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [result, link] = ["a", "link"].map(|name| folder.path().join(name));
        run(folder.path(), &["a"], "first").unwrap();
        fs::set_permissions(&result, fs::Permissions::from_mode(0o600)).unwrap();
        run(folder.path(), &["a"], "second").unwrap();
        symlink("a", &link).unwrap();
        write_atomically(&link, |out| out.write_all(b"third")).unwrap();
        assert!(link.is_symlink() && fs::read(&result).unwrap() == b"third");
        assert_eq!(result.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn outdated_results_go_and_the_users_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &["a", "figures/old.svg"], "first").unwrap();
        fs::write(folder.path().join("mine"), "mine").unwrap();
        assert!(matches!(run(folder.path(), &["mine"], "ours"), Err(Error::WouldOverwrite(_))));
        run(folder.path(), &["a"], "second").unwrap();
        assert!(!folder.path().join("figures/old.svg").exists());
        assert_eq!(fs::read_to_string(folder.path().join("mine")).unwrap(), "mine");
    }
}
