//! What the page's script shows on demand. The types here are those of `assets/atlas/types.d.ts`, which explains
//! their fields. Writers, prototypes, classes and units are given by their numbers.

use std::sync::Arc;

use inkstyle_core::allographs::{self, Algorithm, Correlation, Example};
use inkstyle_core::base::grouped;
use inkstyle_core::ink::{Attributes, Shape};
use inkstyle_core::study::{self, CharacterStudy, Marker, Study, TextStudy, Trait};
use rayon::prelude::*;
use serde::Serialize;

use super::replays::{Movement, Scales};
use crate::draw::{Glyph, Ramp, category, handwriting, polylines};
use crate::figures::names::ShortIds;
use crate::figures::sheet::Sheet;
use crate::figures::strokes::Drawn;

/// Of the writers' own characters and words, at most this many go into the page; that keeps it under 25 MB.
const MOST_GLYPHS: usize = 60_000;
const MOST_WORDS: usize = 3000;
/// The pairs that a style's view shows, each way.
const MOST_PAIRS: usize = 6;
/// The characters of a writer's id that fit under a sample.
const SHORT_ID: usize = 9;
/// The categories that have a colour of their own.
const COLOURS: usize = 12;
/// Calinski-Harabasz is infinite for clusters without spread, and JSON has no such number.
const LARGEST_INDEX: f64 = 1e6;

#[derive(Serialize)]
pub(super) struct Atlas<'a> {
    colours: Vec<&'static str>,
    ramp: Vec<String>,
    writers: Vec<Writer<'a>>,
    traits: &'a [Trait],
    scales: Scales,
    maps: Maps,
    characters: Option<Characters<'a>>,
    text: Option<Text<'a>>,
}

#[derive(Serialize)]
struct Writer<'a> {
    id: &'a Arc<str>,
    short: String,
    joined: Option<f64>,
    movements: Vec<Movement>,
    counts: &'a [usize; 2],
    attributes: Option<&'a Attributes>,
}

#[derive(Serialize)]
struct Maps {
    characters: Option<WriterMap>,
    text: Option<WriterMap>,
}

impl<'a> Atlas<'a> {
    pub fn of(study: &'a Study) -> Self {
        let ids = ShortIds::of(&study.census.writers);
        let (scales, replays) =
            (Scales::of(&study.replays), grouped(study.replays.iter().map(|replay| (&replay.writer, replay))));
        let writer = |(id, counts): (&'a Arc<str>, _)| Writer {
            id,
            movements: replays.get(id).into_iter().flatten().map(|replay| Movement::of(replay, &scales)).collect(),
            short: ids.clipped(id, SHORT_ID),
            joined: study.letters.as_ref().and_then(|letters| letters.of(id)?.joined()).map(rounded),
            counts,
            attributes: study.attributes.get(id),
        };
        let by_characters =
            |part: &CharacterStudy| Some(WriterMap::of(study, part.map.as_ref()?, |at| part.shared[at]));
        let by_text = |part: &TextStudy| Some(WriterMap::of(study, part.map.as_ref()?, |cell| cell));
        let (characters, text) = (study.characters.as_ref(), study.text.as_ref());
        Self {
            colours: (0..COLOURS).map(category).collect(),
            ramp: (0..Ramp::STEPS).map(Ramp::colour).collect(),
            writers: study.census.writers.iter().zip(&study.census.counts).map(writer).collect(),
            traits: &study.traits,
            scales,
            maps: Maps { characters: characters.and_then(by_characters), text: text.and_then(by_text) },
            characters: characters.map(|part| Characters::of(study, part)),
            text: text.map(|part| Text::of(study, part)),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WriterMap {
    columns: usize,
    size: [f64; 2],
    outline: &'static str,
    centres: Vec<[i64; 2]>,
    clusters: Vec<usize>,
    stability: Vec<f64>,
    cluster_markers: Vec<Vec<usize>>,
    unit_markers: Vec<Vec<usize>>,
    places: Vec<Option<Place>>,
}

#[derive(Serialize)]
struct Place {
    unit: usize,
    cluster: usize,
    nearest: Vec<usize>,
}

impl WriterMap {
    /// `style_of` gives the prototype or the stroke that a component of the map stands for.
    fn of(study: &Study, map: &study::WriterMap, style_of: impl Fn(usize) -> usize) -> Self {
        let sheet = Sheet(map.map.lattice());
        let styles = |markers: &Vec<Marker>| markers.iter().map(|marker| style_of(marker.component)).collect();
        let place = |row: usize| Place {
            unit: map.units[row],
            cluster: map.cluster_of(row),
            nearest: map.nearest[row].iter().map(|&other| study.census.number(&map.writers[other])).collect(),
        };
        Self {
            columns: sheet.0.columns,
            size: sheet.size().map(f64::round),
            outline: sheet.outline(false),
            centres: (0..sheet.0.units()).map(|unit| sheet.centre(unit).map(|value| value.round() as i64)).collect(),
            clusters: map.cluster_of_unit.clone(),
            stability: map.structure.stability.iter().copied().map(rounded).collect(),
            cluster_markers: map.cluster_markers.iter().map(styles).collect(),
            unit_markers: map.unit_markers.iter().map(styles).collect(),
            places: for_each_writer(study, &map.writers, place),
        }
    }
}

#[derive(Serialize)]
struct Characters<'a> {
    classes: Vec<Class<'a>>,
    prototypes: Vec<Prototype<'a>>,
    hands: Vec<Option<CharacterHand>>,
}

#[derive(Serialize)]
struct Class<'a> {
    label: &'a str,
    offers: Vec<Offer<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Candidate<'a> {
    id: &'a str,
    glyph: String,
    found_by: Vec<&'static str>,
    samples: usize,
}

#[derive(Serialize)]
struct Prototype<'a> {
    #[serde(flatten)]
    candidate: Candidate<'a>,
    name: &'a str,
    class: usize,
    writer: usize,
    adoption: f64,
    plane: Option<Plane>,
    nearest: Vec<(usize, String)>,
    cut: bool,
    words: Vec<String>,
    together: Vec<(usize, String)>,
    exclusive: Vec<(usize, String)>,
}

#[derive(Serialize)]
struct Plane {
    steps: String,
    low: f64,
    high: f64,
}

#[derive(Serialize)]
struct CharacterHand {
    alphabet: Vec<(usize, String)>,
    habits: Vec<(usize, usize)>,
}

impl<'a> Characters<'a> {
    fn of(study: &Study, part: &'a CharacterStudy) -> Self {
        let class = |class: &'a allographs::ClassPrototypes| Class {
            label: &class.label,
            offers: class.offers.iter().map(Offer::of).collect(),
        };
        let nearest: Vec<_> = part.scores.iter().flat_map(|class| &class.nearest).collect();
        let prototypes = part.prototypes();
        let by_style = |pairs: &[Correlation]| {
            let mut lists = vec![Vec::new(); prototypes.len()];
            for pair in pairs.iter().flat_map(|&pair| [pair, pair.reversed()]) {
                if lists[pair.styles[0]].len() < MOST_PAIRS {
                    let names = pair.styles.map(|style| prototypes[style].name.clone());
                    lists[pair.styles[0]].push((pair.styles[1], super::findings::in_counts(&pair, names)));
                }
            }
            lists
        };
        let (together, exclusive) = (by_style(&part.correlations.together), by_style(&part.correlations.apart));
        let prototype = |(number, found): (usize, &'a allographs::Prototype)| Prototype {
            candidate: Candidate::of(&found.example, &found.found_by, found.samples),
            name: &found.name,
            class: part.class_of[number],
            writer: study.census.number(&found.example.writer),
            adoption: rounded(part.adoption(number)),
            plane: Plane::of(part, number),
            nearest: nearest[number]
                .iter()
                .map(|near| (study.census.number(&near.writer), glyph(&near.shape)))
                .collect(),
            cut: study.letters.as_ref().is_some_and(|letters| letters.is_cut[number]),
            words: study
                .letters
                .iter()
                .flat_map(|letters| &letters.in_words[number])
                .take(MOST_WORDS.div_ceil(prototypes.len()))
                .map(in_word)
                .collect(),
            together: together[number].clone(),
            exclusive: exclusive[number].clone(),
        };
        let stride = part.scores.iter().map(|class| class.writers.len()).sum::<usize>().div_ceil(MOST_GLYPHS).max(1);
        let hand = |row: usize| {
            let typical = part.scores.iter().enumerate().filter_map(|(class, scores)| {
                Some((class, &scores.typical[scores.writers.binary_search(&part.styles.writers[row]).ok()?].0))
            });
            let alphabet = typical.step_by(stride).map(|(class, shape)| (class, glyph(shape))).collect();
            CharacterHand { alphabet, habits: part.habits(row) }
        };
        Self {
            classes: part.classes.par_iter().map(class).collect(),
            prototypes: part.prototypes().into_par_iter().enumerate().map(prototype).collect(),
            hands: for_each_writer(study, &part.styles.writers, hand),
        }
    }
}

impl<'a> Candidate<'a> {
    fn of(example: &'a Example, found_by: &[Algorithm], samples: usize) -> Self {
        let found_by = found_by.iter().map(|algorithm| algorithm.name()).collect();
        Self { id: &example.id, glyph: glyph(&example.shape), found_by, samples }
    }
}

impl Plane {
    /// `None` for a prototype that is no component of a map.
    fn of(part: &CharacterStudy, prototype: usize) -> Option<Self> {
        let values = part.map.as_ref()?.map.codebook().column(part.shared.binary_search(&prototype).ok()?);
        let ramp = Ramp::over(values.clone());
        let steps = values.map(|value| char::from(b'a' + ramp.step(value) as u8)).collect();
        Some(Self { steps, low: rounded(ramp.low.max(0.0)), high: rounded(ramp.high) })
    }
}

#[derive(Serialize)]
struct Offer<'a> {
    strokes: usize,
    samples: usize,
    curves: Vec<Curve>,
    candidates: Vec<Candidate<'a>>,
}

#[derive(Serialize)]
struct Curve {
    algorithm: &'static str,
    points: Vec<(usize, f64, f64)>,
    preferred: Option<[usize; 2]>,
}

impl<'a> Offer<'a> {
    fn of(offer: &'a allographs::Offer) -> Self {
        let curves = offer.curves.iter().map(|curve| {
            let points = curve.points.iter().map(|&(clusters, indices)| {
                (clusters, rounded(indices.davies_bouldin), indices.calinski_harabasz.min(LARGEST_INDEX).round())
            });
            Curve { algorithm: curve.algorithm.name(), points: points.collect(), preferred: curve.preferred }
        });
        let candidates =
            offer.candidates.iter().map(|found| Candidate::of(&found.example, &found.found_by, found.cluster_size));
        Self {
            strokes: offer.strokes,
            samples: offer.samples,
            curves: curves.collect(),
            candidates: candidates.collect(),
        }
    }
}

#[derive(Serialize)]
struct Text<'a> {
    strokes: Vec<String>,
    columns: usize,
    parts: Vec<[usize; 3]>,
    hands: Vec<Option<TextHand<'a>>>,
}

#[derive(Serialize)]
struct TextHand<'a> {
    words: Vec<String>,
    halves: Vec<Half<'a>>,
    paired: Option<bool>,
    named: Option<usize>,
}

#[derive(Serialize)]
struct Half<'a> {
    name: &'a str,
    top: Vec<(usize, u32)>,
}

impl<'a> Text<'a> {
    fn of(study: &Study, TextStudy { analysis, words, .. }: &'a TextStudy) -> Self {
        let (test, words_a_writer) = (&analysis.test, (MOST_WORDS / words.len()).max(1));
        let drawn = |word| handwriting(&polylines(word), &[], [170.0, 52.0], "").to_string();
        let hand = |row: usize| {
            let (tested, halves) =
                (test.writers.binary_search(&row).ok(), analysis.writers[row].halves.iter().flatten());
            TextHand {
                words: words[row].iter().take(words_a_writer).map(drawn).collect(),
                halves: halves.map(|half| Half { name: &half.name, top: half.histogram.top() }).collect(),
                paired: tested.map(|at| test.paired[at]),
                named: tested.map(|at| study.census.number(&analysis.writers[test.named[at]].id)),
            }
        };
        Self {
            strokes: Drawn::all(&analysis.alphabet).iter().map(|cell| cell.figure().to_string()).collect(),
            columns: analysis.alphabet.lattice().columns,
            parts: study
                .letters
                .iter()
                .flat_map(|letters| &letters.strokes)
                .map(|link| [link.cell, link.style, link.strokes])
                .collect(),
            hands: for_each_writer(study, analysis.writers.iter().map(|writer| &writer.id), hand),
        }
    }
}

/// For each of the study's writers, the `entry` of their row among `writers`, if they have one.
fn for_each_writer<'a, T: Send>(
    study: &Study,
    writers: impl IntoIterator<Item = &'a Arc<str>>,
    entry: impl Fn(usize) -> T + Sync,
) -> Vec<Option<T>> {
    let mut rows = vec![None; study.census.writers.len()];
    writers.into_iter().enumerate().for_each(|(row, writer)| rows[study.census.number(writer)] = Some(row));
    rows.into_par_iter().map(|row| row.map(&entry)).collect()
}

fn in_word(study::LetterInWord { word, letter }: &study::LetterInWord) -> String {
    let marked = Vec::from_iter(letter.iter().map(|points| (points.as_slice(), category(1))));
    handwriting(word, &marked, [170.0, 52.0], "").to_string()
}

fn glyph(shape: &Shape) -> String {
    Glyph::new(shape).0.concat()
}

/// To three decimals, which is more than the page shows.
fn rounded(value: impl Into<f64>) -> f64 {
    (value.into() * 1000.0).round() / 1000.0
}
