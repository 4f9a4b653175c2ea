//! The questioned ink beside the candidate's, with the shapes that speak for and against.

use askama::Template;
use inkstyle_core::base::counted;
use inkstyle_core::writers::{
    Calibration, Clue, Comparison, Excerpt, Explanation, GallerySettings, IdenticalInk, Identification,
};

use super::{ratio, support};
use crate::draw::{Svg, category, handwriting};

/// Words drawn on each side.
const MOST_WORDS: usize = 24;

/// One input, by its sum.
#[derive(Clone, Debug)]
pub struct Source {
    /// What it was used as.
    pub role: &'static str,
    /// Its name.
    pub name: String,
    /// Its SHA-256 sum.
    pub sha256: String,
}

/// What it takes to get the same result again.
#[derive(Clone, Debug)]
pub struct Sources {
    /// The gallery and the inks.
    pub inputs: Vec<Source>,
    /// The gallery's settings.
    pub settings: GallerySettings,
    /// The number of enrolled writers.
    pub writers: usize,
}

/// One query with its answer.
#[derive(Clone, Debug)]
pub struct Query<'a> {
    /// Its name.
    pub name: &'a str,
    /// The answer.
    pub answer: &'a Identification,
    /// The best candidate's score, explained.
    pub explanation: Option<Explanation>,
}

#[derive(Template)]
#[template(path = "evidence/case.html")]
struct Page<'a> {
    title: &'a str,
    cases: Vec<Case<'a>>,
    sources: &'a Sources,
}

struct Case<'a> {
    heading: String,
    finding: String,
    details: String,
    identical: &'a [IdenticalInk],
    /// Each candidate's id and ratio.
    ranking: Vec<[String; 2]>,
    pictures: Option<Pictures>,
}

struct Pictures {
    /// What the questioned and the known ink are called.
    names: [String; 2],
    inks: [Vec<Svg>; 2],
    /// For, then against.
    clues: [(&'static str, Vec<ClueRow>); 2],
}

struct ClueRow {
    questioned: Svg,
    closest: Option<Svg>,
    weight: String,
    /// The length of its bar, in percent.
    bar: String,
    colour: &'static str,
    commonness: String,
}

/// The page for `identify`.
pub fn identification<'a>(queries: &[Query<'a>], sources: &'a Sources) -> String {
    let case = |&Query { name, answer, ref explanation }: &Query<'a>| {
        let best = answer.candidates.first()?;
        let finding = match answer.matched() {
            Some(writer) => format!("Match: {writer}."),
            None => format!("No match: {}. The nearest is {}.", answer.verdict, best.writer),
        };
        Some(Case {
            heading: format!("Query {name}"),
            finding,
            details: format!(
                "{} {} The query has {}.",
                support(best.evidence),
                calibrated(answer.calibration),
                amount(answer.words)
            ),
            identical: &answer.identical,
            ranking: answer.candidates.iter().map(|c| [c.writer.to_string(), ratio(c.evidence)]).collect(),
            pictures: explanation
                .as_ref()
                .map(|why| Pictures::new(why, ["Questioned".into(), best.writer.to_string()])),
        })
    };
    Page { title: "Who wrote this?", cases: queries.iter().filter_map(case).collect(), sources }.to_string()
}

/// The page for `compare`.
pub fn comparison(comparison: &Comparison, explanation: &Explanation, sources: &Sources) -> String {
    let Comparison { evidence, calibration, population, left_out, words, identical } = comparison;
    let left_out = if left_out.is_empty() { String::new() } else { format!(", without {}", left_out.join(", ")) };
    let [a, b] = words.map(amount);
    let case = Case {
        heading: format!("log10 likelihood ratio: {}", ratio(*evidence)),
        finding: support(*evidence),
        details: format!(
            "{} A has {a} and B has {b}. The population is {}{left_out}.",
            calibrated(*calibration),
            counted(*population, "writer")
        ),
        identical,
        ranking: Vec::new(),
        pictures: Some(Pictures::new(explanation, ["B".into(), "A".into()])),
    };
    Page { title: "One writer or two?", cases: vec![case], sources }.to_string()
}

fn amount(words: usize) -> String {
    if words == 1 { "1 word or character".into() } else { format!("{} or characters", counted(words, "word")) }
}

fn calibrated(calibration: Calibration) -> &'static str {
    match calibration {
        Calibration::AcrossSessions => "Calibration: across-sessions, on ink from different sittings.",
        Calibration::SameSession => {
            "Calibration: same-session. Writers vary more between days than the gallery could show."
        }
        Calibration::None => "Calibration: none.",
    }
}

impl Pictures {
    fn new(explanation: &Explanation, names: [String; 2]) -> Self {
        let Explanation { questioned, known, supporting, opposing } = explanation;
        let strongest = supporting.iter().chain(opposing).map(|clue| clue.weight.abs()).fold(1e-9, f64::max);
        let rows = |clues: &[Clue], colour: &'static str| {
            let row = |clue: &Clue| ClueRow {
                questioned: drawn(&clue.questioned, colour, 72.0),
                closest: clue.closest.as_ref().map(|closest| drawn(closest, colour, 72.0)),
                weight: format!("{:+.2}", clue.weight / strongest),
                bar: format!("{:.0}", 100.0 * clue.weight.abs() / strongest),
                colour,
                commonness: format!("{} of {}", clue.shared_by, clue.searched),
            };
            clues.iter().map(row).collect()
        };
        Self {
            names,
            inks: [questioned, known]
                .map(|words| words.iter().take(MOST_WORDS).map(|word| drawn(word, "", 48.0)).collect()),
            clues: [("for", rows(supporting, category(0))), ("against", rows(opposing, category(1)))],
        }
    }
}

fn drawn(excerpt: &Excerpt, colour: &str, height: f64) -> Svg {
    let marked = (!excerpt.marked.is_empty()).then_some((excerpt.marked.as_slice(), colour));
    handwriting(&excerpt.runs, marked.as_slice(), [4.0 * height, height], &excerpt.sample)
}
