//! What the page's script shows on demand. `assets/atlas/types.d.ts` describes it.

use inkstyle::allographs::{Correlation, Offer};
use inkstyle::ink::Shape;
use inkstyle::study::{CharacterStudy, Marker, Study, TextStudy, WriterMap};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::draw::{Glyph, Ramp, category, handwriting, polylines};
use crate::figures::sheet::Sheet;
use crate::figures::strokes::Drawn;

/// Of the writers' own characters and words, at most this many go into the page; that keeps it under 25 MB.
const MOST_GLYPHS: usize = 60_000;
const MOST_WORDS: usize = 3000;
const COLOURS: usize = 12;

fn glyph(shape: &Shape) -> String {
    Glyph::new(shape).0.concat()
}

fn rounded(value: impl Into<f64>) -> f64 {
    (value.into() * 1000.0).round() / 1000.0
}

pub(super) fn json(study: &Study) -> String {
    let [by_characters, by_text] = study.maps();
    let writer = |(id, counts): (&std::sync::Arc<str>, &[usize; 2])| json!({"id": id, "counts": counts, "attributes": study.attributes.get(id)});
    let data = json!({
        "colours": (0..COLOURS).map(category).collect::<Vec<_>>(),
        "ramp": (0..Ramp::STEPS).map(Ramp::colour).collect::<Vec<_>>(),
        "writers": study.census.writers.iter().zip(&study.census.counts).map(writer).collect::<Vec<_>>(),
        "traits": study.traits,
        "maps": {
            "characters": by_characters.zip(study.characters.as_ref()).map(|(found, part)| map(study, found, |at| part.shared[at])),
            "text": by_text.map(|found| map(study, found, |cell| cell)),
        },
        "characters": study.characters.as_ref().map(|part| characters(study, part)),
        "text": study.text.as_ref().map(|part| text(study, part)),
    });
    data.to_string()
}

/// One entry for each of the study's writers, null for those who are not among `writers`.
fn by_writer<'a>(
    study: &Study,
    writers: impl Iterator<Item = &'a str>,
    entry: impl Fn(usize) -> Value + Sync,
) -> Vec<Value> {
    let mut rows = vec![None; study.census.writers.len()];
    writers.enumerate().for_each(|(row, writer)| rows[study.census.number(writer)] = Some(row));
    rows.into_par_iter().map(|row| row.map_or(Value::Null, &entry)).collect()
}

fn map(study: &Study, map: &WriterMap, style: impl Fn(usize) -> usize) -> Value {
    let sheet = Sheet(map.map.lattice());
    let styles = |lists: &[Vec<Marker>]| {
        lists.iter().map(|list| list.iter().map(|marker| style(marker.component)).collect()).collect::<Vec<Vec<_>>>()
    };
    let place = |row: usize| json!({"unit": map.units[row], "nearest": map.nearest[row].iter().map(|&other| study.census.number(&map.writers[other])).collect::<Vec<_>>()});
    json!({
        "columns": sheet.0.columns,
        "size": sheet.size().map(f64::round),
        "outline": sheet.outline(false),
        "centres": (0..sheet.0.units()).map(|unit| sheet.centre(unit).map(|value| value.round() as i64)).collect::<Vec<_>>(),
        "clusters": map.clusters.of_unit,
        "stability": map.structure.stability.iter().copied().map(rounded).collect::<Vec<_>>(),
        "clusterMarkers": styles(&map.cluster_markers),
        "unitMarkers": styles(&map.unit_markers),
        "places": by_writer(study, map.writers.iter().map(|id| &**id), place),
    })
}

fn characters(study: &Study, part: &CharacterStudy) -> Value {
    let prototypes = part.prototypes();
    let nearest: Vec<_> = part.scores.iter().flat_map(|class| &class.nearest).collect();
    let related =
        |found: &[Correlation]| found.iter().map(|found| json!([found.other, rounded(found.r)])).collect::<Vec<_>>();
    let plane = |number: usize| {
        let values = part.map.as_ref()?.map.codebook().column(part.shared.binary_search(&number).ok()?);
        let ramp = Ramp::over(values.clone());
        let steps: String = values.map(|value| char::from(b'a' + ramp.step(value) as u8)).collect();
        Some(json!({"steps": steps, "low": rounded(ramp.low.max(0.0)), "high": rounded(ramp.high)}))
    };
    let prototype = |number: usize| {
        let (prototype, example) = (prototypes[number], &prototypes[number].example);
        json!({
            "name": prototype.name,
            "id": example.id,
            "class": part.class_of[number],
            "glyph": glyph(&example.shape),
            "writer": study.census.number(&example.writer),
            "samples": prototype.samples,
            "adoption": rounded(part.adoption(number)),
            "foundBy": prototype.found_by.iter().map(|algorithm| algorithm.name()).collect::<Vec<_>>(),
            "plane": plane(number),
            "nearest": nearest[number].iter().map(|near| json!([study.census.number(&near.writer), glyph(&near.shape)])).collect::<Vec<_>>(),
            "together": related(&part.related[number].together),
            "exclusive": related(&part.related[number].exclusive),
        })
    };
    let class = |at: usize| json!({"label": part.classes[at].label, "offers": part.classes[at].offers.iter().map(offer).collect::<Vec<_>>()});
    let stride = part.scores.iter().map(|class| class.writers.len()).sum::<usize>().div_ceil(MOST_GLYPHS).max(1);
    let hand = |row: usize| {
        let own = part.scores.iter().enumerate().filter_map(|(class, scores)| {
            Some((class, &scores.typical[scores.writers.binary_search(&part.styles.writers[row]).ok()?].0))
        });
        json!({"alphabet": own.step_by(stride).map(|(class, shape)| json!([class, glyph(shape)])).collect::<Vec<_>>(), "habits": part.habits(row)})
    };
    json!({
        "classes": (0..part.classes.len()).into_par_iter().map(class).collect::<Vec<_>>(),
        "prototypes": (0..prototypes.len()).into_par_iter().map(prototype).collect::<Vec<_>>(),
        "hands": by_writer(study, part.styles.writers.iter().map(|id| &**id), hand),
    })
}

fn offer(offer: &Offer) -> Value {
    let curves = offer.curves.iter().map(|curve| {
        let points = curve.points.iter().map(|(count, indices)| {
            json!([count, rounded(indices.davies_bouldin), indices.calinski_harabasz.min(1e6).round()])
        });
        json!({"algorithm": curve.algorithm.name(), "points": points.collect::<Vec<_>>(), "preferred": curve.preferred})
    });
    let candidates = offer.candidates.iter().map(|candidate| {
        let found_by: Vec<_> = candidate.found_by.iter().map(|algorithm| algorithm.name()).collect();
        json!({"id": candidate.example.id, "glyph": glyph(&candidate.example.shape), "foundBy": found_by, "samples": candidate.cluster_size})
    });
    json!({"strokes": offer.strokes, "samples": offer.samples, "curves": curves.collect::<Vec<_>>(), "candidates": candidates.collect::<Vec<_>>()})
}

fn text(study: &Study, TextStudy { analysis, words, .. }: &TextStudy) -> Value {
    let (test, each) = (&analysis.test, (MOST_WORDS / words.len()).max(1));
    let hand = |row: usize| {
        let tested = test.writers.binary_search(&row).ok();
        let halves = analysis.writers[row]
            .halves
            .iter()
            .flatten()
            .map(|half| json!({"name": half.name, "top": half.histogram.top()}));
        json!({
            "words": words[row].iter().take(each).map(|word| handwriting(&polylines(word), &[], [170.0, 52.0], "").to_string()).collect::<Vec<_>>(),
            "halves": halves.collect::<Vec<_>>(),
            "paired": tested.map(|at| test.paired[at]),
            "named": tested.map(|at| study.census.number(&analysis.writers[test.named[at]].id)),
        })
    };
    json!({
        "strokes": Drawn::all(&analysis.alphabet).iter().map(|cell| cell.figure().to_string()).collect::<Vec<_>>(),
        "hands": by_writer(study, analysis.writers.iter().map(|writer| &*writer.id), hand),
    })
}
