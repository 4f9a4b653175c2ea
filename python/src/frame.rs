//! The columns of a pandas frame.

use inkstyle_formats::{PointColumn, PointTable};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

/// Numbers, or some texts and each row's index among them.
#[derive(FromPyObject)]
pub enum Given<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Texts(Vec<String>, PyReadonlyArray1<'py, i64>),
}

#[derive(IntoPyObject)]
pub enum Made<'py> {
    Numbers(Bound<'py, PyArray1<f64>>),
    Texts(Vec<String>, Bound<'py, PyArray1<i64>>),
}

pub fn table(columns: Vec<(String, Given<'_>)>) -> PointTable {
    let column = |given| match given {
        Given::Numbers(values) => PointColumn::Numbers(values.as_array().to_vec()),
        Given::Texts(texts, rows) => PointColumn::Texts(texts, rows.as_array().to_vec()),
    };
    PointTable(columns.into_iter().map(|(header, given)| (header, column(given))).collect())
}

pub fn columns(py: Python<'_>, table: PointTable) -> Vec<(String, Made<'_>)> {
    let made = |column| match column {
        PointColumn::Numbers(values) => Made::Numbers(PyArray1::from_vec(py, values)),
        PointColumn::Texts(texts, rows) => Made::Texts(texts, PyArray1::from_vec(py, rows)),
    };
    table.0.into_iter().map(|(header, column)| (header, made(column))).collect()
}
