//! Answers that could mislead: foreign ink, copies and imitations; and the shapes behind a ratio.

use inkstyle_core::Silent;
use inkstyle_core::base::seeded;
use inkstyle_core::ink::{Ink, Sample};
use inkstyle_core::writers::{Clues, Comparison, Verdict, Withheld};
use rand::RngExt;

use crate::gallery::{GALLERY, WORDS, enroll, id};
use crate::{edited, mapped};

fn ratios(query: &[Sample]) -> Vec<f64> {
    GALLERY.identify(query).candidates.iter().map(|candidate| candidate.evidence.log10_lr.unwrap()).collect()
}

/// Random walks, which no hand wrote.
pub fn scribbles(seed: u64, count: usize) -> Vec<Sample> {
    let mut random = seeded(seed, "scribbles");
    let scribble = |_| {
        let (mut at, mut step) = ([0.0; 2], [0.0; 2]);
        let point = |_| {
            step = step.map(|value: f64| 0.85 * value + random.random_range(-5.0..5.0));
            at = [at[0] + step[0], at[1] + step[1]];
            at
        };
        edited(&Sample::new(Ink::new([(0..150).map(point).collect()]).unwrap()), |ink| ink.rate = Some(100.0))
    };
    (0..count).map(scribble).collect()
}

#[test]
fn ink_unlike_the_gallerys_supports_nothing_and_the_side_is_named() {
    let (foreign, other) = (scribbles(0, 6), scribbles(1, 6));
    assert_eq!(GALLERY.identify(&foreign).verdict, Verdict::OutsidePopulation);
    assert!(ratios(&foreign).iter().all(|&ratio| ratio == 0.0));
    for (a, outside) in [(&other[..], [true, true]), (&WORDS[10][..6], [false, true])] {
        let comparison = GALLERY.compare(a, &foreign, &Silent).unwrap();
        assert_eq!((comparison.withheld, comparison.evidence.log10_lr), (Some(Withheld::OutsidePopulation), None));
        assert_eq!(comparison.outside_population, outside);
    }
}

#[test]
fn copies_are_not_weighed() {
    let answer = GALLERY.identify(&WORDS[3][..5]);
    assert_eq!((answer.verdict, &answer.candidates[0].writer), (Verdict::Copy, id(3)));
    assert!(ratios(&WORDS[3][..5]).iter().all(|&ratio| ratio == 0.0));
    // Enrolled words mixed into a stranger's do not make it that writer's.
    assert_eq!(ratios(&[&WORDS[3][..8], &WORDS[11][..3]].concat()), ratios(&WORDS[11][..3]));

    let compare = |a: &[Sample], b: &[Sample]| GALLERY.compare(a, b, &Silent).unwrap();
    assert_eq!(compare(&WORDS[10], &WORDS[10][..4]).withheld, Some(Withheld::Copy));
    let [a, b] = [10, 11].map(|writer| [&WORDS[writer][..5], &WORDS[10][12..]].concat());
    assert_eq!(compare(&a, &b).evidence, compare(&a[..5], &b[..5]).evidence);
    assert_eq!(Comparison::without_gallery(&a, &b).withheld, Some(Withheld::NoGallery));
}

#[test]
fn two_writers_who_copy_one_text_are_not_more_alike_for_it() {
    let with_words_of = |writer: usize, other: usize| {
        let mut words = WORDS[writer].clone();
        words.retain(|word| WORDS[other].iter().any(|theirs| theirs.label == word.label));
        words.sort_by_key(|word| word.label.clone());
        words.dedup_by_key(|word| word.label.clone());
        words
    };
    let compare = |a: &[Sample], b: &[Sample]| GALLERY.compare(a, b, &Silent).unwrap();
    // Writers three apart join their letters alike.
    let copied = compare(&with_words_of(10, 7), &with_words_of(7, 10));
    assert!(copied.lowered_for_one_text && copied.evidence.log10_lr.unwrap() < 0.0, "{copied:?}");
    assert!(!compare(&WORDS[10][..6], &WORDS[10][6..12]).lowered_for_one_text);
}

/// A word written again, a little otherwise each time.
fn again(word: &Sample, time: usize) -> Sample {
    let phase = time as f64;
    mapped(word, |[x, y]| [x + 6.0 * (y / 60.0 + phase).sin(), y + 6.0 * (x / 90.0 + 2.0 * phase).sin()])
}

/// The same form, traced at half the pace and haltingly.
fn traced(word: &Sample) -> Sample {
    edited(word, |ink| {
        for stroke in &mut ink.strokes {
            let pause = |at: usize| 0.02 * at as f64 + 0.06 * (at as f64 / 3.5).sin();
            stroke.times = (0..stroke.points.len()).map(pause).collect();
        }
    })
}

#[test]
fn a_repeated_text_must_lie_within_its_writers_own_variation() {
    let specimens = |writer: usize| Vec::from_iter((0..6).map(|time| again(&WORDS[writer][0], time)));
    let gallery = enroll(&(0..8).flat_map(specimens).collect::<Vec<_>>());
    for (writer, own) in WORDS[..8].iter().enumerate() {
        let (genuine, imitation) = (gallery.identify([&again(&own[0], 9)]), gallery.identify([&traced(&own[0])]));
        assert_eq!((genuine.matched(), genuine.same_text.map(|text| text.specimens)), (Some(id(writer)), Some(6)));
        assert_eq!(imitation.matched(), None);
        assert!(imitation.candidates.iter().all(|candidate| candidate.evidence.log10_lr <= Some(0.0)));
    }
    let (known, signature) = (specimens(2), &WORDS[2][0]);
    let look = |questioned: &Sample| Comparison::without_gallery(&known, [questioned]).same_text.unwrap();
    assert!(look(&again(signature, 9)).is_within_variation() && !look(&traced(signature)).is_within_variation());
    let withheld = |a: &[Sample], b: Sample| gallery.compare(a, [&b], &Silent).unwrap().withheld;
    assert!(withheld(&known, traced(signature)).is_some());
    assert_eq!(withheld(&known[..1], again(signature, 9)), Some(Withheld::TooFewSpecimens));
}

fn sum([supporting, opposing]: &[Clues; 2]) -> f64 {
    assert!(supporting.strongest.iter().all(|clue| clue.weight >= 0.0));
    assert!(opposing.strongest.iter().all(|clue| clue.weight < 0.0));
    supporting.weight + opposing.weight
}

#[test]
fn the_shapes_add_up_to_the_ratio_and_the_strongest_come_from_that_writers_words() {
    let query = [&WORDS[0][12..], &WORDS[1][15..16]].concat();
    let answer = GALLERY.identify(&query);
    let explanation = GALLERY.explain(&query, &answer).unwrap();
    assert_eq!((answer.matched(), explanation.words), (Some(id(0)), [11, 12]));
    let clues = explanation.clues.unwrap();
    assert!((sum(&clues) - answer.candidates[0].evidence.log10_lr.unwrap()).abs() < 1e-6);
    let [Some(shape), Some(closest)] = &clues[0].strongest[0].shapes else { panic!("both inks are text") };
    assert!([shape, closest].iter().all(|shape| shape.sample.starts_with(&**id(0)) && !shape.marked.is_empty()));
    assert!(clues[0].strongest.iter().all(|clue| clue.shapes[0].as_ref().unwrap().sample.starts_with(&**id(0))));
}

#[test]
fn a_comparisons_shapes_add_up_whichever_side_is_a() {
    for (a, b) in [(&WORDS[10][..3], &WORDS[10][3..12]), (&WORDS[10][..3], &WORDS[11][3..12])] {
        let comparison = GALLERY.compare(a, b, &Silent).unwrap();
        let clues =
            |a: &[Sample], b: &[Sample]| GALLERY.explain_comparison(a, b, &comparison, &Silent).unwrap().clues.unwrap();
        let (one_way, other_way) = (clues(a, b), clues(b, a));
        assert!((sum(&one_way) - comparison.evidence.log10_lr.unwrap()).abs() < 1e-6);
        let strongest =
            |clues: &[Clues; 2]| clues.iter().find_map(|side| side.strongest.first()).unwrap().shapes.clone();
        assert_eq!(strongest(&one_way)[0], strongest(&other_way)[1]);
        assert!(a.iter().any(|sample| sample.id == strongest(&one_way)[0].as_ref().unwrap().sample));
    }
}
