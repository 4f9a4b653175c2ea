//! A page that draws the ink of a corpus.

use std::sync::Arc;

use askama::Template;
use inkstyle_core::base::{counted, grouped, spread};
use inkstyle_core::ink::{Corpus, Inventory, Kind, Sample};
use rayon::prelude::*;

use crate::draw::legible;

const MOST_WRITERS: usize = 200;
/// What a writer's sittings and tasks share among them, though each gets at least one.
const CHARACTERS_A_WRITER: usize = 20;
const TEXTS_A_WRITER: usize = 8;
/// Pixels.
const WIDEST: f64 = 1000.0;

#[derive(Template)]
#[template(path = "sheet.html")]
struct Sheet<'a> {
    corpus: &'a Corpus,
    summary: String,
    writers: Vec<Writer<'a>>,
    undrawn: Vec<&'a str>,
}

struct Writer<'a> {
    name: &'a Arc<str>,
    details: String,
    tiles: Vec<Tile>,
}

struct Tile {
    figure: String,
    label: String,
    /// Its sitting and task, or its file.
    caption: String,
    place: String,
}

/// The ink as it was read: `all` of it, or some of each writer's sittings and tasks.
pub fn page(corpus: &Corpus, all: bool) -> String {
    let everyone: Vec<_> = corpus.by_writer(|_| true).into_iter().collect();
    let drawn = spread(&Vec::from_iter(0..everyone.len()), if all { usize::MAX } else { MOST_WRITERS });
    let writer = |&turn: &usize| {
        let (name, samples) = &everyone[turn];
        let attributes = corpus.attributes.get(*name).into_iter().flatten();
        let attributes: String = attributes.map(|(name, value)| format!(" · {name}: {value}")).collect();
        let has_files = samples.iter().any(|sample| sample.origin.file != samples[0].origin.file);
        let chosen = if all { samples.clone() } else { some_of_each_part(samples, turn) };
        Writer {
            name,
            details: amounts(Inventory::of_samples(samples.iter().copied())) + &attributes,
            tiles: chosen.into_iter().map(|sample| tile(sample, has_files)).collect(),
        }
    };
    let writers: Vec<Writer<'_>> = drawn.par_iter().map(writer).collect();
    let undrawn =
        (0..everyone.len()).filter(|at| drawn.binary_search(at).is_err()).map(|at| &**everyone[at].0).collect();
    let extent = match writers.iter().map(|writer| writer.tiles.len()).sum() {
        tiles if tiles == corpus.samples.len() => "all of it".into(),
        tiles => format!(
            "{} by {}, from each sitting and task; --all draws everything",
            counted(tiles, "sample"),
            counted(writers.len(), "writer")
        ),
    };
    let summary = format!(
        "{} by {}. This page draws {extent}.",
        amounts(Inventory::of(corpus)),
        counted(everyone.len(), "writer")
    );
    Sheet { corpus, summary, writers, undrawn }.to_string()
}

/// Some samples of each sitting and task. The choice shifts with the writer's `turn`, so that no place in the order of
/// writing is left out for everyone.
fn some_of_each_part<'a>(samples: &[&'a Sample], turn: usize) -> Vec<&'a Sample> {
    let parts = grouped(samples.iter().map(|&sample| ((sample.kind, &sample.session, &sample.task), sample)));
    let some = |((kind, ..), own): (&(Kind, _, _), &Vec<&'a Sample>)| {
        let share = if *kind == Kind::Character { CHARACTERS_A_WRITER } else { TEXTS_A_WRITER };
        let count = share.div_ceil(parts.len()).min(own.len());
        let mut places: Vec<usize> = (0..count).map(|at| (at * own.len() / count + turn) % own.len()).collect();
        places.sort_unstable();
        Vec::from_iter(places.into_iter().map(|at| own[at]))
    };
    parts.iter().flat_map(some).collect()
}

fn amounts(counts: Inventory) -> String {
    format!("{} and {}", counted(counts.characters, "character"), counted(counts.texts, "text"))
}

fn tile(sample: &Sample, has_files: bool) -> Tile {
    let place = format!("{} ({})", sample.id, sample.origin.without_root());
    let fields = [("sitting", &sample.session), ("task", &sample.task)];
    let mut caption: Vec<_> =
        fields.iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?))).collect();
    if caption.is_empty() && has_files && sample.kind == Kind::Text {
        caption.extend(sample.origin.file.rsplit(std::path::is_separator).next().map(String::from));
    }
    Tile {
        figure: legible(sample, WIDEST, &place).to_string(),
        label: sample.label.as_deref().unwrap_or("no label").chars().take(80).collect(),
        caption: caption.join(" · "),
        place,
    }
}
