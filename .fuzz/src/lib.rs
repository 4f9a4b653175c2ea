//! What every reader must keep true, whatever its input.

use std::collections::HashSet;
use std::path::Path;

use inkstyle::formats::{OutputFormat, ReadOptions, read_bytes};

/// Reads `start` followed by `bytes`; `start` and `name` steer the input to one reader.
pub fn check_reader(name: &str, start: &str, bytes: &[u8]) {
    let read =
        |bytes: &[u8]| read_bytes(Path::new(name), bytes, &ReadOptions::default()).expect("bad input is skipped");
    let corpus = read(&[start.as_bytes(), bytes].concat());
    let mut ids = HashSet::new();
    for sample in &corpus.samples {
        assert!(ids.insert(&sample.id));
    }
    for format in [OutputFormat::JsonLines, OutputFormat::Csv, OutputFormat::Inkml, OutputFormat::Unipen] {
        let mut written = Vec::new();
        format.write(&mut written, &corpus).unwrap();
        if format == OutputFormat::JsonLines {
            assert_eq!(read(&written).samples.len(), corpus.samples.len());
        }
    }
}
