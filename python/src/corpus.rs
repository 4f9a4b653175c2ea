use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use inkstyle_core::ink::{Attributes, Channel, Corpus, Hover, Inventory, Kind, Recording, Sample, Shape, Stroke};
use inkstyle_core::synthetic::Population;
use inkstyle_core::{Error, Result, study};
use inkstyle_formats::{self as formats, OutputFormat, PointTable};
use inkstyle_report::draw::legible;
use inkstyle_storage::{FileKind, Output, check_is_no_input};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde::Deserialize;
use serde_json::json;

use crate::convert::{packed, settings, unpacked};
use crate::frame;
use crate::runtime::{raised, run};
use crate::wording::worded;

/// The writers, and what the reading had to say.
pub fn reading_facts<I>(corpus: &Corpus<I>) -> serde_json::Value {
    let [skipped, passed_over] = [&corpus.skipped, &corpus.passed_over]
        .map(|all| Vec::from_iter(all.iter().map(|problem| worded(&problem.located()))));
    let warnings = Vec::from_iter(corpus.warnings.iter().map(worded));
    json!({"writers": corpus.writers(), "skipped": skipped, "passed_over": passed_over, "warnings": warnings})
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
    resolution: Option<[f64; 2]>,
}

/// What one sample has beside its strokes: the paths in the air, each with the stroke that it comes before, and for
/// each further channel one array a stroke.
type Extras<'py> = (Vec<(usize, PyReadonlyArray2<'py, f64>)>, Vec<(String, Vec<Vec<f64>>)>);

fn recording(strokes: &[PyReadonlyArray2<'_, f64>], extras: Option<&Extras<'_>>) -> PyResult<Recording> {
    let mut recording =
        Recording { strokes: strokes.iter().map(stroke).collect::<PyResult<_>>()?, ..Recording::default() };
    let Some((hover, channels)) = extras else { return Ok(recording) };
    for (before, path) in hover {
        recording.hover.push(Hover { before: *before, path: stroke(path)? });
    }
    for (name, arrays) in channels {
        for (stroke, values) in recording.strokes.iter_mut().zip(arrays) {
            stroke.channels.push(Channel { name: name.as_str().into(), values: values.clone() });
        }
    }
    Ok(recording)
}

fn stroke_array<'py>(
    py: Python<'py>,
    Stroke { points, times, pressures, .. }: &Stroke,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let width = if pressures.is_empty() { 2 + usize::from(!times.is_empty()) } else { 4 };
    let point = |(at, &[x, y]): (usize, &[f64; 2])| {
        let [time, pressure] = [times, pressures].map(|values| values.get(at).copied().unwrap_or(f64::NAN));
        [x, y, time, pressure].into_iter().take(width)
    };
    PyArray1::from_iter(py, points.iter().enumerate().flat_map(point)).reshape([points.len(), width])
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
        let Sample { id, writer, kind, label, session, task, ink, .. } = self.sample();
        json!({"id": id, "writer": writer, "kind": kind, "label": label, "session": session, "task": task, "rate": ink.rate, "resolution": ink.resolution}).to_string()
    }

    fn strokes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f64>>>> {
        self.sample().ink.strokes.iter().map(|stroke| stroke_array(py, stroke)).collect()
    }

    fn hover<'py>(&self, py: Python<'py>) -> PyResult<Vec<(usize, Bound<'py, PyArray2<f64>>)>> {
        self.sample().ink.hover.iter().map(|hover| Ok((hover.before, stroke_array(py, &hover.path)?))).collect()
    }

    fn channels<'py>(&self, py: Python<'py>) -> BTreeMap<&str, Vec<Bound<'py, PyArray1<f64>>>> {
        let strokes = &self.sample().ink.strokes;
        let values = |stroke: &Stroke, name: &str| match stroke
            .channels
            .iter()
            .find(|own| &*own.name == name && !own.values.is_empty())
        {
            Some(channel) => PyArray1::from_slice(py, &channel.values),
            None => PyArray1::from_vec(py, vec![f64::NAN; stroke.points.len()]),
        };
        let names: BTreeSet<&str> =
            strokes.iter().flat_map(|stroke| &stroke.channels).map(|channel| &*channel.name).collect();
        names.into_iter().map(|name| (name, strokes.iter().map(|stroke| values(stroke, name)).collect())).collect()
    }

    fn attributes(&self) -> Attributes {
        self.corpus.attributes.get(&self.sample().writer).cloned().unwrap_or_default()
    }

    fn prepared<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray2<f32>>>> {
        shape_arrays(py, &Shape::of(&self.sample().ink))
    }

    fn svg(&self) -> String {
        legible(self.sample(), 640.0, self.sample().label.as_deref().unwrap_or("ink")).to_string()
    }
}

/// A corpus.
#[pyclass(frozen, module = "inkstyle._core")]
pub struct Samples(pub Arc<Corpus>);

impl Samples {
    fn made(
        py: Python<'_>,
        work: impl FnOnce(&dyn inkstyle_core::Progress) -> Result<Corpus> + Send,
    ) -> PyResult<Self> {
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
        let options = settings(options)?;
        Self::made(py, |progress| formats::read(&paths, &options, progress))
    }

    #[staticmethod]
    fn from_columns(py: Python<'_>, columns: Vec<(String, frame::Given<'_>)>, options: &str) -> PyResult<Self> {
        let (table, options) = (frame::table(columns), settings(options)?);
        Self::made(py, |_| formats::from_table(&table, &options))
    }

    /// `fields` is a JSON list with one object for each ink; `extras` may be empty.
    #[staticmethod]
    fn from_arrays(
        py: Python<'_>,
        inks: Vec<Vec<PyReadonlyArray2<'_, f64>>>,
        fields: &str,
        extras: Vec<Extras<'_>>,
    ) -> PyResult<Self> {
        let sample = |(at, given): (usize, Fields)| {
            let Fields { id, writer, label, kind, session, task, rate, resolution } = given;
            let (id, writer) = (id.unwrap_or_default(), writer.unwrap_or_default());
            let ink = Recording { rate, resolution, ..recording(&inks[at], extras.get(at))? };
            Ok((Sample { id, writer, label, session, task, ..Sample::new(ink) }, kind))
        };
        let samples = (0..inks.len()).zip(settings::<Vec<Fields>>(fields)?).map(sample).collect::<PyResult<_>>()?;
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
            let unchecked = |sample: Sample| (Some(sample.kind), sample.map_ink(Recording::from));
            formats::from_samples(
                samples.into_iter().map(unchecked).map(|(kind, sample)| (sample, kind)).collect(),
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
    fn facts(&self) -> String {
        let mut facts = reading_facts(&self.0);
        (facts["counts"], facts["attributes"]) = (json!(Inventory::of(&self.0)), json!(self.0.attributes));
        facts.to_string()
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
    fn save(&self, py: Python<'_>, path: PathBuf, force: bool) -> PyResult<Vec<String>> {
        run(py, |_| {
            let shown = path.display();
            let format = OutputFormat::for_path(&path)
                .ok_or(Error::Settings(format!("{shown}: end the name with .jsonl, .csv, .inkml or .unp").into()))?;
            let inputs: BTreeSet<&str> = self.0.samples.iter().map(|sample| &*sample.origin.file).collect();
            check_is_no_input(&path, inputs)?;
            Output::prepare(&path, FileKind::Plain, force)?.write(|out| format.write(out, &self.0))?;
            Ok(format.losses(&self.0))
        })
    }
}
