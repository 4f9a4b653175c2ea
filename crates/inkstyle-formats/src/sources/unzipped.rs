//! Any source, with each of its zips as a folder.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::archive::{Archive, inside};
use super::source::{files_among, is_within};
use super::{InputFile, Source};
use crate::fault::quoted;
use crate::limits;

pub struct Unzipped<'a> {
    outer: &'a dyn Source,
    opened: Mutex<HashMap<PathBuf, Arc<Archive>>>,
}

/// A reMarkable notebook is exported as a zip of its pages.
fn is_named_as_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["zip", "rmdoc"].iter().any(|zip| extension.eq_ignore_ascii_case(zip)))
}

impl<'a> Unzipped<'a> {
    pub fn new(outer: &'a dyn Source) -> Self {
        Self { outer, opened: Mutex::default() }
    }

    fn is_zip(&self, path: &Path) -> bool {
        is_named_as_zip(path) && self.is_file(path)
    }

    /// The innermost zip that holds `path`, and the rest of the path.
    fn split<'p>(&self, path: &'p Path) -> Option<(&'p Path, &'p Path)> {
        let zip = path.ancestors().skip(1).find(|up| self.is_zip(up))?;
        Some((zip, path.strip_prefix(zip).ok()?))
    }

    fn archive(&self, zip: &Path) -> io::Result<Arc<Archive>> {
        let (key, opened) = (self.absolute(zip), || self.opened.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(archive) = opened().get(&key) {
            return Ok(archive.clone());
        }
        if zip.ancestors().filter(|up| self.is_zip(up)).count() > limits::ZIP_DEPTH {
            return Err(io::Error::other(format!(
                "zips lie within each other deeper than the limit of {}",
                limits::ZIP_DEPTH
            )));
        }
        let archive = Arc::new(Archive::open((self as &dyn Source).contents(zip)?.into_bytes()?.into())?);
        Ok(opened().entry(key).or_insert(archive).clone())
    }

    /// The files of `zip` that lie within `folder`.
    fn files_of(&self, zip: &Path, folder: &Path) -> Vec<InputFile> {
        let unreachable = |cause: String| InputFile { unreachable: Some(cause), ..InputFile::at(zip) };
        let archive = match self.archive(zip) {
            Ok(archive) if archive.files.is_empty() && archive.escaping.is_empty() => {
                return vec![unreachable("the zip is empty".into())];
            }
            Ok(archive) => archive,
            Err(cause) => return vec![unreachable(cause.to_string())],
        };
        let placed = |file: InputFile| InputFile {
            absolute: self.absolute(&file.path),
            identity: self.identity(&file.path),
            ..file
        };
        let escaping = archive.escaping.iter().map(|name| InputFile {
            identity: zip.join(format!("?{name}")),
            ..unreachable(format!("{} is a link or leads out of the zip, and is not followed", quoted(name)))
        });
        files_among(archive.files.keys().map(|name| zip.join(name)), folder)
            .into_iter()
            .map(placed)
            .chain(escaping)
            .collect()
    }
}

impl Source for Unzipped<'_> {
    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        match self.split(path) {
            _ if self.is_zip(path) => Ok(true),
            Some((zip, rest)) => is_within(&self.archive(zip)?.files, rest),
            None => self.outer.is_folder(path),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        match self.split(path) {
            Some((zip, rest)) => self
                .archive(zip)
                .ok()
                .zip(inside(rest))
                .is_some_and(|(archive, name)| archive.files.contains_key(&name)),
            None => self.outer.is_file(path),
        }
    }

    fn files_in(&self, folder: &Path) -> Vec<InputFile> {
        let files = match self.split(folder) {
            _ if self.is_zip(folder) => self.files_of(folder, folder),
            Some((zip, _)) => self.files_of(zip, folder),
            None => self.outer.files_in(folder),
        };
        let opens =
            |file: &InputFile| file.passed_over.is_none() && file.unreachable.is_none() && is_named_as_zip(&file.path);
        files.into_iter().flat_map(|file| if opens(&file) { self.files_in(&file.path) } else { vec![file] }).collect()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        match self.split(path) {
            Some((zip, rest)) => self.absolute(zip).join(inside(rest).unwrap_or_default()),
            None => self.outer.identity(path),
        }
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.outer.absolute(path)
    }

    fn may_lead(&self, from: &Path, to: &Path) -> bool {
        self.split(from).is_none_or(|(zip, _)| to.strip_prefix(zip).is_ok_and(|rest| inside(rest).is_some()))
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + Send + '_>, u64)> {
        let Some((zip, rest)) = self.split(path) else { return self.outer.open(path) };
        let bytes = self.archive(zip)?.read(inside(rest).ok_or(io::ErrorKind::NotFound)?)?;
        let size = bytes.len() as u64;
        Ok((Box::new(Cursor::new(bytes)), size))
    }
}
