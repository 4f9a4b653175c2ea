use inkstyle_core::ink::Sample;

use super::corpus;
use crate::desk::Desk;

const HOSTILE: &str = "</script><b>&";

/// The corpus with one wrong label, and one copy under another writer's id.
fn flawed() -> Desk {
    let mut corpus = corpus();
    corpus.samples.push(Sample { id: HOSTILE.into(), writer: HOSTILE.into(), ..corpus.samples[20].clone() });
    corpus.samples[0].label = Some("a".into());
    Desk::with(&corpus)
}

#[test]
fn the_list_serves_exclude_and_convert_and_the_data_is_untouched() {
    let desk = flawed();
    let before = desk.read("ink.jsonl");
    let findings = desk.json("audit ink.jsonl --list list --sheet sheet.html");
    let kinds: Vec<_> = findings.iter().map(|finding| &finding["finding"]).collect();
    assert_eq!(kinds[..3], ["same_writer", "duplicate", "label"]);
    assert_eq!([&findings[2]["id"], &findings[2]["likely"]], ["synthetic-001-1", "4"]);
    assert_eq!(desk.json("inspect ink.jsonl --exclude list")[0]["characters"], 95);
    desk.write("raw", findings.iter().map(|finding| format!("{finding}\n")).collect::<String>());
    assert!(desk.json("inspect ink.jsonl --exclude raw")[0]["characters"].as_u64() <= Some(95));
    desk.run("convert ink.jsonl -o clean.jsonl --apply list", 0);
    assert_eq!(desk.read("clean.jsonl"), Desk::with(&corpus()).read("ink.jsonl"));
    assert_eq!(desk.read("ink.jsonl"), before);
    let sheet = desk.read("sheet.html");
    assert!(sheet.contains("synthetic-001-1") && sheet.contains("script") && !sheet.contains(HOSTILE));
}

#[test]
fn a_list_with_the_users_choices_is_not_replaced() {
    let desk = flawed();
    desk.run("audit ink.jsonl --list list", 0);
    assert!(desk.run("audit ink.jsonl --list list", 0).out.contains("is labelled a, looks like 4"));
    let edited = desk.read("list").replace("# {", "{");
    desk.write("list", &edited);
    desk.run("audit ink.jsonl --list list", 1);
    desk.run("audit ink.jsonl --list ink.jsonl", 1);
    desk.run("audit ink.jsonl --list both --sheet ./both", 2);
    assert_eq!(desk.read("list"), edited);
}

#[test]
fn of_two_copies_the_one_with_the_right_label_stays() {
    let mut corpus = corpus();
    corpus.samples.push(Sample { id: "right".into(), ..corpus.samples[0].clone() });
    corpus.samples[0].label = Some("a".into());
    let desk = Desk::with(&corpus);
    desk.run("audit ink.jsonl --list list", 0);
    desk.run("convert ink.jsonl -o clean.jsonl --exclude list", 0);
    let clean = desk.read("clean.jsonl");
    assert!(clean.contains("\"right\"") && !clean.contains("\"synthetic-001-1\""));
}

#[test]
fn a_merge_tells_of_the_attributes_that_it_overrules() {
    let mut corpus = corpus();
    for (writer, hand) in [("synthetic-001", "left"), ("synthetic-002", "right")] {
        corpus.attributes.entry(writer.into()).or_default().insert("hand".into(), hand.into());
    }
    let desk = Desk::with(&corpus);
    desk.write("list", r#"{"finding":"same_writer","id":"synthetic-001","others":["synthetic-002"]}"#);
    assert!(
        desk.run("convert ink.jsonl -o - --apply list", 0).err.contains(r#"the hand of "synthetic-002" was "right""#)
    );
}
