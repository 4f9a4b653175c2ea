use std::path::PathBuf;

use inkstyle_core::recognition::Training;
use inkstyle_core::text::{self, Cutter, Lexicon, ReaderTraining, ReadingChoices};
use inkstyle_storage::Saved;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::json;

use crate::convert::from_saved_bytes;
use crate::corpus::Ink;
use crate::runtime::run;

#[pyclass(frozen, module = "inkstyle._core")]
pub struct Reader(text::Reader);

#[pymethods]
impl Reader {
    #[new]
    fn unpickled(bytes: &[u8]) -> PyResult<Self> {
        from_saved_bytes(bytes).map(Self)
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> (Bound<'py, PyType>, (Vec<u8>,)) {
        (this.get_type(), (this.get().0.to_bytes(),))
    }

    #[staticmethod]
    fn train(
        py: Python<'_>,
        inks: Vec<Bound<'_, Ink>>,
        start: Option<&Self>,
        effort: f32,
        seed: u64,
    ) -> PyResult<Self> {
        let (samples, training) = (Ink::samples(&inks), Training { effort, seed, paper: false });
        run(py, |progress| {
            text::Reader::train(
                &samples,
                ReaderTraining { start: start.map(|start| &start.0), ..training.into() },
                progress,
            )
            .map(Self)
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, |_| text::Reader::load(&path).map(Self))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        run(py, |_| self.0.save(&path, force))
    }

    fn held_out_error(&self) -> Option<f32> {
        self.0.held_out_error()
    }

    /// Each sample's candidates, as JSON. With a seed, it adapts to each writer.
    fn transcribe(
        &self,
        py: Python<'_>,
        inks: Vec<Bound<'_, Ink>>,
        top: usize,
        lexicon: Option<Vec<String>>,
        seed: Option<u64>,
    ) -> PyResult<String> {
        let samples = Ink::samples(&inks);
        run(py, |progress| {
            let choices = ReadingChoices { top, lexicon: lexicon.map(Lexicon::new).transpose()? };
            let readings = match seed {
                Some(seed) => self.0.transcribe_adapting(&samples, &choices, seed, progress)?,
                None => self.0.transcribe(&samples, &choices, progress)?,
            };
            Ok(json!(readings).to_string())
        })
    }
}

/// Each sample's letters, as JSON.
#[pyfunction]
pub fn segment(py: Python<'_>, inks: Vec<Bound<'_, Ink>>, reader: Option<&Reader>, seed: u64) -> PyResult<String> {
    let samples = Ink::samples(&inks);
    run(py, |progress| {
        let cutter = reader.map_or_else(Cutter::built_in, |reader| reader.0.cutter().clone());
        let cuts = cutter.refined(&samples, seed, progress)?.cut(&samples, progress)?;
        Ok(json!(Vec::from_iter(cuts.into_iter().map(Result::unwrap_or_default))).to_string())
    })
}
