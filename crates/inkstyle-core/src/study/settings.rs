use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::allographs::Selection;
use crate::base::{Error, Result, counted};
use crate::ink::SplitBy;
use crate::measures::{MeasureSettings, Question};
use crate::som::{Lattice, MapSettings, Metric, Start, Topology, Updates};
use crate::strokes::StrokeSettings;

/// Units a writer, as in the paper.
const UNITS_A_WRITER: f64 = 0.3;
/// A larger map costs time with the square of the writers, and shows no more.
const MOST_COLUMNS: usize = 16;

/// What a user may choose about a study.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Stay as close to the papers as can be.
    pub paper: bool,
    /// Seeds every random choice.
    pub seed: u64,
    /// See [`Selection::style_distance`].
    pub style_distance: f64,
    /// The ids of the samples to take as prototypes, in place of the automatic choice.
    pub prototypes: Option<BTreeSet<String>>,
    /// Analyse fragments, and samples that plainly are another class, like any other.
    #[serde(default)]
    pub keep_all: bool,
    /// Leave labelled text uncut, as `paper` does too.
    #[serde(default)]
    pub no_letters: bool,
    /// The attribute whose effect is taken out of the maps.
    #[serde(default)]
    pub adjust_for: Option<String>,
    /// The groups to compare, if any.
    #[serde(default)]
    pub compare: Option<Question>,
    /// How the movement is measured.
    #[serde(default)]
    pub measures: MeasureSettings,
    /// The maps of writers.
    pub map: MapOptions,
    /// What the halves of a writer's words follow, if not odd and even.
    pub split_by: Option<SplitBy>,
}

/// The maps of writers. The defaults are the paper's choices; the rest is what it tried and set aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapOptions {
    /// Rows and columns; by default about 30% of the writers, or the paper's 20 x 10.
    pub size: Option<[usize; 2]>,
    /// The tiling.
    pub topology: Topology,
    /// Start at random, not along the principal directions.
    pub random_start: bool,
    /// How the units move.
    pub training: Updates,
    /// How a writer's best unit is found.
    pub metric: Metric,
}

impl Default for Settings {
    fn default() -> Self {
        let style_distance = Selection::default().style_distance;
        Self {
            paper: false,
            seed: 0,
            style_distance,
            prototypes: None,
            keep_all: false,
            no_letters: false,
            adjust_for: None,
            compare: None,
            measures: MeasureSettings::default(),
            map: MapOptions::default(),
            split_by: None,
        }
    }
}

impl Settings {
    /// Fails if a setting is out of range.
    pub fn check(&self) -> Result<()> {
        self.measures.check()?;
        match self.map.size {
            Some(size) if !size.iter().all(|side| (1..=100).contains(side)) || size[0] * size[1] > 2500 => {
                Err(Error::Settings("a map of writers has 1 to 100 rows and columns, and at most 2,500 units".into()))
            }
            _ if self.prototypes.as_ref().is_some_and(BTreeSet::is_empty) => Err(Error::Settings(
                "the list of chosen prototypes is empty; it needs the id of at least one sample".into(),
            )),
            _ => self.selection().check(),
        }
    }

    /// Fails if a chosen prototype is not among the ids of the labelled `characters`.
    pub(super) fn check_chosen<'a>(&self, characters: impl Iterator<Item = &'a str>) -> Result<()> {
        let Some(chosen) = &self.prototypes else { return Ok(()) };
        let mut unknown: BTreeSet<&str> = chosen.iter().map(String::as_str).collect();
        characters.for_each(|id| _ = unknown.remove(id));
        unknown.first().map_or(Ok(()), |first| {
            Err(Error::TooLittleData(format!(
                "the data has no labelled character for {}, such as {first:?}; give the same data and options as when you chose",
                counted(unknown.len(), "chosen prototype")
            ).into()))
        })
    }

    /// How prototypes are chosen.
    pub(super) fn selection(&self) -> Selection {
        Selection {
            style_distance: self.style_distance,
            all_pairs: self.paper,
            by_hand: self.prototypes.clone(),
            seed: self.seed,
        }
    }

    /// How text is analysed.
    pub(super) fn strokes(&self) -> StrokeSettings {
        StrokeSettings { paper: self.paper, split_by: self.split_by, seed: self.seed }
    }

    pub(super) fn map_for(&self, writers: usize) -> MapSettings {
        self.map.settings(if self.paper { [20, 10] } else { size_for(writers, MOST_COLUMNS) }, self.seed)
    }
}

impl MapOptions {
    /// The map that these options ask for; it has the `usual` size unless they give one.
    pub fn settings(self, usual: [usize; 2], seed: u64) -> MapSettings {
        let Self { size, topology, random_start, training, metric } = self;
        let ([rows, columns], start) =
            (size.unwrap_or(usual), if random_start { Start::Random } else { Start::Linear });
        MapSettings { start, training, metric, seed, ..MapSettings::new(Lattice { rows, columns, topology }) }
    }
}

/// About twice as many rows as columns. At least 4 x 3, and 5 x 4 once there is a writer for each unit: a radius of 1
/// spans so much of the smaller map that two related groups can be left in one cell.
pub(super) fn size_for(writers: usize, most_columns: usize) -> [usize; 2] {
    let [fewest_rows, fewest_columns] = if writers >= 20 { [5, 4] } else { [4, 3] };
    let units = UNITS_A_WRITER * writers as f64;
    let columns = ((units / 2.0).sqrt().round() as usize).clamp(fewest_columns, most_columns);
    [((units / columns as f64).round() as usize).clamp(fewest_rows, 2 * most_columns), columns]
}
