//! A map of writers, from style vectors or from stroke histograms.

use std::sync::Arc;

use super::{Association, Settings, Structure};
use crate::base::{Message, Progress, Result, counted};
use crate::math::{Matrix, normalise, principal_coordinates};
use crate::som::{Map, MapClusters, Quality, is_known, most_alike};

/// The nearest writers named.
pub(super) const NEAREST: usize = 5;
const MARKERS: usize = 10;
/// The principal directions in which structure and associations are tested.
const DIRECTIONS: usize = 10;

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

/// Writers on a trained map.
#[derive(Clone, Debug)]
pub struct WriterMap {
    /// The writers, sorted.
    pub writers: Vec<Arc<str>>,
    /// Their vectors.
    pub vectors: Matrix,
    /// The map.
    pub map: Map,
    /// Each writer's best unit.
    pub units: Vec<usize>,
    /// Each writer's nearest writers, nearest first.
    pub nearest: Vec<Vec<usize>>,
    /// Both quality measures.
    pub quality: Quality,
    /// See [`Map::u_matrix`].
    pub u_matrix: Matrix,
    /// See [`Map::component_ranges`].
    pub ranges: Vec<f32>,
    /// The clusters.
    pub clusters: MapClusters,
    /// What marks each cluster, strongest first.
    pub cluster_markers: Vec<Vec<Marker>>,
    /// The components in which each unit most exceeds the mean.
    pub unit_markers: Vec<Vec<Marker>>,
    /// Whether the clusters are real.
    pub structure: Structure,
    /// Which attributes the writers' places follow.
    pub associations: Vec<Association>,
    /// The writers along the first principal directions.
    pub(super) coordinates: Matrix,
}

impl WriterMap {
    pub(super) const FEWEST_WRITERS: usize = 3;

    pub(super) fn too_few(kind: &str, writers: usize) -> Message {
        let (fewest, found) = (Self::FEWEST_WRITERS, counted(writers, "writer"));
        format!("There is no map from the {kind}: it needs {fewest} writers, and the data has {found}").into()
    }

    /// Trains on the writers who have any value, if they are enough.
    pub(super) fn train(
        writers: &[Arc<str>],
        vectors: &Matrix,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let rows: Vec<usize> = (0..writers.len()).filter(|&row| is_known(vectors.row(row))).collect();
        if rows.len() < Self::FEWEST_WRITERS {
            return Ok(None);
        }
        let vectors = vectors.select_rows(&rows);
        let map_settings = settings.map_for(rows.len());
        progress.begin("Training the map", map_settings.radii.len() as u64);
        let map = map_settings.train(&vectors, progress)?;
        // Unusual hands have short vectors, and would form a cluster with nothing else in common.
        let mut directions = map.completed(&vectors);
        (0..directions.rows()).for_each(|row| normalise(directions.row_mut(row)));
        let units = map.winners(&vectors);
        let clusters = MapClusters::find(&map, &units, &directions);
        let cluster_of: Vec<usize> = units.iter().map(|&unit| clusters.of_unit[unit]).collect();
        let coordinates = principal_coordinates(&directions, DIRECTIONS);
        let others = |(row, alike): (usize, [usize; NEAREST + 1])| {
            alike.into_iter().take(rows.len()).filter(|&other| other != row).take(NEAREST).collect()
        };
        let means = vectors.column_means();
        Ok(Some(Self {
            writers: rows.iter().map(|&row| writers[row].clone()).collect(),
            nearest: most_alike(&vectors, &vectors).into_iter().enumerate().map(others).collect(),
            quality: map.quality(&vectors),
            u_matrix: map.u_matrix(),
            ranges: map.component_ranges(),
            cluster_markers: (0..clusters.count)
                .map(|cluster| cluster_markers(&vectors, &cluster_of, cluster))
                .collect(),
            unit_markers: map.codebook().iter_rows().map(|unit| markers(unit, &means)).collect(),
            structure: Structure::test(&coordinates, &cluster_of, clusters.count, settings.seed, progress)?,
            associations: Vec::new(),
            coordinates,
            vectors,
            map,
            units,
            clusters,
        }))
    }

    /// The cluster of the writer in a row.
    pub fn cluster_of(&self, row: usize) -> usize {
        self.clusters.of_unit[self.units[row]]
    }

    /// The rows of a cluster's writers.
    pub fn members(&self, cluster: usize) -> Vec<usize> {
        (0..self.writers.len()).filter(|&row| self.cluster_of(row) == cluster).collect()
    }

    /// A writer's row.
    pub fn row_of(&self, writer: &str) -> Option<usize> {
        self.writers.binary_search_by(|other| (**other).cmp(writer)).ok()
    }
}

fn cluster_markers(vectors: &Matrix, cluster_of: &[usize], cluster: usize) -> Vec<Marker> {
    let (inside, outside): (Vec<usize>, Vec<usize>) =
        (0..cluster_of.len()).partition(|&row| cluster_of[row] == cluster);
    let [inside, outside] = [inside, outside].map(|rows| {
        let part = vectors.select_rows(&rows);
        let mut known = vec![0; part.columns()];
        part.iter_rows().for_each(|row| {
            known.iter_mut().zip(row).for_each(|(count, value)| *count += usize::from(!value.is_nan()))
        });
        // A mean over a few writers would mark only them.
        let enough = rows.len().div_ceil(4).max(1);
        part.column_means()
            .into_iter()
            .zip(known)
            .map(|(mean, known)| if known >= enough { mean } else { f32::NAN })
            .collect::<Vec<_>>()
    });
    markers(&inside, &outside)
}

fn markers(inside: &[f32], outside: &[f32]) -> Vec<Marker> {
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
