use std::path::PathBuf;

use inkstyle_core::ink::Sample;
use inkstyle_core::writers::{self, GallerySettings};
use inkstyle_storage::{Saved, check_keeps_ink};
use pyo3::prelude::*;
use pyo3::types::PyType;
use rayon::prelude::*;
use serde_json::json;

use crate::convert::from_saved_bytes;
use crate::corpus::Ink;
use crate::runtime::run;

#[pyclass(frozen, module = "inkstyle._core")]
pub struct Gallery(writers::Gallery);

#[pymethods]
impl Gallery {
    #[new]
    fn unpickled(bytes: &[u8]) -> PyResult<Self> {
        from_saved_bytes(bytes).map(Self)
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> (Bound<'py, PyType>, (Vec<u8>,)) {
        (this.get_type(), (this.get().0.to_bytes(),))
    }

    #[staticmethod]
    fn enroll(py: Python<'_>, inks: Vec<Bound<'_, Ink>>, names: Vec<String>, paper: bool, seed: u64) -> PyResult<Self> {
        let samples = Ink::samples(&inks);
        run(py, |progress| {
            let named =
                |(sample, name): (&&Sample, &String)| Sample { writer: name.as_str().into(), ..Sample::clone(sample) };
            let samples: Vec<Sample> = samples.iter().zip(&names).map(named).collect();
            writers::Gallery::enroll(&samples, GallerySettings { paper, seed }, progress).map(Self)
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, |_| Saved::load(&path).map(Self))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, replace: bool, force: bool) -> PyResult<()> {
        run(py, |_| {
            let mut output = writers::Gallery::output(&path, force)?;
            if !(replace || force) {
                check_keeps_ink(&path, &self.0.holdings())?;
            }
            output.write_bytes(&self.0.to_bytes())
        })
    }

    fn writers(&self) -> Vec<&str> {
        self.0.writers().map(|writer| &**writer).collect()
    }

    fn settings(&self) -> (bool, u64) {
        (self.0.settings().paper, self.0.settings().seed)
    }

    /// For each query, its candidates best first, and the rest of its answer as JSON.
    fn identify(&self, py: Python<'_>, queries: Vec<Vec<Bound<'_, Ink>>>) -> PyResult<Vec<(Vec<Candidate>, String)>> {
        let queries: Vec<_> = queries.iter().map(|query| Ink::samples(query)).collect();
        run(py, |progress| {
            let answer = |query: &Vec<&Sample>| {
                let found = self.0.identify(query);
                let candidates = found
                    .candidates
                    .iter()
                    .map(|c| (c.writer.to_string(), c.score, c.evidence.log10_lr, c.evidence.at_bound));
                let rest = json!({"match": found.matched(), "verdict": found.verdict, "calibration": found.calibration, "identical": found.identical});
                progress.step(1).map(|()| (candidates.collect(), rest.to_string()))
            };
            queries.par_iter().map(answer).collect()
        })
    }
}

/// The writer, the score, the log10 ratio and whether that is at its bound.
type Candidate = (String, f64, Option<f64>, bool);
