//! Stroke analysis and writer identification, through the public API.

#[path = "../common/mod.rs"]
mod common;
mod gallery;
mod real_identification;
mod real_strokes;

use inkstyle::Silent;
use inkstyle::formats::{ReadOptions, read};
use inkstyle::ink::{Corpus, Sample, Stroke};

/// Reads paths under `INKSTYLE_DATA`, or says that the test is skipped.
fn real(paths: &[&str]) -> Option<Corpus> {
    let paths: Vec<_> = paths.iter().map(|path| common::real_data(path)).collect::<Option<_>>()?;
    Some(read(&paths, &ReadOptions::default(), &Silent).unwrap())
}

/// The pen-down ink with every point moved.
fn mapped(sample: &Sample, change: impl Fn([f64; 2]) -> [f64; 2]) -> Sample {
    let run = |run: &Stroke| Stroke { points: run.points.iter().copied().map(&change).collect(), ..run.clone() };
    Sample { strokes: sample.strokes.iter().map(run).collect(), hover: Vec::new(), ..sample.clone() }
}

/// Every other point of the pen-down ink.
fn at_half_rate(sample: &Sample) -> Sample {
    let run = |run: &Stroke| Stroke::new(run.points.iter().step_by(2).copied().collect());
    let rate = sample.rate.map(|rate| rate / 2.0);
    Sample { strokes: sample.strokes.iter().map(run).collect(), hover: Vec::new(), rate, ..sample.clone() }
}
