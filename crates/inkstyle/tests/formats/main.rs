//! Reading and writing ink files.

mod apps;
#[path = "../common/mod.rs"]
mod common;
mod inkml;
mod limits;
mod options;
mod real_data;
mod round_trip;
mod small_formats;
mod studies;
mod tables;
mod unipen;

use std::io::Write;
use std::path::Path;

use inkstyle_core::ink::{Corpus, Sample};
use inkstyle_core::{Result, Silent};
use inkstyle_formats::{self as formats, OnError, ReadOptions};
use tempfile::TempDir;

fn strict() -> ReadOptions {
    ReadOptions { on_error: OnError::Stop, ..ReadOptions::default() }
}

fn read_with(name: &str, content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Corpus> {
    formats::read_bytes(Path::new(name), content.as_ref(), options)
}

#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> Corpus {
    read_with(name, content, &strict()).unwrap()
}

#[track_caller]
fn assert_fails(outcome: Result<Corpus>, expected: &str) {
    let message = outcome.map(|corpus| corpus.samples.len()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    assert_fails(read_with(name, content, &strict()), expected);
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

fn read_path(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Corpus> {
    formats::read([path], options, &Silent)
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zipped(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A sample as `writer label: x y, x y | x y`.
fn outline(sample: &Sample) -> String {
    let points = |points: &[[f64; 2]]| points.iter().map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join(", ");
    let strokes: Vec<_> = sample.ink.strokes.iter().map(|stroke| points(&stroke.points)).collect();
    format!("{} {}: {}", sample.writer, sample.label.as_deref().unwrap_or("-"), strokes.join(" | "))
}

fn outlines(corpus: &Corpus) -> Vec<String> {
    corpus.samples.iter().map(outline).collect()
}

fn warns(corpus: &Corpus, expected: &str) -> bool {
    corpus.warnings.iter().any(|warning| warning.to_string().contains(expected))
}
