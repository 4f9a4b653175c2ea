#![no_main]

use inkstyle::Saved;
use inkstyle::recognition::{Profile, Recognizer};
use inkstyle::study::Model;
use inkstyle::writers::Gallery;

/// Opens `bytes` as they are, and again with their length and checksum mended, so that the payload is reached.
fn open<T: Saved>(bytes: &[u8]) {
    let _ = T::from_bytes(bytes);
    let (kind, payload) = (T::KIND as u16, bytes.get(28..).unwrap_or_default());
    let checksum = xxhash_rust::xxh3::xxh3_64_with_seed(payload, u64::from(kind) << 16 | u64::from(T::VERSION));
    let (version, length) = (T::VERSION.to_le_bytes(), (payload.len() as u64).to_le_bytes());
    let _ = T::from_bytes(
        &[b"INKSTYLE", &kind.to_le_bytes()[..], &version, &length, &checksum.to_le_bytes(), payload].concat(),
    );
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    open::<Model>(bytes);
    open::<Gallery>(bytes);
    open::<Recognizer>(bytes);
    open::<Profile>(bytes);
});
