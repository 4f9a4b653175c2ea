//! A page that draws some of the ink of a corpus.

use askama::Template;
use inkstyle_core::base::{counted, spread};
use inkstyle_core::ink::{Corpus, Inventory, Kind, Sample};

use crate::draw::{Polyline, handwriting, polylines};

const MOST_WRITERS: usize = 100;
const MOST_CHARACTERS: usize = 20;
const MOST_TEXTS: usize = 5;
const MOST_POINTS: usize = 20_000;

#[derive(Template)]
#[template(path = "sheet.html")]
struct Sheet {
    summary: String,
    writers: Vec<Writer>,
}

struct Writer {
    name: String,
    details: String,
    tiles: Vec<Tile>,
}

struct Tile {
    figure: String,
    label: String,
    place: String,
}

/// Samples spread evenly over the writers and over each writer's ink, as they were read.
pub fn page(corpus: &Corpus) -> String {
    let everyone: Vec<_> = corpus.by_writer(|_| true).into_iter().collect();
    let writer = |(name, samples): &(&std::sync::Arc<str>, Vec<&Sample>)| {
        let (characters, texts): (Vec<&Sample>, Vec<_>) = samples.iter().partition(|s| s.kind == Kind::Character);
        let attributes = corpus.attributes.get(*name).into_iter().flatten();
        let attributes: String = attributes.map(|(name, value)| format!(" · {name}: {value}")).collect();
        Writer {
            name: name.to_string(),
            details: amounts(Inventory::of_samples(samples.iter().copied())) + &attributes,
            tiles: [spread(&characters, MOST_CHARACTERS), spread(&texts, MOST_TEXTS)]
                .concat()
                .iter()
                .map(|s| tile(s))
                .collect(),
        }
    };
    let writers: Vec<_> = spread(&everyone, MOST_WRITERS).iter().map(writer).collect();
    let drawn = counted(writers.iter().map(|writer| writer.tiles.len()).sum(), "sample");
    let [all, shown] = [everyone.len(), writers.len()].map(|count| counted(count, "writer"));
    let summary = format!("{} by {all}. This page draws {drawn} by {shown}.", amounts(Inventory::of(corpus)));
    Sheet { summary, writers }.to_string()
}

fn amounts(counts: Inventory) -> String {
    format!("{} and {}", counted(counts.characters, "character"), counted(counts.texts, "text"))
}

fn tile(sample: &Sample) -> Tile {
    let points: usize = sample.ink.strokes.iter().map(|stroke| stroke.points.len()).sum();
    let thinned = |stroke: Polyline| stroke.into_iter().step_by(points.div_ceil(MOST_POINTS)).collect();
    let strokes: Vec<Polyline> = polylines(sample).into_iter().take(MOST_POINTS).map(thinned).collect();
    let size = match sample.kind {
        Kind::Character => [72.0, 56.0],
        Kind::Text if strokes.len() > 60 => [720.0, 320.0],
        Kind::Text => [480.0, 72.0],
    };
    let label = sample.label.as_deref().unwrap_or("no label");
    let place = format!("{} ({})", sample.id, sample.origin);
    Tile {
        figure: handwriting(&strokes, &[], size, &place).to_string(),
        label: label.chars().take(80).collect(),
        place,
    }
}
