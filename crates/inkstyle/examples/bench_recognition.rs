//! Times training and recognition: `cargo run --release --example bench_recognition [TRAIN TEST]`.
//!
//! Without files it takes 44,000 synthetic lower-case letters.

use std::time::Instant;

use inkstyle::base::Saved;
use inkstyle::ink::Sample;
use inkstyle::recognition::{Adapter, Answer, Choices, Profile, Recognizer, Training};
use inkstyle::synthetic::Population;
use inkstyle::{Silent, formats};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let read = |path| formats::read(&[path], &Default::default(), &Silent).map(|corpus| corpus.samples);
    let files: Vec<Vec<Sample>> =
        std::env::args_os().skip(1).map(|path| read(path.into())).collect::<Result<_, _>>()?;
    let [train, test] = files.try_into().unwrap_or_else(|_| synthetic());
    let (one_core, choices) = (rayon::ThreadPoolBuilder::new().num_threads(1).build()?, Choices::default());
    for (method, paper) in [("default", false), ("paper", true)] {
        let start = Instant::now();
        let recognizer = Recognizer::train(&train, &Training { paper, ..Training::default() }, &Silent)?;
        let (seconds, mut saved) = (start.elapsed().as_secs_f64(), Vec::new());
        recognizer.write_to(&mut saved)?;
        let (threads, megabytes) = (rayon::current_num_threads(), saved.len() as f64 / 1e6);
        println!(
            "{method}: trained on {} samples in {seconds:.1} s on {threads} threads; {megabytes:.1} MB",
            train.len()
        );
        let time = |name: &str, work: &(dyn Fn() -> inkstyle::Result<Vec<Answer>> + Sync)| {
            let start = Instant::now();
            let answers = one_core.install(work)?;
            let rate = test.len() as f64 / start.elapsed().as_secs_f64();
            let wrong = test.iter().zip(&answers).filter(|(sample, answer)| sample.class() != answer.label()).count();
            println!(
                "  {name}: {rate:.0} characters/s on one core, {:.2}% wrong",
                100.0 * wrong as f64 / test.len() as f64
            );
            Ok::<_, inkstyle::Error>(())
        };
        time("all together", &|| recognizer.recognize_all(&test, &choices, &Silent))?;
        time("one at a time", &|| test.iter().map(|sample| recognizer.recognize(sample, &choices)).collect())?;
        time("adapting", &|| recognizer.follow_writers(&test, &choices, &Silent))?;
        let mut adapter = Adapter::new(&recognizer, Profile::default());
        adapter.follow(&test[..test.len().min(2000)], &choices, &Silent)?;
        let start = Instant::now();
        let prototypes = Adapter::new(&recognizer, adapter.profile().clone()).profile().len();
        println!("  took up a profile of {prototypes} prototypes in {} ms", start.elapsed().as_millis());
    }
    Ok(())
}

fn synthetic() -> [Vec<Sample>; 2] {
    let classes = Some(('a'..='z').collect());
    let mut train =
        Population { writers: 260, classes, samples_per_class: 8, words: 0, ..Population::default() }.corpus().samples;
    let test = train.split_off(212 * 26 * 8);
    [train, test]
}
