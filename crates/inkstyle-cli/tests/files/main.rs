//! `inspect` and `convert`, as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const LINE: &str = "{\"writer\": \"=1+1\\u001b[31m\", \"label\": \"</script><b>\", \"strokes\": [[[0, 0], [1, 1]]]}\n";

/// The exit status, standard output and standard error.
fn run(folder: &TempDir, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inkstyle"));
    let output = command.current_dir(folder).args(arguments).write_stdin(LINE).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, err)
}

fn holding(name: &str, content: &str) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    folder
}

fn content(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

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
        let folder = tempdir().unwrap();
        let (status, _, err) = run(&folder, &["convert", cases.join(name).to_str().unwrap(), "-o", "out.jsonl"]);
        if let Some(message) = wanted["error"].as_str() {
            assert!(status == 1 && err.contains(message), "{name}: {err}");
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        } else {
            let got: Value = content(&folder, "out.jsonl").lines().map(|line| line.parse::<Value>().unwrap()).collect();
            assert!(agrees(&wanted["samples"], &got), "{name}: {got}");
        }
    }
}

#[test]
fn an_output_replaces_only_what_inkstyle_wrote() {
    let folder = holding("in.jsonl", LINE);
    let outputs = ["a.jsonl", "a.csv", "a.inkml", "a.unp"].map(|name| ["convert", "in.jsonl", "-o", name]);
    for arguments in outputs.iter().chain([&["inspect", "in.jsonl", "--sheet", "a.html"]]) {
        assert_eq!([run(&folder, arguments).0, run(&folder, arguments).0], [0, 0], "{arguments:?}");
        fs::write(folder.path().join(arguments[3]), "x,y\n1,2\n").unwrap();
        assert!(run(&folder, arguments).2.contains("inkstyle did not write this file"));
        assert_eq!(content(&folder, arguments[3]), "x,y\n1,2\n");
    }
    assert_eq!(run(&folder, &["convert", "in.jsonl", "-o", "b.jsonl"]).0, 0);
    let corrected = content(&folder, "b.jsonl").replace(r#""writer":""#, r#""writer":"the "#);
    fs::write(folder.path().join("b.jsonl"), &corrected).unwrap();
    assert_eq!(run(&folder, &["convert", "in.jsonl", "-o", "b.jsonl"]).0, 1);
    assert_eq!(content(&folder, "b.jsonl"), corrected);
    for input in ["./in.jsonl", "."] {
        assert!(run(&folder, &["convert", input, "-o", "in.jsonl"]).2.contains("one of the inputs"));
    }
    assert_eq!(run(&folder, &["convert", "in.jsonl", "-o", "a.txt"]).0, 2);
}

#[test]
fn a_bad_sample_is_skipped_by_inspect_and_stops_convert() {
    let folder = holding("in.jsonl", &format!("{LINE}{{"));
    let (status, out, err) = run(&folder, &["inspect", "in.jsonl", "--json"]);
    assert_eq!(out, "{\"writers\":1,\"characters\":0,\"texts\":1,\"classes\":0,\"strokes\":1,\"skipped\":1}\n");
    assert!(status == 0 && err.contains("skipped in.jsonl:2: the line is cut short"));
    assert_eq!(run(&folder, &["convert", "in.jsonl", "-o", "a.unp", "--on-error", "skip"]).0, 0);
    let earlier = content(&folder, "a.unp");
    assert_eq!(run(&folder, &["convert", "in.jsonl", "-o", "a.unp"]).0, 1);
    assert_eq!(content(&folder, "a.unp"), earlier);
    assert_eq!(run(&tempdir().unwrap(), &["inspect", "."]).0, 1);
}

#[test]
fn names_stay_text_on_the_terminal_the_sheet_and_in_a_spreadsheet() {
    let folder = tempdir().unwrap();
    assert!(run(&folder, &["inspect", "-", "--sheet", "a.html"]).1.contains("=1+1\\u{1b}[31m"));
    assert!(content(&folder, "a.html").contains("&#60;/script&#62;") && !content(&folder, "a.html").contains("<b>"));
    run(&folder, &["convert", "-", "-o", "a.csv"]);
    assert!(content(&folder, "a.csv").contains("\n'=1+1"));
    assert!(run(&folder, &["convert", "-", "-o", "a.inkml"]).2.contains("cannot hold control characters"));
}

#[test]
fn combined_names_stop_analyze_until_a_pattern_is_given() {
    let folder = holding("P07_s1_task3.svc", "1\n0 0 0 1 0 0 1\n");
    fs::write(folder.path().join("P07_s2_task3.svc"), "1\n1 1 0 1 0 0 1\n").unwrap();
    let advice = "--path-pattern '{writer}_s{session}_{task}.svc'";
    for (arguments, expected) in [(&["inspect", "."][..], 0), (&["analyze", ".", "-o", "out"], 1)] {
        let (status, _, err) = run(&folder, arguments);
        assert!(status == expected && err.contains(advice), "{err}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = holding("in.jsonl", &LINE.repeat(5000));
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_inkstyle"));
    command.current_dir(&folder).args(["convert", "in.jsonl", "-o", "-"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}
