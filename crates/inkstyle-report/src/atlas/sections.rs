//! The parts of the page that show without a script.

use askama::Template;
use inkstyle_core::allographs::{Correlation, Flaw, SetAside};
use inkstyle_core::base::spread;
use inkstyle_core::study::{CharacterStudy, Grouping, Marker, Structure, Study, TextStudy, WriterMap};

use super::{counted, findings, percent};
use crate::draw::{Glyph, Svg, category};
use crate::figures::strokes::Drawn;
use crate::figures::{maps, strokes, styles, tree};
use crate::links;

const PLANES: usize = 48;
const PAIRS: usize = 12;
const MARKERS: usize = 8;
const TOP_STROKE_WRITERS: usize = 100;
/// So many writers' strokes fit on a printed page.
const WRITERS_A_FIGURE: usize = 4;
/// The samples drawn for each reason to set one aside.
const SET_ASIDE: usize = 150;

/// A prototype or a stroke, with a caption.
#[derive(Template)]
#[template(path = "atlas/tile.html")]
pub(super) struct Tile {
    link: Option<String>,
    pub figure: Svg,
    name: String,
    note: String,
}

impl Tile {
    fn of_prototype(part: &CharacterStudy, number: usize, note: String) -> Self {
        let class = part.class_of[number];
        let prototype = &part.classes[class].prototypes[number - part.class_of.partition_point(|&other| other < class)];
        Self {
            link: Some(links::prototype(prototype)),
            figure: Glyph::new(&prototype.example.shape).figure(60.0, ""),
            name: prototype.name.clone(),
            note,
        }
    }
}

/// One of the main axes: for each fifth of the writers along it, some of their forms.
pub(super) struct Axis {
    pub share: f64,
    pub series: Vec<Vec<Option<Tile>>>,
}

pub(super) struct Cluster {
    pub link: String,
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
    pub axes: Vec<Axis>,
}

impl<'a> MapSection<'a> {
    fn new(
        study: &'a Study,
        map: &'a WriterMap,
        basis: &'static str,
        tile: impl Fn(usize) -> Tile,
        amount: fn(f32) -> String,
    ) -> Self {
        let marker = |marker: &Marker| Tile {
            note: format!("{} | {}", amount(marker.inside), amount(marker.outside)),
            ..tile(marker.component)
        };
        let axes = map
            .axes
            .iter()
            .filter(|axis| !axis.series.is_empty())
            .map(|axis| Axis {
                share: axis.share,
                series: axis
                    .series
                    .iter()
                    .map(|series| series.iter().map(|component| component.map(&tile)).collect())
                    .collect(),
            })
            .collect();
        let cluster = |number: usize| Cluster {
            link: links::cluster(basis, number),
            colour: category(number),
            writers: map.members(number).len(),
            stability: map.structure.stability[number],
            stable: map.structure.stability[number] >= Structure::RECURRING,
            markers: map.cluster_markers[number].iter().take(MARKERS).map(marker).collect(),
        };
        let clusters = (0..map.structure.count()).filter(|_| map.structure.count() > 1).map(cluster).collect();
        Self {
            study,
            map,
            basis,
            u_matrix: maps::u_matrix(map),
            writers: maps::writers(study, map, basis),
            clusters,
            axes,
        }
    }

    /// Whether the finding is the clusters, and not the axes.
    pub fn has_groups(&self) -> bool {
        self.map.structure.grouping() != Grouping::Continuum
    }
}

pub(super) struct Pair {
    pub tiles: [Tile; 2],
    pub counts: String,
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
    /// For each reason, its heading and some of the samples.
    set_aside: Vec<(String, Vec<Tile>)>,
}

impl<'a> CharacterSection<'a> {
    pub fn new(study: &'a Study, part: &'a CharacterStudy) -> Self {
        let component = |component: usize| Tile::of_prototype(part, part.shared[component], String::new());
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
            map: part.map.as_ref().map(|map| {
                MapSection::new(study, map, "characters", component, |similarity| format!("{similarity:.2}"))
            }),
            planes: part.map.as_ref().map(planes),
            pairs: [
                ("Styles that go together", strongest(part, &part.correlations.together)),
                ("Styles that exclude each other", strongest(part, &part.correlations.apart)),
            ],
            classes,
            set_aside: set_aside(&part.set_aside),
        }
    }
}

fn set_aside(samples: &[SetAside]) -> Vec<(String, Vec<Tile>)> {
    let (fragments, others): (Vec<&SetAside>, _) = samples.iter().partition(|sample| sample.flaw == Flaw::Fragment);
    let tile = |SetAside { label, example, flaw, .. }: &SetAside| Tile {
        link: None,
        figure: Glyph::new(&example.shape).figure(48.0, &example.id),
        name: label.to_string(),
        note: if let Flaw::OtherClass(other) = flaw { format!("like {other}") } else { String::new() },
    };
    let section = |(reason, samples): (&str, Vec<&SetAside>)| {
        let shown = if samples.len() > SET_ASIDE { format!(", of which {SET_ASIDE} are drawn") } else { String::new() };
        (
            format!("{reason}: {}{shown}", counted(samples.len(), "sample")),
            spread(&samples, SET_ASIDE).into_iter().map(tile).collect(),
        )
    };
    [("Fragments", fragments), ("Another class", others)]
        .into_iter()
        .filter(|(_, samples)| !samples.is_empty())
        .map(section)
        .collect()
}

/// The strongest pairs, with each class in one pair at most so that a few classes do not fill the list.
fn strongest(part: &CharacterStudy, pairs: &[Correlation]) -> Vec<Pair> {
    let mut taken = vec![false; part.classes.len()];
    let is_fresh = |pair: &&Correlation| {
        let classes = pair.styles.map(|number| part.class_of[number]);
        let fresh = classes.iter().all(|&class| !taken[class]);
        classes.iter().for_each(|&class| taken[class] |= fresh);
        fresh
    };
    let drawn = |pair: &Correlation| Pair {
        tiles: pair.styles.map(|number| Tile::of_prototype(part, number, String::new())),
        counts: findings::in_counts(
            pair,
            pair.styles.map(|number| format!("this {}", part.classes[part.class_of[number]].label)),
        ),
    };
    pairs.iter().filter(is_fresh).take(PAIRS).map(drawn).collect()
}

#[derive(Template)]
#[template(path = "atlas/text.html")]
pub(super) struct TextSection<'a> {
    part: &'a TextStudy,
    segmentation: Svg,
    alphabet: Svg,
    has_letters: bool,
    /// The top strokes and the tree.
    halves: Option<(Vec<Svg>, Svg)>,
    pub map: Option<MapSection<'a>>,
}

impl<'a> TextSection<'a> {
    pub fn new(study: &'a Study, part: &'a TextStudy) -> Self {
        let (analysis, cells) = (&part.analysis, Drawn::all(&part.analysis.alphabet));
        let stroke =
            |cell: usize| Tile { link: None, figure: cells[cell].figure(), name: String::new(), note: String::new() };
        // The vectors hold the roots of the shares.
        let share = |root: f32| percent(root.max(0.0).powi(2));
        let firsts = (0..analysis.test.writers.len().min(TOP_STROKE_WRITERS)).step_by(WRITERS_A_FIGURE);
        let top_strokes = firsts.map(|first| strokes::top_strokes(study, analysis, first..first + WRITERS_A_FIGURE));
        let halves = || (top_strokes.collect(), tree::dendrogram(study, analysis));
        Self {
            part,
            segmentation: strokes::segmentation(&analysis.example),
            alphabet: strokes::alphabet(&analysis.alphabet),
            has_letters: study.letters.is_some(),
            halves: (!analysis.test.writers.is_empty()).then(halves),
            map: part.map.as_ref().map(|map| MapSection::new(study, map, "text", stroke, share)),
        }
    }
}
