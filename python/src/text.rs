use std::path::PathBuf;

use inkstyle_core::Progress;
use inkstyle_core::recognition::{Profile, Training};
use inkstyle_core::text::{self, Cutter, Lexicon, ReaderTraining, ReadingChoices};
use inkstyle_storage::Saved;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::json;

use crate::convert::from_saved_bytes;
use crate::corpus::Ink;
use crate::recognition::save_profile;
use crate::runtime::run;

/// A reader with one writer's profile.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Reader {
    trained: text::Reader,
    profile: Profile,
    adapted: text::Reader,
}

impl Reader {
    fn of(trained: text::Reader, profile: Profile, progress: &dyn Progress) -> inkstyle_core::Result<Self> {
        Ok(Self { adapted: trained.adapted(&profile, 0, progress)?, trained, profile })
    }
}

#[pymethods]
impl Reader {
    #[new]
    fn unpickled(py: Python<'_>, trained: &[u8], profile: &[u8]) -> PyResult<Self> {
        let (trained, profile) = (from_saved_bytes(trained)?, from_saved_bytes(profile)?);
        run(py, |progress| Self::of(trained, profile, progress))
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> (Bound<'py, PyType>, (Vec<u8>, Vec<u8>)) {
        (this.get_type(), (this.get().trained.to_bytes(), this.get().profile.to_bytes()))
    }

    #[staticmethod]
    fn train(
        py: Python<'_>,
        inks: Vec<Bound<'_, Ink>>,
        start: Option<&Self>,
        paper: bool,
        effort: f32,
        seed: u64,
    ) -> PyResult<Self> {
        let (samples, training) = (Ink::samples(&inks), Training { effort, seed, paper });
        run(py, |progress| {
            let (start, pretrained) = (start.map(|start| &start.trained), Some(inkstyle_storage::latin_reader()));
            let how = ReaderTraining { start, pretrained, ..training.into() };
            Self::of(text::Reader::train(&samples, how, progress)?, Profile::default(), progress)
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, profile: Option<PathBuf>) -> PyResult<Self> {
        run(py, |progress| {
            Self::of(Saved::load(&path)?, profile.map(Profile::load).transpose()?.unwrap_or_default(), progress)
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        run(py, |_| self.trained.save(&path, force))
    }

    fn save_profile(&self, py: Python<'_>, path: PathBuf, known: Vec<u8>, force: bool) -> PyResult<Vec<u8>> {
        run(py, |_| save_profile(&self.profile, &path, known, force))
    }

    fn taught(&self, py: Python<'_>, inks: Vec<Bound<'_, Ink>>) -> PyResult<Self> {
        let (samples, mut profile) = (Ink::samples(&inks), self.profile.clone());
        run(py, |progress| {
            profile.add_texts(&samples)?;
            Self::of(self.trained.clone(), profile, progress)
        })
    }

    fn held_out_error(&self) -> Option<f32> {
        self.trained.held_out_error()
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
                Some(seed) => self.adapted.transcribe_adapting(&samples, &choices, seed, progress)?,
                None => self.adapted.transcribe(&samples, &choices, progress)?,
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
        let cutter = reader.map_or_else(Cutter::built_in, |reader| reader.trained.cutter().clone());
        let cuts = cutter.refined(&samples, seed, progress)?.cut(&samples, progress)?;
        Ok(json!(Vec::from_iter(cuts.into_iter().map(Result::unwrap_or_default))).to_string())
    })
}
