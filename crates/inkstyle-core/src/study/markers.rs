//! What sets some writers apart from the others.

use crate::math::Matrix;

const MARKERS: usize = 10;

/// A component that is greater in some part of the map than elsewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    /// The component.
    pub component: usize,
    /// Its mean there.
    pub inside: f32,
    /// Its mean elsewhere.
    pub outside: f32,
}

/// The means of some rows; NaN where under a quarter of them have a value, since that would mark only those few.
pub(super) fn known_means(vectors: &Matrix, rows: &[usize]) -> Vec<f32> {
    let part = vectors.select_rows(rows);
    let mut known = vec![0; part.columns()];
    for row in part.iter_rows() {
        known.iter_mut().zip(row).for_each(|(count, value)| *count += usize::from(!value.is_nan()));
    }
    let enough = rows.len().div_ceil(4).max(1);
    part.column_means()
        .into_iter()
        .zip(known)
        .map(|(mean, known)| if known >= enough { mean } else { f32::NAN })
        .collect()
}

/// The strongest first.
pub(super) fn markers(inside: &[f32], outside: &[f32]) -> Vec<Marker> {
    let all = inside.iter().zip(outside).enumerate().map(|(component, (&inside, &outside))| Marker {
        component,
        inside,
        outside,
    });
    let mut markers: Vec<Marker> = all.filter(|marker| marker.inside > marker.outside).collect();
    markers.sort_by(|a, b| (b.inside - b.outside).total_cmp(&(a.inside - a.outside)));
    markers.truncate(MARKERS);
    markers.shrink_to_fit();
    markers
}
