//! `report.html`: a whole study in one offline page. Figures are drawn here; the script only links them.

mod data;
pub mod findings;
mod groups;
mod methods;
mod replays;
mod sections;

use std::borrow::Borrow;

use askama::Template;
use inkstyle_core::study::{Structure, Study};

use self::sections::{CharacterSection, MapSection, TextSection};
use crate::script::{self, BROWSER, DOM, SHELF, SURFACE};

const MODULES: [&str; 15] = [
    BROWSER,
    DOM,
    SHELF,
    SURFACE,
    include_str!("../../assets/pad/pad.js"),
    include_str!("../../assets/atlas/data.js"),
    include_str!("../../assets/atlas/address.js"),
    include_str!("../../assets/atlas/ink.js"),
    include_str!("../../assets/atlas/search.js"),
    include_str!("../../assets/atlas/movement.js"),
    include_str!("../../assets/atlas/views.js"),
    include_str!("../../assets/atlas/colouring.js"),
    include_str!("../../assets/atlas/choosing.js"),
    include_str!("../../assets/atlas/pad.js"),
    include_str!("../../assets/atlas/main.js"),
];
/// More warnings than this are left out.
const MOST_LISTED: usize = 200;

#[derive(Template)]
#[template(path = "atlas/atlas.html")]
struct Page<'a> {
    study: &'a Study,
    findings: Vec<findings::Finding>,
    groups: Option<groups::GroupSection<'a>>,
    characters: Option<CharacterSection<'a>>,
    text: Option<TextSection<'a>>,
    methods: String,
    data: String,
    script: String,
}

impl Page<'_> {
    fn map_of(&self, finding: &findings::Finding) -> Option<&MapSection<'_>> {
        match finding.map? {
            0 => self.characters.as_ref()?.map.as_ref(),
            _ => self.text.as_ref()?.map.as_ref(),
        }
    }
}

/// The report of a study.
pub fn page(study: &Study) -> String {
    let page = Page {
        study,
        findings: findings::about_style(study).into_iter().chain(findings::about_the_data(study)).collect(),
        groups: groups::GroupSection::of(study),
        characters: study.characters.as_ref().map(|part| CharacterSection::new(study, part)),
        text: study.text.as_ref().map(|part| TextSection::new(study, part)),
        methods: methods::paragraph(study),
        data: script::data(&data::Atlas::of(study)),
        script: script::joined(&MODULES),
    };
    page.to_string()
}

/// A report marked so that its writing pad starts. The pad's code is the report's own, so the two always fit.
/// An `embedded` report asks the page that shows it, and any other its server.
pub fn with_pad(report: &str, embedded: bool) -> String {
    let content = if embedded { "embedded" } else { "recognizer" };
    report.replacen("<title>", &format!(r#"<meta name="inkstyle-pad" content="{content}"><title>"#), 1)
}

/// Templates pass some counts by value and others by reference.
fn counted(count: impl Borrow<usize>, noun: &str) -> String {
    inkstyle_core::base::counted(*count.borrow(), noun)
}

fn listed(items: &[impl AsRef<str>]) -> String {
    match items.iter().map(AsRef::as_ref).collect::<Vec<_>>().split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        Some((only, _)) => (*only).to_owned(),
        None => String::new(),
    }
}

fn percent(share: impl Into<f64>) -> String {
    match 100.0 * share.into() {
        small if (0.05..0.95).contains(&small) => format!("{small:.1}%"),
        other => format!("{other:.0}%"),
    }
}
