//! The one container for saved files.
//!
//! `INKSTYLE`, then in little-endian order the kind (u16), the format version (u16), the payload's length (u64) and
//! an XXH3 checksum (u64), then the payload: MessagePack with named fields.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: &[u8; 8] = b"INKSTYLE";
pub(crate) const HEADER_BYTES: usize = 28;

/// What a saved file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::FromRepr)]
#[repr(u16)]
pub enum SavedKind {
    /// What a study learnt.
    #[strum(to_string = "a study's model")]
    Model = 1,
    /// Enrolled writers.
    #[strum(to_string = "a gallery")]
    Gallery = 2,
    /// Trained character classes.
    #[strum(to_string = "a recogniser")]
    Recognizer = 3,
    /// One writer's adaptation of a recogniser.
    #[strum(to_string = "a profile")]
    Profile = 4,
    /// Trained to read text.
    #[strum(to_string = "a reader")]
    Reader = 5,
}

impl SavedKind {
    /// The kind that a file with this start is marked as.
    pub(crate) fn marked_in(start: &[u8]) -> Option<Self> {
        Self::from_repr(u16::from_le_bytes(*start.strip_prefix(MAGIC)?.first_chunk()?))
    }
}

/// Why a saved file cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SavedFault {
    /// Something else wrote it.
    #[error("this is not a file that inkstyle saved; expected {0}")]
    Foreign(SavedKind),
    /// Its end is gone.
    #[error("the file is truncated; copy it again, or make it anew")]
    Truncated,
    /// Its checksum is wrong.
    #[error("the file was altered after it was saved; copy it again, or make it anew")]
    Altered,
    /// It holds another kind of thing.
    #[error("this is {found}; expected {expected}")]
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

/// The header, then the payload.
pub(crate) fn pack(kind: SavedKind, version: u16, payload: &[u8]) -> Vec<u8> {
    let (kind, length) = (kind as u16, payload.len() as u64);
    let sum = checksum(kind, version, payload);
    [&MAGIC[..], &kind.to_le_bytes(), &version.to_le_bytes(), &length.to_le_bytes(), &sum.to_le_bytes(), payload]
        .concat()
}

fn checksum(kind: u16, version: u16, payload: &[u8]) -> u64 {
    xxh3_64_with_seed(payload, u64::from(kind) << 16 | u64::from(version))
}

/// The format version, up to `newest`, and the payload of a whole container of this kind.
pub(crate) fn unpack(bytes: &[u8], expected: SavedKind, newest: u16) -> Result<(u16, &[u8]), SavedFault> {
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
        Some(_) if version <= newest => Ok((version, rest)),
        _ => Err(SavedFault::Newer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_is_told_apart() {
        fn open(bytes: &[u8]) -> Result<(u16, &[u8]), SavedFault> {
            unpack(bytes, SavedKind::Model, 2)
        }
        let bytes = pack(SavedKind::Model, 2, b"ink");
        assert_eq!(open(&bytes), Ok((2, &b"ink"[..])));
        assert_eq!(open(b"{\"strokes\": []}"), Err(SavedFault::Foreign(SavedKind::Model)));
        assert_eq!(unpack(&bytes, SavedKind::Model, 1), Err(SavedFault::Newer));
        assert!(matches!(unpack(&bytes, SavedKind::Gallery, 2), Err(SavedFault::OtherKind { .. })));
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
