//! One group a sample, and one context for each way of recording.

use std::collections::HashMap;
use std::io::{self, Write};

use inkstyle_core::ink::{Corpus, Kind, Sample, Stroke};

use crate::attributes::ATTRIBUTE_PREFIX;
use crate::points::write_number;
use crate::runs::{Quantity, runs};

pub fn write(out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
    writeln!(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ink xmlns=\"http://www.w3.org/2003/InkML\">\n<definitions>"
    )?;
    let (mut numbers, mut contexts) = (HashMap::new(), Vec::new());
    for sample in &corpus.samples {
        let (source, next) = (ink_source(sample), numbers.len());
        if !numbers.contains_key(&source) {
            writeln!(
                out,
                "<context xml:id=\"context{next}\"><inkSource xml:id=\"source{next}\">{source}</inkSource></context>"
            )?;
        }
        contexts.push(*numbers.entry(source).or_insert(next));
    }
    writeln!(out, "</definitions>")?;
    for (sample, context) in corpus.samples.iter().zip(contexts) {
        writeln!(out, "<traceGroup contextRef=\"#context{context}\">")?;
        let (regular, intermittent) = Quantity::all_in(&sample.ink);
        let quantities = [regular, intermittent].concat();
        runs(&sample.ink).try_for_each(|(run, pen_down)| out.write_all(&trace(run, pen_down, &quantities)))?;
        write_annotations(out, sample, corpus)?;
        writeln!(out, "</traceGroup>")?;
    }
    writeln!(out, "</ink>")
}

fn ink_source(sample: &Sample) -> String {
    let channels = |quantities: Vec<Quantity>| -> String {
        let units = |quantity| if quantity == Quantity::Time { " units=\"s\"" } else { "" };
        quantities.iter().map(|&q| format!("<channel name=\"{}\"{}/>", q.channel_name("F"), units(q))).collect()
    };
    let (regular, intermittent) = Quantity::all_in(&sample.ink);
    let mut source = format!("<traceFormat><channel name=\"X\"/><channel name=\"Y\"/>{}", channels(regular));
    if !intermittent.is_empty() {
        source += &format!("<intermittentChannels>{}</intermittentChannels>", channels(intermittent));
    }
    source += "</traceFormat>";
    source.extend(sample.ink.rate.map(|rate| format!("<sampleRate value=\"{rate}\"/>")));
    source.extend(sample.ink.resolution.map(|[x, y]| {
        let [x, y] = [("X", x), ("Y", y)].map(|(channel, value)| {
            format!("<channelProperty channel=\"{channel}\" name=\"resolution\" value=\"{value}\" units=\"1/mm\"/>")
        });
        format!("<channelProperties>{x}{y}</channelProperties>")
    }));
    source
}

fn trace(run: &Stroke, pen_down: bool, quantities: &[Quantity]) -> Vec<u8> {
    let mut out = Vec::from(if pen_down { "<trace>" } else { "<trace type=\"penUp\">" });
    let columns: Vec<_> = quantities.iter().map(|quantity| quantity.values(run)).collect();
    for (index, point) in run.points.iter().enumerate() {
        let further = columns.iter().map(|values| values.get(index).filter(|value| value.is_finite()));
        for value in point.iter().map(Some).chain(further) {
            match value {
                Some(&value) => write_number(&mut out, value),
                None => out.push(b'?'),
            }
            out.push(b' ');
        }
        out.pop();
        out.push(b',');
    }
    out.pop();
    out.extend(b"</trace>\n");
    out
}

fn write_annotations(out: &mut dyn Write, sample: &Sample, corpus: &Corpus) -> io::Result<()> {
    let own = [
        ("id", Some(&*sample.id)),
        ("writer", Some(&sample.writer)),
        ("kind", Some(if sample.kind == Kind::Character { "character" } else { "text" })),
        ("truth", sample.label.as_deref()),
        ("session", sample.session.as_deref()),
        ("task", sample.task.as_deref()),
    ];
    let own = own.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let personal = corpus.attributes.get(&sample.writer).into_iter().flatten();
    for (name, value) in own.chain(personal.map(|(name, value)| (format!("{ATTRIBUTE_PREFIX}{name}"), &**value))) {
        let space = if value.trim() == value { "" } else { " xml:space=\"preserve\"" };
        writeln!(out, "<annotation type=\"{}\"{space}>{}</annotation>", escaped(&name), escaped(value))?;
    }
    Ok(())
}

/// XML has no way to spell most control characters.
pub fn can_hold(sign: char) -> bool {
    matches!(sign, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|sign| !can_hold(sign), "\u{fffd}")).replace('\r', "&#13;")
}
