use std::sync::LazyLock;

use proptest::prelude::*;

use super::*;
use crate::base::Silent;
use crate::ink::{Kind, Sample};
use crate::strokes::tests::{awkward_sample, seeded_cases};
use crate::synthetic::Population;

static GALLERY: LazyLock<Gallery> = LazyLock::new(|| {
    let classes = Some("abcd".to_owned());
    let corpus = Population { writers: 5, words: 4, samples_per_class: 1, classes, ..Population::default() }.corpus();
    Gallery::enroll(&corpus, GallerySettings { effort: 0.05, ..Default::default() }, &Silent).unwrap()
});

#[test]
fn a_gallery_whose_parts_disagree_does_not_open() {
    assert_eq!(GALLERY.check(), Ok(()));
    let (mut fewer, mut empty) = (GALLERY.clone(), GALLERY.clone());
    fewer.writers.pop();
    empty.writers[0].records.clear();
    assert!(fewer.check().is_err() && empty.check().is_err());
}

proptest! {
    #![proptest_config(seeded_cases(100))]

    #[test]
    fn awkward_queries_get_finite_answers(mut sample in awkward_sample(), is_character: bool) {
        if is_character {
            (sample.kind, sample.label) = (Kind::Character, Some("a".into()));
        }
        for candidate in GALLERY.identify([&sample]).candidates {
            prop_assert!(candidate.score.is_finite() && candidate.evidence.log10_lr.unwrap().is_finite());
        }
        let explanation = GALLERY.explain([&sample], &GALLERY.identify([&sample])).unwrap();
        prop_assert!(explanation.clues.iter().flatten().all(|clues| clues.weight.is_finite()));
    }
}

proptest! {
    #![proptest_config(seeded_cases(12))]

    #[test]
    fn awkward_ink_can_be_enrolled_and_compared(samples in prop::collection::vec(awkward_sample(), 1..40), paper: bool) {
        let named = |(index, sample): (usize, Sample)| Sample { writer: (index % 6).to_string().into(), ..sample };
        let query = samples[0].clone();
        let samples: Vec<Sample> = samples.into_iter().enumerate().map(named).collect();
        let gallery = Gallery::enroll(&samples, GallerySettings { paper, seed: 0, effort: 0.05 }, &Silent).unwrap();
        prop_assert_eq!(gallery.check(), Ok(()));
        let comparison = gallery.compare([&query], samples.last(), &Silent).unwrap();
        let evidence = gallery.identify([&query]).candidates.into_iter().map(|candidate| candidate.evidence);
        prop_assert!(evidence.chain([comparison.evidence]).filter_map(|evidence| evidence.log10_lr).all(f64::is_finite));
    }
}
