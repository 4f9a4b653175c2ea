//! The measures on movements with known answers, and comparisons with a known effect.

use std::f64::consts::TAU;

use inkstyle_core::Silent;
use inkstyle_core::base::seeded;
use inkstyle_core::ink::{Corpus, Recording, Sample, Stroke};
use inkstyle_core::measures::{GroupComparison, MEASURES, MeasureSettings, Measured, Per, Question, Scale, measure};
use inkstyle_core::synthetic::Population;
use rand::seq::SliceRandom;

fn rows(corpus: &[Sample], per: Per) -> Vec<Measured> {
    measure(corpus, per, &MeasureSettings::default(), 0, &Silent).unwrap()
}

/// A movement in millimetres, at 200 and 100 points a second and with uneven stamps.
fn recorded(seconds: f64, place: impl Fn(f64) -> [f64; 2]) -> [Sample; 3] {
    [(200.0, 0.0), (100.0, 0.0), (200.0, 0.3)].map(|(rate, jitter): (f64, f64)| {
        let steps = (seconds * rate) as u32;
        let times =
            Vec::from_iter((0..=steps).map(|at| (f64::from(at) + jitter * f64::from(at % steps).powi(2).sin()) / rate));
        let stroke = Stroke {
            points: times.iter().map(|&time| place(time).map(|mm| 10.0 * mm)).collect(),
            times,
            ..Stroke::default()
        };
        Sample::new(
            Recording { strokes: vec![stroke], resolution: Some([10.0; 2]), ..Recording::default() }
                .try_into()
                .unwrap(),
        )
    })
}

fn value(row: &Measured, name: &str) -> f64 {
    row.values[MEASURES.iter().position(|measure| measure.name == name).unwrap()]
}

#[track_caller]
fn assert_near(samples: &[Sample], expected: &[(&str, f64, f64)]) {
    for (row, &(name, wanted, share)) in
        rows(samples, Per::Sample).iter().flat_map(|row| expected.iter().map(move |one| (row, one)))
    {
        assert!(
            (value(row, name) - wanted).abs() <= share * wanted.abs(),
            "{name} is {}, not {wanted}",
            value(row, name)
        );
    }
}

#[test]
fn a_circle_has_its_speed_acceleration_and_jerk() {
    let circle = recorded(4.0, |time| [10.0 * (TAU * time).cos(), 10.0 * (TAU * time).sin()]);
    let [speed, acceleration, jerk] = [1, 2, 3].map(|order| 10.0 * TAU.powi(order));
    assert_near(
        &circle,
        &[
            ("paper_time_s", 4.0, 1e-9),
            ("air_time_s", 0.0, 0.0),
            ("length", 4.0 * speed, 0.001),
            ("speed_mean", speed, 0.001),
            ("stroke_height", 20.0, 0.001),
        ],
    );
    assert_near(
        &circle,
        &[("acceleration_mean", acceleration, 0.02), ("jerk_mean", jerk, 0.15), ("cycle_time_s", 1.0, 0.01)],
    );
}

#[test]
fn a_minimum_jerk_stroke_is_smooth_and_a_tremor_is_not() {
    let along = |share: f64| 40.0 * share.powi(3) * (10.0 - 15.0 * share + 6.0 * share * share);
    let smooth = recorded(1.0, |time| [along(time), 0.0]);
    assert_near(
        &smooth,
        &[
            ("speed_peaks", 1.0, 0.0),
            ("time_to_peak_speed_s", 0.5, 0.02),
            ("speed_max", 75.0, 0.01),
            ("normalised_jerk", 360_f64.sqrt(), 0.1),
            ("spectral_arc_length", -1.4, 0.05),
        ],
    );
    assert!(rows(&smooth, Per::Sample).iter().all(|row| value(row, "tremor_share") < 0.01));
    assert_near(&recorded(4.0, |time| [10.0 * time, (6.0 * TAU * time).sin()]), &[("tremor_share", 1.0, 0.01)]);
}

#[test]
fn what_the_ink_cannot_give_is_unknown_and_the_pause_before_a_stroke_is_its_gap() {
    let [mut sample, ..] = recorded(1.0, |time| [10.0 * time * time, time]);
    crate::common::edit(&mut sample, |ink| {
        ink.strokes.push(ink.strokes[0].clone());
        ink.strokes[1].times.iter_mut().for_each(|time| *time += 1.5);
    });
    assert_near(
        std::slice::from_ref(&sample),
        &[("air_time_s", 0.5, 1e-9), ("lifts", 1.0, 0.0), ("air_pauses", 1.0, 0.0)],
    );
    assert_eq!(rows(std::slice::from_ref(&sample), Per::Stroke)[1].pause_before, 0.5);
    crate::common::edit(&mut sample, |ink| ink.strokes.iter_mut().for_each(|stroke| stroke.times.clear()));
    let row = rows(&[sample], Per::Sample).remove(0);
    assert!(
        [
            "paper_time_s",
            "air_time_s",
            "speed_mean",
            "jerk_mean",
            "air_pauses",
            "paper_pauses",
            "tremor_share",
            "pressure_mean"
        ]
        .iter()
        .all(|name| value(&row, name).is_nan())
    );
}

fn words() -> Corpus {
    Population { writers: 40, families: 1, words: 4, samples_per_class: 0, ..Population::default() }.corpus()
}

fn compared(
    corpus: &Corpus,
    rows: &[Measured],
    groups: &str,
    covariates: &[&str],
) -> inkstyle_core::Result<GroupComparison> {
    GroupComparison::run(
        &Question { groups: groups.into(), covariates: covariates.iter().map(|&name| name.into()).collect() },
        rows,
        &[],
        &corpus.attributes,
    )
}

#[test]
fn writing_twice_as_large_is_found_between_groups_and_within_writers() {
    let mut corpus = words();
    let larger = |sample: &mut Sample| crate::common::move_points(sample, |point| point.map(|value| 2.0 * value));
    for (known, group) in corpus.attributes.values_mut().zip(["patient", "typical"].into_iter().cycle()) {
        known.extend([("group".into(), group.into()), ("twin".into(), group.into())]);
    }
    let height = |comparison: GroupComparison| {
        comparison.differences.into_iter().find(|found| found.measure == "stroke_height").unwrap()
    };
    let mut sittings = corpus.samples.clone();
    for (sample, session) in sittings.iter_mut().zip(["1", "2"].into_iter().cycle()) {
        sample.session = Some(session.into());
        (session == "2").then(|| larger(sample));
    }
    let paired = height(compared(&corpus, &rows(&sittings, Per::Sample), "session", &[]).unwrap());
    corpus.samples.iter_mut().filter(|sample| corpus.attributes[&sample.writer]["group"] == "patient").for_each(larger);
    let rows = rows(&corpus.samples, Per::Sample);
    let between = height(compared(&corpus, &rows, "group", &["age", "sex"]).unwrap());
    assert_eq!(between.groups, Some(["patient".into(), "typical".into()]));
    for found in [between, paired] {
        assert!(
            found.is_clear()
                && found.scale == Scale::Ratio
                && found.writers == 40
                && (found.estimate - 2.0).abs() < 0.4,
            "{}",
            found.estimate
        );
    }
    assert!(
        compared(&corpus, &rows, "group", &["twin"])
            .unwrap_err()
            .to_string()
            .contains("twin cannot be told from group")
    );
    assert!(compared(&corpus, &rows, "family", &[]).unwrap_err().to_string().contains("needs two groups"));
}

#[test]
fn shuffled_groups_seldom_differ() {
    let (mut corpus, mut random) = (words(), seeded(0, "shuffled groups"));
    let (rows, mut groups) = (rows(&corpus.samples, Per::Writer), ["a", "b"].repeat(20));
    let finds_anything = |_: &usize| {
        groups.shuffle(&mut random);
        corpus
            .attributes
            .values_mut()
            .zip(&groups)
            .for_each(|(known, &group)| _ = known.insert("group".into(), group.into()));
        !compared(&corpus, &rows, "group", &["age"]).unwrap().clear().is_empty()
    };
    assert!((0..200).filter(finds_anything).count() <= 10);
}
