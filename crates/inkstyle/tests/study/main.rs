//! The main job, on synthetic writers whose truth is known and on real corpora.

mod cleaning;
#[path = "../common/mod.rs"]
mod common;
mod correlations;
mod evidence;
mod little_data;
mod measures;
mod prototypes;
mod real;
mod text;
mod writers;

use inkstyle_core::Silent;
use inkstyle_core::ink::Corpus;
use inkstyle_core::study::{Settings, Study};
use inkstyle_core::synthetic::Population;

fn analysed(corpus: &Corpus) -> Study {
    Study::run(corpus, &Settings::default(), &Silent).unwrap()
}

fn characters_only(writers: usize, samples_per_class: usize) -> Population {
    Population { writers, samples_per_class, words: 0, ..Population::default() }
}
