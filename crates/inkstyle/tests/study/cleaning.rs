//! What is set aside before styles are looked for, and what stays.

use inkstyle_core::Silent;
use inkstyle_core::allographs::Flaw;
use inkstyle_core::dtw::distance;
use inkstyle_core::ink::{Corpus, Ink, Shape};
use inkstyle_core::study::{Settings, Study};
use inkstyle_core::synthetic::Population;

use crate::{analysed, characters_only};

/// The ink of a class that has the most samples near it.
fn most_usual(corpus: &Corpus, label: &str) -> Ink {
    let inks = || corpus.samples.iter().filter(|sample| sample.label.as_deref() == Some(label)).map(|own| &own.ink);
    let near = |ink: &&Ink| inks().filter(|other| distance(&Shape::of(ink), &Shape::of(other)) < 0.01).count();
    inks().max_by_key(near).unwrap().clone()
}

#[test]
fn a_fragment_and_a_wrong_label_go_but_a_small_capital_and_a_habit_stay() {
    let mut corpus = Population { classes: Some("1HRZor".into()), ..characters_only(40, 3) }.corpus();
    let of = |corpus: &Corpus, writer: usize, label: &str| {
        corpus
            .samples
            .iter()
            .enumerate()
            .filter(|(_, sample)| sample.label.as_deref() == Some(label))
            .nth(3 * writer)
            .unwrap()
            .0
    };
    let (fragment, mislabelled) = (of(&corpus, 0, "H"), of(&corpus, 1, "Z"));
    corpus.samples[fragment].ink = Ink::new([vec![[0.0, 0.0], [0.1, 9.0]]]).unwrap();
    corpus.samples[mislabelled].ink = most_usual(&corpus, "o");
    for (writer, label, form, count) in [(2, "r", "R", 1), (5, "Z", "o", 3)] {
        let (to, from) = (of(&corpus, writer, label), of(&corpus, writer, form));
        (0..count).for_each(|turn| corpus.samples[to + turn].ink = corpus.samples[from + turn].ink.clone());
    }
    let part = analysed(&corpus).characters.unwrap();
    let found = Vec::from_iter(part.set_aside.iter().map(|sample| (&sample.example.id, sample.flaw.clone())));
    assert_eq!(
        found,
        [
            (&corpus.samples[fragment].id, Flaw::Fragment),
            (&corpus.samples[mislabelled].id, Flaw::OtherClass("o".into()))
        ]
    );
    assert_eq!(part.samples(), corpus.samples.len());

    let keeping_all = |corpus: &Corpus| {
        Study::run(corpus, &Settings { keep_all: true, ..Settings::default() }, &Silent).unwrap().characters.unwrap()
    };
    assert!(keeping_all(&corpus).set_aside.is_empty());
    corpus.samples.retain(|sample| found.iter().all(|(id, _)| **id != sample.id));
    assert_eq!(keeping_all(&corpus).styles, part.styles);
}
