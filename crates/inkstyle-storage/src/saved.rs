//! The values that can be saved, and their format versions.

use std::path::Path;

use inkstyle_core::base::{Message, Problem, Setting, some_of};
use inkstyle_core::recognition::{Profile, Recognizer};
use inkstyle_core::study::Model;
use inkstyle_core::text::Reader;
use inkstyle_core::writers::{Gallery, Holdings};
use inkstyle_core::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::container::{pack, unpack};
use crate::{FileKind, Output, SavedFault, SavedKind};

/// A value that can be saved, and opened again by this release and every later one.
pub trait Saved: Serialize + DeserializeOwned {
    /// What the file is marked as.
    const KIND: SavedKind;
    /// The format version that this release writes; it opens every one up to this.
    const VERSION: u16;
    /// The built-in value for Latin script, if the kind has one. It was trained on synthetic writing alone.
    const LATIN: Option<&[u8]> = None;

    /// Checks what later code relies on (sizes that must agree, indices in range), so that no file can cause a panic.
    fn check(&self) -> Result<(), String>;

    /// Adds what a checked value of an earlier format `version` lacks.
    fn migrated(self, _version: u16) -> Result<Self> {
        Ok(self)
    }

    /// The file's bytes.
    fn to_bytes(&self) -> Vec<u8> {
        pack(
            Self::KIND,
            Self::VERSION,
            &rmp_serde::to_vec_named(self).expect("every saved value has a MessagePack form"),
        )
    }

    /// Opens a file's bytes.
    fn from_bytes(bytes: &[u8]) -> Result<Self, SavedFault> {
        let (version, payload) = unpack(bytes, Self::KIND, Self::VERSION)?;
        let value: Self =
            rmp_serde::from_slice(payload).map_err(|fault| SavedFault::Inconsistent(fault.to_string()))?;
        value.check().map_err(SavedFault::Inconsistent)?;
        value.migrated(version).map_err(|fault| SavedFault::Inconsistent(fault.to_string()))
    }

    /// Saves whole or not at all. Without `force`, it replaces only an undamaged saved file of this kind.
    fn save(&self, path: impl AsRef<Path>, force: bool) -> Result<()> {
        Self::output(path.as_ref(), force)?.write_bytes(&self.to_bytes())
    }

    /// The place for a value of this kind that is still to be made.
    fn output(path: &Path, force: bool) -> Result<Output> {
        Output::prepare(path, FileKind::Saved(Self::KIND), force)
    }

    /// Opens a saved file; `latin` names the built-in recogniser or reader, unless a file has that name. The error says
    /// whether the file is truncated, altered, of another kind or from a newer version.
    fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = match Self::LATIN.filter(|_| path == Path::new("latin") && !path.is_file()) {
            Some(built_in) => built_in.to_vec(),
            None => std::fs::read(path).map_err(Error::io(path))?,
        };
        Self::from_bytes(&bytes).map_err(|fault| Error::Saved(Problem::in_file(path, fault.to_string())))
    }
}

macro_rules! saved {
    ($name:ident, version $version:literal $(, $further:item)?) => {
        impl Saved for $name {
            const KIND: SavedKind = SavedKind::$name;
            const VERSION: u16 = $version;

            fn check(&self) -> Result<(), String> {
                $name::check(self)
            }

            $($further)?
        }
    };
}

// In version 1 a writer's cluster is their unit's, and no map is adjusted for an attribute.
saved!(Model, version 2);
saved!(
    Gallery,
    version 2,
    fn migrated(self, version: u16) -> Result<Self> {
        if version == 1 { self.completed() } else { Ok(self) }
    }
);
// In version 1 a network's layers also state the size of their input, which is not read.
saved!(Recognizer, version 2, const LATIN: Option<&[u8]> = Some(include_bytes!("../latin/recognizer.inkstyle")););
// In version 1 a profile does not name its writer.
saved!(Profile, version 2);
saved!(Reader, version 1, const LATIN: Option<&[u8]> = Some(LATIN_READER););

static LATIN_READER: &[u8] = include_bytes!("../latin/reader.inkstyle");

/// The built-in reader. As [`pretrained`](inkstyle_core::text::ReaderTraining::pretrained) it makes a new reader more
/// accurate, so the command and Python always pass it.
pub fn latin_reader() -> &'static Reader {
    static READER: std::sync::LazyLock<Reader> =
        std::sync::LazyLock::new(|| Reader::from_bytes(LATIN_READER).expect("the built-in reader is whole"));
    &READER
}

/// Fails if the gallery at `path` has ink that a `new` one lacks: it may hold the only copy.
pub fn check_keeps_ink(path: &Path, new: &Holdings) -> Result<()> {
    let message = match path.exists().then(|| Gallery::load(path)) {
        None => return Ok(()),
        Some(Err(error)) => error.message(),
        Some(Ok(earlier)) => match earlier.writers_lost_to(new) {
            lost if lost.is_empty() => return Ok(()),
            lost => {
                let found =
                    format!("{}: this gallery has ink that the new one lacks (by {})", path.display(), some_of(&lost));
                Message::new(found).remedy(Setting::Add, "true", "to keep it")
            }
        },
    };
    Err(Error::WouldOverwrite(message.remedy(Setting::Replace, "true", "to lose it")))
}
