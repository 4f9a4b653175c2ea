//! Too little or degenerate data gives what can be computed, and says what could not.

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Ink, Kind, Sample};
use inkstyle_core::study::{Model, Settings, Study};
use inkstyle_core::synthetic::Population;
use inkstyle_storage::Saved;
use proptest::prelude::*;

use crate::{analysed, characters_only};

#[test]
fn one_writer_gets_styles_and_a_reason_for_the_missing_map() {
    let summary = analysed(&characters_only(1, 3).corpus()).summary();
    let part = summary.characters.unwrap();
    assert!(part.prototypes >= 62 && part.shared_prototypes == 0 && part.map.is_none());
    assert!(summary.notes.iter().any(|note| note.contains("needs 3 writers")), "{:?}", summary.notes);
}

#[test]
fn characters_without_labels_are_counted_and_explained() {
    let mut corpus = characters_only(3, 1).corpus();
    corpus.samples.iter_mut().for_each(|sample| sample.label = None);
    let summary = analysed(&corpus).summary();
    assert!(summary.characters.is_none() && summary.notes[0].contains("186 characters without a label"));
    assert!(Study::run(&Corpus::default(), &Settings::default(), &Silent).is_err());
}

fn tiny_sample() -> impl Strategy<Value = Sample> {
    let strokes = prop::collection::vec(prop::collection::vec((0..3_u8, 0..3_u8), 1..4), 1..3);
    (0..9_u8, prop::option::weighted(0.9, 0..3_u8), prop::bool::weighted(0.3), strokes).prop_map(
        |(writer, label, text, strokes)| Sample {
            writer: writer.to_string().into(),
            label: label.map(|label| label.to_string().into()),
            kind: if text { Kind::Text } else { Kind::Character },
            ..Sample::new(
                Ink::new(strokes.iter().map(|points| points.iter().map(|&(x, y)| [x.into(), y.into()]).collect()))
                    .unwrap(),
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 40, ..ProptestConfig::with_cases(40)
    })]

    #[test]
    fn dots_and_repeats_give_finite_results(samples in prop::collection::vec(tiny_sample(), 1..60), copies in 1..3_usize) {
        let corpus = Corpus { samples: samples.iter().cycle().take(copies * samples.len()).cloned().collect(), ..Corpus::default() };
        let study = analysed(&corpus);
        let mut written = Vec::new();
inkstyle_report::results::each(&study, |name, write| if name.ends_with(".inkstyle") || name.ends_with(".html") { Ok(()) } else { write(&mut written) }).unwrap();
let written = String::from_utf8(written).unwrap() + &format!("{:?}", study.summary());
        prop_assert!(!written.contains("NaN") && !written.contains("inf"), "{written}");
        let saved = study.model().to_bytes();
        // Dots are too little text to be placed by, so a word joins them.
        let mut corpus = corpus;
        corpus.samples.extend(Population { writers: 1, samples_per_class: 0, words: 1, ..Population::default() }.corpus().samples);
        prop_assert_eq!(Model::from_bytes(&saved).unwrap().place(&corpus).is_ok(), study.maps().iter().any(Option::is_some));
    }
}
