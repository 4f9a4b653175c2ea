//! Galleries of synthetic writers.

use std::sync::{Arc, LazyLock};

use inkstyle_core::Silent;
use inkstyle_core::evaluation::writers::{WriterEvaluation, WriterEvaluationSettings};
use inkstyle_core::ink::{Corpus, Ink, Kind, Sample, SplitBy};
use inkstyle_core::synthetic::Population;
use inkstyle_core::writers::{Calibration, Changes, Gallery, GallerySettings, Verdict, WriterPairs};
use inkstyle_storage::Saved;

use crate::common::edit;
use crate::{at_half_rate, edited, mapped};

const ENROLLED: usize = 10;
pub const QUICK: GallerySettings = GallerySettings { paper: false, seed: 0, effort: 0.08 };

/// Twelve writers of different schools, with 22 words each.
pub static WORDS: LazyLock<Vec<Vec<Sample>>> = LazyLock::new(|| {
    let corpus =
        Population { writers: 12, families: 12, words: 22, samples_per_class: 0, ..Population::default() }.corpus();
    corpus.samples.chunks(22).map(<[Sample]>::to_vec).collect()
});

/// The first ten of them, with twelve words each.
pub static GALLERY: LazyLock<Gallery> = LazyLock::new(|| enroll(&first(ENROLLED, 12)));

pub fn first(writers: usize, words: usize) -> Vec<Sample> {
    WORDS[..writers].iter().flat_map(|own| own[..words].to_vec()).collect()
}

pub fn enroll(samples: &[Sample]) -> Gallery {
    Gallery::enroll(samples, QUICK, &Silent).unwrap()
}

pub fn id(writer: usize) -> &'static Arc<str> {
    &WORDS[writer][0].writer
}

#[test]
fn enrolled_writers_are_matched_within_the_bound_and_strangers_are_not() {
    let mut matched = 0;
    for (writer, own) in WORDS.iter().enumerate() {
        let answer = GALLERY.identify(&own[12..17]);
        assert!(answer.matched().is_none_or(|named| named == id(writer)));
        matched += usize::from(answer.matched().is_some());
        assert_eq!(
            (answer.calibration, answer.candidates.len(), answer.words),
            (Calibration::SameSession, ENROLLED, 5)
        );
        for candidate in &answer.candidates {
            let ratio = candidate.evidence.log10_lr.unwrap();
            assert!(ratio.abs() <= 2.0 && candidate.evidence.at_bound == (ratio.abs() == 2.0));
        }
        assert!(writer >= ENROLLED || answer.candidates[0].writer == *id(writer));
    }
    assert!(matched >= 7, "{matched} of {ENROLLED} were matched");
}

#[test]
fn the_hand_is_recognised_and_not_the_tablet() {
    let changes: [fn(&Sample) -> Sample; 4] = [
        |sample| mapped(sample, |[x, y]| [x + 5e4, y - 3e3]),
        |sample| {
            edited(&mapped(sample, |point| point.map(|value| value * 10.0)), |ink| ink.resolution = Some([500.0; 2]))
        },
        |sample| mapped(sample, |point| point.map(|value| value * 10.0)),
        at_half_rate,
    ];
    for (writer, own) in WORDS[..ENROLLED].iter().enumerate() {
        let answers = changes.map(|change| GALLERY.identify(&own[12..17].iter().map(change).collect::<Vec<_>>()));
        assert!(answers.iter().all(|answer| answer.candidates[0].writer == *id(writer)));
        assert_eq!(answers[0], GALLERY.identify(&own[12..17]));
    }
}

/// One hand under four names that differ only in what `mark` does. For each name, how much each name's score for its
/// query loses when `change` is done to the query.
fn losses(mark: impl Fn(usize, &mut Sample), changes: &[fn(&mut Sample)]) -> Vec<Vec<Vec<f64>>> {
    let mut samples =
        Population { writers: 1, words: 100, samples_per_class: 0, ..Population::default() }.corpus().samples;
    for (index, sample) in samples.iter_mut().enumerate() {
        sample.writer = (index / 25).to_string().into();
        mark(index / 25, sample);
    }
    let gallery = enroll(&samples.chunks(25).flat_map(|own| own[..15].to_vec()).collect::<Vec<_>>());
    let scores = |query: &[Sample]| {
        let mut candidates = gallery.identify(query).candidates;
        candidates.sort_by_key(|candidate| candidate.writer.clone());
        candidates.into_iter().map(|candidate| candidate.score)
    };
    let loss = |own: &[Sample], change| {
        let mut changed = own[15..].to_vec();
        changed.iter_mut().for_each(change);
        scores(&own[15..]).zip(scores(&changed)).map(|(before, after)| before - after).collect()
    };
    changes.iter().map(|change| samples.chunks(25).map(|own| loss(own, change)).collect()).collect()
}

fn the_own_writer_loses_most(losses: &[Vec<f64>]) -> bool {
    losses.iter().enumerate().all(|(own, losses)| losses[own] > 0.0 && losses.iter().all(|&loss| loss <= losses[own]))
}

#[test]
fn size_counts_only_where_both_sides_state_units() {
    let sized =
        |writer: usize, sample: &mut Sample| *sample = mapped(sample, |p| p.map(|x| x * 2_f64.powi(writer as i32)));
    let unstated: fn(&mut Sample) = |sample| edit(sample, |ink| ink.resolution = None);
    let stated = losses(sized, &[unstated]);
    assert!(the_own_writer_loses_most(&stated[0]), "{stated:?}");
    let without_units = |writer, sample: &mut Sample| {
        sized(writer, sample);
        unstated(sample);
    };
    let unknown = losses(without_units, &[|sample| edit(sample, |ink| ink.resolution = Some([7.0; 2]))]);
    assert!(unknown.concat().concat().iter().all(|&loss| loss == 0.0));
}

#[test]
fn pressure_counts_in_any_units() {
    let pressing = |writer: usize, sample: &mut Sample| {
        let pressure = |i: usize| 2.0 + (i as f64 * 0.12 * (writer + 1) as f64).sin();
        edit(sample, |ink| {
            ink.paths_mut().for_each(|run| run.pressures = (0..run.points.len()).map(pressure).collect())
        });
    };
    let dropped: fn(&mut Sample) = |sample| edit(sample, |ink| ink.paths_mut().for_each(|run| run.pressures.clear()));
    let rescaled: fn(&mut Sample) =
        |sample| edit(sample, |ink| ink.paths_mut().flat_map(|run| &mut run.pressures).for_each(|p| *p *= 300.0));
    let losses = losses(pressing, &[dropped, rescaled]);
    assert!(the_own_writer_loses_most(&losses[0]), "{losses:?}");
    assert!(losses[1].concat().iter().all(|loss| loss.abs() < 1e-3));
}

#[test]
fn characters_name_their_writer_alone_and_beside_text() {
    let classes = Some("abdefghkmnrst247".to_owned());
    let corpus = Population { writers: 6, words: 8, samples_per_class: 2, classes, ..Population::default() }.corpus();
    let (known, asked): (Vec<_>, Vec<_>) =
        corpus.samples.as_chunks::<2>().0.iter().map(|[a, b]| (a.clone(), b.clone())).unzip();
    let gallery = enroll(&known);
    assert_eq!([Kind::Text, Kind::Character].map(|kind| gallery.count(kind)), [24, 96]);
    for own in asked.chunks(20) {
        for query in [&own[..16], &own[16..], &own[8..]] {
            let answer = gallery.identify(query);
            assert_eq!((&answer.candidates[0].writer, answer.calibration), (&own[0].writer, Calibration::SameSession));
        }
    }
    assert_eq!(GALLERY.identify(&asked[..16]).verdict, Verdict::Uncalibrated);
}

#[test]
fn too_little_on_either_side_gives_no_match() {
    let dot = Sample::new(Ink::new([vec![[1.0, 2.0]]]).unwrap());
    for query in [vec![&dot], Vec::new()] {
        let answer = GALLERY.identify(&query);
        assert_eq!(answer.verdict, Verdict::TooLittleInk);
        assert!(answer.candidates.iter().all(|candidate| candidate.evidence.log10_lr == Some(0.0)));
    }
    for samples in [first(3, 12), first(8, 1), first(1, 1), vec![dot]] {
        let answer = enroll(&samples).identify(&WORDS[0][12..]);
        assert_eq!((answer.matched(), answer.calibration), (None, Calibration::None));
        assert!(answer.candidates.iter().all(|c| c.evidence.log10_lr.is_none() && c.score.is_finite()));
    }
}

fn in_two_sittings(mut samples: Vec<Sample>) -> Vec<Sample> {
    samples.iter_mut().enumerate().for_each(|(index, sample)| sample.session = Some((index % 2).to_string().into()));
    samples
}

#[test]
fn sittings_are_used_where_the_gallery_has_them() {
    let gallery = enroll(&in_two_sittings(first(7, 8)));
    assert_eq!(gallery.identify(&WORDS[0][12..]).calibration, Calibration::AcrossSessions);
    let comparison = gallery.compare(&WORDS[10][..5], &WORDS[10][5..9], &Silent).unwrap();
    assert_eq!(comparison.calibration, Calibration::AcrossSessions);
}

#[test]
fn a_changed_gallery_is_the_one_that_its_ink_would_give_on_any_number_of_threads() {
    let samples = first(7, 6);
    let before = enroll(&[&samples[..20], &samples[36..]].concat());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let changes = Changes { remove: vec![id(6)], add: samples[15..36].iter().collect(), ..Changes::default() };
    let changed = pool.install(|| before.changed(&changes, &Silent).unwrap()).to_bytes();
    assert!(changed == enroll(&samples[..36]).to_bytes());
    assert!(changed == Gallery::from_bytes(&changed).unwrap().to_bytes());
    assert!(before.changed(&Changes { remove: vec!["nobody"], ..changes }, &Silent).is_err());
}

#[test]
fn the_background_is_never_named_holds_no_enrolled_ink_and_can_be_removed() {
    let known = first(6, 6);
    let renamed = WORDS[0][..8].iter().map(|sample| Sample { writer: "alias".into(), ..sample.clone() });
    let others: Vec<Sample> = [&WORDS[1][10..], &WORDS[10]].concat().into_iter().chain(renamed).collect();
    let gallery = Gallery::enroll_with_background(&known, &others, QUICK, &Silent).unwrap();
    assert_eq!(Vec::from_iter(gallery.background_writers()), [id(10)]);
    assert_eq!(gallery.identify(&WORDS[2][12..]).candidates.len(), 6);
    assert_eq!(gallery.identify(&WORDS[10][..5]).verdict, Verdict::Copy);
    let without = gallery.changed(&Changes { remove: vec![id(10)], ..Changes::default() }, &Silent).unwrap();
    assert!(without.to_bytes() == enroll(&known).to_bytes());
    assert_ne!(gallery.identify(&WORDS[2][12..]).candidates, without.identify(&WORDS[2][12..]).candidates);
}

#[test]
fn copies_are_flagged_even_when_moved_and_scaled() {
    let copy =
        Sample { id: "copy".into(), writer: "q".into(), ..mapped(&WORDS[3][2], |point| point.map(|x| 10.0 * x + 7.0)) };
    let [found] = &GALLERY.identify([&WORDS[3][20], &copy]).identical[..] else { panic!("one sample is a copy") };
    assert_eq!((found.sample.as_str(), &found.same_as, &found.writer), ("copy", &WORDS[3][2].id, id(3)));
    let comparison = GALLERY.compare([&copy], [&copy], &Silent).unwrap();
    assert_eq!((comparison.identical.len(), comparison.left_out), (1, vec![id(3).clone()]));
}

#[test]
fn comparing_knows_nothing_of_the_two_writers_and_has_no_order() {
    let [a, same, other] = [&WORDS[8][12..17], &WORDS[8][17..], &WORDS[9][12..]];
    let compare = |gallery: &Gallery, a: &[Sample], b: &[Sample]| gallery.compare(a, b, &Silent).unwrap();
    let different = compare(&GALLERY, a, other);
    assert_eq!((different.population, different.left_out), (8, vec![id(8).clone(), id(9).clone()]));
    assert_eq!(different.evidence, compare(&enroll(&first(8, 12)), other, a).evidence);
    assert!(different.evidence.log10_lr.unwrap() < 0.0);
    let same_writer = compare(&GALLERY, a, same).evidence;
    assert!(same_writer.log10_lr.unwrap() > 0.0, "{same_writer:?}");
    assert_eq!(compare(&enroll(&first(4, 12)), a, same).calibration, Calibration::None);
}

#[test]
fn one_person_under_two_names_is_the_likest_pair() {
    let mut samples = first(9, 11);
    samples.extend(WORDS[4][11..].iter().map(|sample| Sample { writer: "twin".into(), ..sample.clone() }));
    let pairs = WriterPairs::of(&samples, GallerySettings::default(), &Silent).unwrap();
    let likest = pairs.iter().max_by(|a, b| a.likeness.total_cmp(&b.likeness)).unwrap();
    assert_eq!((pairs.iter().count(), likest.writers), (45, [id(4).clone(), "twin".into()]));
    assert!(
        likest.evidence.log10_lr.unwrap() > 0.0 && likest.likeness > 0.5,
        "{:?}",
        (likest.evidence, likest.likeness)
    );
}

#[test]
fn evaluation_sets_the_paper_beside_the_default_and_knows_about_sittings() {
    let corpus = Corpus { samples: in_two_sittings(first(7, 12)), ..Corpus::default() };
    let run = |settings| WriterEvaluation::run(&corpus, &settings, &Silent).unwrap().remove(0);
    let by_session =
        run(WriterEvaluationSettings { split_by: Some(SplitBy::Session), effort: 0.0, ..Default::default() });
    let rows: Vec<_> = by_session.figures.iter().map(|row| (row.method, row.size, row.queries)).collect();
    assert_eq!(rows[..4], [("default", 1, 84), ("default", 2, 42), ("default", 5, 14), ("paper", 1, 84)]);
    assert!(by_session.figures.iter().all(|row| row.top1.value > 0.7 && row.top1.low < row.top1.value));
    assert_eq!(by_session.sharing_a_sitting, 0);
    assert_eq!(run(WriterEvaluationSettings { paper_only: true, ..Default::default() }).sharing_a_sitting, 7);
}

#[test]
fn a_newer_gallery_is_not_taken_for_a_damaged_one() {
    use inkstyle_storage::SavedKind;

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Newer;
    impl Saved for Newer {
        const KIND: SavedKind = SavedKind::Gallery;
        const VERSION: u16 = u16::MAX;
        fn check(&self) -> Result<(), String> {
            Ok(())
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("gallery");
    Newer.save(&path, false).unwrap();
    assert!(
        inkstyle_storage::check_keeps_ink(&path, &GALLERY.holdings())
            .unwrap_err()
            .to_string()
            .contains("newer version")
    );
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..20]).unwrap();
    assert!(GALLERY.save(&path, false).unwrap_err().to_string().contains("damaged"));
}
