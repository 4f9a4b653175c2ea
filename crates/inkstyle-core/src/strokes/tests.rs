use proptest::prelude::*;

use super::*;
use crate::base::Silent;
use crate::ink::layout::words;
use crate::ink::{Corpus, Hover, Ink, Recording, Sample, SplitBy, Stroke};
use crate::synthetic::Population;

fn corpus(writers: usize, words: usize) -> Corpus {
    Population { writers, words, samples_per_class: 0, ..Population::default() }.corpus()
}

fn analyse(corpus: &Corpus, settings: StrokeSettings) -> StrokeAnalysis {
    StrokeAnalysis::run(corpus, &settings, &Silent).unwrap()
}

fn edited(sample: &Sample, edit: impl FnOnce(&mut Recording)) -> Sample {
    Sample { ink: sample.ink.edited(edit).unwrap(), ..sample.clone() }
}

fn with_points(sample: &Sample, change: impl Fn(&[[f64; 2]]) -> Vec<[f64; 2]>) -> Sample {
    edited(sample, |ink| ink.strokes.iter_mut().for_each(|run| *run = Stroke::new(change(&run.points))))
}

/// A second of up and down movement at 4 Hz, which is slowest at its seven inner turns.
fn wave(rate: f64) -> Sample {
    let point = |index| f64::from(index) / rate;
    let points = (0..=rate as u32).map(point).map(|t| [300.0 * t, 50.0 * (8.0 * std::f64::consts::PI * t).cos()]);
    edited(&Sample::new(Ink::new([points.collect()]).unwrap()), |ink| ink.rate = Some(rate))
}

#[test]
fn a_wave_is_cut_at_its_turns_at_any_rate_and_without_timing() {
    let stamped = |time: fn(f64) -> f64| {
        edited(&wave(200.0), |ink| {
            (ink.rate, ink.strokes[0].times) = (None, (0..=200).map(|index| time(f64::from(index))).collect())
        })
    };
    let cases = [
        (wave(60.0), true),
        (wave(100.0), true),
        (wave(200.0), true),
        (stamped(|index| 1.7e9 + index / 200.0), true),
        (stamped(|index| (index / 2.0).floor() / 100.0), true),
        (stamped(|index| if index == 50.0 { 0.0 } else { 9.0 + index / 200.0 }), true),
        (stamped(|index| index * 5.0), false),
        (stamped(|index| -index), false),
        (stamped(|_| 0.0), false),
        (edited(&wave(100.0), |ink| ink.rate = Some(9600.0)), false),
    ];
    for (number, (sample, timed)) in cases.into_iter().enumerate() {
        let word = SegmentedWord::of(&sample.ink);
        assert_eq!(word.timed, timed, "case {number}");
        let tall = |stroke: &&VelocityStroke| (stroke.points[0][1] - stroke.points.last().unwrap()[1]).abs() > 0.8;
        assert_eq!(word.strokes.iter().filter(tall).count(), 8, "case {number}");
        assert!(word.strokes.len() <= 9, "case {number}");
    }
}

#[test]
fn hover_is_followed_where_it_was_recorded() {
    let points = wave(100.0).ink.strokes[0].points.clone();
    let part = |range: std::ops::Range<usize>| Stroke::new(points[range].to_vec());
    let sample = edited(&wave(100.0), |ink| ink.strokes = vec![part(0..38), part(63..101)]);
    let lift_height = |sample: &Sample| {
        let lift = SegmentedWord::of(&sample.ink).strokes.into_iter().find(|stroke| stroke.pen_up > 0.5).unwrap();
        crate::ink::Bounds::of(lift.points).height()
    };
    assert!(lift_height(&sample) < 0.1);
    let sample = edited(&sample, |ink| ink.hover = vec![Hover { before: 1, path: part(38..63) }]);
    assert!(lift_height(&sample) > 0.9);
}

#[test]
fn rate_resolution_and_slant_change_little() {
    let corpus = corpus(6, 40);
    let alphabet = analyse(&corpus, StrokeSettings::default()).alphabet;
    let histogram = |change: &dyn Fn(&Sample) -> Sample| {
        let changed: Vec<Sample> = corpus.samples[..40].iter().map(change).collect();
        alphabet.histogram(changed.iter().collect::<Vec<_>>())
    };
    let doubled = |points: &[[f64; 2]]| {
        let halfway = |i: usize| [0, 1].map(|axis| points[i / 2][axis].midpoint(points[i.div_ceil(2)][axis]).round());
        (0..2 * points.len() - 1).map(halfway).collect()
    };
    let shear = 15_f64.to_radians().tan();
    let original = histogram(&Sample::clone);
    for (changed, least) in [
        (histogram(&|s| edited(&with_points(s, doubled), |ink| ink.rate = Some(200.0))), 0.99),
        (histogram(&|s| with_points(s, |all| all.iter().map(|p| [p[0] * 10.0 - 7e4, p[1] * 10.0]).collect())), 0.99),
        (histogram(&|s| with_points(s, |all| all.iter().map(|p| [p[0] + shear * p[1], p[1]]).collect())), 0.99),
    ] {
        let common: u32 = original.counts.iter().zip(&changed.counts).map(|(a, b)| a.min(b)).sum();
        assert!(f64::from(common) >= least * original.strokes().max(changed.strokes()) as f64, "{common} in common");
    }
}

#[test]
fn halves_find_each_other_by_default_and_as_in_the_paper() {
    let corpus = corpus(8, 40);
    for paper in [false, true] {
        let analysis = analyse(&corpus, StrokeSettings { paper, ..StrokeSettings::default() });
        let test = &analysis.test;
        assert_eq!((test.writers.len(), test.halves_paired(), test.discriminant_correct()), (8, 8, 8));
        assert_eq!(test.random_cells_correct().is_some(), paper);
        assert_eq!((analysis.samples, analysis.untimed_samples, test.dendrogram.order().len()), (320, 0, 16));
        assert_eq!(analysis.writers[0].histogram, analysis.alphabet.histogram(Vec::from_iter(&corpus.samples[..40])));
    }
}

#[test]
fn copies_of_a_writers_words_change_nothing() {
    let mut corpus = corpus(4, 5);
    let once = analyse(&corpus, StrokeSettings::default());
    corpus.samples.extend_from_within(..);
    assert_eq!(StrokeAnalysis { samples: once.samples, ..analyse(&corpus, StrokeSettings::default()) }, once);
}

#[test]
fn a_page_falls_into_its_words() {
    let samples = corpus(1, 40).samples;
    let place = |(index, word): (usize, &Sample)| {
        let [right, down] = [index % 5 * 3500, index / 5 * 1200].map(|shift| shift as f64);
        with_points(word, |all| all.iter().map(|p| [p[0] + right, p[1] + down]).collect()).ink.strokes.clone()
    };
    let page = edited(&samples[0], |ink| ink.strokes = samples.iter().enumerate().flat_map(place).collect());
    let pieces = words(&page);
    assert!((40..=46).contains(&pieces.len()), "{} pieces", pieces.len());
    assert_eq!(pieces.iter().flat_map(|piece| piece.ink.strokes.clone()).collect::<Vec<_>>(), page.ink.strokes);
    let parent = pieces[1].parent.as_ref().unwrap();
    assert_eq!((&parent.id, parent.spans[0].stroke), (&page.id, pieces[0].ink.strokes.len()));
    assert!(samples.iter().all(|word| words(word).len() == 1));
    let analysis = analyse(&Corpus { samples: vec![page], ..Corpus::default() }, StrokeSettings::default());
    assert_eq!(analysis.writers[0].halves.as_ref().unwrap().each_ref().map(|half| half.words), [20, 20]);
}

#[test]
fn halves_follow_sessions_and_say_who_has_none() {
    let mut corpus = corpus(3, 10);
    for (index, sample) in corpus.samples.iter_mut().enumerate() {
        sample.session = Some(if index < 20 && index % 10 >= 7 { "tuesday" } else { "monday" }.into());
    }
    let analysis = analyse(&corpus, StrokeSettings { split_by: Some(SplitBy::Session), ..StrokeSettings::default() });
    let halves = analysis.writers[0].halves.as_ref().unwrap();
    assert_eq!(halves.each_ref().map(|half| (&*half.name, half.words)), [("monday", 7), ("tuesday", 3)]);
    assert_eq!(analysis.writers[2].halves, Err(Untested::OnePart(SplitBy::Session)));
    assert_eq!(analysis.test.writers, [0, 1]);
}

#[test]
fn one_dot_is_analysed_as_far_as_it_goes() {
    let dot = Sample::new(Ink::new([vec![[3.0, 4.0]]]).unwrap());
    let analysis = analyse(&Corpus { samples: vec![dot], ..Corpus::default() }, StrokeSettings::default());
    assert_eq!((analysis.strokes, &analysis.writers[0].halves), (1, &Err(Untested::OneWord)));
    assert_eq!(analysis.test, OddEvenTest::default());
    assert!(analysis.alphabet.shapes().iter().flat_map(|cell| cell.points).flatten().all(f64::is_finite));
    assert!(StrokeAnalysis::run(&Corpus::default(), &StrokeSettings::default(), &Silent).is_err());
}

#[test]
fn the_thread_count_changes_nothing() {
    let corpus = corpus(4, 10);
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, three] = [1, 3].map(|threads| on(threads).install(|| analyse(&corpus, StrokeSettings::default())));
    assert_eq!(one, three);
}

/// Dots, repeated points, extreme coordinates, and time stamps that repeat, run backwards or are missing.
pub(crate) fn awkward_sample() -> impl Strategy<Value = Sample> {
    let coordinate = prop::sample::select(vec![0.0, 0.0, 1.0, 2.0, 7.0, -3.0, 1e-12, 1e12]);
    let time = prop::sample::select(vec![0.0, 0.01, 0.02, 0.05, -1.0, 1e12, f64::NAN]);
    let run = prop::collection::vec((prop::array::uniform2(coordinate), time), 1..12).prop_map(|points| {
        let (points, times): (_, Vec<f64>) = points.into_iter().unzip();
        Stroke { points, pressures: times.clone(), times, channels: Vec::new() }
    });
    let hover = run.clone().prop_map(|path| Hover { before: 1, path });
    let parts = (prop::collection::vec(run, 1..4), prop::option::of(hover), prop::option::of(Just(100.0)));
    parts.prop_map(|(strokes, hover, rate)| {
        Sample::new(Recording { strokes, hover: Vec::from_iter(hover), rate, resolution: None }.try_into().unwrap())
    })
}

/// The same cases in every run.
pub(crate) fn seeded_cases(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn awkward_ink_gives_finite_strokes(sample in awkward_sample()) {
        for word in words(&sample) {
            let strokes = SegmentedWord::of(&word.ink).strokes;
            prop_assert!(!strokes.is_empty());
            prop_assert!(strokes.iter().flat_map(|s| s.points.iter().flatten().chain(&s.speeds)).all(|x| x.is_finite()));
        }
    }
}
