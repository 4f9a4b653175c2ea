//! One point a row.

use std::io::{self, Write};

use super::spreadsheet_text;
use crate::formats::points::{number, write_number};
use crate::formats::time::TimeSteps;
use crate::ink::{Corpus, Kind, Sample};

type Value = fn(&Sample) -> Option<String>;

pub fn write(out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
    let samples = &corpus.samples;
    let mut further: Vec<(&str, Value)> = vec![
        ("rate", |sample| Some(sample.rate?.to_string())),
        ("x_resolution", |sample| Some(sample.resolution?[0].to_string())),
        ("y_resolution", |sample| Some(sample.resolution?[1].to_string())),
    ];
    further.retain(|(_, value)| samples.iter().any(|sample| value(sample).is_some()));
    // In `sample` alone, mere numbers would be read as counting within the file.
    if samples.iter().all(|sample| number(&sample.id).is_some()) {
        further.push(("sample_name", |sample| Some(cell(&sample.id))));
    }
    let further_headers: String = further.iter().map(|(header, _)| format!(",{header}")).collect();
    // The mark makes Excel read UTF-8.
    let mark = if samples.iter().flat_map(texts).all(|text| text.is_ascii()) { "" } else { "\u{feff}" };
    writeln!(
        out,
        "{mark}writer,session,task,sample,kind,label,stroke,x,y,{},pressure{further_headers}",
        time_header(samples)
    )?;
    let mut rows = Vec::new();
    for sample in samples {
        let before = texts(sample).map(cell).join(",");
        let after: String =
            further.iter().map(|(_, value)| format!(",{}", value(sample).unwrap_or_default())).collect();
        for (stroke, number) in sample.strokes.iter().zip(1..) {
            rows.clear();
            for (index, [x, y]) in stroke.points.iter().enumerate() {
                rows.extend(before.as_bytes());
                for value in
                    [Some(&f64::from(number)), Some(x), Some(y), stroke.times.get(index), stroke.pressures.get(index)]
                {
                    rows.push(b',');
                    value.filter(|value| value.is_finite()).inspect(|&&value| write_number(&mut rows, value));
                }
                rows.extend(after.as_bytes());
                rows.push(b'\n');
            }
            out.write_all(&rows)?;
        }
    }
    Ok(())
}

fn texts(sample: &Sample) -> [&str; 6] {
    let [session, task, label] =
        [&sample.session, &sample.task, &sample.label].map(|text| text.as_deref().unwrap_or(""));
    let kind = if sample.kind == Kind::Character { "character" } else { "text" };
    [&sample.writer, session, task, &sample.id, kind, label]
}

/// Quoted also around the other separators, at which a spreadsheet in another locale would start a new cell.
fn cell(text: &str) -> String {
    let text = spreadsheet_text(text);
    if text.contains([',', ';', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into()
    }
}

/// States the unit where the times themselves would suggest another.
fn time_header(samples: &[Sample]) -> &'static str {
    let mut steps = TimeSteps::default();
    for sample in samples {
        let times = sample.strokes.iter().flat_map(|stroke| {
            (0..stroke.points.len()).map(|index| stroke.times.get(index).map_or(f64::NAN, |&time| time))
        });
        steps.observe(times);
    }
    if steps.ticks() == 1.0 && steps.odd_step().is_none() { "t" } else { "t_s" }
}
