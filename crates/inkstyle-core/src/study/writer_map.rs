//! A map of writers, from style vectors or from stroke histograms.

use std::sync::Arc;

use super::adjustment::Adjustment;
use super::cohort::Cohort;
use super::markers::{known_means, markers};
use super::structure::DIRECTIONS;
use super::{Association, Marker, Settings, Structure, StyleAxis};
use crate::base::{Message, Progress, Result, counted};
use crate::math::{Matrix, normalise, principal_coordinates};
use crate::som::{Map, Quality, is_known, most_alike};

/// The nearest writers named.
pub(super) const NEAREST: usize = 5;

/// Writers on a trained map.
#[derive(Clone, Debug)]
pub struct WriterMap {
    /// The writers, sorted.
    pub writers: Vec<Arc<str>>,
    /// Their vectors, less the effect of any attribute that the map is adjusted for.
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
    /// Each unit's cluster: that of most of its writers, or of the most alike writer if it has none.
    pub cluster_of_unit: Vec<usize>,
    /// What marks each cluster, strongest first.
    pub cluster_markers: Vec<Vec<Marker>>,
    /// The components in which each unit most exceeds the mean.
    pub unit_markers: Vec<Vec<Marker>>,
    /// The writers' clusters, and whether they are real.
    pub structure: Structure,
    /// The main directions in which the writers differ.
    pub axes: Vec<StyleAxis>,
    /// Which attributes the writers' places follow.
    pub associations: Vec<Association>,
    /// The writers along the first principal directions.
    pub(super) coordinates: Matrix,
    pub(super) adjustment: Option<Adjustment>,
}

impl WriterMap {
    pub(super) const FEWEST_WRITERS: usize = 3;

    pub(super) fn too_few(kind: &str, writers: usize) -> Message {
        let (fewest, found) = (Self::FEWEST_WRITERS, counted(writers, "writer"));
        format!("There is no map from the {kind}: it needs {fewest} writers, and the data has {found}").into()
    }

    /// Trains on the writers who have any value, if they are enough. `class_of` numbers the components' classes.
    pub(super) fn train(
        writers: &[Arc<str>],
        vectors: &Matrix,
        class_of: Option<&[usize]>,
        cohort: &Cohort,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let rows: Vec<usize> = (0..writers.len()).filter(|&row| is_known(vectors.row(row))).collect();
        if rows.len() < Self::FEWEST_WRITERS {
            return Ok(None);
        }
        let (writers, mut vectors) =
            (Vec::from_iter(rows.iter().map(|&row| writers[row].clone())), vectors.select_rows(&rows));
        let values = settings.adjust_for.as_ref().and_then(|name| cohort.values(name, &writers));
        let adjustment = values.map(|values| Adjustment::take_out(&mut vectors, &values));
        let map_settings = settings.map_for(rows.len());
        progress.begin("Training the map", map_settings.radii.len() as u64);
        let map = map_settings.train(&vectors, progress)?;
        // Unusual hands have short vectors, and would form a cluster with nothing else in common.
        let mut directions = map.completed(&vectors);
        (0..directions.rows()).for_each(|row| normalise(directions.row_mut(row)));
        let units = map.winners(&vectors);

        let structure = Structure::find(&directions, class_of, settings.seed, progress)?;
        let coordinates = principal_coordinates(&directions, &directions, DIRECTIONS);
        let marks = |cluster: usize| {
            let (inside, outside): (Vec<usize>, Vec<usize>) =
                (0..rows.len()).partition(|&row| structure.of_writer[row] == cluster);
            markers(&known_means(&vectors, &inside), &known_means(&vectors, &outside))
        };
        let others = |(row, alike): (usize, [usize; NEAREST + 1])| {
            alike.into_iter().take(rows.len()).filter(|&other| other != row).take(NEAREST).collect()
        };
        let means = vectors.column_means();
        Ok(Some(Self {
            writers,
            nearest: most_alike(&vectors, &vectors).into_iter().enumerate().map(others).collect(),
            quality: map.quality(&vectors),
            u_matrix: map.u_matrix(),
            ranges: map.component_ranges(),
            cluster_markers: (0..structure.count()).map(marks).collect(),
            cluster_of_unit: clusters_of_units(&map, &units, &vectors, &structure),
            axes: StyleAxis::all(&vectors, &directions, &coordinates, class_of),
            unit_markers: map.codebook().iter_rows().map(|unit| markers(unit, &means)).collect(),
            structure,
            associations: Vec::new(),
            coordinates,
            vectors,
            map,
            units,
            adjustment,
        }))
    }

    /// The cluster of the writer in a row.
    pub fn cluster_of(&self, row: usize) -> usize {
        self.structure.of_writer[row]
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

fn clusters_of_units(map: &Map, units: &[usize], vectors: &Matrix, structure: &Structure) -> Vec<usize> {
    let mut votes = vec![vec![0; structure.count()]; map.lattice().units()];
    units.iter().zip(&structure.of_writer).for_each(|(&unit, &cluster)| votes[unit][cluster] += 2);
    for (votes, [writer]) in votes.iter_mut().zip(most_alike(map.codebook(), vectors)) {
        votes[structure.of_writer[writer]] += 1;
    }
    votes.iter().filter_map(|votes| (0..votes.len()).max_by_key(|&cluster| votes[cluster])).collect()
}
