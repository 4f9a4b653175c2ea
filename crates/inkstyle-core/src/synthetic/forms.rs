//! The table of letter forms in `forms.txt`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

/// A point that a curve passes through.
#[derive(Clone, Copy, Debug)]
pub(super) struct Knot {
    pub at: [f64; 2],
    /// Whether the pen stops and turns here.
    pub corner: bool,
}

/// One way of writing a class.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub strokes: Vec<Vec<Knot>>,
    /// Whether the first stroke can be joined to the neighbouring letters.
    pub cursive: bool,
}

pub(super) struct ClassForms {
    pub label: Arc<str>,
    pub forms: Vec<Form>,
}

/// Digits, capitals, then small letters.
pub(super) static CLASSES: LazyLock<Vec<ClassForms>> = LazyLock::new(|| table(include_str!("forms.txt")));

/// Those with the rarer forms of `more-forms.txt`, and with punctuation.
pub(super) static ALL_FORMS: LazyLock<BTreeMap<char, Vec<Form>>> = LazyLock::new(|| {
    let mut all: BTreeMap<char, Vec<Form>> = BTreeMap::new();
    for class in CLASSES.iter().chain(&table(include_str!("more-forms.txt"))) {
        all.entry(char::from(class.label.as_bytes()[0])).or_default().extend(class.forms.iter().cloned());
    }
    all
});

fn table(text: &str) -> Vec<ClassForms> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    let class = |lines: &[&str]| ClassForms {
        label: lines[0][..1].into(),
        forms: lines.iter().map(|line| form(&line[1..])).collect(),
    };
    lines.chunk_by(|a, b| a[..1] == b[..1]).map(class).collect()
}

fn form(text: &str) -> Form {
    let knot = |text: &str| {
        let mut numbers = text.trim_end_matches('!').split(',').map(|number| number.parse().ok());
        Knot {
            at: [(); 2].map(|()| numbers.next().flatten().expect("the table holds x,y")),
            corner: text.ends_with('!'),
        }
    };
    let strokes = text.trim_start_matches('~').split('|').map(|stroke| stroke.split_whitespace().map(knot).collect());
    Form { strokes: strokes.collect(), cursive: text.starts_with('~') }
}
