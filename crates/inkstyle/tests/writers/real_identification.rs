//! Naming real writers.

use inkstyle_core::Silent;
use inkstyle_core::ink::Sample;
use inkstyle_core::writers::{Gallery, GallerySettings};

use crate::{at_half_rate, mapped, real};

#[test]
fn five_words_name_their_writer_on_any_tablet() {
    let Some(known) = real(&["tasks/identify-cec/enroll.jsonl"]) else { return };
    let Some(asked) = real(&["tasks/identify-cec/query.jsonl"]) else { return };
    let gallery = Gallery::enroll(Vec::from_iter(&known.samples), GallerySettings::default(), &Silent).unwrap();
    let writers = asked.by_writer(|_| true);
    let queries: Vec<&[&Sample]> = writers.values().flat_map(|own| own.chunks_exact(5)).collect();
    let named = |change: fn(&Sample) -> Sample| -> Vec<_> {
        let name = |query: &&[&Sample]| {
            let changed: Vec<Sample> = query.iter().map(|sample| change(sample)).collect();
            gallery.identify(Vec::from_iter(&changed)).candidates.swap_remove(0).writer
        };
        queries.iter().map(name).collect()
    };
    let plain = named(Sample::clone);
    let truth = queries.iter().map(|query| query[0].writer.clone()).collect();
    let moved = named(|sample| mapped(sample, |[x, y]| [10.0 * x + 5e4, 10.0 * y - 7e3]));
    for (other, least) in [(truth, 0.98), (moved, 1.0), (named(at_half_rate), 0.95)] {
        let share = plain.iter().zip(&other).filter(|(a, b)| a == b).count() as f64 / plain.len() as f64;
        println!("{share:.4} of {} queries agree", plain.len());
        assert!(share >= least);
    }
}
