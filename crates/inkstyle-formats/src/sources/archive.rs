//! A zip in memory, which can unpack to no more than the limit.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use crate::limits;

pub struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each file's index, by its path within the archive.
    pub files: BTreeMap<PathBuf, usize>,
    /// The names that lead out of the archive.
    pub escaping: Vec<String>,
}

fn damaged(cause: impl Display) -> io::Error {
    io::Error::other(format!("the zip data is damaged, cut short or locked ({cause})"))
}

impl Archive {
    pub fn open(bytes: Arc<[u8]>) -> io::Result<Self> {
        let mut room = limits::unpacked_bytes(bytes.len() as u64);
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let (mut files, mut escaping) = (BTreeMap::new(), Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            room = room.checked_sub(entry.size()).ok_or_else(|| io::Error::other(limits::too_compressed()))?;
            // Some Windows programs write their own separator.
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            match inside(Path::new(&name)) {
                _ if name.ends_with('/') => {}
                Some(path) if !entry.is_symlink() => _ = files.insert(path, index),
                _ => escaping.push(name),
            }
        }
        Ok(Self { zip, files, escaping })
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(Path::new(name))
    }

    /// One file's bytes, which may be no more than the archive states.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let (index, mut zip) = (self.files.get(path.as_ref()).ok_or(io::ErrorKind::NotFound)?, self.zip.clone());
        let (entry, mut bytes) = (zip.by_index(*index).map_err(damaged)?, Vec::new());
        let size = entry.size();
        if size > limits::WHOLE_BYTES {
            return Err(io::Error::other(limits::too_large(limits::WHOLE_BYTES)));
        }
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 > size { Err(damaged("a file is longer than it states")) } else { Ok(bytes) }
    }
}

/// A relative path without `.` and `..`; `None` if it is absolute, or leads above its start.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}
