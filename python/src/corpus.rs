use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inkstyle::formats::{self, Assignment, Inventory, OnError, OutputFormat, PointTable, ReadOptions, YAxis};
use inkstyle::ink::{Attributes, Corpus, Kind, Sample, Shape, Stroke};
use inkstyle::synthetic::Population;
use inkstyle::{Error, Result, study};
use inkstyle_report::draw::{handwriting, polylines};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde::Deserialize;
use serde_json::json;

use crate::convert::{packed, settings, unpacked};
use crate::frame;
use crate::runtime::{raised, run};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Policy {
    Skip,
    Stop,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Way {
    Up,
    Down,
}

/// The keyword arguments of `read`.
#[derive(Deserialize)]
struct Reading {
    on_error: Policy,
    kind: Option<Kind>,
    writers_table: Option<PathBuf>,
    path_pattern: Option<String>,
    conditions: Vec<(String, String)>,
    exclude: Option<PathBuf>,
    rate: Option<f64>,
    y_axis: Option<Way>,
    columns: Vec<(String, String)>,
}

pub fn read_options(json: &str) -> PyResult<ReadOptions> {
    let given: Reading = settings(json)?;
    let assignments = |pairs: Vec<(String, String)>| {
        pairs.into_iter().map(|(field, value)| Assignment { field: field.to_lowercase(), value }).collect()
    };
    Ok(ReadOptions {
        on_error: if matches!(given.on_error, Policy::Stop) { OnError::Stop } else { OnError::Skip },
        kind: given.kind,
        writers_table: given.writers_table,
        path_pattern: given
            .path_pattern
            .map(|pattern| pattern.parse())
            .transpose()
            .map_err(|why| raised(Error::Settings(why)))?,
        conditions: assignments(given.conditions),
        exclude: given.exclude,
        rate: given.rate,
        y_axis: given.y_axis.map(|way| if matches!(way, Way::Up) { YAxis::Up } else { YAxis::Down }),
        columns: assignments(given.columns),
        ignores_writers: false,
    })
}

/// The keyword arguments of `Sample`.
#[derive(Deserialize)]
struct Fields {
    id: Option<String>,
    writer: Option<Arc<str>>,
    label: Option<Arc<str>>,
    kind: Option<Kind>,
    session: Option<Arc<str>>,
    task: Option<Arc<str>>,
    rate: Option<f64>,
}

fn stroke(array: &PyReadonlyArray2<'_, f64>) -> PyResult<Stroke> {
    let (width, points) = (array.shape()[1], array.as_slice()?);
    let column = |index: usize| {
        let values: Vec<f64> = points.chunks(width).filter_map(|point| point.get(index).copied()).collect();
        if values.iter().all(|value| value.is_nan()) { Vec::new() } else { values }
    };
    let points = points.chunks(width).filter_map(|point| point.first_chunk().copied()).collect();
    Ok(Stroke { times: column(2), pressures: column(3), ..Stroke::new(points) })
}

pub fn shape_arrays<'py>(py: Python<'py>, shape: &Shape) -> PyResult<Vec<Bound<'py, PyArray2<f32>>>> {
    shape.strokes().map(|points| PyArray1::from_slice(py, points.as_flattened()).reshape([points.len(), 2])).collect()
}

/// One sample of a corpus, without a copy of it.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Ink {
    corpus: Arc<Corpus>,
    index: usize,
}

impl Ink {
    pub fn sample(&self) -> &Sample {
        &self.corpus.samples[self.index]
    }

    /// The samples, in a form that can leave the GIL behind.
    pub fn samples<'a>(inks: &'a [Bound<'_, Self>]) -> Vec<&'a Sample> {
        inks.iter().map(|ink| ink.get().sample()).collect()
    }
}

#[pymethods]
impl Ink {
    #[new]
    fn unpickled(bytes: &[u8]) -> PyResult<Self> {
        Samples::unpickled(bytes)?.get(0)
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((this.get_type(), (packed(&Samples::joined(&[this.get()])).map_err(raised)?,)))
    }

    /// Everything but the ink, as JSON.
    fn fields(&self) -> String {
        let Sample { id, writer, kind, label, session, task, rate, .. } = self.sample();
        json!({"id": id, "writer": writer, "kind": kind, "label": label, "session": session, "task": task, "rate": rate}).to_string()
    }

    fn strokes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f64>>>> {
        let array = |Stroke { points, times, pressures, .. }: &Stroke| {
            let width = if pressures.is_empty() { 2 + usize::from(!times.is_empty()) } else { 4 };
            let point = |(at, &[x, y]): (usize, &[f64; 2])| {
                let [time, pressure] = [times, pressures].map(|values| values.get(at).copied().unwrap_or(f64::NAN));
                [x, y, time, pressure].into_iter().take(width)
            };
            PyArray1::from_iter(py, points.iter().enumerate().flat_map(point)).reshape([points.len(), width])
        };
        self.sample().strokes.iter().map(array).collect()
    }

    fn prepared<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f32>>>> {
        shape_arrays(py, &Shape::of(self.sample()))
    }

    fn svg(&self) -> String {
        handwriting(&polylines(self.sample()), &[], [640.0, 96.0], self.sample().label.as_deref().unwrap_or("ink"))
            .to_string()
    }
}

/// A corpus.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Samples(pub Arc<Corpus>);

impl Samples {
    fn made(py: Python<'_>, work: impl FnOnce(&dyn inkstyle::Progress) -> Result<Corpus> + Send) -> PyResult<Self> {
        run(py, work).map(|corpus| Self(Arc::new(corpus)))
    }

    fn joined(inks: &[&Ink]) -> Corpus {
        let known = |ink: &&Ink| {
            ink.corpus.attributes.get_key_value(&ink.sample().writer).map(|(id, known)| (id.clone(), known.clone()))
        };
        Corpus {
            samples: inks.iter().map(|ink| ink.sample().clone()).collect(),
            attributes: inks.iter().filter_map(known).collect(),
            ..Corpus::default()
        }
    }
}

#[pymethods]
impl Samples {
    #[new]
    fn unpickled(bytes: &[u8]) -> PyResult<Self> {
        unpacked(bytes).map(Self).map_err(raised)
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((this.get_type(), (packed(&this.get().0).map_err(raised)?,)))
    }

    #[staticmethod]
    fn read(py: Python<'_>, paths: Vec<PathBuf>, options: &str) -> PyResult<Self> {
        let options = read_options(options)?;
        Self::made(py, |progress| formats::read(&paths, &options, progress))
    }

    #[staticmethod]
    fn from_columns(py: Python<'_>, columns: Vec<(String, frame::Given<'_>)>, options: &str) -> PyResult<Self> {
        let (table, options) = (frame::table(columns), read_options(options)?);
        Self::made(py, |_| table.read(&options))
    }

    /// `fields` is a JSON list with one object for each ink.
    #[staticmethod]
    fn from_arrays(py: Python<'_>, inks: Vec<Vec<PyReadonlyArray2<'_, f64>>>, fields: &str) -> PyResult<Self> {
        let sample = |(ink, given): (&Vec<PyReadonlyArray2<'_, f64>>, Fields)| {
            let Fields { id, writer, label, kind, session, task, rate } = given;
            let (id, writer, strokes) =
                (id.unwrap_or_default(), writer.unwrap_or_default(), ink.iter().map(stroke).collect::<PyResult<_>>()?);
            Ok((Sample { id, writer, label, session, task, rate, strokes, ..Sample::default() }, kind))
        };
        let samples = inks.iter().zip(settings::<Vec<Fields>>(fields)?).map(sample).collect::<PyResult<_>>()?;
        Self::made(py, |_| formats::from_samples(samples, BTreeMap::new()))
    }

    /// `attributes` is JSON: for some writers, attributes to add.
    #[staticmethod]
    fn from_samples(py: Python<'_>, inks: Vec<Bound<'_, Ink>>, attributes: &str) -> PyResult<Self> {
        let (inks, added): (Vec<&Ink>, BTreeMap<Arc<str>, Attributes>) =
            (inks.iter().map(Bound::get).collect(), settings(attributes)?);
        Self::made(py, |_| {
            let Corpus { samples, mut attributes, .. } = Self::joined(&inks);
            added.into_iter().for_each(|(writer, known)| attributes.entry(writer).or_default().extend(known));
            formats::from_samples(
                samples
                    .into_iter()
                    .map(|sample| (sample.kind, sample))
                    .map(|(kind, sample)| (sample, Some(kind)))
                    .collect(),
                attributes,
            )
        })
    }

    #[staticmethod]
    fn synthetic(
        py: Python<'_>,
        writers: usize,
        families: usize,
        samples_per_class: usize,
        words: usize,
        seed: u64,
    ) -> PyResult<Self> {
        Self::made(py, |_| Ok(Population { writers, families, classes: None, samples_per_class, words, seed }.corpus()))
    }

    fn __len__(&self) -> usize {
        self.0.samples.len()
    }

    fn get(&self, index: usize) -> PyResult<Ink> {
        if index < self.0.samples.len() {
            Ok(Ink { corpus: self.0.clone(), index })
        } else {
            Err(PyIndexError::new_err("no such sample"))
        }
    }

    /// The counts, the attributes and what the reading had to say, as JSON.
    pub fn facts(&self) -> String {
        let (corpus, skipped): (_, Vec<String>) = (&self.0, self.0.skipped.iter().map(ToString::to_string).collect());
        json!({"counts": Inventory::of(corpus), "writers": corpus.writers(), "attributes": corpus.attributes, "skipped": skipped, "warnings": corpus.warnings}).to_string()
    }

    fn anonymized(&self, py: Python<'_>) -> PyResult<Self> {
        Self::made(py, |_| {
            let mut corpus = Corpus::clone(&self.0);
            study::anonymize(&mut corpus);
            Ok(corpus)
        })
    }

    fn columns<'py>(&self, py: Python<'py>) -> Vec<(String, frame::Made<'py>)> {
        frame::columns(py, py.detach(|| PointTable::of(&self.0)))
    }

    /// Gives what the format cannot hold.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        run(py, |_| {
            let shown = path.display();
            let format = OutputFormat::for_path(&path)
                .ok_or(Error::Settings(format!("{shown}: end the name with .jsonl, .csv, .inkml or .unp")))?;
            let inputs: std::collections::BTreeSet<&str> =
                self.0.samples.iter().map(|sample| &*sample.origin.file).collect();
            let is_input = |output: PathBuf| {
                inputs.iter().any(|input| Path::new(input).canonicalize().is_ok_and(|it| it == output))
            };
            if path.canonicalize().is_ok_and(is_input) {
                return Err(Error::WouldOverwrite(format!(
                    "{shown}: this is one of the inputs; choose another output"
                )));
            }
            format.check_replaceable(&path)?;
            format.save(&path, &self.0)?;
            Ok(format.losses(&self.0))
        })
    }
}
