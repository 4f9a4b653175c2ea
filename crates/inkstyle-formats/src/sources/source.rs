use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use inkstyle_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::contents::Contents;

/// Files by their paths: those on a disk, or some that are held in memory.
pub trait Source: Sync {
    /// Whether `path` is a folder; an error if there is nothing there.
    fn is_folder(&self, path: &Path) -> io::Result<bool>;

    /// Whether `path` is a plain file, which a pipe or a device is not.
    fn is_file(&self, path: &Path) -> bool;

    /// The files within a folder in the order of their names, without entering those whose names `is_clutter` picks.
    fn files_in(&self, folder: &Path, is_clutter: fn(&str) -> bool) -> Vec<InputFile>;

    /// The one path that stands for a file under all its names.
    fn identity(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// A path that means the same in another process.
    fn absolute(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// A file's bytes, and how many there are; 0 if that is unknown.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + Send + '_>, u64)>;
}

impl dyn Source + '_ {
    pub(crate) fn contents(&self, path: &Path) -> io::Result<Contents<'_>> {
        self.open(path).and_then(|(reader, size)| Contents::new(reader, size))
    }
}

/// A file that may hold ink.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InputFile {
    /// As the user gave it, for messages.
    pub path: PathBuf,
    /// The same from the root, for opening: a cluster's worker has another current directory.
    pub absolute: PathBuf,
    /// See [`Source::identity`].
    pub identity: PathBuf,
    /// The user named it, so it must be ink.
    pub named: bool,
    /// It lies in the `include` folder of a UNIPEN release, whose ink comes through the `data` folder.
    pub shelved: bool,
    /// Why the folder or link at this path could not be followed.
    pub unreachable: Option<String>,
}

impl InputFile {
    /// A file that goes by one path only.
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), absolute: path.into(), identity: path.into(), ..Self::default() }
    }

    /// The file's name without `.gz`.
    pub(crate) fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        if name == "-" { "stdin".into() } else { name.strip_suffix(".gz").unwrap_or(&name).into() }
    }

    pub(crate) fn stem(&self) -> String {
        Path::new(&self.name()).file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn extension(&self) -> String {
        Path::new(&self.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

/// The files named and those in the folders named, each once.
pub fn discover(source: &dyn Source, paths: &[PathBuf]) -> Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for path in paths {
        if !source.is_folder(path).map_err(Error::io(path))? {
            files.push(InputFile {
                absolute: source.absolute(path),
                identity: source.identity(path),
                named: true,
                ..InputFile::at(path)
            });
            continue;
        }
        let is_shelf =
            |up: &Path| up.ends_with("include") && source.is_folder(&up.with_file_name("data")).unwrap_or(false);
        for file in source.files_in(path, is_clutter).into_iter().filter(|file| !is_prose(file)) {
            files.push(InputFile { shelved: file.path.ancestors().take_while(|up| up != path).any(is_shelf), ..file });
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.identity.clone()));
    Ok(files)
}

/// Hidden files and folders, and editors' leftovers.
fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || name.eq_ignore_ascii_case("__macosx")
}

/// Prose and code may quote ink without being any.
fn is_prose(file: &InputFile) -> bool {
    const PROSE: [&str; 12] = ["md", "rst", "html", "htm", "tex", "pdf", "py", "ipynb", "r", "m", "js", "svg"];
    file.name().to_lowercase().contains("readme") || PROSE.contains(&&*file.extension())
}
