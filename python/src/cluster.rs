//! A study on a cluster: the steps of [`sharding`] as functions of bytes, for Dask to run anywhere.

use std::path::PathBuf;

use inkstyle_core::ink::Corpus;
use inkstyle_core::study::sharding::{self, InkHandle, Plan};
use inkstyle_core::study::{self, Outcome, Settings, Shard, Task, Workers};
use inkstyle_core::{Error, Progress, Result};
use inkstyle_formats::{Batch, join_outlines};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes as Bytes;

use crate::convert::{all_unpacked, packed, settings, unpacked};
use crate::corpus::reading_facts;
use crate::runtime::run;
use crate::study::{Study, study_settings};

#[pyfunction]
pub fn batches(py: Python<'_>, paths: Vec<PathBuf>, options: &str, fewest: usize) -> PyResult<Vec<Vec<u8>>> {
    let options = settings(options)?;
    run(py, |_| Batch::split(&paths, &options, fewest)?.iter().map(packed).collect())
}

/// The batch's outline, and its inks.
#[pyfunction]
pub fn read_batch(py: Python<'_>, batch: &[u8], options: &str) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let options = settings(options)?;
    run(py, |progress| {
        let (outline, inks) = unpacked::<Batch>(batch)?.read(&options, progress)?;
        Ok((packed(&outline)?, packed(&inks)?))
    })
}

/// A batch's part of each shard.
#[pyfunction]
pub fn deal(py: Python<'_>, inks: &[u8], routes: &[u8], shards: usize) -> PyResult<Vec<Vec<u8>>> {
    run(py, |_| sharding::deal(unpacked(inks)?, unpacked(routes)?, shards)?.iter().map(packed).collect())
}

/// Runs a task on a shard, which comes as one part from each batch.
#[pyfunction]
pub fn run_task(py: Python<'_>, task: &[u8], parts: Vec<Bytes>) -> PyResult<Vec<u8>> {
    run(py, |progress| packed(&Shard::new(&sharding::gather(all_unpacked(&parts)?)).run(&unpacked(task)?, progress)?))
}

/// A study whose ink is still to be dealt to the shards.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct PlannedStudy {
    corpus: Corpus<InkHandle>,
    settings: Settings,
    plan: Plan,
}

#[pymethods]
impl PlannedStudy {
    #[new]
    fn new(
        py: Python<'_>,
        outlines: Vec<Bytes>,
        options: &str,
        json: &str,
        prototypes: Option<PathBuf>,
        anonymize: bool,
        fewest: usize,
    ) -> PyResult<Self> {
        let (options, settings) = (settings(options)?, study_settings(json, prototypes)?);
        run(py, |_| {
            let mut corpus = join_outlines(all_unpacked(&outlines)?, &options)?;
            if anonymize {
                study::anonymize(&mut corpus);
            }
            Ok(Self { plan: Plan::new(&corpus.samples, outlines.len(), fewest), corpus, settings })
        })
    }

    fn facts(&self) -> String {
        reading_facts(&self.corpus).to_string()
    }

    fn shards(&self) -> usize {
        self.plan.shards.len()
    }

    /// For each batch, where its samples go.
    fn routes(&self, py: Python<'_>) -> PyResult<Vec<Vec<u8>>> {
        run(py, |_| self.plan.routes.iter().map(packed).collect())
    }

    /// `on_shards(name, task, shards)` starts [`run_task`] on some shards. It gives a function that waits a moment, and
    /// then gives their outcomes, or `None` if they are not ready. An exception from either cancels the study.
    fn run(&self, py: Python<'_>, on_shards: Py<PyAny>) -> PyResult<Study> {
        let workers = Cluster { plan: &self.plan, on_shards };
        run(py, |progress| study::Study::run_on(&self.corpus, &workers, &self.settings, progress).map(Study))
    }
}

struct Cluster<'a> {
    plan: &'a Plan,
    on_shards: Py<PyAny>,
}

impl Workers for Cluster<'_> {
    fn run(&self, task: &Task, progress: &dyn Progress) -> Result<Outcome> {
        let shards: Vec<usize> =
            (0..self.plan.shards.len()).filter(|&at| self.plan.shards[at] == task.kind()).collect();
        let arguments = (task.name(), packed(task)?, shards);
        let polls = Python::attach(|py| self.on_shards.call1(py, arguments)).map_err(|_| Error::Cancelled)?;
        loop {
            match Python::attach(|py| polls.call0(py)?.extract::<Option<Vec<Bytes>>>(py))
                .map_err(|_| Error::Cancelled)?
            {
                Some(outcomes) => return Ok(all_unpacked::<Outcome>(&outcomes)?.into_iter().collect()),
                None => progress.step(0)?,
            }
        }
    }
}
