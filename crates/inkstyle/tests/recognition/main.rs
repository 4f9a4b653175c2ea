//! Recognition, adaptation and the audit, on synthetic writers whose truth is known and on real corpora.

mod adaptation;
mod audit;
#[path = "../common/mod.rs"]
mod common;
mod evaluation;
mod real;
mod recognizer;

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Ink, Kind, Sample};
use inkstyle_core::recognition::{Answer, Recognizer, Training};
use inkstyle_core::synthetic::Population;

fn characters(writers: usize, classes: &str, samples_per_class: usize, seed: u64) -> Corpus {
    Population { writers, classes: Some(classes.into()), samples_per_class, words: 0, seed, ..Population::default() }
        .corpus()
}

fn brief(effort: f32) -> Training {
    Training { effort, ..Training::default() }
}

fn trained(samples: &[Sample], training: &Training) -> Recognizer {
    Recognizer::train(samples, training, &Silent).unwrap()
}

fn ink(label: &str, strokes: &[&[[f64; 2]]]) -> Sample {
    let ink = Ink::new(strokes.iter().map(|points| points.to_vec())).unwrap();
    Sample { kind: Kind::Character, label: Some(label.into()), ..Sample::new(ink) }
}

fn error(samples: &[Sample], answers: &[Answer]) -> f64 {
    assert_eq!(samples.len(), answers.len());
    samples.iter().zip(answers).filter(|(sample, answer)| sample.class() != answer.label()).count() as f64
        / samples.len() as f64
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Gives every `every`th sample the label of another class, and tells which those are.
fn mislabel(samples: &mut [Sample], every: usize) -> Vec<String> {
    use rand::seq::IndexedRandom;
    let labels: Vec<_> =
        inkstyle_core::allographs::Class::split(&*samples).into_iter().map(|class| class.label).collect();
    let mut random = inkstyle_core::base::seeded(0, "swaps");
    let swap = |sample: &mut Sample| {
        let others: Vec<_> = labels.iter().filter(|&label| sample.class() != Some(label)).collect();
        sample.label = others.choose(&mut random).map(|&label| label.clone());
        sample.id.clone()
    };
    samples.iter_mut().step_by(every).map(swap).collect()
}
