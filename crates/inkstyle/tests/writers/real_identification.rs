//! Naming real writers, and weighing real evidence.

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Sample};
use inkstyle_core::writers::{Gallery, GallerySettings};

use crate::evidence::scribbles;
use crate::{at_half_rate, mapped, real};

/// A third of the usual training keeps the tests short.
const SETTINGS: GallerySettings = GallerySettings { paper: false, seed: 0, effort: 0.3 };

/// Each writer's samples, with no name on them.
fn hands(corpus: &Corpus) -> Vec<Vec<Sample>> {
    let unnamed = |sample: &Sample| Sample { writer: "".into(), ..sample.clone() };
    corpus.by_writer(|_| true).into_values().map(|own| own.into_iter().map(unnamed).collect()).collect()
}

fn share(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    mean(outcomes.into_iter().map(f64::from))
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

fn cllr(same: &[f64], different: &[f64]) -> f64 {
    let cost = |ratios: &[f64], sign: f64| mean(ratios.iter().map(|ratio| (1.0 + 10_f64.powf(sign * ratio)).log2()));
    cost(same, -1.0).midpoint(cost(different, 1.0))
}

#[test]
fn half_of_a_collection_weighs_the_other_half_and_is_not_misled_by_foreign_ink() {
    let task = |name: &str| real(&[&format!("tasks/identify-{name}.jsonl")]);
    let Some(known) = task("cec/enroll") else { return };
    let by_writer = known.by_writer(|_| true);
    let gallery = Gallery::enroll(by_writer.values().step_by(2).flatten(), SETTINGS, &Silent).unwrap();
    let long = |name: &str| hands(&task(name).unwrap()).into_iter();
    let strangers: Vec<Vec<Sample>> = long("cec/query").skip(1).step_by(2).filter(|own| own.len() >= 20).collect();
    let ratio = |a: &[Sample], b: &[Sample]| gallery.compare(&a[..10], &b[10..20], &Silent).unwrap().evidence.log10_lr;
    let apart = |hands: &[Vec<Sample>]| Vec::from_iter(hands.windows(2).map(|pair| ratio(&pair[0], &pair[1])));
    let matched = |hands: &[Vec<Sample>]| {
        share(hands.iter().flat_map(|own| own[..20].chunks(5)).map(|words| gallery.identify(words).matched().is_some()))
    };

    let at_home = [strangers.iter().map(|own| ratio(own, own)).collect(), apart(&strangers)];
    assert!(share(at_home.concat().iter().map(Option::is_none)) <= 0.1);
    let [same, different] = at_home.map(|ratios| Vec::from_iter(ratios.into_iter().map(Option::unwrap_or_default)));
    assert!(cllr(&same, &different) <= 0.3);
    // One of the 17 strangers accounts for 6%.
    assert!(matched(&strangers) <= 0.12, "{}", matched(&strangers));

    let upside_down = |own: &Vec<Sample>| own.iter().map(|word| mapped(word, |[x, y]| [x, -y])).collect();
    for foreign in [
        long("sta/query").take(21).collect::<Vec<_>>(),
        long("vnondb/query").take(21).collect(),
        strangers.iter().map(upside_down).collect(),
        (0..6).map(|seed| scribbles(seed, 20)).collect(),
    ] {
        assert!(share(apart(&foreign).into_iter().map(|ratio| ratio >= Some(1.0))) <= 0.05);
        assert!(matched(&foreign) <= 0.01);
    }
}

#[test]
fn strangers_are_seldom_matched_by_galleries_of_five() {
    let Some(known) = real(&["tasks/identify-sta/enroll.jsonl"]) else { return };
    let (asked, writers) = (hands(&real(&["tasks/identify-sta/query.jsonl"]).unwrap()), known.by_writer(|_| true));
    let writers = Vec::from_iter(writers.into_values());
    let mut outcomes = Vec::new();
    for first in [0, 10, 20] {
        let gallery = Gallery::enroll(writers[first..first + 5].concat(), SETTINGS, &Silent).unwrap();
        let strangers = asked[..first].iter().chain(&asked[first + 5..]);
        outcomes
            .extend(strangers.flat_map(|own| own.chunks(5)).map(|words| gallery.identify(words).matched().is_some()));
    }
    assert!(share(outcomes) <= 0.05);
}

#[test]
fn five_words_name_their_writer_on_any_tablet() {
    let Some(known) = real(&["tasks/identify-cec/enroll.jsonl"]) else { return };
    let Some(asked) = real(&["tasks/identify-cec/query.jsonl"]) else { return };
    let gallery = Gallery::enroll(Vec::from_iter(&known.samples), SETTINGS, &Silent).unwrap();
    let writers = asked.by_writer(|_| true);
    let queries: Vec<&[&Sample]> = writers.values().flat_map(|own| own.chunks_exact(5)).collect();
    let named = |change: fn(&Sample) -> Sample| -> Vec<_> {
        let name = |query: &&[&Sample]| {
            let changed: Vec<Sample> = query.iter().map(|sample| change(sample)).collect();
            gallery.identify(Vec::from_iter(&changed)).candidates.swap_remove(0).writer
        };
        queries.iter().map(name).collect()
    };
    let [mut same, mut different] = [Vec::new(), Vec::new()];
    for query in &queries {
        for candidate in gallery.identify(*query).candidates {
            let ratios = if candidate.writer == query[0].writer { &mut same } else { &mut different };
            ratios.push(candidate.evidence.log10_lr.unwrap());
        }
    }
    assert!(cllr(&same, &different) <= 0.055, "{}", cllr(&same, &different));
    let plain = named(Sample::clone);
    let truth = queries.iter().map(|query| query[0].writer.clone()).collect();
    let moved = named(|sample| mapped(sample, |[x, y]| [10.0 * x + 5e4, 10.0 * y - 7e3]));
    for (other, least) in [(truth, 0.98), (moved, 1.0), (named(at_half_rate), 0.95)] {
        let share = plain.iter().zip(&other).filter(|(a, b)| a == b).count() as f64 / plain.len() as f64;
        println!("{share:.4} of {} queries agree", plain.len());
        assert!(share >= least);
    }
}
