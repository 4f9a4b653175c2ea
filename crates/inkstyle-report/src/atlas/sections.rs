//! The parts of the page that show without a script.

use askama::Template;
use inkstyle_core::allographs::{Correlation, Related};
use inkstyle_core::study::{CharacterStudy, Marker, Structure, Study, TextStudy, WriterMap};

use super::{counted, findings, percent};
use crate::draw::{Glyph, Svg, category};
use crate::figures::strokes::Drawn;
use crate::figures::{maps, strokes, styles, tree};

const PLANES: usize = 48;
const PAIRS: usize = 12;
const MARKERS: usize = 8;
const TOP_STROKE_WRITERS: usize = 100;

/// A prototype or a stroke, with a caption.
#[derive(Template)]
#[template(path = "atlas/tile.html")]
pub(super) struct Tile {
    prototype: Option<usize>,
    pub figure: Svg,
    name: String,
    note: String,
}

impl Tile {
    fn of_prototype(part: &CharacterStudy, number: usize, note: String) -> Self {
        let class = part.class_of[number];
        let prototype = &part.classes[class].prototypes[number - part.class_of.partition_point(|&other| other < class)];
        Self {
            prototype: Some(number),
            figure: Glyph::new(&prototype.example.shape).figure(60.0, ""),
            name: prototype.name.clone(),
            note,
        }
    }
}

pub(super) struct Cluster {
    pub colour: &'static str,
    pub writers: usize,
    pub stability: f64,
    pub stable: bool,
    pub markers: Vec<Tile>,
}

/// A map of writers, its clusters and its tests.
#[derive(Template)]
#[template(path = "atlas/map.html")]
pub(super) struct MapSection<'a> {
    study: &'a Study,
    map: &'a WriterMap,
    pub basis: &'static str,
    u_matrix: Svg,
    writers: Svg,
    pub clusters: Vec<Cluster>,
}

impl<'a> MapSection<'a> {
    fn new(study: &'a Study, map: &'a WriterMap, basis: &'static str, tile: impl Fn(&Marker) -> Tile) -> Self {
        let cluster = |number: usize| Cluster {
            colour: category(number),
            writers: map.members(number).len(),
            stability: map.structure.stability[number],
            stable: map.structure.stability[number] >= Structure::STABLE,
            markers: map.cluster_markers[number].iter().take(MARKERS).map(&tile).collect(),
        };
        let clusters = (0..map.clusters.count).filter(|_| map.clusters.count > 1).map(cluster).collect();
        Self { study, map, basis, u_matrix: maps::u_matrix(map), writers: maps::writers(study, map, basis), clusters }
    }
}

pub(super) struct Pair {
    pub tiles: [Tile; 2],
    pub correlation: Correlation,
}

pub(super) struct Planes {
    pub figure: Svg,
    pub ranges: Svg,
    pub shown: usize,
    pub wide: usize,
}

#[derive(Template)]
#[template(path = "atlas/characters.html")]
pub(super) struct CharacterSection<'a> {
    part: &'a CharacterStudy,
    pub map: Option<MapSection<'a>>,
    planes: Option<Planes>,
    pairs: [(&'static str, Vec<Pair>); 2],
    classes: Vec<Vec<Tile>>,
}

impl<'a> CharacterSection<'a> {
    pub fn new(study: &'a Study, part: &'a CharacterStudy) -> Self {
        let marker = |marker: &Marker| {
            Tile::of_prototype(
                part,
                part.shared[marker.component],
                format!("{:.2} | {:.2}", marker.inside, marker.outside),
            )
        };
        let planes = |map| Planes {
            figure: styles::planes(part, map, PLANES),
            ranges: styles::ranges(part, map),
            shown: styles::planes_shown(part, map, PLANES),
            wide: part.components_by_range().1,
        };
        let mut classes: Vec<Vec<Tile>> = part.classes.iter().map(|_| Vec::new()).collect();
        for (number, &class) in part.class_of.iter().enumerate() {
            classes[class].push(Tile::of_prototype(part, number, percent(part.adoption(number))));
        }
        Self {
            part,
            map: part.map.as_ref().map(|map| MapSection::new(study, map, "characters", marker)),
            planes: part.map.as_ref().map(planes),
            pairs: [
                ("Styles that go together", strongest(part, |related| &related.together)),
                ("Styles that exclude each other", strongest(part, |related| &related.exclusive)),
            ],
            classes,
        }
    }
}

/// The strongest pairs, with each class in one pair at most so that a few classes do not fill the list.
fn strongest(part: &CharacterStudy, side: fn(&Related) -> &Vec<Correlation>) -> Vec<Pair> {
    let mut all: Vec<_> = part
        .related
        .iter()
        .enumerate()
        .flat_map(|(one, related)| side(related).iter().map(move |found| (one, *found)))
        .collect();
    all.sort_by(|a, b| b.1.r.abs().total_cmp(&a.1.r.abs()));
    let mut taken = vec![false; part.classes.len()];
    all.retain(|(one, found)| {
        let classes = [*one, found.other].map(|number| part.class_of[number]);
        let fresh = classes.iter().all(|&class| !taken[class]);
        classes.iter().for_each(|&class| taken[class] |= fresh);
        fresh
    });
    let pair = |(one, correlation): (usize, Correlation)| Pair {
        tiles: [one, correlation.other].map(|number| Tile::of_prototype(part, number, String::new())),
        correlation,
    };
    all.into_iter().take(PAIRS).map(pair).collect()
}

#[derive(Template)]
#[template(path = "atlas/text.html")]
pub(super) struct TextSection<'a> {
    part: &'a TextStudy,
    segmentation: Svg,
    alphabet: Svg,
    /// The top strokes and the tree.
    halves: Option<[Svg; 2]>,
    pub map: Option<MapSection<'a>>,
}

impl<'a> TextSection<'a> {
    pub fn new(study: &'a Study, part: &'a TextStudy) -> Self {
        let (analysis, cells) = (&part.analysis, Drawn::all(&part.analysis.alphabet));
        let marker = |marker: &Marker| Tile {
            prototype: None,
            figure: cells[marker.component].figure(),
            name: String::new(),
            // The vectors hold the roots of the shares.
            note: format!("{} | {}", percent(marker.inside.powi(2)), percent(marker.outside.powi(2))),
        };
        let halves = || [strokes::top_strokes(study, analysis, TOP_STROKE_WRITERS), tree::dendrogram(study, analysis)];
        Self {
            part,
            segmentation: strokes::segmentation(&analysis.example),
            alphabet: strokes::alphabet(&analysis.alphabet),
            halves: (!analysis.test.writers.is_empty()).then(halves),
            map: part.map.as_ref().map(|map| MapSection::new(study, map, "text", marker)),
        }
    }
}
