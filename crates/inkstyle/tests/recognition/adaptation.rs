use inkstyle_core::Silent;
use inkstyle_core::base::seeded;
use inkstyle_core::ink::Sample;
use inkstyle_core::math::Matrix;
use inkstyle_core::recognition::{Adapter, Choices, Profile, Recognizer, StylePredictor};
use inkstyle_storage::Saved;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::common::move_points;
use crate::{brief, characters, error, ink, mislabel, trained};

fn recognizer() -> Recognizer {
    trained(&characters(12, "abcdeg", 2, 0).samples, &brief(1.0))
}

/// Writers who mean b by the usual d, and d by the usual b.
fn contrary(writers: usize, samples_per_class: usize) -> Vec<Sample> {
    let mut samples = characters(writers, "abcdeg", samples_per_class, 0).samples;
    for label in samples.iter_mut().flat_map(|sample| &mut sample.label) {
        *label = label.replace('b', "_").replace('d', "b").replace('_', "d").into();
    }
    samples.shuffle(&mut seeded(0, "order"));
    samples
}

#[test]
fn a_writers_habit_is_learnt_despite_wrong_labels_and_the_profile_stays_bounded() {
    let (recognizer, truth) = (recognizer(), contrary(1, 50));
    let mut given = truth.clone();
    mislabel(&mut given, 20);
    let mut adapter = Adapter::new(&recognizer, Profile::default());
    let answers = adapter.follow(&given, &Choices::default(), &Silent).unwrap();
    assert!(error(&truth, &recognizer.recognize_all(&truth, &Choices::default(), &Silent).unwrap()) > 0.3);
    assert!(error(&truth[60..], &answers[60..]) < 0.03, "{}", error(&truth[60..], &answers[60..]));
    assert!(adapter.profile().len() <= 6 * Profile::MOST_A_CLASS);
}

#[test]
fn an_answer_comes_before_its_label_is_learnt_and_writers_stay_apart() {
    let (recognizer, samples, choices) = (recognizer(), contrary(3, 4), Choices::default());
    let together = recognizer.follow_writers(&samples, &choices, &Silent).unwrap();
    let (mut own, answers): (Vec<Sample>, Vec<_>) =
        samples.iter().cloned().zip(together).filter(|(sample, _)| sample.writer == samples[0].writer).unzip();
    own.last_mut().unwrap().label = Some("another".into());
    assert_eq!(Adapter::new(&recognizer, Profile::default()).follow(&own, &choices, &Silent).unwrap(), answers);
    assert_eq!(answers[0].label(), recognizer.recognize(&own[0], &choices).unwrap().label());
}

#[test]
fn a_saved_profile_goes_on_where_it_stopped_even_with_a_new_recogniser() {
    let (samples, choices) = (contrary(1, 20), Choices::default());
    let mut adapter = Adapter::new(&recognizer(), Profile::default());
    samples[..100].iter().for_each(|sample| adapter.learn(sample, sample.class().unwrap()).unwrap());
    let profile = Profile::from_bytes(&adapter.profile().to_bytes()).unwrap();
    let answers = |adapter: &Adapter| adapter.recognize_all(&samples[100..], &choices, &Silent).unwrap();
    for (before, after) in answers(&adapter).iter().zip(answers(&Adapter::new(&recognizer(), profile.clone()))) {
        assert!((before.candidates[0].probability - after.candidates[0].probability).abs() < 1e-3);
    }
    let other = trained(&characters(5, "abcdegxyz", 1, 1).samples, &brief(1.0));
    assert_eq!(error(&samples[100..], &answers(&Adapter::new(&other, profile))), 0.0);
}

#[test]
fn a_new_class_is_taught_by_one_sample_and_harms_no_other() {
    let (mut adapter, samples) = (Adapter::new(&recognizer(), Profile::default()), characters(1, "Macg", 6, 0).samples);
    adapter.learn(&samples[0], "M").unwrap();
    assert_eq!(adapter.labels().concat(), "Mabcdeg");
    assert_eq!(error(&samples, &adapter.recognize_all(&samples, &Choices::default(), &Silent).unwrap()), 0.0);
}

#[test]
fn a_prototype_that_keeps_misleading_is_retired() {
    let (mut adapter, samples) = (Adapter::new(&recognizer(), Profile::default()), characters(1, "a", 9, 0).samples);
    adapter.learn(&samples[0], "g").unwrap();
    samples.iter().for_each(|sample| adapter.learn(sample, "a").unwrap());
    assert!(adapter.profile().labels().into_iter().all(|label| &**label == "a"));
}

#[test]
fn size_tells_a_writers_classes_of_one_shape_apart() {
    let (mut adapter, mut samples) =
        (Adapter::new(&recognizer(), Profile::default()), characters(1, "c", 20, 0).samples);
    for sample in samples.iter_mut().step_by(2) {
        sample.label = Some("C".into());
        move_points(sample, |point| point.map(|value| 2.0 * value));
    }
    let answers = adapter.follow(&samples, &Choices::default(), &Silent).unwrap();
    assert_eq!(error(&samples[8..], &answers[8..]), 0.0);
}

#[test]
fn a_profile_of_endless_classes_is_bounded() {
    let mut adapter =
        Adapter::new(&trained(&[ink("-", &[&[[0.0, 0.0], [1.0, 0.0]]])], &brief(1.0)), Profile::default());
    for class in 0..Profile::MOST + 5 {
        adapter.learn(&ink("", &[&[[0.0, 0.0], [class as f64, 100.0]]]), &class.to_string()).unwrap();
    }
    assert_eq!(adapter.profile().len(), Profile::MOST);
}

#[test]
fn the_predictor_finds_a_writers_family_and_little_in_noise() {
    let mut random = seeded(0, "styles");
    let mut population = |contrast: f32| {
        Matrix::from_fn(200, 120, |writer, column| {
            let value =
                0.5 + if (writer + column) % 2 == 0 { contrast } else { -contrast } + random.random_range(-0.2..0.2);
            if random.random_bool(0.1) { f32::NAN } else { value }
        })
    };
    let partial: Vec<f32> = (0..30).map(|column| [0.7, 0.3][column % 2]).collect();
    let [families, noise] = [0.2, 0.0].map(|contrast| StylePredictor::new(&population(contrast)).complete(&partial));
    assert_eq!(families[..30], partial);
    assert!((30..120).all(|column| (families[column] - [0.7, 0.3][column % 2]).abs() < 0.1), "{families:?}");
    let invented = noise[30..].iter().map(|value| (value - 0.5).abs()).sum::<f32>() / 90.0;
    assert!(invented < 0.03, "{invented}");
    for population in
        [Matrix::default(), Matrix::filled(1, 4, 0.5), Matrix::filled(9, 4, 0.5), Matrix::filled(9, 4, f32::NAN)]
    {
        let predictor = StylePredictor::new(&population);
        assert_eq!(predictor.complete(&[]), predictor.means());
    }
}
