use inkstyle_core::math::Matrix;
use inkstyle_core::som::{self, Start};
use inkstyle_core::study::MapOptions;
use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert::{array, bad_input, matrix, packed, settings, unpacked};
use crate::runtime::{raised, run};

#[pyclass(frozen, module = "inkstyle._core")]
pub struct Map(pub som::Map);

impl Map {
    fn rows(&self, data: &PyReadonlyArray2<'_, f32>) -> PyResult<Matrix> {
        let (data, components) = (matrix(data)?, self.0.codebook().columns());
        if data.columns() == components {
            Ok(data)
        } else {
            Err(raised(bad_input(format!("the map has {components} components"))))
        }
    }
}

#[pymethods]
impl Map {
    #[new]
    fn unpickled(bytes: &[u8]) -> PyResult<Self> {
        unpacked(bytes).map(Self).map_err(raised)
    }

    fn __reduce__<'py>(this: Bound<'py, Self>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((this.get_type(), (packed(&this.get().0).map_err(raised)?,)))
    }

    /// The map with its quantisation and topographic errors.
    #[staticmethod]
    fn train(
        py: Python<'_>,
        data: PyReadonlyArray2<'_, f32>,
        options: &str,
        radii: Option<Vec<f64>>,
        codebook: Option<PyReadonlyArray2<'_, f32>>,
        seed: u64,
    ) -> PyResult<(Self, f64, f64)> {
        let (data, mut settings) = (matrix(&data)?, settings::<MapOptions>(options)?.settings([0, 0], seed));
        settings.radii = radii.unwrap_or(settings.radii);
        if let Some(codebook) = codebook {
            settings.start = Start::Codebook(matrix(&codebook)?);
        }
        run(py, |progress| {
            let map = settings.train(&data, progress)?;
            let quality = map.quality(&data);
            Ok((Self(map), quality.quantization_error, quality.topographic_error))
        })
    }

    fn shape(&self) -> (usize, usize) {
        (self.0.lattice().rows, self.0.lattice().columns)
    }

    fn codebook<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        array(py, self.0.codebook().clone())
    }

    fn u_matrix<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        array(py, self.0.u_matrix())
    }

    /// -1 for a row that knows no component.
    fn winners<'py>(&self, py: Python<'py>, data: PyReadonlyArray2<'_, f32>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let data = self.rows(&data)?;
        Ok(PyArray1::from_iter(
            py,
            run(py, |_| Ok(self.0.units(&data)))?.into_iter().map(|unit| unit.map_or(-1, |unit| unit as i64)),
        ))
    }

    fn distances<'py>(&self, py: Python<'py>, data: PyReadonlyArray2<'_, f32>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let data = self.rows(&data)?;
        array(py, run(py, |_| self.0.distances(&data))?)
    }
}
