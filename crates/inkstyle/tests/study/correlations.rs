//! Styles that go together, on tables of usage whose truth is known.

use inkstyle_core::Silent;
use inkstyle_core::allographs::{Correlations, StyleVectors};
use inkstyle_core::base::seeded;
use inkstyle_core::math::Matrix;
use rand::RngExt;

const WRITERS: usize = 120;
const CLASSES: usize = 12;
const STYLES: usize = 4;

/// Each writer has one style of each class: the one that `planted` gives, or else one at random.
fn found(planted: impl Fn(usize, usize) -> Option<usize>, source: impl Fn(usize) -> Option<usize>) -> Correlations {
    let (mut usage, mut random) = (Matrix::filled(WRITERS, CLASSES * STYLES, 0.0), seeded(0, "usage"));
    for (writer, class) in (0..WRITERS).flat_map(|writer| (0..CLASSES).map(move |class| (writer, class))) {
        usage[(writer, class * STYLES + planted(writer, class).unwrap_or(random.random_range(1..STYLES)))] = 1.0;
    }
    let styles = StyleVectors {
        writers: (0..WRITERS).map(|writer| writer.to_string().into()).collect(),
        similarities: usage.clone(),
        usage,
    };
    let class_of = Vec::from_iter((0..CLASSES * STYLES).map(|style| style / STYLES));
    Correlations::find(&styles, &class_of, &Vec::from_iter((0..WRITERS).map(source)), 0, &Silent).unwrap()
}

fn first_styles_for(writers: usize) -> impl Fn(usize, usize) -> Option<usize> {
    move |writer, class| (writer < writers && class < 2).then_some(0)
}

#[test]
fn a_pair_that_twelve_share_is_found_with_its_counts() {
    let best = found(first_styles_for(12), |_| Some(0)).together[0];
    assert_eq!((best.styles, best.writers, best.users, best.both, best.r()), ([0, STYLES], WRITERS, [12, 12], 12, 1.0));
    assert!(best.p_adjusted <= 0.05);
}

#[test]
fn chance_four_writers_one_source_or_one_person_under_many_ids_make_no_pair() {
    assert_eq!(found(|_, _| None, |_| Some(0)).together, []);
    assert_eq!(found(first_styles_for(4), |_| Some(0)).together, []);
    assert_eq!(found(first_styles_for(30), |writer| Some(usize::from(writer < 30))).together, []);
    assert_eq!(found(first_styles_for(8), |writer| (writer > 5).then_some(0)).together, []);
}
