//! What a study keeps so that new writers can be put on its maps.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adjustment::Adjustment;
use super::writer_map::NEAREST;
use super::{CharacterStudy, Study, WriterLetters, WriterMap};
use crate::allographs::{ClassScores, Similarity, StyleVectors};
use crate::base::{Error, Message, Result, Setting, Silent, grouped};
use crate::dtw::Targets;
use crate::ink::{Kind, Sample, Samples, Shape};
use crate::math::Matrix;
use crate::recognition::StylePredictor;
use crate::som::{Map, is_known, most_alike};
use crate::strokes::Alphabet;
use crate::text::Cutter;

/// About one letter. A dot or a dash shows no style.
const FEWEST_STROKES: u32 = 3;

/// The prototypes, the stroke alphabet and the maps of a study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    characters: Option<Styles>,
    #[serde(default)]
    cutter: Option<Cutter>,
    alphabet: Option<Alphabet>,
    character_map: Option<Chart>,
    text_map: Option<Chart>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Styles {
    /// Each class's prototypes; they are numbered through, in this order.
    classes: BTreeMap<Arc<str>, Vec<Shape>>,
    similarity: Similarity,
    /// The prototypes that are the map's components.
    shared: Vec<usize>,
}

/// A map with its writers.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Chart {
    map: Map,
    cluster_of_unit: Vec<usize>,
    writers: Vec<Arc<str>>,
    vectors: Matrix,
    #[serde(default)]
    cluster_of_writer: Vec<usize>,
    #[serde(default)]
    adjustment: Option<Adjustment>,
}

/// A place on one map. Rows and columns count from 0, and clusters from 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spot {
    /// The best unit's row.
    pub row: usize,
    /// The best unit's column.
    pub column: usize,
    /// The cluster of the most alike writer in that unit, or else the unit's.
    pub cluster: usize,
    /// The study's most alike writers, nearest first.
    pub nearest: Vec<Arc<str>>,
}

/// Where a new writer belongs.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The writer.
    pub writer: Arc<str>,
    /// On the map from the characters, if they wrote a class that it knows.
    pub by_characters: Option<Spot>,
    /// On the map from the text, if they wrote more than a dot or a dash.
    pub by_text: Option<Spot>,
    /// The numbers of the prototypes that match any of their characters best.
    pub styles: Vec<usize>,
    /// Their style vector, with NaN for the classes that they did not write; empty without a spot by characters.
    pub style_vector: Vec<f32>,
}

impl Placement {
    /// The place by characters if there is one, or else by text.
    pub fn spot(&self) -> Option<&Spot> {
        self.by_characters.as_ref().or(self.by_text.as_ref())
    }
}

/// The place by characters, or else by text, comes first and flat; then both in full.
impl Serialize for Placement {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let spot = self.spot();
        let line = serde_json::json!({
            "writer": self.writer,
            "row": spot.map(|spot| spot.row),
            "column": spot.map(|spot| spot.column),
            "nearest": spot.map_or(&[][..], |spot| &spot.nearest),
            "characters": self.by_characters,
            "text": self.by_text,
        });
        line.serialize(serializer)
    }
}

impl Model {
    /// Checks a model from a file, so that no use of it can panic.
    pub fn check(&self) -> Result<(), String> {
        self.alphabet.iter().try_for_each(Alphabet::check)?;
        let fits = |chart: &Option<Chart>, components: Option<usize>| {
            chart.as_ref().is_none_or(
                |Chart { map, cluster_of_unit, writers, vectors, cluster_of_writer, adjustment }| {
                    [map.codebook().columns(), vectors.columns()].map(Some) == [components; 2]
                        && cluster_of_unit.len() == map.lattice().units()
                        && cluster_of_unit
                            .iter()
                            .chain(cluster_of_writer)
                            .all(|&cluster| cluster < cluster_of_unit.len() + writers.len())
                        && adjustment.iter().all(|adjustment| adjustment.fits(vectors))
                        && (1..=vectors.rows()).last() == Some(writers.len())
                },
            )
        };
        let numbered =
            |styles: &Styles| styles.shared.iter().all(|&at| at < styles.classes.values().map(Vec::len).sum());
        let whole = self.characters.iter().all(numbered)
            && self.cutter.iter().all(Cutter::is_whole)
            && fits(&self.character_map, self.characters.as_ref().map(|styles| styles.shared.len()))
            && fits(&self.text_map, self.alphabet.as_ref().map(|_| Alphabet::CELLS));
        if whole { Ok(()) } else { Err("its maps do not fit its prototypes or its alphabet".into()) }
    }
}

impl Study {
    /// What [`Model::place`] needs.
    pub fn model(&self) -> Model {
        let [character_map, text_map] = self.maps().map(|map| map.map(Chart::new));
        let alphabet = self.text.as_ref().map(|text| text.analysis.alphabet.clone());
        Model {
            characters: self.characters.as_ref().map(Styles::new),
            cutter: self.letters.as_ref().map(|letters| letters.cutter.clone()),
            alphabet,
            character_map,
            text_map,
        }
    }
}

impl Model {
    /// What [`expected_styles`](Self::expected_styles) needs, if there is a map by characters.
    pub fn predictor(&self) -> Option<StylePredictor> {
        self.character_map.as_ref().map(|chart| StylePredictor::new(&chart.vectors))
    }

    /// For each class that a placed writer did not write, the prototype that they most likely use.
    pub fn expected_styles(&self, placement: &Placement, predictor: &StylePredictor) -> Vec<usize> {
        let Some(styles) = &self.characters else { return Vec::new() };
        let class_of: Vec<usize> =
            styles.classes.values().enumerate().flat_map(|(class, shapes)| vec![class; shapes.len()]).collect();
        let components =
            styles.shared.iter().zip(predictor.complete(&placement.style_vector)).zip(&placement.style_vector);
        let unwritten: Vec<(&usize, f32)> =
            components.filter(|(_, known)| known.is_nan()).map(|(expected, _)| expected).collect();
        let classes = unwritten.chunk_by(|a, b| class_of[*a.0] == class_of[*b.0]);
        classes
            .filter_map(|class| class.iter().max_by(|a, b| a.1.total_cmp(&b.1)))
            .map(|&(&prototype, _)| prototype)
            .collect()
    }

    /// Puts each writer on the maps, from whatever classes and words they wrote.
    ///
    /// Fails if no writer can be placed.
    pub fn place<'a>(&self, samples: impl Samples<'a>) -> Result<Vec<Placement>> {
        let samples = samples.listed();
        let unplaced = |writer| Placement {
            writer,
            by_characters: None,
            by_text: None,
            styles: Vec::new(),
            style_vector: Vec::new(),
        };
        let mut placements: BTreeMap<Arc<str>, Placement> =
            samples.iter().map(|sample| (sample.writer.clone(), unplaced(sample.writer.clone()))).collect();
        if let (Some(styles), Some(chart)) = (&self.characters, &self.character_map) {
            let letters =
                self.cutter.as_ref().map(|cutter| WriterLetters::all(&samples, cutter, &Silent)).transpose()?;
            let forms = letters.iter().flatten().flat_map(|(_, forms)| forms);
            let found = styles.vectors(&Vec::from_iter(samples.iter().copied().chain(forms)));
            let vectors = found.similarities.select_columns(&styles.shared);
            for (row, spot) in chart.spots(&vectors).into_iter().enumerate() {
                if let (Some(placement), true) = (placements.get_mut(&found.writers[row]), is_known(vectors.row(row))) {
                    placement.by_characters = Some(spot);
                    placement.styles = (0..found.usage.columns()).filter(|&at| found.usage[(row, at)] > 0.0).collect();
                    placement.style_vector = vectors.row(row).to_vec();
                }
            }
        }
        if let (Some(alphabet), Some(chart)) = (&self.alphabet, &self.text_map) {
            let texts: Vec<_> =
                grouped(samples.iter().filter(|sample| sample.kind == Kind::Text).map(|&text| (&text.writer, text)))
                    .into_iter()
                    .collect();
            let vector = |(writer, samples): &(_, Vec<_>)| {
                let histogram = alphabet.histogram(samples);
                (histogram.counts.iter().sum::<u32>() >= FEWEST_STROKES).then(|| (*writer, histogram.style_vector()))
            };
            let (writers, vectors): (Vec<&Arc<str>>, Vec<_>) = texts.par_iter().filter_map(vector).unzip();
            for (writer, spot) in writers.into_iter().zip(chart.spots(&Matrix::from_rows(Alphabet::CELLS, vectors))) {
                placements.entry(Arc::clone(writer)).and_modify(|placement| placement.by_text = Some(spot));
            }
        }
        if placements.values().all(|placement| placement.spot().is_none()) {
            return Err(Error::TooLittleData(match (&self.character_map, &self.text_map) {
                (None, None) => "the study has no map to place writers on; its report says why".into(),
                (Some(_), None) => {
                    "no writer can be placed: the map needs labelled characters of the study's classes".into()
                }
                (None, Some(_)) => Message::new("no writer can be placed: the map needs a word or more of text")
                    .remedy(Setting::Kind, "text", "to take the ink as such"),
                (Some(_), Some(_)) => {
                    "no writer can be placed: the maps need a word, or labelled characters of the study's classes"
                        .into()
                }
            }));
        }
        Ok(placements.into_values().collect())
    }
}

impl Styles {
    fn new(study: &CharacterStudy) -> Self {
        let classes = study.classes.iter().map(|class| (class.label.clone(), class.shapes()));
        Self { classes: classes.collect(), similarity: study.similarity, shared: study.shared.clone() }
    }

    fn vectors(&self, samples: &[&Sample]) -> StyleVectors {
        let targets: Vec<Targets> = self.classes.values().map(|shapes| Targets::new(shapes.clone())).collect();
        StyleVectors::new(&ClassScores::all(
            samples,
            &Vec::from_iter(self.classes.keys().zip(&targets)),
            &self.similarity,
        ))
    }
}

impl Chart {
    fn new(map: &WriterMap) -> Self {
        Self {
            map: map.map.clone(),
            cluster_of_unit: map.cluster_of_unit.clone(),
            cluster_of_writer: map.structure.of_writer.clone(),
            adjustment: map.adjustment.clone(),
            writers: map.writers.clone(),
            vectors: map.vectors.clone(),
        }
    }

    fn spots(&self, vectors: &Matrix) -> Vec<Spot> {
        let vectors = &mut vectors.clone();
        self.adjustment.iter().for_each(|adjustment| adjustment.take_out_of_new(vectors, &self.vectors));
        let units = self.map.winners(&self.vectors);
        let spot = |(unit, alike): (usize, [usize; NEAREST])| {
            let (row, column) = self.map.lattice().cell(unit);
            let nearest = alike.iter().take(self.writers.len()).map(|&other| self.writers[other].clone()).collect();
            let neighbour = alike.iter().find(|&&other| units[other] == unit);
            let cluster =
                neighbour.and_then(|&other| self.cluster_of_writer.get(other)).unwrap_or(&self.cluster_of_unit[unit]);
            Spot { row, column, cluster: cluster + 1, nearest }
        };
        self.map.winners(vectors).into_iter().zip(most_alike(vectors, &self.vectors)).map(spot).collect()
    }
}
