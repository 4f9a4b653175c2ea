//! A folder of results that replace only earlier results.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use inkstyle_core::base::{Message, Setting};
use inkstyle_core::{Error, Result};

use crate::replace::{Proof, check_replaceable};
use crate::seal::checksum;
use crate::staging::{Staged, folder_of, prepare_folder};

/// Lists the files that inkstyle wrote, and so may replace: on each line a name, then its checksums after tabs.
const MANIFEST: &str = ".inkstyle-results";

/// Each file's name, and the checksums that it may have.
type Listing = BTreeMap<String, BTreeSet<String>>;

/// A manifest comes with its folder, from anywhere, and must not get files elsewhere removed.
fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

fn listing(folder: &Path) -> io::Result<Listing> {
    let entry = |line: &str| {
        let mut cells = line.split('\t').map(String::from);
        Some((cells.next().filter(|name| stays_inside(name))?, cells.collect()))
    };
    match fs::read_to_string(folder.join(MANIFEST)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Listing::new()),
        lines => Ok(lines?.lines().filter_map(entry).collect()),
    }
}

/// A folder of results that are all written first, and only then replace the earlier ones.
#[derive(Debug)]
pub struct ResultsFolder {
    folder: PathBuf,
    earlier: Listing,
    staged: Vec<(String, Staged)>,
    force: bool,
    /// Whether outdated results go even if they were edited.
    removes_edited: bool,
}

impl ResultsFolder {
    /// The files that an earlier run wrote in `folder`.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        listing(folder).unwrap_or_default().keys().map(|name| folder.join(name)).collect()
    }

    /// Fails now, and not after the work, if the folder cannot be written or one of the `names` may not be replaced.
    pub fn prepare(folder: &Path, names: &[&str], force: bool) -> Result<Self> {
        let earlier = listing(folder).map_err(Error::io(folder))?;
        let results = Self { folder: folder.to_owned(), earlier, staged: Vec::new(), force, removes_edited: false };
        names.iter().try_for_each(|name| results.check(name, None, force))?;
        let folders: BTreeSet<PathBuf> = names.iter().map(|name| folder_of(&folder.join(name)).into()).collect();
        folders.iter().try_for_each(|folder| prepare_folder(folder).map_err(Error::io(folder)))?;
        Ok(results)
    }

    /// For results that must leave no name behind: fails if an earlier one that `is_outdated` picks has been edited, and
    /// so would stay. With force, it will be removed.
    pub fn leave_nothing_behind(&mut self, is_outdated: impl Fn(&str) -> bool) -> Result<()> {
        self.removes_edited = self.force;
        let Some(name) =
            self.earlier.keys().find(|name| is_outdated(name) && self.check(name, None, self.force).is_err())
        else {
            return Ok(());
        };
        let found = format!(
            "{}: this earlier result has been edited or protected, and may name writers",
            self.folder.join(name).display()
        );
        Err(Error::WouldOverwrite(Message::new(found + "; move it").remedy(Setting::Force, "true", "to remove it")))
    }

    fn check(&self, name: &str, new: Option<&Path>, force: bool) -> Result<()> {
        let proof = self.earlier.get(name).cloned().unwrap_or_default();
        check_replaceable(&self.folder.join(name), Proof::Manifest(&proof), new, force)
    }

    /// Writes the file `name` (with `/` between folders) under a temporary name.
    pub fn add(&mut self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let staged = Staged::write(&self.folder.join(name), write)?;
        self.check(name, Some(staged.path()), self.force)?;
        self.staged.push((name.to_owned(), staged));
        Ok(())
    }

    /// Gives every added file its name, and removes the unedited earlier results that `outdated` picks and nothing replaced.
    pub fn finish(mut self, outdated: impl Fn(&str) -> bool) -> Result<()> {
        let list = |listing: &Listing| {
            let line = |(name, sums): (&String, &BTreeSet<String>)| {
                sums.iter().fold(name.clone(), |line, sum| line + "\t" + sum)
            };
            let manifest = self.folder.join(MANIFEST);
            Staged::write(&manifest, |out| listing.iter().try_for_each(|entry| writeln!(out, "{}", line(entry))))?
                .publish(&manifest)
        };
        let (mut ours, mut fresh) = (self.earlier.clone(), Listing::new());
        for (name, staged) in &self.staged {
            let sum = checksum(&fs::read(staged.path()).map_err(Error::io(&self.folder))?);
            ours.entry(name.clone()).or_default().insert(sum.clone());
            fresh.insert(name.clone(), [sum].into());
        }
        // Listed before they appear: a kill in between must not leave files that the next run takes for the user's.
        list(&ours)?;
        for (name, staged) in std::mem::take(&mut self.staged) {
            staged.publish(&self.folder.join(name))?;
        }
        let is_spare = |name: &str| {
            !fresh.contains_key(name) && outdated(name) && self.check(name, None, self.removes_edited).is_ok()
        };
        ours.retain(|name, _| !(is_spare(name) && fs::remove_file(self.folder.join(name)).is_ok()));
        ours.extend(fresh);
        list(&ours)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FileKind, Output};

    fn run(folder: &Path, names: &[&str], text: &str) -> Result<()> {
        let mut results = ResultsFolder::prepare(folder, names, false)?;
        for name in names {
            results.add(name, |out| out.write_all(text.as_bytes()))?;
        }
        results.finish(|name| name.starts_with("figures/"))
    }

    #[test]
    fn a_failed_run_leaves_the_earlier_results_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        run(folder.path(), &["a", "b"], "first").unwrap();
        let mut results = ResultsFolder::prepare(folder.path(), &[], false).unwrap();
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
        Output::prepare(&link, FileKind::Plain, true).unwrap().write_bytes(b"third").unwrap();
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
