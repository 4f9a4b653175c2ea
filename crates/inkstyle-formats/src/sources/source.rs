use std::collections::{BTreeMap, HashSet};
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

    /// The files within a folder in the order of their names. A hidden folder is not entered, and stands as one file.
    fn files_in(&self, folder: &Path) -> Vec<InputFile>;

    /// Whether a file may include another.
    fn may_lead(&self, _from: &Path, _to: &Path) -> bool {
        true
    }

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
    /// Why it is not to be opened.
    pub passed_over: Option<String>,
}

impl InputFile {
    /// A file that goes by one path only.
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), absolute: path.into(), identity: path.into(), ..Self::default() }
    }

    /// One that is not to be opened.
    pub(super) fn passed_over(path: &Path, reason: &str) -> Self {
        Self { passed_over: Some(reason.into()), ..Self::at(path) }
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
        for mut file in source.files_in(path) {
            file.passed_over =
                file.passed_over.take().or_else(|| is_prose(&file).then(|| "it is prose or code".into()));
            files.push(InputFile { shelved: file.path.ancestors().take_while(|up| up != path).any(is_shelf), ..file });
        }
    }
    // A file that is named is read, even if its folder is named too and would pass over it.
    let named: HashSet<PathBuf> =
        files.iter().filter(|file| file.named).map(|file| source.absolute(&file.path)).collect();
    files.retain(|file| file.passed_over.is_none() || !named.contains(&source.absolute(&file.path)));
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.identity.clone()));
    Ok(files)
}

/// [`Source::is_folder`] for files that are listed by their paths.
pub(super) fn is_within<T>(files: &BTreeMap<PathBuf, T>, path: &Path) -> io::Result<bool> {
    let first = files.range(path.to_owned()..).next().filter(|(first, _)| first.starts_with(path));
    first.map(|(first, _)| first != path).ok_or(io::ErrorKind::NotFound.into())
}

/// [`Source::files_in`] for files that are listed by their paths, in order.
pub(super) fn files_among(paths: impl Iterator<Item = PathBuf>, folder: &Path) -> Vec<InputFile> {
    let file = |path: PathBuf| {
        let clutter = path.ancestors().take_while(|up| *up != folder).filter(|up| is_clutter(up)).last();
        clutter.map_or_else(|| InputFile::at(&path), |clutter| InputFile::passed_over(clutter, HIDDEN))
    };
    paths.filter(|path| path.starts_with(folder)).map(file).collect()
}

pub(super) const HIDDEN: &str = "it is hidden, or a program's leftover";

/// Hidden files and folders, and editors' leftovers.
pub(super) fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~') || name.eq_ignore_ascii_case("__macosx")
}

/// Prose and code may quote ink without being any.
fn is_prose(file: &InputFile) -> bool {
    const PROSE: [&str; 12] = ["md", "rst", "html", "htm", "tex", "pdf", "py", "ipynb", "r", "m", "js", "svg"];
    file.name().to_lowercase().contains("readme") || PROSE.contains(&&*file.extension())
}
