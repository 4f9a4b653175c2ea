//! `inspect` and `convert`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use inkstyle_core::synthetic::Population;
use serde_json::Value;

use crate::desk::Desk;

pub const LINE: &str =
    "{\"writer\": \"=1+1\\u001b[31m\", \"label\": \"</script><b>\", \"strokes\": [[[0, 0], [1, 1]]]}\n";

/// Whether `got` has all that `wanted` gives.
fn agrees(wanted: &Value, got: &Value) -> bool {
    match (wanted, got) {
        (Value::Object(fields), _) => fields.iter().all(|(name, value)| agrees(value, &got[name])),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b)),
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-9,
        _ => wanted == got,
    }
}

#[test]
fn the_small_cases_convert_as_expected() {
    for folder in ["ink", "ink-reported"] {
        let (cases, desk) =
            (Path::new(env!("CARGO_MANIFEST_DIR")).join("../inkstyle/tests/cases").join(folder), Desk::new());
        for file in fs::read_dir(&cases).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), desk.0.path().join(file.file_name())).unwrap();
        }
        let expected: Value = desk.read("expected.json").parse().unwrap();
        expected.as_object().unwrap().iter().for_each(|(name, wanted)| check_case(&desk, name, wanted));
    }
}

fn check_case(desk: &Desk, name: &str, wanted: &Value) {
    let texts = |field: &str| Vec::from_iter(wanted[field].as_array().into_iter().flatten().filter_map(Value::as_str));
    let line = format!("convert {name} -o out.jsonl {}", texts("options").join(" "));
    if let Some(message) = wanted["error"].as_str().or(wanted["says"].as_str()) {
        assert!(desk.run(&line, 1).err.contains(message) && !desk.path("out.jsonl").exists(), "{name}");
        return;
    }
    desk.run(&line, 0);
    let text = desk.read("out.jsonl");
    fs::remove_file(desk.path("out.jsonl")).unwrap();
    let mut samples: Value = text.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    assert!(wanted["samples"].is_null() || agrees(&wanted["samples"], &samples), "{name}: {samples}");
    assert!(texts("holds").iter().all(|part| text.contains(part)), "{name}: {text}");
    for sample in samples.as_array_mut().unwrap() {
        *sample = sample["strokes"].take();
        let points = sample.as_array_mut().unwrap().iter_mut().flat_map(|stroke| stroke.as_array_mut().unwrap());
        points.for_each(|point| point.as_array_mut().unwrap().truncate(2));
    }
    assert!(wanted["places"].is_null() || agrees(&wanted["places"], &samples), "{name}: {samples}");
}

#[test]
fn copied_results_are_no_ink_and_hold_no_absolute_path() {
    let mut corpus = Population { writers: 6, words: 0, classes: Some("ab".into()), ..Population::default() }.corpus();
    corpus.samples[0].writer = "Nguyễn".into();
    let desk = Desk::with(&corpus);
    desk.write("notes.txt", "Thank you all.").write("empty.csv", "");
    let root = desk.0.path().display().to_string();
    assert!(desk.run(&format!("analyze {root} -o out"), 0).err.contains("Passed over 1 file"));
    assert!(desk.read("out/report.html").contains("notes.txt") && desk.read("out/writers.csv").starts_with('\u{feff}'));
    for file in fs::read_dir(desk.path("out")).unwrap().map(Result::unwrap).filter(|file| file.path().is_file()) {
        let name = file.file_name().into_string().unwrap();
        assert!(!desk.read(&format!("out/{name}")).contains(&root), "{name}");
        if !name.starts_with('.') {
            fs::copy(file.path(), desk.path(&name)).unwrap();
        }
    }
    let counts = &desk.json("inspect .")[0];
    assert_eq!([&counts["writers"], &counts["skipped"]], [7, 1]);
}

#[test]
fn the_sheet_draws_each_task_and_with_all_each_sample() {
    let mut corpus = Population { writers: 1, samples_per_class: 0, ..Population::default() }.corpus();
    corpus.samples[17].task = Some("spiral".into());
    let desk = Desk::with(&corpus);
    desk.run("inspect ink.jsonl --sheet some.html", 0);
    desk.run("inspect ink.jsonl --sheet all.html --all", 0);
    assert!(desk.read("some.html").contains("task spiral"));
    assert_eq!(["some.html", "all.html"].map(|page| desk.read(page).matches("class=\"tile\"").count()), [5, 40]);
}

#[test]
fn a_bad_sample_is_skipped_by_inspect_and_stops_convert() {
    let desk = Desk::new();
    desk.run("inspect .", 1);
    let done = desk.write("in.jsonl", format!("{LINE}{{")).run("inspect in.jsonl --json", 0);
    assert_eq!(
        done.out,
        "{\"writers\":1,\"characters\":0,\"texts\":1,\"classes\":0,\"strokes\":1,\"skipped\":1,\"passed_over\":0}\n"
    );
    assert!(done.err.contains("skipped in.jsonl:2: the line is cut short"));
    assert!(desk.json("inspect in.jsonl --skipped")[0]["message"].as_str().unwrap().contains("cut short"));
    desk.run("convert in.jsonl -o a.unp --on-error skip", 0);
    let earlier = desk.read("a.unp");
    assert!(desk.run("convert in.jsonl -o a.unp --force", 1).err.contains("pass --on-error skip"));
    assert_eq!(desk.read("a.unp"), earlier);
    desk.run("convert in.jsonl -o a.txt", 2);
}

#[test]
fn names_stay_text_on_the_terminal_the_sheet_and_in_a_spreadsheet() {
    let desk = Desk::new();
    assert!(desk.pipe(LINE, "inspect - --sheet a.html", 0).out.contains("=1+1\\u{1b}[31m"));
    assert!(desk.read("a.html").contains("&#60;/script&#62;") && !desk.read("a.html").contains("<b>"));
    desk.pipe(LINE, "convert - -o a.csv", 0);
    assert!(desk.read("a.csv").contains("\n'=1+1"));
    assert!(desk.pipe(LINE, "convert - -o a.inkml", 0).err.contains("cannot hold control characters"));
}

#[test]
fn combined_names_stop_analyze_until_a_pattern_is_given() {
    let desk = Desk::new();
    desk.write("P07_s1_task3.svc", "1\n0 0 0 1 0 0 1\n").write("P07_s2_task3.svc", "1\n1 1 0 1 0 0 1\n");
    for (line, status) in [("inspect .", 0), ("analyze . -o out", 1)] {
        assert!(desk.run(line, status).err.contains("--path-pattern 'P07_s{1}_task3.svc'"));
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (desk, mut command) = (Desk::new(), Command::new(env!("CARGO_BIN_EXE_inkstyle")));
    desk.write("in.jsonl", LINE.repeat(5000));
    command.current_dir(&desk.0).args(["convert", "in.jsonl", "-o", "-"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}
