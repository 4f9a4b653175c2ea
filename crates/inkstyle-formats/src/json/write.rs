use std::io::{self, Write};

use inkstyle_core::ink::{Attributes, Corpus, Kind, Sample, Stroke};
use rayon::prelude::*;
use serde::Serialize;

use crate::points::write_number;
use crate::time::finer_ticks;

/// All of a line but its ink.
#[derive(Serialize)]
struct Description<'a> {
    id: &'a str,
    writer: &'a str,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    session: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<&'a str>,
    /// The id of the sample that it was cut from.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<&'a str>,
    #[serde(flatten)]
    place: Option<&'a inkstyle_core::ink::LetterPlace>,
    /// Stated only where the times themselves would suggest another.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_unit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rate: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolution: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attributes: Option<&'a Attributes>,
}

/// Writes one sample a line, with all that is known of it and its writer.
pub fn write_json_lines(out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
    for batch in corpus.samples.chunks(2048) {
        let lines: Vec<_> = batch.par_iter().map(|sample| line(sample, corpus)).collect();
        lines.into_iter().try_for_each(|line| out.write_all(&line?))?;
    }
    Ok(())
}

fn line(sample: &Sample, corpus: &Corpus) -> io::Result<Vec<u8>> {
    let mut out = serde_json::to_vec(&Description {
        id: &sample.id,
        writer: &sample.writer,
        parent: sample.parent.as_ref().map(|parent| &*parent.id),
        place: sample.parent.as_ref().and_then(|parent| parent.place.as_ref()),
        kind: sample.kind,
        label: sample.label.as_deref(),
        session: sample.session.as_deref(),
        task: sample.task.as_deref(),
        time_unit: finer_ticks(&sample.ink).map(|_| "s"),
        rate: sample.ink.rate,
        resolution: sample.ink.resolution,
        attributes: corpus.attributes.get(&sample.writer),
    })?;
    // Reopens the object: the ink is written by hand, so that whole numbers stay short.
    out.pop();
    out.extend(b",\"strokes\":");
    list(&mut out, b"[]", &sample.ink.strokes, points);
    if sample.ink.strokes.iter().any(|stroke| !stroke.channels.is_empty()) {
        out.extend(b",\"channels\":");
        list(&mut out, b"[]", &sample.ink.strokes, channels);
    }
    if !sample.ink.hover.is_empty() {
        out.extend(b",\"hover\":");
        list(&mut out, b"[]", &sample.ink.hover, |out, hover| {
            out.extend(format!("{{\"before\":{},\"points\":", hover.before).bytes());
            points(out, &hover.path);
            if !hover.path.channels.is_empty() {
                out.extend(b",\"channels\":");
                channels(out, &hover.path);
            }
            out.push(b'}');
        });
    }
    out.extend(b"}\n");
    Ok(out)
}

fn list<T>(out: &mut Vec<u8>, brackets: &[u8; 2], items: impl IntoIterator<Item = T>, write: impl Fn(&mut Vec<u8>, T)) {
    out.push(brackets[0]);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item);
    }
    out.push(brackets[1]);
}

fn numbers(out: &mut Vec<u8>, values: &[f64]) {
    list(
        out,
        b"[]",
        values,
        |out, &value| if value.is_finite() { write_number(out, value) } else { out.extend(b"null") },
    );
}

fn points(out: &mut Vec<u8>, stroke: &Stroke) {
    let width = if !stroke.pressures.is_empty() { 4 } else { 2 + usize::from(!stroke.times.is_empty()) };
    list(out, b"[]", stroke.points.iter().enumerate(), |out, (index, &[x, y])| {
        let [time, pressure] = [&stroke.times, &stroke.pressures].map(|all| all.get(index).map_or(f64::NAN, |&v| v));
        numbers(out, &[x, y, time, pressure][..width]);
    });
}

fn channels(out: &mut Vec<u8>, stroke: &Stroke) {
    list(out, b"{}", &stroke.channels, |out, channel| {
        out.extend(format!("{}:", serde_json::Value::from(&*channel.name)).bytes());
        numbers(out, &channel.values);
    });
}
