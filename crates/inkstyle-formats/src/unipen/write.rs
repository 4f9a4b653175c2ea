//! One set a sample.

use std::io::{self, Write};

use inkstyle_core::ink::{Corpus, Kind, Sample};

use super::ATTRIBUTES;
use crate::points::write_number;
use crate::runs::{Quantity, runs};

pub fn write(out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
    writeln!(out, ".VERSION 1.0\n.HIERARCHY TEXT CHARACTER")?;
    let mut before = Vec::new();
    for (index, sample) in corpus.samples.iter().enumerate() {
        writeln!(out, ".START_SET {index}")?;
        let (quantities, _) = Quantity::all_in(&sample.ink);
        let declared = declarations(sample, &quantities, corpus);
        if declared != before {
            for (at, (keyword, value)) in declared.iter().enumerate() {
                // A declaration holds until it is taken back.
                if value.is_some() || before.get(at).is_some_and(|(_, earlier)| earlier.is_some()) {
                    writeln!(out, ".{keyword} {}", value.as_deref().unwrap_or("?").replace(char::is_control, " "))?;
                }
            }
            before = declared;
        }
        let level = if sample.kind == Kind::Character { "CHARACTER" } else { "TEXT" };
        let label = sample.label.as_deref().map_or(String::new(), |label| format!(" \"{}\"", escaped(label)));
        writeln!(out, ".SEGMENT {level} 0-{} ?{label}", runs(&sample.ink).count().saturating_sub(1))?;
        out.write_all(&components(sample, &quantities))?;
    }
    Ok(())
}

fn declarations(sample: &Sample, quantities: &[Quantity], corpus: &Corpus) -> Vec<(&'static str, Option<String>)> {
    let channels: String = quantities.iter().map(|quantity| format!(" {}", quantity.channel_name("P"))).collect();
    let mut declared = vec![
        ("COORD", Some(format!("X Y{channels}"))),
        ("WRITER_ID", Some(sample.writer.to_string())),
        ("DATE", sample.session.as_deref().and_then(date)),
        ("POINTS_PER_SECOND", sample.ink.rate.map(|rate| rate.to_string())),
        ("X_POINTS_PER_MM", sample.ink.resolution.map(|[x, _]| x.to_string())),
        ("Y_POINTS_PER_MM", sample.ink.resolution.map(|[_, y]| y.to_string())),
    ];
    declared.extend(ATTRIBUTES.map(|(name, keyword)| {
        let value = corpus.attributes.get(&sample.writer).and_then(|known| known.get(name));
        let spelled = value.map(|value| match (name, value.as_str()) {
            ("sex", "male" | "female") | ("hand", "left" | "right") => value[..1].to_uppercase(),
            ("style", "print") => "PRINTED".into(),
            ("style", "cursive" | "mixed") => value.to_uppercase(),
            _ => value.clone(),
        });
        (keyword, spelled)
    }));
    declared
}

/// A session such as `1994-06-28` as month, day and year; UNIPEN has no other sittings.
pub fn date(session: &str) -> Option<String> {
    let (year, month_and_day) = session.split_once('-')?;
    let date = format!("{} {year}", month_and_day.replace('-', " "));
    (super::read::session(&date)? == session).then_some(date)
}

fn escaped(label: &str) -> String {
    label.replace('\\', "\\\\").replace('"', "\\\"").replace('\t', "\\t").replace('\n', "\\n").replace('\r', " ")
}

fn components(sample: &Sample, quantities: &[Quantity]) -> Vec<u8> {
    let mut out = Vec::new();
    for (run, pen_down) in runs(&sample.ink) {
        out.extend(if pen_down { &b".PEN_DOWN\n"[..] } else { b".PEN_UP\n" });
        for (index, &[x, y]) in run.points.iter().enumerate() {
            let further = quantities.iter().map(|&quantity| match quantity.values(run)[index] {
                seconds if quantity == Quantity::Time => milliseconds(seconds),
                value => value,
            });
            for value in [x, 0.0 - y].into_iter().chain(further) {
                out.push(b' ');
                write_number(&mut out, value);
            }
            out.push(b'\n');
        }
    }
    out
}

/// Without the noise of multiplying, where a rounder number reads back the same.
fn milliseconds(seconds: f64) -> f64 {
    let round = [(seconds * 1e3).round(), (seconds * 1e6).round() / 1e3];
    round.into_iter().find(|round| round / 1e3 == seconds).unwrap_or(seconds * 1e3)
}
