use std::path::PathBuf;

use inkstyle_core::study::{self, Settings, Values};
use inkstyle_report::draw::{Glyph, markers};
use inkstyle_report::{atlas, figures, results, tables};
use inkstyle_storage::Saved;
use numpy::{PyArray1, PyArray2};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde_json::json;

use crate::convert::settings;
use crate::corpus::{Samples, shape_arrays};
use crate::runtime::{raised, run};
use crate::som::Map;

/// The first column's values, and each other column's name with an array or a list of text.
type Table<'py> = (Vec<String>, Vec<(String, Bound<'py, PyAny>)>);
/// Its line of `prototypes.jsonl` is given apart; this is its strokes and its figure.
type Drawn<'py> = (Vec<Bound<'py, PyArray2<f32>>>, String);

/// The settings, with the prototypes of a file if one is named.
pub fn study_settings(json: &str, prototypes: Option<PathBuf>) -> PyResult<Settings> {
    let mut settings: Settings = settings(json)?;
    if let Some(path) = prototypes {
        settings.prototypes = Some(inkstyle_formats::read_ids(&path).map_err(raised)?);
    }
    settings.check().map_err(raised)?;
    Ok(settings)
}

fn columns(py: Python<'_>, table: study::Table) -> PyResult<Table<'_>> {
    let column = |(name, values)| match values {
        Values::Numbers(numbers) => Ok((name, PyArray1::from_vec(py, numbers).into_any())),
        Values::Exact(numbers) => Ok((name, PyArray1::from_vec(py, numbers).into_any())),
        Values::Text(texts) => Ok((name, texts.into_bound_py_any(py)?)),
    };
    Ok((
        table.keys.1.iter().map(ToString::to_string).collect(),
        table.columns.into_iter().map(column).collect::<PyResult<_>>()?,
    ))
}

/// The table of measures; `options` is JSON with the unit of a row and the settings.
#[pyfunction]
pub fn measure<'py>(py: Python<'py>, corpus: &Samples, options: &str, seed: u64) -> PyResult<Table<'py>> {
    let (per, settings) = settings(options)?;
    let rows = run(py, |progress| inkstyle_core::measures::measure(&*corpus.0, per, &settings, seed, progress))?;
    columns(py, study::Table::of_measures(&rows, &corpus.0.attributes))
}

#[pyclass(frozen, module = "inkstyle._core")]
pub struct Study(pub study::Study);

#[pymethods]
impl Study {
    #[classattr]
    fn style_distance() -> f64 {
        Settings::default().style_distance
    }

    #[staticmethod]
    fn run(py: Python<'_>, corpus: &Samples, settings: &str, prototypes: Option<PathBuf>) -> PyResult<Self> {
        let settings = study_settings(settings, prototypes)?;
        run(py, |progress| study::Study::run(&corpus.0, &settings, progress).map(Self))
    }

    fn summary(&self) -> String {
        json!(self.0.summary()).to_string()
    }

    fn table<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Table<'py>>> {
        let Some(table) = self.0.tables().into_iter().find(|table| table.name == name) else { return Ok(None) };
        columns(py, table).map(Some)
    }

    /// The lines of `prototypes.jsonl`, and each prototype drawn.
    fn prototypes<'py>(&self, py: Python<'py>) -> PyResult<(Vec<u8>, Vec<Drawn<'py>>)> {
        let mut lines = Vec::new();
        tables::write_prototypes(&self.0, &mut lines)?;
        let drawn = self.0.characters.iter().flat_map(|part| part.prototypes()).map(|prototype| {
            let mut figure = Glyph::new(&prototype.example.shape).figure(96.0, &prototype.name);
            figure.raw(markers());
            Ok((shape_arrays(py, &prototype.example.shape)?, figure.to_string()))
        });
        Ok((lines, drawn.collect::<PyResult<_>>()?))
    }

    fn map(&self, of_text: bool) -> Option<Map> {
        self.0.maps()[usize::from(of_text)].map(|map| Map(map.map.clone()))
    }

    fn figures(&self, py: Python<'_>) -> PyResult<Vec<(&'static str, String)>> {
        run(py, |_| Ok(figures::all(&self.0).into_iter().map(|(name, figure)| (name, figure.to_string())).collect()))
    }

    fn report(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| Ok(atlas::page(&self.0)))
    }

    fn model(&self) -> Model {
        Model(self.0.model())
    }

    fn save(&self, py: Python<'_>, folder: PathBuf, force: bool) -> PyResult<()> {
        run(py, |_| results::save(&self.0, results::prepare(&folder, self.0.anonymized, force)?))
    }

    /// What could not be computed, and why.
    fn gaps(&self) -> Vec<String> {
        self.0.gaps.iter().map(crate::wording::worded).collect()
    }
}

#[pyclass(frozen, module = "inkstyle._core")]
pub struct Model(study::Model);

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run(py, |_| study::Model::load(results::model_in(&path)).map(Self))
    }

    /// A JSON list of what `place --json` prints.
    fn place(&self, py: Python<'_>, corpus: &Samples) -> PyResult<String> {
        run(py, |_| Ok(json!(self.0.place(&*corpus.0)?).to_string()))
    }
}
