//! The 1994 paper's results on real words.

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Sample};
use inkstyle_core::strokes::{StrokeAnalysis, StrokeSettings};

use crate::{at_half_rate, mapped, real};

/// Checks the number of writers, and that at most `misses` fail each test.
fn analyse(corpus: &Corpus, writers: usize, misses: usize) -> StrokeAnalysis {
    let analysis = StrokeAnalysis::run(corpus, &StrokeSettings::default(), &Silent).unwrap();
    let found = [analysis.test.halves_paired(), analysis.test.discriminant_correct()];
    println!("{found:?} of {writers}");
    assert_eq!(analysis.test.writers.len(), writers);
    assert!(found.iter().all(|found| found + misses >= writers));
    analysis
}

#[test]
fn every_cec_writer_is_paired_and_named() {
    if let Some(corpus) = real(&["unipen-words/data/6/cec"]) {
        analyse(&corpus, 35, 0);
    }
}

#[test]
fn all_but_one_vnondb_writer_are_paired_and_named() {
    if let Some(corpus) = real(&["tasks/identify-vnondb/enroll.jsonl", "tasks/identify-vnondb/query.jsonl"]) {
        analyse(&corpus, 60, 1);
    }
}

#[test]
fn every_sta_writer_is_paired_and_named_and_the_tablet_matters_little() {
    let Some(corpus) = real(&["unipen-words/data/6/sta"]) else { return };
    let alphabet = analyse(&corpus, 32, 0).alphabet;
    let histogram = |change: &dyn Fn(&Sample) -> Sample| {
        let changed: Vec<Sample> = corpus.samples.iter().step_by(50).map(change).collect();
        alphabet.histogram(changed.iter().collect::<Vec<_>>())
    };
    let original = histogram(&|sample| mapped(sample, |point| point));
    for (changed, least) in [
        (histogram(&at_half_rate), 0.92),
        (histogram(&|sample| mapped(sample, |point| point.map(|value| 10.0 * value))), 0.995),
        (histogram(&|sample| mapped(sample, |[x, y]| [x + 15_f64.to_radians().tan() * y, y])), 0.99),
    ] {
        let common: u32 = original.counts.iter().zip(&changed.counts).map(|(a, b)| a.min(b)).sum();
        let share = f64::from(common) / original.strokes().max(changed.strokes()) as f64;
        println!("{share:.4} of the histogram stays");
        assert!(share >= least);
    }
}
