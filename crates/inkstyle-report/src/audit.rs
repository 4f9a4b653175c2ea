//! An audit's findings as a list to edit, and as a page on which the curator decides each.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use askama::Template;
use inkstyle_core::audit::{Audit, Finding};
use inkstyle_core::base::counted;
use inkstyle_core::ink::{Corpus, Kind, Sample, Shape};

use crate::draw::{Glyph, legible};
use crate::evidence::ink_digest;
use crate::script::{BROWSER, joined};

const MOST_IDS_A_PERSON: usize = 8;
const SAMPLES_AN_ID: usize = 12;
/// Pixels.
const WIDEST_TEXT: f64 = 320.0;

const GUIDE: &str = "\
# One finding a line; a line that starts with # does not count. Edit it as you see fit.
# --exclude FILE leaves out the samples listed.
# convert --apply FILE gives each its \"likely\" label, or leaves it out if it has none, and merges writers.
";

/// The findings as JSON Lines; those that are not [proposed](Finding::is_proposed) are commented out.
pub fn list(findings: &[Finding]) -> String {
    let lines = findings.iter().map(|finding| line(finding, finding.is_proposed()) + "\n");
    std::iter::once(GUIDE.to_owned()).chain(lines).collect()
}

fn line(finding: &Finding, counts: bool) -> String {
    format!("{}{}", if counts { "" } else { "# " }, serde_json::to_string(finding).unwrap_or_default())
}

#[derive(Template)]
#[template(path = "audit.html")]
struct Sheet<'a> {
    audit: &'a Audit,
    /// Tells this corpus's choices from another's in the browser.
    digest: String,
    suspects: Vec<Card>,
    people: Vec<Card>,
    copies: Vec<Card>,
    script: String,
}

/// One finding, its ink and what can be done about it.
struct Card {
    /// The same in a later audit that finds the same.
    key: String,
    remark: String,
    needs_care: bool,
    rows: Vec<(Option<Arc<str>>, Vec<Tile>)>,
    choices: Vec<Choice>,
}

struct Choice {
    words: String,
    /// What it puts in the list.
    line: String,
    is_first: bool,
}

struct Tile {
    figure: String,
    label: String,
    writer: Arc<str>,
    id: String,
    place: String,
}

/// The findings of `audit`, which was run on `corpus`.
pub fn page(audit: &Audit, corpus: &Corpus) -> String {
    let by_id: HashMap<&str, &Sample> = corpus.samples.iter().map(|sample| (&*sample.id, sample)).collect();
    let by_writer = corpus.by_writer(|_| true);
    let row = |ids: &[&String]| {
        vec![(None, ids.iter().filter_map(|id| by_id.get(id.as_str())).map(|sample| tile(sample)).collect())]
    };
    let (mut suspects, mut people, mut copies) = (Vec::new(), Vec::new(), Vec::new());
    for finding in &audit.findings {
        let (cards, key, rows) = match finding {
            Finding::Label { id, likely, .. } => (&mut suspects, format!("label {id} {likely:?}"), row(&[id])),
            Finding::Transcription { id, .. } => (&mut suspects, format!("text {id}"), row(&[id])),
            Finding::Duplicate { id, of, .. } => (&mut copies, format!("copy {id} {of}"), row(&[of, id])),
            Finding::SameWriter { id, others, .. } => {
                let ids = [id].into_iter().chain(others).take(MOST_IDS_A_PERSON);
                (&mut people, format!("person {id} {others:?}"), side_by_side(ids.filter_map(|id| by_writer.get(id))))
            }
        };
        let needs_care = matches!(
            finding,
            Finding::Duplicate { labels_differ: true, .. } | Finding::Duplicate { writers_differ: true, .. }
        );
        cards.push(Card { key, remark: remark(finding), needs_care, rows, choices: choices(finding) });
    }
    let script = joined(&[BROWSER, include_str!("../assets/audit.js")]);
    Sheet { audit, digest: ink_digest(&corpus.samples), suspects, people, copies, script }.to_string()
}

fn remark(finding: &Finding) -> String {
    let chance = match 100.0 * finding.probability() {
        percent if percent > 99.0 => "over 99%".into(),
        percent => format!("{percent:.0}%"),
    };
    match finding {
        Finding::Label { likely: Some(likely), .. } => format!("Looks like {likely}. Chance of a fault: {chance}."),
        Finding::Label { .. } => format!("Looks like no one character. Chance of a fault: {chance}."),
        Finding::Transcription { .. } => "The ink does not fit this transcription.".into(),
        Finding::Duplicate { labels_differ, writers_differ, .. } => match (labels_differ, writers_differ) {
            (false, false) => "The same label and writer.",
            (true, false) => "The labels differ.",
            (false, true) => "The writers differ.",
            (true, true) => "The labels and the writers differ.",
        }
        .into(),
        Finding::SameWriter { id, others, log10_lr, .. } => {
            let chance = log10_lr.map_or(String::new(), |_| format!(" Chance that they are one person: {chance}."));
            format!("{id} and {} {}.{chance}", others.join(", "), finding.reason())
        }
    }
}

/// The first choice carries the finding out, and the last changes nothing.
fn choices(finding: &Finding) -> Vec<Choice> {
    let mut other = finding.clone();
    let words = match &mut other {
        Finding::Label { likely, .. } => match likely.take() {
            Some(likely) => vec![format!("Relabel as {likely}"), "Leave out".into(), "Keep as it is".into()],
            None => vec!["Leave out".into(), "Keep as it is".into()],
        },
        Finding::Transcription { .. } => vec!["Leave out".into(), "Keep as it is".into()],
        Finding::Duplicate { id, of, .. } => {
            std::mem::swap(id, of);
            vec!["Keep the first".into(), "Keep the second".into(), "Keep both".into()]
        }
        Finding::SameWriter { id, .. } => vec![format!("Merge into {id}"), "Keep apart".into()],
    };
    let last = words.len() - 1;
    let choice = |(at, words)| Choice {
        words,
        line: if at == 0 || at == last { line(finding, at == 0) } else { line(&other, true) },
        is_first: at == if finding.is_proposed() { 0 } else { last },
    };
    words.into_iter().enumerate().map(choice).collect()
}

fn extent(cards: &[Card], unchecked: Option<&str>) -> String {
    match (cards.len(), unchecked) {
        (0, Some(why)) => why.into(),
        (0, None) => "None was found.".into(),
        (count, why) => format!("{}. {}", counted(count, "finding"), why.unwrap_or_default()),
    }
}

/// Some of each writer's samples, with the labels that most of them have in common first.
fn side_by_side<'a>(writers: impl Iterator<Item = &'a Vec<&'a Sample>>) -> Vec<(Option<Arc<str>>, Vec<Tile>)> {
    let by_label = |samples: &Vec<&'a Sample>| samples.iter().map(|&sample| (&sample.label, sample)).collect();
    let writers: Vec<BTreeMap<_, &Sample>> = writers.map(by_label).collect();
    let row = |own: &BTreeMap<_, &Sample>| {
        let mut samples: Vec<&Sample> = own.values().copied().collect();
        let sharers = |sample: &Sample| writers.iter().filter(|other| other.contains_key(&sample.label)).count();
        samples.sort_by_key(|sample| std::cmp::Reverse(sharers(sample)));
        samples.truncate(if samples[0].kind == Kind::Text { SAMPLES_AN_ID / 3 } else { SAMPLES_AN_ID });
        (Some(samples[0].writer.clone()), samples.into_iter().map(tile).collect())
    };
    writers.iter().map(row).collect()
}

fn tile(sample: &Sample) -> Tile {
    let figure = match sample.kind {
        Kind::Character => Glyph::new(&Shape::of(&sample.ink)).figure(72.0, "").to_string(),
        Kind::Text => legible(sample, WIDEST_TEXT, "").to_string(),
    };
    let label = sample.label.as_deref().unwrap_or("no label").chars().take(40).collect();
    Tile {
        figure,
        label,
        writer: sample.writer.clone(),
        id: sample.id.clone(),
        place: sample.origin.without_root().to_string(),
    }
}
