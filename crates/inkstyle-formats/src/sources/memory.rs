use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{InputFile, Source};

/// Files in memory by their paths, as a browser or a server gets them. Nothing outside them can be reached.
#[derive(Clone, Debug, Default)]
pub struct NamedBytes<'a>(pub BTreeMap<PathBuf, &'a [u8]>);

impl NamedBytes<'_> {
    fn within(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.0.range(folder.to_owned()..).map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }
}

impl Source for NamedBytes<'_> {
    fn is_folder(&self, path: &Path) -> io::Result<bool> {
        self.within(path).next().map(|first| first != path).ok_or(io::ErrorKind::NotFound.into())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn files_in(&self, folder: &Path, is_clutter: fn(&str) -> bool) -> Vec<InputFile> {
        let is_wanted =
            |path: &&PathBuf| !path.iter().skip(folder.iter().count()).any(|name| is_clutter(&name.to_string_lossy()));
        self.within(folder).filter(is_wanted).map(|path| InputFile::at(path)).collect()
    }

    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + Send + '_>, u64)> {
        let bytes = *self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok((Box::new(bytes), bytes.len() as u64))
    }
}
