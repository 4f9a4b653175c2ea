use std::collections::BTreeSet;
use std::path::PathBuf;

use inkstyle::base::{Matrix, Revision, Saved};
use inkstyle::ink::{Kind, Sample};
use inkstyle::recognition::{self, Adapter, Choices, Profile, Training};
use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{array, from_saved_bytes, saved_bytes};
use crate::corpus::Ink;
use crate::runtime::run;

/// A recogniser with one writer's profile. Learning gives a new one, so no call ever sees another's half-done work.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Recognizer {
    trained: recognition::Recognizer,
    adapter: Adapter,
}

impl Recognizer {
    fn with(trained: recognition::Recognizer, profile: Profile) -> Self {
        Self { adapter: Adapter::new(&trained, profile), trained }
    }
}

type Pickled = (Vec<u8>, Vec<u8>);

#[pymethods]
impl Recognizer {
    #[new]
    fn unpickled(trained: &[u8], profile: &[u8]) -> PyResult<Self> {
        Ok(Self::with(from_saved_bytes(trained)?, from_saved_bytes(profile)?))
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, Pickled)> {
        Ok((this.get_type(), (saved_bytes(&this.get().trained)?, saved_bytes(this.get().adapter.profile())?)))
    }

    #[staticmethod]
    fn train(
        py: Python<'_>,
        inks: Vec<Bound<'_, Ink>>,
        labels: Vec<String>,
        paper: bool,
        effort: f32,
        seed: u64,
    ) -> PyResult<Self> {
        let samples = Ink::samples(&inks);
        run(py, |progress| {
            let labelled = |(sample, label): (&&Sample, &String)| Sample {
                label: Some(label.as_str().into()),
                kind: Kind::Character,
                ..Sample::clone(sample)
            };
            let samples: Vec<Sample> = samples.iter().zip(&labels).map(labelled).collect();
            Ok(Self::with(
                recognition::Recognizer::train(&samples, &Training { paper, effort, seed }, progress)?,
                Profile::default(),
            ))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, profile: Option<PathBuf>) -> PyResult<Self> {
        run(py, |_| {
            Ok(Self::with(Saved::load(&path)?, profile.as_deref().map(Profile::load).transpose()?.unwrap_or_default()))
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        run(py, |_| self.trained.save(&path))
    }

    #[staticmethod]
    fn revision(path: PathBuf) -> Vec<u8> {
        Revision::of(&path).0
    }

    /// Gives the file's new revision.
    fn save_profile(&self, py: Python<'_>, path: PathBuf, known: Vec<u8>) -> PyResult<Vec<u8>> {
        run(py, |_| Ok(self.adapter.profile().save_after(&path, &Revision(known))?.0))
    }

    fn labels(&self) -> Vec<String> {
        self.adapter.labels().iter().map(ToString::to_string).collect()
    }

    fn taught(&self, py: Python<'_>, inks: Vec<Bound<'_, Ink>>, labels: Vec<String>) -> PyResult<Self> {
        let samples = Ink::samples(&inks);
        run(py, |progress| {
            let mut adapter = self.adapter.clone();
            for (sample, label) in samples.iter().zip(&labels) {
                adapter.learn(sample, label);
                progress.step(1)?;
            }
            Ok(Self { trained: self.trained.clone(), adapter })
        })
    }

    /// One row a sample: the probability of each of `labels()`, then of "none of these".
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        inks: Vec<Bound<'_, Ink>>,
        classes: Option<BTreeSet<String>>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let samples = Ink::samples(&inks);
        let found = run(py, |progress| {
            let labels = self.adapter.labels();
            let mut rows = Matrix::filled(samples.len(), labels.len() + 1, 0.0);
            for (row, answer) in self
                .adapter
                .recognize_all(&samples, &Choices { top: usize::MAX, classes }, progress)?
                .iter()
                .enumerate()
            {
                answer.candidates.iter().for_each(|found| {
                    rows[(row, labels.partition_point(|label| *label < found.label))] = found.probability
                });
                rows[(row, labels.len())] = answer.none;
            }
            Ok(rows)
        })?;
        array(py, found)
    }
}
