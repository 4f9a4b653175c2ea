use inkstyle_core::evaluation::{Validation, adaptation, recognition};
use inkstyle_core::ink::SplitBy;
use inkstyle_core::{Error, Silent};

use crate::{characters, on_threads};

#[test]
fn no_writer_and_no_copy_is_on_both_sides_of_a_fold() {
    // Each writer has classes of their own, so only a leak can give a right answer.
    let mut samples = characters(4, "ab", 3, 0).samples;
    samples.iter_mut().for_each(|sample| sample.label = Some(format!("{}{:?}", sample.writer, sample.label).into()));
    samples.push(samples[0].clone());
    crate::common::move_points(&mut samples[24], |[x, y]| [x + 1.0, y]);
    samples[..3].iter_mut().for_each(|sample| sample.writer = "alias".into());
    let results = recognition::evaluate(&samples, &Validation::default(), &Silent).unwrap();
    assert!(results.iter().all(|found| found.samples == 24 && found.error.value == 1.0), "{results:?}");

    let by_session = Validation { split_by: Some(SplitBy::Session), ..Validation::default() };
    assert!(matches!(recognition::evaluate(&samples, &by_session, &Silent), Err(Error::TooLittleData(_))));
    samples
        .iter_mut()
        .zip(["first", "second"].iter().cycle())
        .for_each(|(sample, &day)| sample.session = Some(day.into()));
    assert!(recognition::evaluate(&samples, &by_session, &Silent).unwrap()[0].error.value < 0.5);
}

#[test]
fn families_make_styles_predictable_on_any_number_of_threads() {
    let samples = characters(16, "0Ooagt", 2, 0).samples;
    let evaluated =
        |threads| on_threads(threads, || adaptation::evaluate(&samples, &Validation::default(), &Silent).unwrap());
    let found = evaluated(1);
    assert_eq!(found, evaluated(3));
    assert_eq!(found.prediction.iter().map(|row| row.known_classes).collect::<Vec<_>>(), [1, 5]);
    assert!(
        found.prediction[1].explained.value > found.prediction[0].explained.value.max(0.05),
        "{:?}",
        found.prediction
    );
    let work = |by: &str| found.ordering.iter().find(|row| row.by == by).unwrap().work.value;
    assert!(work("lower bound") < work("chance") && work("chance") < 0.9, "{:?}", found.ordering);
    assert!(found.pruning[0].kept == 1.0 && found.pruning.iter().all(|row| row.look_alike_error.is_some()));
    assert!(found.learning.iter().filter(|row| row.shown == 1).all(|row| row.adapted_error.value < row.error.value));
}
