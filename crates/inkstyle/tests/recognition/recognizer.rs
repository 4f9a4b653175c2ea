use std::sync::LazyLock;

use inkstyle_core::base::seeded;
use inkstyle_core::ink::{Sample, Stroke};
use inkstyle_core::recognition::{Adapter, Answer, Choices, Profile, Recognizer, Training};
use inkstyle_core::{Error, Progress, Silent};
use inkstyle_storage::Saved;
use rand::RngExt;

use crate::common::{edit, move_points};
use crate::{brief, characters, error, ink, on_threads, trained};

const CLASSES: &str = "aehkxA4T";

/// Networks, kernel regression and the paper's prototypes.
static EACH_KIND: LazyLock<[Recognizer; 3]> = LazyLock::new(|| {
    let (many, few) = (characters(24, CLASSES, 2, 0).samples, characters(24, CLASSES, 1, 0).samples);
    [trained(&many, &brief(0.3)), trained(&few, &brief(1.0)), trained(&many, &Training { paper: true, ..brief(1.0) })]
});

/// Other writers of the same families.
fn unseen() -> Vec<Sample> {
    characters(40, CLASSES, 2, 0).samples.split_off(24 * 2 * CLASSES.len())
}

fn answers(recognizer: &Recognizer, samples: &[Sample]) -> Vec<Answer> {
    recognizer.recognize_all(samples, &Choices { top: usize::MAX, classes: None }, &Silent).unwrap()
}

#[test]
fn unseen_writers_are_read_and_a_saved_copy_answers_the_same() {
    let test = unseen();
    for (recognizer, most) in EACH_KIND.iter().zip([0.03, 0.06, 0.15]) {
        let found = answers(recognizer, &test);
        assert!(error(&test, &found) <= most, "{}", error(&test, &found));
        assert_eq!(answers(&Recognizer::from_bytes(&recognizer.to_bytes()).unwrap(), &test), found);
    }
}

#[test]
fn the_default_reads_a_stroke_order_and_count_that_it_never_saw() {
    let mut test = unseen();
    for sample in &mut test {
        edit(sample, |ink| {
            ink.strokes.reverse();
            let first = &mut ink.strokes[0].points;
            let rest = first.split_off(first.len().div_ceil(2));
            ink.strokes.splice(1..1, (!rest.is_empty()).then(|| Stroke::new(rest)));
        });
    }
    let [default, _, paper] = EACH_KIND.each_ref().map(|recognizer| error(&test, &answers(recognizer, &test)));
    assert!(default < 0.15 && paper > 0.5, "{default} and {paper}");
}

#[test]
fn place_and_unit_do_not_matter() {
    let (test, mut moved) = (unseen(), unseen());
    moved.iter_mut().for_each(|sample| move_points(sample, |point| point.map(|value| (value + 4096.0) / 1024.0)));
    for recognizer in &*EACH_KIND {
        let labels =
            |samples| answers(recognizer, samples).iter().map(|answer| answer.label().cloned()).collect::<Vec<_>>();
        assert_eq!(labels(&test), labels(&moved));
    }
}

#[test]
fn scribbles_are_none_of_these_and_characters_are_not() {
    let mut random = seeded(0, "scribbles");
    let mut scribble = |_| ink("?", &[&(0..25).map(|_| [random.random(), random.random()]).collect::<Vec<_>>()]);
    let scribbles: Vec<Sample> = (0..40).map(&mut scribble).collect();
    for recognizer in &EACH_KIND[..2] {
        let rejected = |samples: &[Sample]| {
            answers(recognizer, samples).iter().filter(|answer| answer.none > 0.5).count() as f64 / samples.len() as f64
        };
        assert!(
            rejected(&scribbles) > 0.7 && rejected(&unseen()) < 0.03,
            "{} {}",
            rejected(&scribbles),
            rejected(&unseen())
        );
    }
}

#[test]
fn answers_can_be_held_to_some_classes() {
    let held =
        |classes: &[&str]| Choices { top: 5, classes: Some(classes.iter().map(|&class| class.into()).collect()) };
    let test = unseen();
    for recognizer in &*EACH_KIND {
        for (sample, answer) in test.iter().zip(recognizer.recognize_all(&test, &held(&["a", "T"]), &Silent).unwrap()) {
            let [best, other] = &answer.candidates[..] else { panic!("{answer:?}") };
            assert!((best.probability + other.probability - 1.0).abs() < 1e-5 && best.probability >= other.probability);
            assert!(sample.class() != Some(&other.label) || answer.none > 0.5);
        }
        assert!(matches!(recognizer.recognize(&test[0], &held(&["a", "z"])), Err(Error::Settings(_))));
    }
}

#[test]
fn degenerate_ink_gives_finite_probabilities_in_training_answering_and_adapting() {
    let zigzag: Vec<_> = (0..50_000).map(|index| [f64::from(index % 2), 0.0]).collect();
    let dots: Vec<_> = (0..2000).map(|index| [[f64::from(index), 0.0]]).collect();
    let odd = [
        ink("dot", &[&[[3.0, 3.0]]]),
        ink("dot", &[&[[3.0, 3.0], [3.0, 3.0]], &[[3.0, 3.0]]]),
        ink("colon", &[&[[0.0, 0.0]], &[[0.0, 9.0]]]),
        ink("line", &[&[[1.0, 0.0], [1.0, 1e-300]]]),
        ink("line", &[&[[-1e15, 0.0], [1e15, 1.0]]]),
        ink("zigzag", &[&zigzag]),
        ink("dots", &dots.iter().map(|dot| &dot[..]).collect::<Vec<_>>()),
    ];
    let many: Vec<Sample> = odd[..5].iter().cycle().take(210).chain(&odd).cloned().collect();
    let own = [trained(&odd, &brief(1.0)), trained(&odd[..1], &brief(1.0)), trained(&many, &brief(0.02))];
    for recognizer in own.iter().chain(&*EACH_KIND) {
        let (mut adapter, every) =
            (Adapter::new(recognizer, Profile::default()), Choices { top: usize::MAX, classes: None });
        for answer in [answers(recognizer, &odd), adapter.follow(&many[150..], &every, &Silent).unwrap()].concat() {
            let total: f32 = answer.candidates.iter().map(|candidate| candidate.probability).sum();
            assert!((total - 1.0).abs() < 1e-4 && (0.0..=1.0).contains(&answer.none), "{answer:?}");
        }
        assert_eq!(&Profile::from_bytes(&adapter.profile().to_bytes()).unwrap(), adapter.profile());
    }
    assert_eq!(error(&odd[..4], &answers(&own[0], &odd[..4])), 0.0);
}

#[test]
fn the_bytes_depend_on_the_seed_and_not_on_the_threads() {
    for writers in [4, 14] {
        let samples = characters(writers, CLASSES, 2, 0).samples;
        let saved =
            |threads, seed| on_threads(threads, || trained(&samples, &Training { seed, ..brief(0.02) }).to_bytes());
        let alone = saved(1, 0);
        assert!(alone == saved(3, 0) && alone != saved(1, 1));
    }
}

#[test]
fn training_refuses_bad_settings_and_unlabelled_ink_and_can_be_cancelled() {
    struct Impatient;
    impl Progress for Impatient {
        fn cancelled(&self) -> bool {
            true
        }
    }
    let mut samples = characters(14, CLASSES, 2, 0).samples;
    assert!(matches!(Recognizer::train(&samples, &brief(1.0), &Impatient), Err(Error::Cancelled)));
    assert!(matches!(Recognizer::train(&samples, &brief(f32::NAN), &Silent), Err(Error::Settings(_))));
    samples.iter_mut().for_each(|sample| sample.label = None);
    assert!(matches!(Recognizer::train(&samples, &brief(1.0), &Silent), Err(Error::TooLittleData(_))));
}

#[test]
fn a_file_whose_sizes_disagree_is_refused() {
    for recognizer in &*EACH_KIND {
        let mut value = serde_json::to_value(recognizer).unwrap();
        assert_eq!(serde_json::from_value::<Recognizer>(value.clone()).unwrap().check(), Ok(()));
        value["labels"].as_array_mut().unwrap().pop();
        assert!(serde_json::from_value::<Recognizer>(value).unwrap().check().is_err());
    }
}
