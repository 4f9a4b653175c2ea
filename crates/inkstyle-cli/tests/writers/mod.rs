//! `enroll`, `identify`, `compare` and `evaluate writers` as a user runs them.

use std::ops::Range;

use inkstyle_core::ink::{Corpus, Sample};
use inkstyle_core::synthetic::Population;
use serde_json::{Value, json};

use crate::desk::Desk;

const ODD_NAME: &str = "</script><b>&\"w";

/// A folder with ink of seven synthetic writers, of whom the first has an odd name.
fn enrolled() -> Desk {
    let desk = Desk::new();
    let mut samples = Population { writers: 7, families: 7, words: 17, samples_per_class: 0, ..Population::default() }
        .corpus()
        .samples;
    samples[..17].iter_mut().for_each(|sample| sample.writer = ODD_NAME.into());
    let part = |writers: &[usize], words: Range<usize>| -> Vec<Sample> {
        writers.iter().flat_map(|writer| samples[17 * writer..][words.clone()].to_vec()).collect()
    };
    for (name, writers, words) in [
        ("known.jsonl", &[0, 1, 2, 3, 4, 5][..], 0..12),
        ("new.jsonl", &[6], 0..12),
        ("asked.jsonl", &[0, 5], 12..17),
        ("later.jsonl", &[6], 12..17),
    ] {
        desk.save(name, &Corpus::from_iter(part(writers, words)));
    }
    desk.run("enroll known.jsonl -o gallery --effort 0.2", 0);
    desk
}

fn page(desk: &Desk, name: &str) -> String {
    let page = desk.read(name);
    assert!(!page.contains(ODD_NAME) && !page.contains("NaN"));
    page
}

#[test]
fn identify_answers_each_query_and_draws_why() {
    let desk = enrolled();
    let answers = desk.json("identify gallery asked.jsonl --top 2 --report why.html");
    for (answer, writer) in answers.iter().zip([ODD_NAME, "synthetic-006"]) {
        assert_eq!([&answer["query"], &answer["candidates"][0]["writer"]], [writer; 2]);
        assert_eq!([&answer["match"], &answer["verdict"]], [writer, "match"]);
        assert_eq!(
            (&answer["calibration"], answer["candidates"].as_array().unwrap().len()),
            (&json!("same-session"), 2)
        );
        assert!(answer["candidates"][0]["log10_lr"].as_f64().unwrap() > 0.0);
    }
    assert_eq!(answers.len(), 2);
    let page = page(&desk, "why.html");
    assert!(
        ["gallery", "asked.jsonl"]
            .iter()
            .all(|name| page.contains(&inkstyle_report::evidence::digest(&desk.bytes(name))))
    );
    assert!(page.contains("2 of 2 queries got a match") && page.contains("Query “synthetic-006”"));
    let printed = desk.run("identify gallery asked.jsonl --where writer=synthetic-006", 0).out;
    for sentence in [&answers[1]["finding"], &answers[1]["reasons"][0], &answers[1]["cautions"][0]] {
        assert!(
            [&page, &printed].iter().all(|text| text.replace("&#39;", "'").contains(sentence.as_str().unwrap())),
            "{sentence}"
        );
    }
    assert!(answers[1]["synthetic_gallery"] == true && printed.contains("writers are synthetic"));
    assert_eq!(desk.json("identify gallery asked.jsonl --one-query")[0]["words"], 10);
    let stranger = desk.run("identify gallery later.jsonl", 0).out;
    assert!(stranger.contains("no match: ") && !stranger.contains("times as likely"), "{stranger}");
    let copy = desk.run("identify gallery known.jsonl --json", 0);
    assert!(copy.err.contains("identical ink") && copy.json().iter().all(|answer| answer["verdict"] == "copy"));
}

#[test]
fn a_page_records_all_that_decides_its_answer() {
    let desk = enrolled();
    std::fs::create_dir(desk.path("other")).unwrap();
    desk.write("other/new.jsonl", desk.read("later.jsonl") + "{\"strokes\": 3}\n");
    desk.run("compare gallery new.jsonl other/new.jsonl --y-axis up --where id!=synthetic-007-1 --report why.html", 0);
    let page = page(&desk, "why.html");
    for recorded in
        ["--y-axis up", "--where id!=synthetic-007-1", "B: other/new.jsonl", "other/new.jsonl:6", "could not be read"]
    {
        assert!(page.contains(recorded), "{recorded}");
    }
    desk.run("identify gallery asked.jsonl --one-query --report why.html", 0);
    assert!(desk.read("why.html").contains("--one-query"));
}

#[test]
fn a_writer_can_be_added_and_removed_without_a_trace() {
    let desk = enrolled();
    let before = desk.bytes("gallery");
    assert_eq!(desk.json("enroll new.jsonl -o gallery --add")[0]["writers"], 7);
    assert_eq!(desk.json("identify gallery later.jsonl")[0]["match"], "synthetic-007");
    desk.run("enroll -o gallery --remove synthetic-007 --threads 1", 0);
    assert!(before == desk.bytes("gallery"));
}

#[test]
fn nothing_is_replaced_by_mistake() {
    let desk = enrolled();
    let before = ["gallery", "asked.jsonl"].map(|name| desk.bytes(name));
    for (line, status, complaint) in [
        ("enroll new.jsonl -o gallery", 1, "pass --add to keep it, or --replace"),
        ("enroll known.jsonl -o gallery --where id!=synthetic-002-1", 1, "(by synthetic-002); pass --add"),
        ("train known.jsonl -o gallery", 1, "this is a gallery"),
        ("inspect known.jsonl --sheet gallery", 1, "this is a gallery"),
        ("enroll new.jsonl -o asked.jsonl", 1, "will not replace it"),
        ("enroll -o gallery --remove nobody", 1, "no writer \"nobody\""),
        ("enroll new.jsonl -o gallery --remove synthetic-002", 2, "together with --add"),
        ("identify gallery asked.jsonl --report gallery", 1, "this is a gallery"),
        ("identify gallery asked.jsonl --report asked.jsonl", 1, "one of the inputs"),
        ("identify asked.jsonl asked.jsonl", 1, "expected a gallery"),
    ] {
        assert!(desk.run(line, status).err.contains(complaint), "{line}");
    }
    assert!(before == ["gallery", "asked.jsonl"].map(|name| desk.bytes(name)));
    assert!(desk.run("enroll new.jsonl -o gallery --replace --paper", 0).err.contains("too few words to calibrate"));
    let answer = desk.json("identify gallery later.jsonl --report why.html").remove(0);
    assert_eq!([&answer["match"], &answer["candidates"][0]["log10_lr"]], [&Value::Null; 2]);
    assert!(answer["calibration"] == "none" && page(&desk, "why.html").contains("No ratio"));
    assert!(desk.run("inspect known.jsonl --sheet why.html", 1).err.contains("of another kind"));
    desk.run("compare gallery new.jsonl later.jsonl --report why.html", 0);
}

#[test]
fn compare_weighs_two_inks() {
    let desk = enrolled();
    let same = desk.json("compare gallery new.jsonl later.jsonl --report why.html").remove(0);
    assert!(
        same["log10_lr"].as_f64().unwrap() > 0.0 && same["calibration"] == "same-session" && same["population"] == 6
    );
    assert!(page(&desk, "why.html").contains("support for the hypothesis that A and B have the same writer"));
    for (line, why) in [("gallery new.jsonl new.jsonl", "copy"), ("new.jsonl later.jsonl", "no-gallery")] {
        let answer = desk.json(&format!("compare {line} --report why.html")).remove(0);
        assert_eq!([&answer["log10_lr"], &answer["withheld"]], [&Value::Null, &json!(why)]);
        let page = page(&desk, "why.html");
        assert!(page.contains("No ratio") && page.contains("A: new.jsonl") && !page.contains("times as likely"));
    }
    desk.run("compare new.jsonl", 2);
}

#[test]
fn compare_takes_one_list_of_exclusions_for_both_inks() {
    let desk = enrolled();
    let first_id = |name| {
        let lines = desk.bytes(name);
        let samples = serde_json::Deserializer::from_slice(&lines).into_iter::<Value>();
        samples.flatten().find_map(|sample| sample["id"].as_str().map(String::from)).unwrap()
    };
    let ids = ["new.jsonl", "later.jsonl"].map(first_id).join("\n");
    let line = "compare gallery new.jsonl later.jsonl --json --exclude list";
    desk.write("list", &ids);
    assert_eq!(desk.run(line, 0).json()[0]["words"], json!([11, 4]));
    // An id is known even where another option drops its sample.
    let first = ids.lines().next().unwrap();
    assert_eq!(desk.run(&format!("{line} --where id!={first}"), 0).json()[0]["words"], json!([11, 4]));
    desk.write("list", ids + "\nmistyped");
    assert!(desk.run(line, 1).err.contains("list:3: no sample has the id"));
}

#[test]
fn evaluate_prints_both_methods_and_warns_of_a_shared_sitting() {
    let desk = enrolled();
    let outcome = desk.run("evaluate writers known.jsonl --effort 0.05 --json --report plots.html", 0);
    let rows: Vec<Value> =
        outcome.json().iter().map(|row| json!([row["method"], row["size"], row["queries"]])).collect();
    assert_eq!(
        json!(rows),
        json!([
            ["default", 1, 72],
            ["default", 2, 36],
            ["default", 5, 12],
            ["paper", 1, 72],
            ["paper", 2, 36],
            ["paper", 5, 12]
        ])
    );
    assert!(outcome.err.contains("share a sitting"));
    assert!(["top-1 %", "known.jsonl", "--effort 0.05"].iter().all(|text| page(&desk, "plots.html").contains(text)));
    desk.write("copy.jsonl", desk.bytes("known.jsonl"));
    assert_eq!(desk.run("evaluate writers known.jsonl copy.jsonl --effort 0.05 --json", 0).out, outcome.out);
    assert!(desk.run("evaluate writers known.jsonl --split-by session", 1).err.contains("two sessions"));
}

/// The files hold synthetic ink, and stand for users' galleries: once a format is released, never make them anew.
#[test]
fn a_gallery_of_the_first_format_gives_the_same_answers() {
    let desk = Desk::new();
    desk.write("gallery", include_bytes!("first-format.gallery"))
        .write("ink.jsonl", include_bytes!("first-format.jsonl"));
    let answers = desk.json("identify gallery ink.jsonl");
    assert_eq!(answers.len(), 2);
    for (answer, (writer, ratio)) in answers.iter().zip([("synthetic-001", 0.4515), ("synthetic-002", 0.3838)]) {
        let best = &answer["candidates"][0];
        assert!(best["writer"] == writer && (best["log10_lr"].as_f64().unwrap() - ratio).abs() < 1e-3, "{best}");
    }
}
