use inkstyle_core::dtw::{self, Targets};
use inkstyle_core::ink::Shape;
use numpy::{PyArray2, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::convert::{array, bad_input};
use crate::runtime::run;

/// All points' x and y in turn, each stroke's number of points, and each item's number of strokes.
type Items<'py> = (PyReadonlyArray1<'py, f32>, Vec<usize>, Vec<usize>);

fn shapes((values, lengths, stroke_counts): Items<'_>) -> PyResult<Vec<Shape>> {
    let (mut points, mut lengths) = (values.as_slice()?.as_chunks::<2>().0.iter().copied(), lengths.into_iter());
    let mut stroke = |length| points.by_ref().take(length).collect::<Vec<_>>();
    Ok(stroke_counts
        .into_iter()
        .map(|count| Shape::from_strokes(lengths.by_ref().take(count).map(&mut stroke)))
        .collect())
}

#[pyfunction]
pub fn dtw_matrix<'py>(py: Python<'py>, a: Items<'py>, b: Option<Items<'py>>) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let (a, b) = (shapes(a)?, b.map(shapes).transpose()?);
    let matrix = run(py, |progress| {
        // Squares must fit in f32.
        if !a.iter().chain(b.iter().flatten()).flat_map(Shape::points).flatten().all(|value| value.abs() < 1e15) {
            return Err(bad_input("coordinates must be finite and within 1e15"));
        }
        match b {
            None => dtw::all_pairs(&Targets::new(a), progress),
            // D is symmetric, and the longer list fills the vectors better.
            Some(b) if b.len() < a.len().min(64) => Ok(dtw::cross(&b, &Targets::new(a), progress)?.transposed()),
            Some(b) => dtw::cross(&a, &Targets::new(b), progress),
        }
    })?;
    array(py, matrix)
}
