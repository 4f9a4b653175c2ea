//! Whatever a format does not say that it loses comes back, and no damage to it makes a reader panic.

use inkstyle_core::ink::{Channel, Hover, Kind, Recording, Stroke};
use inkstyle_formats::OutputFormat::{self, Csv, Inkml, JsonLines, Unipen};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const FORMATS: [OutputFormat; 4] = [JsonLines, Csv, Inkml, Unipen];

fn stroke() -> impl Strategy<Value = Stroke> {
    let coordinate = || prop_oneof![(-999..9999).prop_map(f64::from), -1e4..1e4];
    (vec([coordinate(), coordinate()], 1..5), any::<[bool; 3]>(), 1..3000).prop_map(
        |(points, [timed, pressed, tilted], step)| {
            let values = |wanted: bool| {
                (0..points.len() as i32).filter(|_| wanted).map(|at| f64::from(at * step) / 1e3).collect()
            };
            let channels =
                tilted.then(|| Channel { name: "azimuth".into(), values: values(true) }).into_iter().collect();
            Stroke { times: values(timed), pressures: values(pressed), channels, points }
        },
    )
}

fn sample() -> impl Strategy<Value = Sample> {
    let name = || "[-a0é=+@'\" ,;<&\\\\.#?\n\t]{1,4}".prop_map(std::sync::Arc::<str>::from);
    let names =
        (name(), option::of(name()), option::of(prop_oneof![name(), Just("1994-06-28".into())]), option::of(name()));
    let recording = (option::of(1.0..1e3), option::of([1.0..1e2, 1.0..1e2]), any::<bool>());
    (names, recording, vec(stroke(), 1..3), option::of(stroke())).prop_map(
        |((writer, label, session, task), (rate, resolution, is_text), strokes, hover)| {
            let kind = if is_text { Kind::Text } else { Kind::Character };
            let hover = hover.map(|path| Hover { before: 1, path }).into_iter().collect();
            Sample {
                writer,
                kind,
                label,
                session,
                task,
                ..Sample::new(Recording { strokes, hover, rate, resolution }.try_into().unwrap())
            }
        },
    )
}

fn corpus() -> impl Strategy<Value = Corpus> {
    let names = |sample: &Sample| {
        [Some(sample.writer.clone()), sample.label.clone(), sample.session.clone(), sample.task.clone()]
    };
    let look_alike = move |a: &Sample, b: &Sample| {
        names(a)
            .iter()
            .zip(names(b))
            .any(|(a, b)| *a != b && a.as_deref().map(str::trim) == b.as_deref().map(str::trim))
    };
    let samples = vec(sample(), 1..4).prop_filter("reading joins names that differ only in spaces", move |all| {
        !all.iter().any(|a| all.iter().any(|b| look_alike(a, b)))
    });
    (samples, "[s=]?").prop_map(|(mut samples, prefix)| {
        samples.iter_mut().zip(1..).for_each(|(sample, number)| sample.id = format!("{prefix}{number}"));
        let attributes = [("hand", "left"), ("group", "<b>")].map(|(name, value)| (name.into(), value.into())).into();
        Corpus { attributes: [(samples[0].writer.clone(), attributes)].into(), samples, ..Corpus::default() }
    })
}

fn written(format: OutputFormat, corpus: &Corpus) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(&mut bytes, corpus).unwrap();
    bytes
}

fn without(losses: &str, sample: &Sample) -> Sample<Recording> {
    let mut kept = Sample { origin: Default::default(), ..sample.clone().map_ink(Recording::from) };
    let lost = |what| losses.contains(what);
    kept.id.retain(|_| !lost("ids"));
    kept.writer = if lost("signs in names") { "".into() } else { kept.writer };
    kept.task.take_if(|_| lost("tasks"));
    kept.session.take_if(|_| lost("sessions"));
    kept.ink.hover.retain(|_| !lost("hover"));
    for run in kept.ink.paths_mut() {
        run.channels.retain(|_| !lost("channels"));
        [&mut run.times, &mut run.pressures]
            .into_iter()
            .for_each(|values| values.retain(|_| !lost("some points lack")));
    }
    kept
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_but_the_stated_losses_comes_back(corpus in corpus()) {
        for format in FORMATS {
            let (bytes, losses) = (written(format, &corpus), format.losses(&corpus).join(", "));
            let back = read("f", &bytes);
            let [before, after] = [&corpus, &back].map(|c| c.samples.iter().map(|s| without(&losses, s)).collect::<Vec<_>>());
            prop_assert_eq!(before, after, "{}", String::from_utf8_lossy(&bytes));
            if !losses.contains("attributes") {
                prop_assert_eq!(&corpus.attributes, &back.attributes);
            }
            if !losses.contains("signs in names") {
                prop_assert_eq!(String::from_utf8(written(format, &back)), String::from_utf8(bytes));
            }
        }
    }

    #[test]
    fn damaged_files_give_sound_samples_or_none(corpus in corpus(), damage in vec(any::<(usize, u8)>(), 1..4)) {
        for format in FORMATS {
            let mut bytes = written(format, &corpus);
            let length = bytes.len();
            damage.iter().for_each(|&(at, byte)| bytes[at % length] = byte);
            for sample in read_with("f", bytes, &ReadOptions::default()).unwrap().samples {
                prop_assert!(!sample.ink.strokes.is_empty() && sample.ink.square_points().flatten().all(f64::is_finite));
            }
        }
    }
}
