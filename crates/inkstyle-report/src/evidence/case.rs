//! A finding, the two inks side by side, and the shapes that speak for and against.

use askama::Template;
use inkstyle_core::base::counted;
use inkstyle_core::writers::{Clue, Clues, Comparison, Excerpt, Explanation, Gallery, Identification};

use super::{Record, Statement, outcome, ratio, summary};
use crate::draw::{Svg, category, handwriting};

/// Words drawn on each side.
const MOST_WORDS: usize = 24;

/// One query with its answer.
#[derive(Clone, Debug)]
pub struct Query<'a> {
    /// Its name.
    pub name: &'a str,
    /// The answer.
    pub answer: &'a Identification,
    /// Its ink beside the best candidate's; `None` if it is only listed.
    pub explanation: Option<Explanation>,
}

#[derive(Template)]
#[template(path = "evidence/case.html")]
struct Page<'a> {
    title: &'a str,
    /// With several queries: a sentence, and each one's name, outcome, and ratio if it is a match.
    summary: Option<(String, Vec<[String; 3]>)>,
    cases: Vec<Case>,
    record: &'a Record,
}

struct Case {
    heading: Option<String>,
    statement: Statement,
    /// Each candidate's id and ratio.
    ranking: Vec<[String; 2]>,
    pictures: Option<Pictures>,
}

struct Pictures {
    inks: [Side; 2],
    /// The hypotheses with the shapes that speak for each, and the sum of all weights.
    clues: Option<([ClueTable; 2], String)>,
}

struct Side {
    name: String,
    /// How much of it is drawn.
    extent: String,
    words: Vec<Svg>,
}

struct ClueTable {
    hypothesis: String,
    colour: &'static str,
    count: String,
    total: Bar,
    rows: Vec<ClueRow>,
    /// The shapes that have no row.
    rest: Option<(String, String)>,
}

struct ClueRow {
    shapes: [Option<Svg>; 2],
    bar: Bar,
    commonness: String,
}

struct Bar {
    weight: String,
    /// In percent.
    length: String,
}

impl Bar {
    fn new(weight: f64, longest: f64) -> Self {
        Self { weight: format!("{weight:+.2}"), length: format!("{:.1}", 100.0 * weight.abs() / longest.max(1e-9)) }
    }
}

/// The page for `identify`.
pub fn identification(queries: &[Query<'_>], gallery: &Gallery, record: &Record) -> String {
    let case = |Query { name, answer, explanation }: &Query<'_>| {
        let writer = format!("writer “{}”", answer.candidates[0].writer);
        let hypotheses = [format!("{writer} wrote it"), "someone else wrote it".into()];
        let known = if answer.matched().is_some() { "Known ink" } else { "The nearest, which is no match" };
        let names = ["Questioned ink".into(), format!("{known}: {writer}")];
        Case {
            heading: Some(format!("Query “{name}”")),
            statement: Statement::of_identification(answer, gallery),
            ranking: answer.candidates.iter().map(|c| [c.writer.to_string(), ratio(c.evidence)]).collect(),
            pictures: explanation.as_ref().map(|explanation| Pictures::new(explanation, names, hypotheses)),
        }
    };
    let row = |Query { name, answer, .. }: &Query<'_>| {
        [
            name.to_string(),
            outcome(answer),
            answer.matched().map_or_else(String::new, |_| ratio(answer.candidates[0].evidence)),
        ]
    };
    let summary = (queries.len() > 1)
        .then(|| (summary(queries.iter().map(|query| query.answer)), queries.iter().map(row).collect()));
    Page { title: "Who wrote this?", summary, cases: queries.iter().map(case).collect(), record }.to_string()
}

/// The page for `compare`. `names` says what A and B are.
pub fn comparison(
    comparison: &Comparison,
    explanation: &Explanation,
    [a, b]: [&str; 2],
    gallery: Option<&Gallery>,
    record: &Record,
) -> String {
    let statement = Statement::of_comparison(comparison, gallery);
    let pictures = Pictures::new(
        explanation,
        [format!("A: {a}"), format!("B: {b}")],
        statement.hypotheses.clone().unwrap_or_default(),
    );
    let case = Case { heading: None, statement, ranking: Vec::new(), pictures: Some(pictures) };
    Page { title: "One writer or two?", summary: None, cases: vec![case], record }.to_string()
}

impl Pictures {
    fn new(explanation: &Explanation, names: [String; 2], hypotheses: [String; 2]) -> Self {
        let side = |index: usize| {
            let (all, words) =
                (explanation.words[index], inkstyle_core::base::spread(&explanation.inks[index], MOST_WORDS));
            let whole =
                if all == 1 { "1 word or character".into() } else { format!("{} or characters", counted(all, "word")) };
            let extent = if words.len() < all { format!("{whole}, of which {} are drawn", words.len()) } else { whole };
            Side { name: names[index].clone(), extent, words: words.iter().map(|word| drawn(word, "", 48.0)).collect() }
        };
        let tables = |clues: &[Clues; 2]| {
            let greatest = clues[0].weight.max(-clues[1].weight);
            let strongest =
                clues.iter().flat_map(|side| &side.strongest).map(|clue| clue.weight.abs()).fold(0.0, f64::max);
            let table = |index: usize| {
                ClueTable::new(&clues[index], hypotheses[index].clone(), category(index), [greatest, strongest])
            };
            let (mut tables, sum) = ([0, 1].map(table), clues[0].weight + clues[1].weight);
            // The figures add up as they are printed, too.
            let printed = |weight: f64| (100.0 * weight).round() / 100.0;
            tables[1].total.weight = format!("{:+.2}", printed(sum) - printed(clues[0].weight));
            (tables, format!("{sum:+.2}"))
        };
        Self { inks: [0, 1].map(side), clues: explanation.clues.as_ref().map(tables) }
    }
}

impl ClueTable {
    /// The longest bars are those of the greater total, and of the strongest shape.
    fn new(clues: &Clues, hypothesis: String, colour: &'static str, [greatest, strongest]: [f64; 2]) -> Self {
        let row = |clue: &Clue| ClueRow {
            shapes: clue.shapes.each_ref().map(|shape| shape.as_ref().map(|shape| drawn(shape, colour, 64.0))),
            bar: Bar::new(clue.weight, strongest),
            commonness: format!("{} of {}", clue.shared_by, clue.searched),
        };
        let (others, drawn) =
            (clues.count - clues.strongest.len(), clues.strongest.iter().map(|clue| clue.weight).sum::<f64>());
        Self {
            hypothesis,
            colour,
            count: counted(clues.count, "shape"),
            total: Bar::new(clues.weight, greatest),
            rows: clues.strongest.iter().map(row).collect(),
            rest: (others > 0).then(|| (counted(others, "weaker shape"), format!("{:+.2}", clues.weight - drawn))),
        }
    }
}

fn drawn(excerpt: &Excerpt, colour: &str, height: f64) -> Svg {
    let marked = (!excerpt.marked.is_empty()).then_some((excerpt.marked.as_slice(), colour));
    handwriting(&excerpt.runs, marked.as_slice(), [4.0 * height, height], &excerpt.sample)
}
