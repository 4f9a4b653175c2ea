//! Stroke analysis and writer identification, through the public API.

#[path = "../common/mod.rs"]
mod common;
mod evidence;
mod gallery;
mod real_identification;
mod real_strokes;

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Sample, Stroke};
use inkstyle_formats::{ReadOptions, read};

/// Reads paths under `INKSTYLE_DATA`, or says that the test is skipped.
fn real(paths: &[&str]) -> Option<Corpus> {
    let paths: Vec<_> = paths.iter().map(|path| common::real_data(path)).collect::<Option<_>>()?;
    Some(read(&paths, &ReadOptions::default(), &Silent).unwrap())
}

/// The pen-down ink with every point moved.
fn mapped(sample: &Sample, change: impl Fn([f64; 2]) -> [f64; 2]) -> Sample {
    let mut sample = edited(sample, |ink| ink.hover.clear());
    common::move_points(&mut sample, change);
    sample
}

fn edited(sample: &Sample, change: impl FnOnce(&mut inkstyle::ink::Recording)) -> Sample {
    Sample { ink: sample.ink.edited(change).unwrap(), ..sample.clone() }
}

/// Every other point of the pen-down ink.
fn at_half_rate(sample: &Sample) -> Sample {
    let run = |run: &Stroke| Stroke::new(run.points.iter().step_by(2).copied().collect());
    edited(sample, |ink| {
        (ink.strokes, ink.hover, ink.rate) =
            (ink.strokes.iter().map(run).collect(), Vec::new(), ink.rate.map(|rate| rate / 2.0))
    })
}
