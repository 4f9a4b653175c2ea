//! The one container for saved files.
//!
//! `INKSTYLE`, then in little-endian order the kind (u16), the format version (u16), the payload's length (u64) and
//! an XXH3 checksum (u64), then the payload: MessagePack with named fields.

use std::io::{Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::output::write_if;
use super::{Error, OutputKind, Result, write_atomically};

const MAGIC: &[u8; 8] = b"INKSTYLE";
const HEADER_BYTES: usize = 28;

/// What a saved file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SavedKind {
    /// What `analyze` learnt.
    Model = 1,
    /// Enrolled writers.
    Gallery = 2,
    /// Trained character classes.
    Recognizer = 3,
    /// One writer's adaptation of a recogniser.
    Profile = 4,
}

impl SavedKind {
    const ALL: [Self; 4] = [Self::Model, Self::Gallery, Self::Recognizer, Self::Profile];

    /// The kind that a file with this start is marked as.
    pub(super) fn marked_in(start: &[u8]) -> Option<Self> {
        let number = u16::from_le_bytes(*start.strip_prefix(MAGIC)?.first_chunk()?);
        Self::ALL.into_iter().find(|&kind| kind as u16 == number)
    }

    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Model => "a model (from `analyze`)",
            Self::Gallery => "a gallery (from `enroll`)",
            Self::Recognizer => "a recogniser (from `train`)",
            Self::Profile => "a profile (from `recognize --profile`)",
        }
    }
}

/// Why a saved file cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SavedFault {
    /// Something else wrote it.
    #[error("this is not a file that inkstyle saved; expected {}", .0.described())]
    Foreign(SavedKind),
    /// Its end is gone.
    #[error("the file is truncated; copy it again, or make it anew")]
    Truncated,
    /// Its checksum is wrong.
    #[error("the file was altered after it was saved; copy it again, or make it anew")]
    Altered,
    /// It holds another kind of thing.
    #[error("this is {}; expected {}", .found.described(), .expected.described())]
    OtherKind {
        /// What it holds.
        found: SavedKind,
        /// What the job needs.
        expected: SavedKind,
    },
    /// A later release wrote it.
    #[error("a newer version of inkstyle saved this file; upgrade to open it")]
    Newer,
    /// Its checksum is right, but its parts do not fit together.
    #[error("the file was altered after it was saved: {0}")]
    Inconsistent(String),
}

/// What a saved file held at some moment: its header, which has its checksum. Empty if there was no file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Revision(pub Vec<u8>);

impl Revision {
    /// To be taken before the file is loaded.
    pub fn of(path: &Path) -> Self {
        let mut header = Vec::new();
        // What cannot be read is reported by whatever loads or replaces it.
        let _ = std::fs::File::open(path).and_then(|file| file.take(HEADER_BYTES as u64).read_to_end(&mut header));
        Self(header)
    }
}

/// A value that can be saved in the container.
pub trait Saved: Serialize + DeserializeOwned {
    /// What the file is marked as.
    const KIND: SavedKind;
    /// The format version that this release writes; it opens every one up to this.
    const VERSION: u16;

    /// Checks what later code relies on (sizes that must agree, indices in range), so that no file can cause a panic.
    fn check(&self) -> Result<(), String>;

    /// Writes the container.
    fn write_to(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let payload = rmp_serde::to_vec_named(self).map_err(std::io::Error::other)?;
        let kind = Self::KIND as u16;
        out.write_all(MAGIC)?;
        out.write_all(&kind.to_le_bytes())?;
        out.write_all(&Self::VERSION.to_le_bytes())?;
        out.write_all(&(payload.len() as u64).to_le_bytes())?;
        out.write_all(&checksum(kind, Self::VERSION, &payload).to_le_bytes())?;
        out.write_all(&payload)
    }

    /// Opens a container held in memory.
    fn from_bytes(bytes: &[u8]) -> Result<Self, SavedFault> {
        let payload = payload(bytes, Self::KIND, Self::VERSION)?;
        let value: Self = rmp_serde::from_slice(payload).map_err(|e| SavedFault::Inconsistent(e.to_string()))?;
        value.check().map_err(SavedFault::Inconsistent)?;
        Ok(value)
    }

    /// Saves atomically. Fails if `path` holds anything but a saved file of this kind.
    fn save(&self, path: &Path) -> Result<()> {
        OutputKind::Saved(Self::KIND).check(path)?;
        write_atomically(path, |out| self.write_to(out))
    }

    /// [`save`](Self::save), but fails if that would undo what was saved at `path` since `known`.
    fn save_after(&self, path: &Path, known: &Revision) -> Result<Revision> {
        OutputKind::Saved(Self::KIND).check(path)?;
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).map_err(Error::io(path))?;
        let own = Revision(bytes[..HEADER_BYTES].to_vec());
        let loses_nothing = || match [known, &own, &Revision::default()].contains(&&Revision::of(path)) {
            true => Ok(()),
            false => Err(Error::WouldOverwrite(format!(
                "{}: another run saved this file, and what it learnt would be lost; start again from the file as it is",
                path.display()
            ))),
        };
        write_if(path, |out| out.write_all(&bytes), loses_nothing).map(|()| own)
    }

    /// Opens a saved file; the error says which [`SavedFault`] it has.
    fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(Error::io(path))?;
        Self::from_bytes(&bytes).map_err(|fault| Error::Saved { path: path.to_owned(), fault })
    }
}

fn checksum(kind: u16, version: u16, payload: &[u8]) -> u64 {
    xxh3_64_with_seed(payload, u64::from(kind) << 16 | u64::from(version))
}

fn payload(bytes: &[u8], expected: SavedKind, newest: u16) -> Result<&[u8], SavedFault> {
    fn take<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], SavedFault> {
        let (field, after) = rest.split_first_chunk().ok_or(SavedFault::Truncated)?;
        *rest = after;
        Ok(*field)
    }
    let mut rest = bytes;
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(SavedFault::Foreign(expected));
    }
    take::<8>(&mut rest)?;
    let kind = u16::from_le_bytes(take(&mut rest)?);
    let version = u16::from_le_bytes(take(&mut rest)?);
    let length = u64::from_le_bytes(take(&mut rest)?);
    let sum = u64::from_le_bytes(take(&mut rest)?);
    let whole = sum == checksum(kind, version, rest);
    if !whole && (rest.len() as u64) < length {
        return Err(SavedFault::Truncated);
    }
    if !whole || rest.len() as u64 != length {
        return Err(SavedFault::Altered);
    }
    match SavedKind::marked_in(bytes) {
        Some(found) if found != expected => Err(SavedFault::OtherKind { found, expected }),
        Some(_) if version <= newest => Ok(rest),
        _ => Err(SavedFault::Newer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Note<const GALLERY: bool, const V: u16>(String);

    impl<const GALLERY: bool, const V: u16> Saved for Note<GALLERY, V> {
        const KIND: SavedKind = if GALLERY { SavedKind::Gallery } else { SavedKind::Model };
        const VERSION: u16 = V;

        fn check(&self) -> Result<(), String> {
            Ok(())
        }
    }

    #[test]
    fn a_save_does_not_undo_another() {
        let folder = tempfile::tempdir().unwrap();
        let (path, note) = (folder.path().join("note"), |text: &str| Note::<true, 1>(text.into()));
        let first = note("first").save_after(&path, &Revision::of(&path)).unwrap();
        note("second").save_after(&path, &first).unwrap();
        assert!(matches!(note("rival").save_after(&path, &first), Err(Error::WouldOverwrite(_))));
        assert_eq!(Note::load(&path).ok(), Some(note("second")));
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn each_fault_is_told_apart() {
        let mut bytes = Vec::new();
        Note::<false, 2>("ink".into()).write_to(&mut bytes).unwrap();
        let open = Note::<false, 2>::from_bytes;
        assert_eq!(open(&bytes), Ok(Note("ink".into())));
        assert_eq!(open(b"{\"strokes\": []}"), Err(SavedFault::Foreign(SavedKind::Model)));
        assert_eq!(Note::<false, 1>::from_bytes(&bytes), Err(SavedFault::Newer));
        assert!(matches!(Note::<true, 2>::from_bytes(&bytes), Err(SavedFault::OtherKind { .. })));
        for length in 0..bytes.len() {
            assert_eq!(open(&bytes[..length]), Err(SavedFault::Truncated));
        }
        for index in MAGIC.len()..bytes.len() {
            let mut altered = bytes.clone();
            altered[index] ^= 0x40;
            assert_eq!(open(&altered), Err(SavedFault::Altered));
        }
    }
}
