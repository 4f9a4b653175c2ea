use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use inkstyle_core::ink::{Kind, Sample};
use inkstyle_core::math::Matrix;
use inkstyle_core::recognition::{self, Adapter, Choices, Profile, Training};
use inkstyle_storage::{Revision, Saved};
use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{array, from_saved_bytes};
use crate::corpus::Ink;
use crate::runtime::run;

/// A recogniser with one writer's profile. Learning gives a new one, so no call ever sees another's half-done work.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Recognizer(Adapter);

/// Saves over the `known` revision of the file, and gives its new one.
pub fn save_profile(profile: &Profile, path: &Path, known: Vec<u8>, force: bool) -> inkstyle_core::Result<Vec<u8>> {
    let mut output = Profile::output(path, force)?;
    output.based_on = Revision(known);
    output.write_bytes(&profile.to_bytes()).map(|()| output.based_on.0)
}

type Pickled = (Vec<u8>, Vec<u8>);

#[pymethods]
impl Recognizer {
    #[new]
    fn unpickled(trained: &[u8], profile: &[u8]) -> PyResult<Self> {
        Ok(Self(Adapter::new(&from_saved_bytes(trained)?, from_saved_bytes(profile)?)))
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> (Bound<'py, PyType>, Pickled) {
        (this.get_type(), (this.get().0.recognizer().to_bytes(), this.get().0.profile().to_bytes()))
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
            let trained = recognition::Recognizer::train(&samples, &Training { paper, effort, seed }, progress)?;
            Ok(Self(Adapter::new(&trained, Profile::default())))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, profile: Option<PathBuf>) -> PyResult<Self> {
        run(py, |_| {
            Ok(Self(Adapter::new(&Saved::load(&path)?, profile.map(Profile::load).transpose()?.unwrap_or_default())))
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<()> {
        run(py, |_| self.0.recognizer().save(&path, force))
    }

    fn is_paper(&self) -> bool {
        self.0.recognizer().is_paper()
    }

    #[staticmethod]
    fn revision(path: PathBuf) -> Vec<u8> {
        Revision::of(&path).0
    }

    fn save_profile(&self, py: Python<'_>, path: PathBuf, known: Vec<u8>, force: bool) -> PyResult<Vec<u8>> {
        run(py, |_| save_profile(self.0.profile(), &path, known, force))
    }

    fn labels(&self) -> Vec<String> {
        self.0.labels().iter().map(ToString::to_string).collect()
    }

    fn taught(&self, py: Python<'_>, inks: Vec<Bound<'_, Ink>>, labels: Vec<String>) -> PyResult<Self> {
        let samples = Ink::samples(&inks);
        run(py, |progress| {
            let mut adapter = self.0.clone();
            adapter.learn_all(&samples, &labels, progress).map(|()| Self(adapter))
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
            let labels = self.0.labels();
            let mut rows = Matrix::filled(samples.len(), labels.len() + 1, 0.0);
            for (row, answer) in
                self.0.recognize_all(&samples, &Choices { top: usize::MAX, classes }, progress)?.iter().enumerate()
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
