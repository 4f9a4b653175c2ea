//! Prints how fast each text format is read, from synthetic files on disk: `cargo bench --bench reading`.

use std::error::Error;
use std::fs;
use std::time::Instant;

use inkstyle_core::Silent;
use inkstyle_core::ink::{Corpus, Kind, Recording, Sample, Stroke};
use inkstyle_formats::{self as formats, OutputFormat, ReadOptions};

const SAMPLES: usize = 40_000;

/// Two strokes of 30 points, in whole tablet units at 100 Hz.
fn sample(number: usize) -> Sample {
    let stroke = |start: usize| {
        let angles = (start..start + 30).map(|step| number as f64 * 0.37 + step as f64 * 0.2);
        let points = angles.map(|angle| [angle.sin(), (1.7 * angle).cos()].map(|v| (3000.0 + 900.0 * v).round()));
        Stroke { times: (start..start + 30).map(|step| step as f64 / 100.0).collect(), ..Stroke::new(points.collect()) }
    };
    Sample {
        id: format!("s{number}"),
        writer: format!("w{}", number / 200).into(),
        kind: Kind::Character,
        label: Some(char::from(b'a' + (number % 26) as u8).to_string().into()),
        ..Sample::new(
            Recording { strokes: vec![stroke(0), stroke(40)], ..Recording::default() }.try_into().expect("it is sound"),
        )
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

fn each_point(stroke: &Stroke, text: impl Fn(f64, f64, f64) -> String) -> String {
    each(stroke.points.iter().zip(&stroke.times), |(&[x, y], &time)| text(x, y, time))
}

fn strokes(samples: &[Sample]) -> impl Iterator<Item = &Stroke> {
    samples.iter().flat_map(|sample| &sample.ink.strokes)
}

fn uji(samples: &[Sample]) -> String {
    each(samples, |sample| {
        let line = |stroke| format!("  POINTS 30 #{}\n", each_point(stroke, |x, y, _| format!(" {x} {y}")));
        format!("WORD a {}-01\n  NUMSTROKES 2\n{}", sample.writer, each(&sample.ink.strokes, line))
    })
}

fn svc(samples: &[Sample]) -> String {
    let row = |x, y, time: f64| format!("{x} {y} {:.0} 1 1190 720 850\n", time * 1e3);
    format!("{}\n{}", samples.len() * 60, each(strokes(samples), |stroke| each_point(stroke, row)))
}

fn iam(samples: &[Sample]) -> String {
    let point = |x, y, time| format!("      <Point x=\"{x}\" y=\"{y}\" time=\"{time:.2}\"/>\n");
    let set = each(strokes(samples), |stroke| format!("<Stroke>\n{}</Stroke>\n", each_point(stroke, point)));
    format!("<WhiteboardCaptureSession><StrokeSet>\n{set}</StrokeSet></WhiteboardCaptureSession>\n")
}

fn quickdraw(samples: &[Sample]) -> String {
    each(samples, |sample| {
        let axes =
            |stroke: &Stroke| [0, 1].map(|axis| stroke.points.iter().map(|p| p[axis] as i32).collect::<Vec<_>>());
        let drawing: Vec<_> = sample.ink.strokes.iter().map(axes).collect();
        format!("{}\n", serde_json::json!({"word": "cat", "key_id": sample.id, "drawing": drawing}))
    })
}

fn measure(
    name: &str,
    samples: &[Sample],
    files: usize,
    content: impl Fn(&[Sample]) -> Vec<u8>,
) -> Result<(), Box<dyn Error>> {
    let (folder, mut bytes) = (tempfile::tempdir()?, 0);
    for (number, part) in samples.chunks(SAMPLES / files).enumerate() {
        let content = content(part);
        bytes += content.len();
        fs::write(folder.path().join(format!("ink{number}")), content)?;
    }
    let mut best = f64::INFINITY;
    for _ in 0..5 {
        let start = Instant::now();
        let corpus = formats::read([folder.path()], &ReadOptions::default(), &Silent)?;
        best = best.min(start.elapsed().as_secs_f64());
        assert_eq!(strokes(&corpus.samples).map(|stroke| stroke.points.len()).sum::<usize>(), SAMPLES * 60);
    }
    let megabytes = bytes as f64 / 1e6;
    println!("{name:<12}{files:>6}{megabytes:>6.0}{:>7.0}", megabytes / best);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let samples: Vec<_> = (0..SAMPLES).map(sample).collect();
    println!(
        "Best of 5 on {} threads\n{:<12}{:>6}{:>6}{:>7}",
        rayon::current_num_threads(),
        "format",
        "files",
        "MB",
        "MB/s"
    );
    for format in [OutputFormat::JsonLines, OutputFormat::Csv, OutputFormat::Inkml, OutputFormat::Unipen] {
        let content = |samples: &[Sample]| {
            let mut bytes = Vec::new();
            format
                .write(&mut bytes, &Corpus { samples: samples.to_vec(), ..Corpus::default() })
                .expect("memory takes all");
            bytes
        };
        [1, 200].into_iter().try_for_each(|files| measure(&format!("{format:?}"), &samples, files, content))?;
    }
    type Writer = fn(&[Sample]) -> String;
    let others: [(&str, usize, Writer); 4] =
        [("QuickDraw", 1, quickdraw), ("UJI", 1, uji), ("SVC", 1000, svc), ("IAM-OnDB", 2000, iam)];
    others
        .into_iter()
        .try_for_each(|(name, files, text)| measure(name, &samples, files, |part| text(part).into_bytes()))
}
