//! `enroll`, `identify`, `compare` and `evaluate writers` as a user runs them.

use std::fs;
use std::ops::Range;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use inkstyle::formats::write_json_lines;
use inkstyle::ink::{Corpus, Sample};
use inkstyle::synthetic::Population;
use serde_json::{Value, json};
use tempfile::TempDir;

const ODD_NAME: &str = "</script><b>&\"w";

/// A folder with ink of seven synthetic writers, of whom the first has an odd name.
struct Desk(TempDir);

struct Outcome {
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let mut samples =
            Population { writers: 7, families: 7, words: 12, samples_per_class: 0, ..Population::default() }
                .corpus()
                .samples;
        samples[..12].iter_mut().for_each(|sample| sample.writer = ODD_NAME.into());
        let part = |writers: Range<usize>, words: Range<usize>| -> Vec<Sample> {
            writers.flat_map(|writer| samples[12 * writer..][words.clone()].to_vec()).collect()
        };
        for (name, writers, words) in [
            ("known.jsonl", 0..6, 0..7),
            ("new.jsonl", 6..7, 0..7),
            ("asked.jsonl", 0..2, 7..12),
            ("later.jsonl", 6..7, 7..12),
        ] {
            let corpus = Corpus { samples: part(writers, words), ..Corpus::default() };
            write_json_lines(&mut fs::File::create(desk.0.path().join(name)).unwrap(), &corpus).unwrap();
        }
        desk.run("enroll known.jsonl -o gallery", 0);
        desk
    }

    fn run(&self, line: &str, status: i32) -> Outcome {
        run_in(self.0.path(), line, status)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn page(&self, name: &str) -> String {
        let page = String::from_utf8(self.read(name)).unwrap();
        assert!(!page.contains(ODD_NAME) && !page.contains("NaN"));
        page
    }
}

fn run_in(folder: &Path, line: &str, status: i32) -> Outcome {
    let done = cargo_bin_cmd!("inkstyle").current_dir(folder).args(line.split(' ')).assert().code(status);
    let [out, err] =
        [&done.get_output().stdout, &done.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    Outcome { out, err }
}

impl Outcome {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn identify_answers_each_query_and_draws_why() {
    let desk = Desk::new();
    let answers = desk.run("identify gallery asked.jsonl --json --top 2 --report why.html", 0).json();
    for (answer, writer) in answers.iter().zip([ODD_NAME, "synthetic-002"]) {
        assert_eq!([&answer["query"], &answer["candidates"][0]["writer"]], [writer; 2]);
        assert_eq!(answer["match"], json!((answer["verdict"] == "match").then_some(writer)));
        assert_eq!(
            (&answer["calibration"], answer["candidates"].as_array().unwrap().len()),
            (&json!("same-session"), 2)
        );
        assert!(answer["candidates"][0]["log10_lr"].as_f64().unwrap() > 0.0);
    }
    assert_eq!(answers.len(), 2);
    let page = desk.page("why.html");
    assert!(["gallery", "asked.jsonl"].iter().all(|name| page.contains(&inkstyle::writers::digest(&desk.read(name)))));
    assert!(page.contains("Query synthetic-002") && page.contains("speak against"));
    assert_eq!(desk.run("identify gallery asked.jsonl --json --one-query", 0).json()[0]["words"], 10);
    assert!(desk.run("identify gallery later.jsonl", 0).out.contains("none: probably not enrolled"));
    assert!(desk.run("identify gallery known.jsonl", 0).err.contains("identical ink"));
}

#[test]
fn a_writer_can_be_added_and_removed_without_a_trace() {
    let desk = Desk::new();
    let before = desk.read("gallery");
    assert_eq!(desk.run("enroll new.jsonl -o gallery --add --json", 0).json()[0]["writers"], 7);
    assert_eq!(desk.run("identify gallery later.jsonl --json", 0).json()[0]["match"], "synthetic-007");
    desk.run("enroll -o gallery --remove synthetic-007 --threads 1", 0);
    assert!(before == desk.read("gallery"));
}

#[test]
fn nothing_is_replaced_by_mistake() {
    let desk = Desk::new();
    let before = ["gallery", "asked.jsonl"].map(|name| desk.read(name));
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
    assert!(before == ["gallery", "asked.jsonl"].map(|name| desk.read(name)));
    assert!(desk.run("enroll new.jsonl -o gallery --replace --paper", 0).err.contains("too few words to calibrate"));
    let answer = desk.run("identify gallery later.jsonl --json --report why.html", 0).json().remove(0);
    assert_eq!([&answer["match"], &answer["candidates"][0]["log10_lr"]], [&Value::Null; 2]);
    assert!(answer["calibration"] == "none" && desk.page("why.html").contains("No ratio"));
    assert!(desk.run("inspect known.jsonl --sheet why.html", 1).err.contains("a page of another kind"));
    desk.run("compare gallery new.jsonl later.jsonl --report why.html", 0);
}

#[test]
fn compare_weighs_two_inks() {
    let desk = Desk::new();
    let same = desk.run("compare gallery new.jsonl later.jsonl --json --report why.html", 0).json().remove(0);
    assert!(
        same["log10_lr"].as_f64().unwrap() > 0.0 && same["calibration"] == "same-session" && same["population"] == 6
    );
    assert!(desk.page("why.html").contains("from one writer as from two"));
    assert!(desk.run("compare gallery new.jsonl new.jsonl", 0).err.contains("identical ink"));
}

#[test]
fn compare_takes_one_list_of_exclusions_for_both_inks() {
    let desk = Desk::new();
    let first_id = |name| {
        let lines = desk.read(name);
        let samples = serde_json::Deserializer::from_slice(&lines).into_iter::<Value>();
        samples.flatten().find_map(|sample| sample["id"].as_str().map(String::from)).unwrap()
    };
    let (list, ids) = (desk.0.path().join("list"), ["new.jsonl", "later.jsonl"].map(first_id).join("\n"));
    let line = "compare gallery new.jsonl later.jsonl --json --exclude list";
    fs::write(&list, &ids).unwrap();
    assert_eq!(desk.run(line, 0).json()[0]["words"], json!([6, 4]));
    // An id is known even where another option drops its sample.
    let first = ids.lines().next().unwrap();
    assert_eq!(desk.run(&format!("{line} --where id!={first}"), 0).json()[0]["words"], json!([6, 4]));
    fs::write(&list, ids + "\nmistyped").unwrap();
    assert!(desk.run(line, 1).err.contains("list:3: no sample has the id"));
}

#[test]
fn evaluate_prints_both_methods_and_warns_of_a_shared_sitting() {
    let desk = Desk::new();
    let outcome = desk.run("evaluate writers known.jsonl --json --report plots.html", 0);
    let rows: Vec<Value> =
        outcome.json().iter().map(|row| json!([row["method"], row["size"], row["queries"]])).collect();
    assert_eq!(json!(rows), json!([["default", 1, 42], ["default", 2, 18], ["paper", 1, 42], ["paper", 2, 18]]));
    assert!(outcome.err.contains("share a sitting") && desk.page("plots.html").contains("top-1 %"));
    fs::write(desk.0.path().join("copy.jsonl"), desk.read("known.jsonl")).unwrap();
    assert_eq!(desk.run("evaluate writers known.jsonl copy.jsonl --json", 0).out, outcome.out);
    assert!(desk.run("evaluate writers known.jsonl --split-by session", 1).err.contains("two sessions"));
}

/// The files hold synthetic ink, and stand for users' galleries: once a format is released, never make them anew.
#[test]
fn a_gallery_of_the_first_format_gives_the_same_answers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/writers");
    let answers = run_in(&folder, "identify first-format.gallery first-format.jsonl --json", 0).json();
    assert_eq!(answers.len(), 2);
    for (answer, (writer, ratio)) in answers.iter().zip([("synthetic-001", 0.4515), ("synthetic-002", 0.3838)]) {
        let best = &answer["candidates"][0];
        assert!(best["writer"] == writer && (best["log10_lr"].as_f64().unwrap() - ratio).abs() < 1e-3, "{best}");
    }
}
