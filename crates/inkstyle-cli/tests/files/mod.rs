//! `inspect` and `convert`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::desk::Desk;

pub const LINE: &str =
    "{\"writer\": \"=1+1\\u001b[31m\", \"label\": \"</script><b>\", \"strokes\": [[[0, 0], [1, 1]]]}\n";

/// Whether `got` has all that `wanted` gives.
fn agrees(wanted: &Value, got: &Value) -> bool {
    match (wanted, got) {
        (Value::Object(fields), _) => fields.iter().all(|(name, value)| agrees(value, &got[name])),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agrees(a, b)),
        _ => wanted == got,
    }
}

#[test]
fn the_small_cases_convert_as_expected() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../inkstyle/tests/cases/ink");
    let expected: Value = serde_json::from_slice(&fs::read(cases.join("expected.json")).unwrap()).unwrap();
    for (name, wanted) in expected.as_object().unwrap() {
        let (desk, line) = (Desk::new(), format!("convert {name} -o out.jsonl"));
        desk.write(name, fs::read(cases.join(name)).unwrap());
        if let Some(message) = wanted["error"].as_str() {
            assert!(desk.run(&line, 1).err.contains(message), "{name}");
            assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 1);
        } else {
            desk.run(&line, 0);
            let got: Value = desk.read("out.jsonl").lines().map(|line| line.parse::<Value>().unwrap()).collect();
            assert!(agrees(&wanted["samples"], &got), "{name}: {got}");
        }
    }
}

#[test]
fn a_bad_sample_is_skipped_by_inspect_and_stops_convert() {
    let desk = Desk::new();
    desk.run("inspect .", 1);
    let done = desk.write("in.jsonl", format!("{LINE}{{")).run("inspect in.jsonl --json", 0);
    assert_eq!(done.out, "{\"writers\":1,\"characters\":0,\"texts\":1,\"classes\":0,\"strokes\":1,\"skipped\":1}\n");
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
        assert!(desk.run(line, status).err.contains("--path-pattern '{writer}_s{session}_{task}.svc'"));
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
