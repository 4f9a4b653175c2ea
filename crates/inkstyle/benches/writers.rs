//! Times the stroke analysis, enrolment and identification on synthetic writers.
//!
//! `cargo bench --bench writers -- 60 3000` takes the numbers of writers to try.

use std::time::Instant;

use inkstyle_core::Silent;
use inkstyle_core::ink::Sample;
use inkstyle_core::strokes::{StrokeAnalysis, StrokeSettings};
use inkstyle_core::synthetic::Population;
use inkstyle_core::writers::{Gallery, GallerySettings};
use inkstyle_storage::Saved;

const ENROLLED: usize = 20;
const ASKED: usize = 5;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sizes: Vec<usize> =
        std::env::args().skip(1).filter(|size| size != "--bench").map(|size| size.parse()).collect::<Result<_, _>>()?;
    println!("writers  strokes s  enrol s  file MB  load ms  query ms  top-1 %");
    for writers in if sizes.is_empty() { vec![60] } else { sizes } {
        let corpus =
            Population { writers, words: ENROLLED + ASKED, samples_per_class: 0, ..Population::default() }.corpus();
        let (analysis, strokes) = timed(|| StrokeAnalysis::run(&corpus, &StrokeSettings::default(), &Silent));
        analysis?;
        let by_writer = corpus.samples.chunks(ENROLLED + ASKED);
        let known: Vec<&Sample> = by_writer.clone().flat_map(|own| &own[..ENROLLED]).collect();
        let (gallery, enrol) = timed(|| Gallery::enroll(&known, GallerySettings::default(), &Silent));
        let file = gallery?.to_bytes();
        let (gallery, load) = timed(|| Gallery::from_bytes(&file));
        let gallery = gallery?;
        let queries: Vec<Vec<&Sample>> = by_writer.take(300).map(|own| own[ENROLLED..].iter().collect()).collect();
        let is_named = |query: &&Vec<&Sample>| gallery.identify(*query).candidates[0].writer == query[0].writer;
        let (named, asking) = timed(|| queries.iter().filter(is_named).count());
        let [megabytes, count] = [file.len() as f64 / 1e6, queries.len() as f64];
        let (load, query, top) = (1e3 * load, 1e3 * asking / count, 100.0 * named as f64 / count);
        println!("{writers:7}  {strokes:9.2}  {enrol:7.2}  {megabytes:7.1}  {load:7.1}  {query:8.2}  {top:7.1}");
    }
    Ok(())
}
