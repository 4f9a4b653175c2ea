use std::path::PathBuf;

use inkstyle_core::ink::Sample;
use inkstyle_core::writers::{self, GallerySettings};
use inkstyle_report::evidence::{ComparisonLine, IdentificationLine};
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
    fn enroll(
        py: Python<'_>,
        known: NamedInks<'_>,
        background: NamedInks<'_>,
        paper: bool,
        seed: u64,
        effort: f32,
    ) -> PyResult<Self> {
        let both = [&known, &background].map(|(inks, names)| (Ink::samples(inks), names));
        run(py, |progress| {
            let named =
                |(sample, name): (&&Sample, &String)| Sample { writer: name.as_str().into(), ..Sample::clone(sample) };
            let [known, background] =
                both.each_ref().map(|(samples, names)| Vec::from_iter(samples.iter().zip(*names).map(named)));
            let settings = GallerySettings { paper, seed, effort };
            writers::Gallery::enroll_with_background(&known, &background, settings, progress).map(Self)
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

    fn settings(&self) -> (bool, u64, f32) {
        let GallerySettings { paper, seed, effort } = self.0.settings();
        (paper, seed, effort)
    }

    /// The answer as JSON.
    fn compare(&self, py: Python<'_>, a: Vec<Bound<'_, Ink>>, b: Vec<Bound<'_, Ink>>) -> PyResult<String> {
        let (a, b) = (Ink::samples(&a), Ink::samples(&b));
        run(
            py,
            |progress| Ok(json!(ComparisonLine::new(&self.0.compare(&a, &b, progress)?, Some(&self.0))).to_string()),
        )
    }

    /// The answer as JSON, with the `top` candidates.
    fn identify(&self, py: Python<'_>, query: Vec<Bound<'_, Ink>>, top: usize) -> PyResult<String> {
        let query = Ink::samples(&query);
        run(py, |_| {
            let mut answer = self.0.identify(&query);
            answer.candidates.truncate(top.max(1));
            Ok(json!(IdentificationLine::new(&answer, &self.0)).to_string())
        })
    }

    /// For each query, its candidates.
    fn rank(&self, py: Python<'_>, queries: Vec<Vec<Bound<'_, Ink>>>) -> PyResult<Vec<Vec<Candidate>>> {
        let queries: Vec<_> = queries.iter().map(|query| Ink::samples(query)).collect();
        run(py, |progress| {
            let rank = |query: &Vec<&Sample>| {
                let candidates = self.0.identify(query).candidates.into_iter();
                progress
                    .step(1)
                    .map(|()| candidates.map(|c| (c.writer.to_string(), c.score, c.evidence.log10_lr)).collect())
            };
            queries.par_iter().map(rank).collect()
        })
    }
}

/// The writer, the score and the log10 ratio.
type Candidate = (String, f64, Option<f64>);
/// Inks, and the writer of each.
type NamedInks<'py> = (Vec<Bound<'py, Ink>>, Vec<String>);
