//! A page that shows the ink behind an audit's findings.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use askama::Template;
use inkstyle_core::audit::{Audit, Finding};
use inkstyle_core::base::{counted, with_commas};
use inkstyle_core::ink::{Corpus, Kind, Sample, Shape};

use crate::draw::{Glyph, handwriting, polylines};

const MOST_SUSPECTS: usize = 600;
const MOST_COPIES: usize = 60;
const MOST_PEOPLE: usize = 40;
const MOST_IDS_A_PERSON: usize = 8;
const SAMPLES_AN_ID: usize = 12;
/// A text with more points than this is named, and not drawn.
const MOST_POINTS: usize = 20_000;

#[derive(Template)]
#[template(path = "audit.html")]
struct Sheet {
    summary: String,
    suspects: Section<Tile>,
    people: Section<Person>,
    copies: Section<Tile>,
}

/// The first findings of one kind.
struct Section<T> {
    shown: Vec<T>,
    most: usize,
    count: usize,
}

struct Tile {
    figure: String,
    label: String,
    /// What it looks like, or what it repeats.
    remark: String,
    id: String,
    place: String,
}

struct Person {
    reason: String,
    ids: Vec<(Arc<str>, Vec<Tile>)>,
}

impl<T> Section<T> {
    fn new(most: usize) -> Self {
        Self { shown: Vec::new(), most, count: 0 }
    }

    fn add(&mut self, make: impl FnOnce() -> Option<T>) {
        self.count += 1;
        if self.shown.len() < self.most {
            self.shown.extend(make());
        }
    }

    fn extent(&self) -> String {
        match self.count {
            0 => "None was found.".into(),
            count if count == self.shown.len() => format!("{}.", counted(count, "finding")),
            count => format!("The first {} of {}.", with_commas(self.shown.len()), counted(count, "finding")),
        }
    }
}

/// The findings of `audit`, which was run on `corpus`.
pub fn page(audit: &Audit, corpus: &Corpus) -> String {
    let by_id: HashMap<&str, &Sample> = corpus.samples.iter().map(|sample| (&*sample.id, sample)).collect();
    let by_writer = corpus.by_writer(|_| true);
    let mut sheet = Sheet {
        summary: audit.scope(),
        suspects: Section::new(MOST_SUSPECTS),
        people: Section::new(MOST_PEOPLE),
        copies: Section::new(MOST_COPIES),
    };
    for finding in &audit.findings {
        let tile_of = |id: &str, remark: String| Some(tile(by_id.get(id)?, remark));
        match finding {
            Finding::Label { id, likely, probability, .. } => {
                let likely = likely.as_deref().unwrap_or("no class");
                sheet.suspects.add(|| tile_of(id, format!("{likely}? {:.0}%", 100.0 * probability)));
            }
            Finding::Duplicate { id, .. } => sheet.copies.add(|| tile_of(id, finding.reason())),
            Finding::SameWriter { id, others, .. } => sheet.people.add(|| {
                let ids = [id].into_iter().chain(others).take(MOST_IDS_A_PERSON);
                Some(Person { reason: finding.reason(), ids: side_by_side(ids.filter_map(|id| by_writer.get(id))) })
            }),
        }
    }
    sheet.to_string()
}

/// Some of each writer's samples, with the labels that most of them have in common first.
fn side_by_side<'a>(writers: impl Iterator<Item = &'a Vec<&'a Sample>>) -> Vec<(Arc<str>, Vec<Tile>)> {
    let by_label = |samples: &Vec<&'a Sample>| samples.iter().map(|&sample| (&sample.label, sample)).collect();
    let writers: Vec<BTreeMap<_, &Sample>> = writers.map(by_label).collect();
    let row = |own: &BTreeMap<_, &Sample>| {
        let mut samples: Vec<&Sample> = own.values().copied().collect();
        let sharers = |sample: &Sample| writers.iter().filter(|other| other.contains_key(&sample.label)).count();
        samples.sort_by_key(|sample| std::cmp::Reverse(sharers(sample)));
        samples.truncate(if samples[0].kind == Kind::Text { SAMPLES_AN_ID / 3 } else { SAMPLES_AN_ID });
        (samples[0].writer.clone(), samples.iter().map(|sample| tile(sample, String::new())).collect())
    };
    writers.iter().map(row).collect()
}

fn tile(sample: &Sample, remark: String) -> Tile {
    let place = format!("{} by {} ({})", sample.id, sample.writer, sample.origin);
    let figure = match sample.kind {
        _ if sample.ink.square_points().nth(MOST_POINTS).is_some() => String::new(),
        Kind::Character => Glyph::new(&Shape::of(&sample.ink)).figure(72.0, &place).to_string(),
        Kind::Text => handwriting(&polylines(sample), &[], [220.0, 56.0], &place).to_string(),
    };
    let label = sample.label.as_deref().unwrap_or("no label").chars().take(40).collect();
    Tile { figure, label, remark, id: sample.id.clone(), place }
}
