use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::source::{files_among, is_within};
use super::{InputFile, Source};

/// Files in memory by their paths, as a browser or a server gets them. Nothing outside them can be reached.
#[derive(Clone, Debug, Default)]
pub struct NamedBytes<'a>(pub BTreeMap<PathBuf, &'a [u8]>);

impl Source for NamedBytes<'_> {
    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        is_within(&self.0, path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn files_in(&self, folder: &Path) -> Vec<InputFile> {
        files_among(self.0.keys().cloned(), folder)
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + Send + '_>, u64)> {
        let bytes = *self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok((Box::new(bytes), bytes.len() as u64))
    }
}
