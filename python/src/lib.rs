//! `inkstyle._core`: the library's types as Python sees them. It converts; it computes nothing.

mod cluster;
mod convert;
mod corpus;
mod dtw;
mod frame;
mod recognition;
mod runtime;
mod som;
mod study;
mod text;
mod wording;
mod writers;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| inkstyle_cli::run(arguments))
}

#[pymodule(gil_used = true)]
mod _core {
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::{
        cluster::{PlannedStudy, batches, deal, read_batch, run_task},
        corpus::{Ink, Samples},
        dtw::dtw_matrix,
        recognition::Recognizer,
        run_command,
        runtime::set_threads,
        som::Map,
        study::{Model, Study, measure},
        text::{Reader, segment},
        writers::Gallery,
    };
}
