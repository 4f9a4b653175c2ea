//! Which files to read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::base::{Error, Location, Problem, Result, ResultsFolder};

/// A file that may hold ink.
#[derive(Serialize, Deserialize)]
pub struct Candidate {
    /// As the user gave it, for messages.
    pub path: PathBuf,
    /// The same from the root, for opening: a cluster's worker has another current directory.
    pub absolute: PathBuf,
    /// The path without links, to tell when two names are one file.
    pub identity: PathBuf,
    /// The user named it, so it must be ink.
    pub named: bool,
    /// It lies in the `include` folder of a UNIPEN release, whose ink comes through the `data` folder.
    pub shelved: bool,
    /// Why the folder or link at this path could not be followed.
    pub unreachable: Option<Problem>,
}

impl Candidate {
    pub fn named(path: &Path) -> Self {
        Self {
            path: path.into(),
            absolute: absolute(path),
            identity: identity(path),
            named: true,
            shelved: false,
            unreachable: None,
        }
    }

    /// The file's name without `.gz`.
    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if name == "-" { "stdin".into() } else { name.strip_suffix(".gz").unwrap_or(&name).into() }
    }

    pub fn stem(&self) -> String {
        Path::new(&self.name()).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub fn extension(&self) -> String {
        Path::new(&self.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).ok().filter(|_| path != Path::new("-")).unwrap_or_else(|| path.to_owned())
}

pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The files named and those in the folders named, each once, a folder's in the order of their names.
pub fn discover(paths: &[PathBuf]) -> Result<Vec<Candidate>> {
    let mut candidates = Vec::new();
    for path in paths {
        if path != Path::new("-") && path.metadata().map_err(Error::io(path))?.is_dir() {
            walk(path, &mut candidates);
        } else {
            candidates.push(Candidate::named(path));
        }
    }
    let mut seen = HashSet::new();
    candidates.retain(|candidate| seen.insert(candidate.identity.clone()));
    Ok(candidates)
}

/// Whether reading `paths` would open `file`.
pub fn would_read(paths: &[PathBuf], file: &Path) -> bool {
    let file = identity(file);
    discover(paths).is_ok_and(|candidates| candidates.iter().any(|candidate| candidate.identity == file))
}

fn walk(folder: &Path, candidates: &mut Vec<Candidate>) {
    let mut results = HashSet::new();
    let mut shelves: Vec<PathBuf> = Vec::new();
    // The open folders without links, by depth: far quicker than resolving each file's whole path.
    let mut folders: Vec<PathBuf> = Vec::new();
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                folders.truncate(entry.depth());
                folders.push(identity(entry.path()));
                results.extend(ResultsFolder::open(entry.path()).iter().flat_map(ResultsFolder::earlier_files));
                if entry.depth() > 0 && entry.file_name() == "include" && entry.path().with_file_name("data").is_dir() {
                    shelves.push(entry.into_path());
                }
            }
            Ok(entry) if entry.file_type().is_file() && !results.contains(entry.path()) => {
                let shelved = shelves.iter().any(|shelf| entry.path().starts_with(shelf));
                let parent = folders.get(entry.depth().saturating_sub(1)).filter(|_| !entry.path_is_symlink());
                let identity = parent.map_or_else(|| identity(entry.path()), |parent| parent.join(entry.file_name()));
                candidates.push(Candidate {
                    absolute: absolute(entry.path()),
                    path: entry.into_path(),
                    identity,
                    named: false,
                    shelved,
                    unreachable: None,
                });
            }
            Ok(_) => {}
            // A link back to a parent is no I/O error, and hides nothing.
            Err(failure) => candidates.extend(failure.io_error().map(|cause| {
                let path = failure.path().unwrap_or(folder);
                let location = Location { file: path.to_string_lossy().into(), line: 0 };
                Candidate {
                    unreachable: Some(Problem { location, message: cause.to_string() }),
                    ..Candidate::named(path)
                }
            })),
        }
    }
}

/// Hidden files, editors' leftovers, and prose or code, which may quote ink without being any.
fn is_clutter(entry: &DirEntry) -> bool {
    const PROSE: [&str; 12] = ["md", "rst", "html", "htm", "tex", "pdf", "py", "ipynb", "r", "m", "js", "svg"];
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let is_prose =
        || name.contains("readme") || name.rsplit_once('.').is_some_and(|(_, extension)| PROSE.contains(&extension));
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || name == "__macosx"
        || entry.file_type().is_file() && is_prose()
}
