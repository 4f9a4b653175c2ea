//! The limits on input that `docs/formats.md` states, all well above real use.

/// Bytes in a JSON Lines file, which is read in blocks.
pub const STREAMED_BYTES: u64 = 16 << 30;
/// Bytes in any other file, with all that it includes.
pub const WHOLE_BYTES: u64 = 1 << 30;
/// Bytes in one line of JSON.
pub const LINE_BYTES: usize = 64 << 20;
/// Real ink shrinks about tenfold; a compression bomb, a thousandfold.
const COMPRESSION_RATIO: u64 = 200;
/// Bad lines of JSON, if they are also most of the file.
pub const BAD_LINES: usize = 10_000;
pub const POINTS_A_STROKE: usize = inkstyle_core::ink::Ink::MOST_POINTS;
/// The most elaborate Chinese characters have under 90.
pub const STROKES_A_CHARACTER: usize = 100;
pub const CHANNELS: usize = 64;
pub const XML_DEPTH: usize = 64;
pub const XML_ELEMENTS: usize = 5_000_000;
pub const TABLE_COLUMNS: usize = 1024;
/// A download is often a zip of zips.
pub const ZIP_DEPTH: usize = 2;
pub const INCLUDE_DEPTH: usize = 8;
pub const INCLUDES_A_FILE: usize = 10_000;
pub const INCLUDES_OF_ONE_INK: usize = 8;

/// The most that `packed` compressed bytes may expand to.
pub fn unpacked_bytes(packed: u64) -> u64 {
    (32 << 20) + packed * COMPRESSION_RATIO
}

pub fn too_compressed() -> String {
    format!(
        "expands to over {COMPRESSION_RATIO} times its size, which is past the limit; if it is ink, unpack it first"
    )
}

pub fn too_many_points() -> String {
    format!("a stroke has more points than the limit of {POINTS_A_STROKE}")
}

pub fn too_large(limit: u64) -> String {
    format!("is larger than the limit of {} GiB; split it", limit >> 30)
}

/// Bounds the ink that a file makes by naming its own ink again and again.
pub struct Budget(usize);

impl Budget {
    pub fn for_bytes(bytes: usize) -> Self {
        Self(1_000_000 + 4 * bytes)
    }

    /// Pays for one reference to `values` numbers.
    pub fn spend(&mut self, values: usize) -> Result<(), String> {
        self.0 = self.0.saturating_sub(values + 8);
        if self.is_spent() { Err("the file refers to the same ink more often than the limit".into()) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }
}
