//! Whether a study tells real structure from chance and from its confounders.

use inkstyle_core::Silent;
use inkstyle_core::ink::Corpus;
use inkstyle_core::study::{Association, Grouping, Settings, Study, Trait, Untestable};
use inkstyle_core::synthetic::Population;

use crate::{analysed, characters_only};

fn association<'a>(study: &'a Study, map: usize, name: &str) -> &'a Association {
    study.maps()[map].unwrap().associations.iter().find(|found| study.traits[found.attribute].name == name).unwrap()
}

#[test]
fn families_are_stable_clusters_and_chance_attributes_are_not_found() {
    let study = analysed(&characters_only(60, 2).corpus());
    let structure = &study.maps()[0].unwrap().structure;
    assert_eq!((structure.grouping(), structure.count()), (Grouping::Groups, 4));
    assert!(association(&study, 0, "family").clusters_follow());
    assert!(["sex", "hand", "age"].iter().all(|name| !association(&study, 0, name).is_significant()));
}

#[test]
fn writers_without_families_have_no_structure() {
    for seed in 0..3 {
        let study = analysed(&Population { families: 1, seed, ..characters_only(60, 2) }.corpus());
        let structure = &study.maps()[0].unwrap().structure;
        assert_ne!(structure.grouping(), Grouping::Groups, "{structure:?}");
    }
}

#[test]
fn a_tablet_that_distorts_is_blamed_and_what_only_goes_with_it_is_not() {
    let mut corpus = Population { families: 1, ..characters_only(60, 2) }.corpus();
    for (number, (id, known)) in corpus.attributes.iter_mut().enumerate() {
        known.insert("source".into(), format!("tablet {}", number % 2));
        known.insert("country".into(), format!("country {}", number % 2));
        known.insert("sex".into(), format!("sex {}", (number + usize::from(number % 7 == 0)) % 2));
        let own = corpus.samples.iter_mut().filter(|sample| number % 2 == 1 && sample.writer == *id);
        own.for_each(|sample| crate::common::move_points(sample, |[x, y]| [2.0 * x, y]));
    }
    let study = analysed(&corpus);
    assert!(association(&study, 0, Trait::SOURCE).clusters_follow());
    assert_eq!(association(&study, 0, "country").p, None);
    let sex = association(&study, 0, "sex");
    assert!(sex.within_source && !sex.is_significant());

    let adjusting =
        |name: &str| Study::run(&corpus, &Settings { adjust_for: Some(name.into()), ..Settings::default() }, &Silent);
    let adjusted = adjusting("Source").unwrap();
    let (map, source) = (adjusted.maps()[0].unwrap(), association(&adjusted, 0, Trait::SOURCE));
    assert!(source.untested == Some(Untestable::TakenOut) && source.cluster_agreement < 0.4, "{source:?}");
    for (row, placed) in adjusted.model().place(&corpus).unwrap().into_iter().enumerate() {
        let spot = placed.by_characters.unwrap();
        assert_eq!(
            ((spot.row, spot.column), spot.cluster),
            (map.map.lattice().cell(map.units[row]), map.cluster_of(row) + 1)
        );
    }
    assert!(adjusting("tablet").unwrap_err().to_string().contains("the attributes are"));
}

#[test]
fn an_attribute_that_cannot_be_tested_can_still_colour_and_says_why() {
    let mut corpus = characters_only(8, 1).corpus();
    for (number, known) in corpus.attributes.values_mut().enumerate() {
        known.insert("hand".into(), if number == 0 { "left" } else { "right" }.into());
    }
    let study = analysed(&corpus);
    let hand = association(&study, 0, "hand");
    assert_eq!((hand.untested, study.traits[hand.attribute].values.len()), (Some(Untestable::TooFewShare), 2));
}

#[test]
fn clusters_that_follow_the_copied_text_are_noticed() {
    let all =
        Population { writers: 30, families: 1, samples_per_class: 0, words: 600, ..Population::default() }.corpus();
    let texts = [["yellow", "valley", "village", "journey"], ["market", "mirror", "marble", "hammer"]];
    let copied = all
        .samples
        .into_iter()
        .enumerate()
        .filter(|(at, word)| texts[at / 600 % 2].contains(&&**word.label.as_ref().unwrap()));
    let study = analysed(&Corpus { samples: copied.map(|(_, word)| word).collect(), ..Corpus::default() });
    assert!(association(&study, 1, Trait::COPIED_TEXT).clusters_follow());
}

#[test]
fn a_measurement_is_tested_with_decimal_commas_and_after_anonymizing() {
    let mut corpus = characters_only(24, 1).corpus();
    for (number, known) in corpus.attributes.values_mut().enumerate() {
        known.insert("score".into(), format!("{},{number:02}", known["family"].trim_start_matches("family ")));
    }
    assert!(association(&analysed(&corpus), 0, "score").is_significant());
    inkstyle_core::study::anonymize(&mut corpus);
    assert!(corpus.attributes.values().all(|known| known["score"].starts_with("quartile")));
    assert!(association(&analysed(&corpus), 0, "score").is_significant());
}
