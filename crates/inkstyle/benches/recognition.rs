//! Times training and recognition: `cargo bench --bench recognition -- [TRAIN TEST]`.
//!
//! Without files it takes 44,000 synthetic lower-case letters.

use std::time::Instant;

use inkstyle_core::Silent;
use inkstyle_core::ink::Sample;
use inkstyle_core::recognition::{Adapter, Answer, Choices, Profile, Recognizer, Training};
use inkstyle_core::synthetic::Population;
use inkstyle_formats as formats;
use inkstyle_storage::Saved;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let read = |path| formats::read([path], &Default::default(), &Silent).map(|corpus| corpus.samples);
    let files: Vec<Vec<Sample>> =
        std::env::args_os().skip(1).filter(|path| path != "--bench").map(read).collect::<Result<_, _>>()?;
    let [train, test] = files.try_into().unwrap_or_else(|_| synthetic());
    let (one_core, choices) = (rayon::ThreadPoolBuilder::new().num_threads(1).build()?, Choices::default());
    for (method, paper) in [("default", false), ("paper", true)] {
        let start = Instant::now();
        let recognizer = Recognizer::train(&train, &Training { paper, ..Training::default() }, &Silent)?;
        let (seconds, saved) = (start.elapsed().as_secs_f64(), recognizer.to_bytes());
        let (threads, megabytes) = (rayon::current_num_threads(), saved.len() as f64 / 1e6);
        println!(
            "{method}: trained on {} samples in {seconds:.1} s on {threads} threads; {megabytes:.1} MB",
            train.len()
        );
        let time = |name: &str, work: &(dyn Fn() -> inkstyle_core::Result<Vec<Answer>> + Sync)| {
            let start = Instant::now();
            let answers = one_core.install(work)?;
            let rate = test.len() as f64 / start.elapsed().as_secs_f64();
            let wrong = test.iter().zip(&answers).filter(|(sample, answer)| sample.class() != answer.label()).count();
            println!(
                "  {name}: {rate:.0} characters/s on one core, {:.2}% wrong",
                100.0 * wrong as f64 / test.len() as f64
            );
            Ok::<_, inkstyle_core::Error>(())
        };
        time("all together", &|| recognizer.recognize_all(&test, &choices, &Silent))?;
        time("one at a time", &|| test.iter().map(|sample| recognizer.recognize(sample, &choices)).collect())?;
        time("adapting", &|| recognizer.follow_writers(&test, &choices, &Silent))?;
        let mut adapter = Adapter::new(&recognizer, Profile::default());
        let some = test.iter().take(2000).map(|sample| Sample { writer: "one".into(), ..sample.clone() });
        adapter.follow(&Vec::from_iter(some), &choices, &Silent)?;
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
