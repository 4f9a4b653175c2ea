//! Values between Python and the library.

use inkstyle_core::base::Message;
use inkstyle_core::math::Matrix;
use inkstyle_core::{Error, Result};
use inkstyle_storage::Saved;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::runtime::{SavedFileError, SettingsError};

/// The Python side has made the array contiguous.
pub fn matrix(array: &PyReadonlyArray2<'_, f32>) -> PyResult<Matrix> {
    Ok(Matrix::new(array.shape()[0], array.shape()[1], array.as_slice()?.to_vec()))
}

pub fn array(py: Python<'_>, matrix: Matrix) -> PyResult<Bound<'_, PyArray2<f32>>> {
    let shape = [matrix.rows(), matrix.columns()];
    PyArray1::from_vec(py, matrix.into_values()).reshape(shape)
}

/// Settings come as JSON, so that their names and values are spelt once, in the library.
pub fn settings<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|fault| {
        let message = fault.to_string();
        SettingsError::new_err(message.rsplit_once(" at line").map_or(message.clone(), |(cause, _)| cause.to_owned()))
    })
}

pub fn bad_input(message: impl ToString) -> Error {
    Message::new(message.to_string()).into()
}

/// Bytes for pickles, and for the values that pass between Dask's workers.
pub fn packed(value: &impl Serialize) -> Result<Vec<u8>> {
    rmp_serde::to_vec_named(value).map_err(bad_input)
}

pub fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(bad_input)
}

pub fn all_unpacked<T: DeserializeOwned>(parts: &[impl AsRef<[u8]>]) -> Result<Vec<T>> {
    parts.iter().map(|part| unpacked(part.as_ref())).collect()
}

/// A pickle holds a saved file's bytes, so that it opens in later releases as the file does.
pub fn from_saved_bytes<T: Saved>(bytes: &[u8]) -> PyResult<T> {
    T::from_bytes(bytes).map_err(|fault| SavedFileError::new_err(format!("pickle: {fault}")))
}
