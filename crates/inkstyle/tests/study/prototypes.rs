use inkstyle_core::allographs::{Class, ClassPrototypes, Selection, select_prototypes};
use inkstyle_core::dtw::distance;
use inkstyle_core::ink::{Corpus, Shape};
use inkstyle_core::study::{Settings, Study};
use inkstyle_core::synthetic::Population;
use inkstyle_core::{Error, Silent};

use crate::{analysed, characters_only};

fn one_class(label: &str, writers: usize, each: usize) -> Corpus {
    Population { classes: Some(label.into()), ..characters_only(writers, each) }.corpus()
}

fn selected(corpus: &Corpus, selection: &Selection) -> ClassPrototypes {
    select_prototypes(&Class::split(&corpus.samples), selection, &Silent).unwrap().remove(0)
}

/// Makes a style of writing the commonest form backwards, and tells whether it gets a prototype.
fn finds_planted_style(mut corpus: Corpus, planted: usize) -> bool {
    let usual = selected(&one_class("2", 20, 3), &Selection::default()).prototypes.remove(0).example.shape;
    let like_it = corpus.samples.iter_mut().filter(|sample| distance(&Shape::of(&sample.ink), &usual) < 0.015);
    let mut ids = Vec::new();
    for sample in like_it.step_by(3).take(planted) {
        crate::common::edit(sample, |ink| ink.strokes[0].points.reverse());
        ids.push(sample.id.clone());
    }
    assert_eq!(ids.len(), planted);
    selected(&corpus, &Selection::default()).prototypes.iter().any(|prototype| ids.contains(&prototype.example.id))
}

#[test]
fn a_style_with_a_hundredth_of_its_class_gets_a_prototype() {
    for (writers, each) in [(50, 2), (100, 3), (400, 5)] {
        assert!(finds_planted_style(one_class("2", writers, each), writers * each / 100), "{writers} writers");
    }
}

#[test]
fn a_style_with_a_five_hundredth_of_a_class_of_fifty_thousand_gets_a_prototype() {
    assert!(finds_planted_style(one_class("2", 5000, 10), 100));
}

#[test]
fn no_two_prototypes_are_too_alike_and_a_smaller_distance_gives_more() {
    let corpus = one_class("b", 300, 5);
    let counts = [0.3, 0.15, 0.08].map(|style_distance| {
        let found = selected(&corpus, &Selection { style_distance, ..Selection::default() }).prototypes;
        for (rank, a) in found.iter().enumerate() {
            assert!(
                found[..rank]
                    .iter()
                    .all(|b| distance(&a.example.shape, &b.example.shape).sqrt() > 0.99 * style_distance)
            );
        }
        found.len()
    });
    assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn ten_writers_with_two_samples_a_class_give_prototypes_that_fit_strangers() {
    let study = analysed(&characters_only(10, 2).corpus()).characters.unwrap();
    assert!(study.classes.iter().all(|class| (1..=10).contains(&class.prototypes.len())));
    assert!(study.shared.len() >= 2 * 62, "{}", study.shared.len());
    let everyone = characters_only(20, 2).corpus();
    let strangers = Class::split(&everyone.samples[10 * 2 * 62..]);
    let fitting = |(class, found): (&Class, &ClassPrototypes)| {
        let targets = inkstyle_core::dtw::Targets::new(found.shapes());
        class.shapes().iter().filter(|shape| targets.nearest(shape).is_some_and(|(_, d)| d.sqrt() < 0.2)).count()
    };
    assert!(strangers.iter().zip(&study.classes).map(fitting).sum::<usize>() > 10 * 2 * 62 * 9 / 10);
}

#[test]
fn prototypes_chosen_by_hand_are_taken_exactly() {
    let corpus = one_class("7", 12, 2);
    let run = |ids: &[&str]| {
        let settings =
            Settings { prototypes: Some(ids.iter().map(|&id| id.to_owned()).collect()), ..Settings::default() };
        Study::run(&corpus, &settings, &Silent)
    };
    let wanted = [corpus.samples[0].id.as_str(), &corpus.samples[1].id];
    let study = run(&wanted).unwrap().characters.unwrap();
    let mut found: Vec<_> = study.prototypes().iter().map(|prototype| prototype.example.id.clone()).collect();
    found.sort();
    assert_eq!(found, wanted);
    let offered = Vec::from_iter(
        study.classes[0].offers.iter().flat_map(|offer| &offer.candidates).map(|found| &found.example.id),
    );
    assert!(
        selected(&corpus, &Selection::default())
            .prototypes
            .iter()
            .all(|dropped| offered.contains(&&dropped.example.id))
    );
    assert!(run(&[]).unwrap_err().to_string().contains("is empty"));
    assert!(run(&["no such id"]).unwrap_err().to_string().contains("no such id"));
}

#[test]
fn all_pairs_of_a_huge_group_are_refused_at_once() {
    let sample = one_class("0", 1, 1).samples.remove(0);
    let class = Class { label: "0".into(), samples: vec![&sample; 50_000] };
    let refusal = select_prototypes(&[class], &Selection { all_pairs: true, ..Selection::default() }, &Silent);
    assert!(matches!(refusal, Err(Error::Limit(why)) if why.text.contains("9.3 GiB")));
}
