use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use inkstyle_storage::ResultsFolder;
use walkdir::WalkDir;

use super::source::{HIDDEN, is_clutter};
use super::{InputFile, Source};

const STANDARD_INPUT: &str = "-";

/// The file system, with `-` for standard input. Within a folder, an earlier run's results are passed over.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Source for Disk {
    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        Ok(path != Path::new(STANDARD_INPUT) && path.metadata()?.is_dir())
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn files_in(&self, folder: &Path) -> Vec<InputFile> {
        let (mut files, mut results) = (Vec::new(), HashSet::new());
        // The open folders without links, by depth: far quicker than resolving each file's whole path.
        let mut folders: Vec<PathBuf> = Vec::new();
        let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.depth() > 0 && is_clutter(entry.path()) => {
                    if entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                    files.push(InputFile::passed_over(entry.path(), HIDDEN));
                }
                Err(failure) if failure.depth() > 0 && failure.path().is_some_and(is_clutter) => {
                    files.extend(failure.path().map(|path| InputFile::passed_over(path, HIDDEN)));
                }
                Ok(entry) if entry.file_type().is_dir() => {
                    folders.truncate(entry.depth());
                    folders.push(self.identity(entry.path()));
                    results.extend(ResultsFolder::files_in(entry.path()));
                }
                Ok(entry) if results.contains(entry.path()) => {
                    files.push(InputFile::passed_over(entry.path(), "it is one of inkstyle's results"));
                }
                Ok(entry) if entry.file_type().is_file() => {
                    let parent = folders.get(entry.depth().saturating_sub(1)).filter(|_| !entry.path_is_symlink());
                    let identity = parent.map_or_else(|| self.identity(entry.path()), |up| up.join(entry.file_name()));
                    files.push(InputFile {
                        absolute: self.absolute(entry.path()),
                        identity,
                        ..InputFile::at(entry.path())
                    });
                }
                Ok(entry) => files.push(InputFile::passed_over(entry.path(), "it is a pipe or a device")),
                // A link back to a parent is no I/O error, and hides nothing.
                Err(failure) => files.extend(failure.io_error().map(|cause| InputFile {
                    unreachable: Some(cause.to_string()),
                    ..InputFile::at(failure.path().unwrap_or(folder))
                })),
            }
        }
        files
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(path).ok().filter(|_| path != Path::new(STANDARD_INPUT)).unwrap_or_else(|| path.to_owned())
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + Send + '_>, u64)> {
        if path == Path::new(STANDARD_INPUT) {
            return Ok((Box::new(io::stdin()), 0));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        Ok((Box::new(file), size))
    }
}
