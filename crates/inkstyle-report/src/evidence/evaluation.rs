//! How well writers are named, as a table and as plots.

use askama::Template;
use inkstyle_core::base::counted;
use inkstyle_core::evaluation::writers::{Figures, WriterEvaluation, WriterEvaluationSettings};
use inkstyle_core::ink::Kind;
use inkstyle_core::math::Estimate;

use super::Record;
use crate::draw::{Axis, Chart, Series, Svg};

/// A column's heading, the factor on its values, and where they are.
type Measure = (&'static str, f64, fn(&Figures) -> Option<Estimate>);

const MEASURES: [Measure; 6] = [
    ("top-1 %", 100.0, |figures| Some(figures.top1)),
    ("top-5 %", 100.0, |figures| Some(figures.top5)),
    ("EER %", 100.0, |figures| Some(figures.eer)),
    ("Cllr", 1.0, |figures| figures.cllr),
    ("enrolled matched %", 100.0, |figures| figures.enrolled_matched),
    ("strangers matched %", 100.0, |figures| figures.strangers_matched),
];

/// An evaluation in words and cells, for a page or a terminal.
#[derive(Clone, Debug)]
pub struct FigureTable {
    /// What was evaluated.
    pub title: String,
    /// Why the figures may flatter.
    pub caution: Option<String>,
    /// The columns' headings.
    pub header: Vec<&'static str>,
    /// One for each method and size of query.
    pub rows: Vec<Vec<String>>,
}

impl FigureTable {
    /// Words an evaluation.
    pub fn of(evaluation: &WriterEvaluation) -> Self {
        let row = |figures: &Figures| {
            let cell = |(_, factor, of): Measure| {
                let digits = if factor > 1.0 { 1 } else { 2 };
                let shown = |e: Estimate| [e.value, e.low, e.high].map(|value| format!("{:.digits$}", value * factor));
                of(figures).map(shown).map_or("-".into(), |[value, low, high]| format!("{value} ({low}-{high})"))
            };
            let first = [figures.method.into(), figures.size.to_string(), figures.queries.to_string()];
            first.into_iter().chain(MEASURES.map(cell)).collect()
        };
        let (unit, writers) = (unit(evaluation), counted(evaluation.writers, "writer"));
        let sharing = Some(evaluation.sharing_a_sitting).filter(|&sharing| sharing > 0);
        Self {
            title: format!("Naming {writers} from {unit}"),
            caution: sharing.map(|sharing| {
                format!(
                    "for {sharing} of {writers}, enrolment and queries share a sitting or name none, so ink from another day may do worse; --split-by session keeps sittings apart"
                )
            }),
            header: ["method", unit, "queries"].into_iter().chain(MEASURES.map(|(heading, ..)| heading)).collect(),
            rows: evaluation.figures.iter().map(row).collect(),
        }
    }
}

#[derive(Template)]
#[template(path = "evidence/evaluation.html")]
struct Page<'a> {
    parts: Vec<(FigureTable, Vec<Svg>)>,
    settings: &'a WriterEvaluationSettings,
    data: &'a str,
    record: &'a Record,
}

/// The page for `evaluate writers`. `data` names what was evaluated.
pub fn evaluation(
    evaluations: &[WriterEvaluation],
    settings: &WriterEvaluationSettings,
    data: &str,
    record: &Record,
) -> String {
    let part =
        |evaluation| (FigureTable::of(evaluation), MEASURES.iter().filter_map(|m| plot(evaluation, m)).collect());
    Page { parts: evaluations.iter().map(part).collect(), settings, data, record }.to_string()
}

fn unit(evaluation: &WriterEvaluation) -> &'static str {
    if evaluation.kind == Kind::Text { "words" } else { "characters" }
}

fn plot(evaluation: &WriterEvaluation, &(heading, factor, of): &Measure) -> Option<Svg> {
    let line = |method: &[Figures]| {
        let point = |figures: &Figures| {
            of(figures).map(|e| ([figures.size as f64, e.value * factor], [e.low * factor, e.high * factor]))
        };
        let (points, intervals) = method.iter().filter_map(point).unzip();
        Series { name: method[0].method.into(), points, intervals }
    };
    let series: Vec<Series> = evaluation.figures.chunk_by(|a, b| a.method == b.method).map(line).collect();
    let x = Axis {
        title: format!("{} in a query", unit(evaluation)),
        ticks: vec![1.0, 2.0, 5.0, 10.0, 20.0],
        logarithmic: true,
    };
    let is_known = series.iter().any(|series| !series.points.is_empty());
    is_known.then(|| Chart { x, y: Axis::new(heading), series, ..Chart::default() }.figure([350.0, 260.0], heading))
}
