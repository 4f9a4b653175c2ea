//! A folder of results that replace only earlier results.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_64;

use super::output::{publish, stage};
use super::{Error, Result};

/// Lists the files that inkstyle wrote, and so may replace: on each line a name, then its checksums after tabs.
const MANIFEST: &str = ".inkstyle-results";

/// Each file's name, and the checksums that it may have.
type Listing = BTreeMap<String, BTreeSet<String>>;

fn checksum(path: &Path) -> io::Result<String> {
    fs::read(path).map(|bytes| format!("{:016x}", xxh3_64(&bytes)))
}

/// A manifest comes with its folder, from anywhere, and must not get files elsewhere removed.
fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// A folder of results that are all written first, and only then replace the earlier ones.
#[derive(Debug)]
pub struct ResultsFolder {
    folder: PathBuf,
    earlier: Listing,
    staged: Vec<(String, TempPath)>,
}

impl ResultsFolder {
    /// Looks at what an earlier run left in `folder`; writes nothing yet.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = folder.join(MANIFEST);
        let entry = |line: &str| {
            let mut cells = line.split('\t').map(String::from);
            Some((cells.next().filter(|name| stays_inside(name))?, cells.collect()))
        };
        let earlier = match fs::read_to_string(&manifest) {
            Ok(lines) => lines.lines().filter_map(entry).collect(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Listing::new(),
            Err(cause) => return Err(Error::io(folder)(cause)),
        };
        Ok(Self { folder: folder.to_owned(), earlier, staged: Vec::new() })
    }

    /// The files that the earlier run wrote.
    pub fn earlier_files(&self) -> impl Iterator<Item = PathBuf> {
        self.earlier.keys().map(|name| self.folder.join(name))
    }

    /// Fails if `name` is there already, and is no earlier result or has been edited since.
    pub fn check(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        let is_edited = |sums: &BTreeSet<String>| {
            !sums.is_empty() && path.is_file() && checksum(&path).is_ok_and(|sum| !sums.contains(&sum))
        };
        let why = match self.earlier.get(name) {
            None if path.symlink_metadata().is_ok() => "an earlier analysis did not write this file",
            Some(sums) if is_edited(sums) => "this result has been edited",
            _ => return Ok(()),
        };
        let path = path.display();
        Err(Error::WouldOverwrite(format!(
            "{path}: {why}, so it will not be replaced; move it, or choose another folder"
        )))
    }

    /// Writes the file `name` (with `/` between folders) under a temporary name.
    pub fn add(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.check(name)?;
        self.staged.push((name.to_owned(), stage(&self.folder.join(name), write)?));
        Ok(())
    }

    /// Gives every added file its name, and removes the unedited earlier results that `outdated` picks and nothing replaced.
    pub fn finish(mut self, outdated: impl Fn(&str) -> bool) -> Result<()> {
        let list = |listing: &Listing| {
            let line = |(name, sums): (&String, &BTreeSet<String>)| {
                sums.iter().fold(name.clone(), |line, sum| line + "\t" + sum)
            };
            let manifest = self.folder.join(MANIFEST);
            publish(
                stage(&manifest, |out| listing.iter().try_for_each(|entry| writeln!(out, "{}", line(entry))))?,
                &manifest,
            )
        };
        let (mut ours, mut fresh) = (self.earlier.clone(), Listing::new());
        for (name, staged) in &self.staged {
            let sum = checksum(staged).map_err(Error::io(&self.folder))?;
            ours.entry(name.clone()).or_default().insert(sum.clone());
            fresh.insert(name.clone(), [sum].into());
        }
        // Listed before they appear: a kill in between must not leave files that the next run takes for the user's.
        list(&ours)?;
        for (name, staged) in std::mem::take(&mut self.staged) {
            publish(staged, &self.folder.join(name))?;
        }
        let is_spare = |name: &str| !fresh.contains_key(name) && outdated(name) && self.check(name).is_ok();
        ours.retain(|name, _| !(is_spare(name) && fs::remove_file(self.folder.join(name)).is_ok()));
        ours.extend(fresh);
        list(&ours)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::write_atomically;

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
    fn an_edited_result_is_neither_replaced_nor_removed() {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &["a", "figures/old.svg"], "first").unwrap();
        let edited = ["a", "figures/old.svg"].map(|name| folder.path().join(name));
        edited.iter().for_each(|path| fs::write(path, "my notes").unwrap());
        assert!(run(folder.path(), &["a"], "second").unwrap_err().to_string().contains("has been edited"));
        run(folder.path(), &["b"], "second").unwrap();
        assert!(edited.iter().all(|path| fs::read(path).unwrap() == b"my notes"));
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
