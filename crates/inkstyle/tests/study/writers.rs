use std::collections::BTreeSet;

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Kind};
use inkstyle_core::som::{Metric, Neighbourhood, Topology, Updates};
use inkstyle_core::study::{MapOptions, Model, Settings, Study, WriterMap, anonymize};
use inkstyle_core::synthetic::Population;
use inkstyle_storage::Saved;

use crate::{analysed, characters_only};

/// Writer n is of family n modulo 4.
fn assert_families_are_recovered(map: &WriterMap, case: impl std::fmt::Debug) {
    let found: Vec<usize> = (0..map.writers.len()).map(|row| map.cluster_of(row)).collect();
    let apart = found[..4].iter().collect::<BTreeSet<_>>().len() == 4;
    assert!(apart && found.chunks(4).all(|four| four == &found[..4]), "{case:?}: {found:?} in {:?}", map.units);
}

#[test]
fn forty_writers_give_a_map_that_recovers_their_families() {
    for seed in 0..3 {
        let study = analysed(&Population { seed, ..characters_only(40, 2) }.corpus());
        let map = study.maps()[0].unwrap();
        assert_families_are_recovered(map, seed);
        assert!(map.nearest.iter().enumerate().all(|(row, nearest)| nearest[0] % 4 == row % 4));
    }
}

#[test]
fn what_the_paper_set_aside_recovers_them_too() {
    let (corpus, usual) = (characters_only(40, 2).corpus(), MapOptions { size: Some([6, 4]), ..MapOptions::default() });
    for map in [
        MapOptions { random_start: true, ..usual },
        MapOptions { training: Updates::Sequential(Neighbourhood::Gaussian), ..usual },
        MapOptions { topology: Topology::Rectangular, ..usual },
        MapOptions { metric: Metric::Angle, ..usual },
    ] {
        let study = Study::run(&corpus, &Settings { map, ..Settings::default() }, &Silent).unwrap();
        assert_families_are_recovered(study.maps()[0].unwrap(), map);
    }
}

#[test]
fn an_unwritten_class_is_missing_and_an_unused_stroke_count_is_zero() {
    let mut corpus = Population { classes: Some("1T".into()), ..characters_only(8, 1) }.corpus();
    corpus.samples.remove(1);
    crate::common::edit(&mut corpus.samples[0], |ink| ink.strokes.truncate(1));
    crate::common::edit(&mut corpus.samples[1], |ink| ink.strokes.resize(3, ink.strokes[0].clone()));
    let part = analysed(&corpus).characters.unwrap();
    let vector = part.styles.similarities.row(0);
    for (number, prototype) in part.prototypes().iter().enumerate() {
        assert_eq!(vector[number].is_nan(), part.class_of[number] == 1);
        if prototype.example.shape.stroke_count() == 3 {
            assert_eq!((vector[number], part.users[number], part.shared.contains(&number)), (0.0, 1, false));
        }
    }
    assert!(part.prototypes().iter().any(|prototype| prototype.example.shape.stroke_count() == 3));
}

#[test]
fn new_writers_are_placed_with_their_family_from_a_few_classes_or_from_words() {
    let everyone = Population { writers: 52, words: 20, samples_per_class: 2, ..Population::default() }.corpus();
    let (known, new) = everyone.samples.split_at(everyone.samples.len() * 40 / 52);
    let study = analysed(&Corpus { samples: known.to_vec(), ..Corpus::default() });
    let model = Model::from_bytes(&study.model().to_bytes()).unwrap();

    let map = study.maps()[0].unwrap();
    for (row, placed) in model.place(known).unwrap().iter().enumerate() {
        let spot = placed.by_characters.as_ref().unwrap();
        assert_eq!(
            ((spot.row, spot.column), &spot.nearest[0]),
            (map.map.lattice().cell(map.units[row]), &placed.writer)
        );
    }

    let few =
        new.iter().filter(|sample| sample.kind == Kind::Text || "47BEbdtx".contains(&**sample.label.as_ref().unwrap()));
    let placed = model.place(few).unwrap();
    let family = |writer: &str| &everyone.attributes[writer]["family"];
    let by_characters = placed
        .iter()
        .enumerate()
        .filter(|(row, new)| new.by_characters.as_ref().unwrap().cluster == map.cluster_of(row % 4) + 1);
    let by_words = placed.iter().filter(|new| family(&new.by_text.as_ref().unwrap().nearest[0]) == family(&new.writer));
    let right = [by_characters.count(), by_words.count()];
    assert!(right[0] >= 11 && right[1] >= 10, "{right:?} of 12");
}

#[test]
fn anonymizing_leaves_no_id_and_keeps_the_findings() {
    let mut corpus = characters_only(16, 2).corpus();
    for sample in &mut corpus.samples {
        (sample.origin.file, sample.session) = (format!("{}.svc", sample.writer).into(), Some(sample.writer.clone()));
    }
    for (id, known) in &mut corpus.attributes {
        known.insert("email".into(), format!("{id}@example.org"));
    }
    corpus.warnings.push("synthetic-001.svc: odd".into());
    anonymize(&mut corpus);
    assert!(!format!("{corpus:?}").contains("synthetic-"));
    assert!(
        analysed(&corpus)
            .summary()
            .characters
            .unwrap()
            .map
            .unwrap()
            .significant_attributes
            .contains(&"family".to_owned())
    );
}
