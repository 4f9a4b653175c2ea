//! `demo`, `analyze` and `place` as a user runs them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};
use tempfile::tempdir;

fn inkstyle(folder: &Path, line: &str) -> Command {
    let mut command = cargo_bin_cmd!("inkstyle");
    command.current_dir(folder).args(line.split_whitespace());
    command
}

fn printed(command: &mut Command) -> Vec<Value> {
    let output = command.assert().success().get_output().stdout.clone();
    String::from_utf8(output).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn complaint(command: &mut Command, status: i32) -> String {
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = ["", "figures"].into_iter().filter_map(|part| fs::read_dir(folder.join(part)).ok()).flatten();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(path).unwrap())).collect()
}

#[test]
fn the_demo_gives_every_result_and_the_same_bytes_on_any_number_of_threads() {
    let folder = tempdir().unwrap();
    let summary = printed(&mut inkstyle(folder.path(), "demo -o one --writers 24 --threads 1 --json")).remove(0);
    inkstyle(folder.path(), "demo -o three --writers 24 --threads 3").assert().success();
    let results = files(&folder.path().join("one"));
    assert!(results == files(&folder.path().join("three")));
    let promised = "report.html summary.json model.inkstyle prototypes.jsonl writers.csv style-vectors.csv style-usage.csv \
        stroke-histograms.csv dendrogram.nwk u-matrix.svg component-planes.svg component-ranges.svg dendrogram.svg corpus.jsonl";
    assert!(promised.split_whitespace().all(|name| results.contains_key(name)), "{:?}", results.keys());
    assert_eq!(summary, serde_json::from_slice::<Value>(&results["summary.json"]).unwrap());
    assert_eq!((&summary["writers"], &summary["characters"]["classes"]), (&json!(24), &json!(62)));
    for (name, bytes) in results.iter().filter(|(name, _)| !name.ends_with(".inkstyle") && !name.starts_with('.')) {
        let text = String::from_utf8_lossy(bytes);
        assert!(text.to_lowercase().contains("synthetic") && !text.contains("NaN"), "{name}");
    }
}

#[test]
fn the_demos_corpus_can_be_analysed_into_its_own_folder_and_placed() {
    let folder = tempdir().unwrap();
    let first = printed(&mut inkstyle(folder.path(), "demo --writers 8 --json"));
    assert_eq!(printed(&mut inkstyle(folder.path(), "analyze out/corpus.jsonl -o out --json")), first);
    let placed = printed(&mut inkstyle(folder.path(), "place out out/corpus.jsonl --json"));
    assert!(
        placed.len() == 8 && placed.iter().all(|line| line["nearest"][0] == line["writer"] && line["row"].is_u64())
    );

    inkstyle(folder.path(), "analyze out/corpus.jsonl -o out --where kind=character").assert().success();
    let results = files(&folder.path().join("out"));
    assert!(results.contains_key("corpus.jsonl") && !results.contains_key("dendrogram.nwk"));
    assert!(
        complaint(&mut inkstyle(folder.path(), "place out out/corpus.jsonl --where kind=text"), 1)
            .contains("labelled characters")
    );
    assert!(
        complaint(&mut inkstyle(folder.path(), "analyze out/prototypes.jsonl -o out"), 1).contains("one of the inputs")
    );
}

#[test]
fn the_papers_settings_give_its_map_and_exponent() {
    let folder = tempdir().unwrap();
    let summary = printed(&mut inkstyle(folder.path(), "demo --writers 6 --paper --json")).remove(0);
    let part = &summary["characters"];
    assert_eq!(json!([part["exponent"], part["map"]["rows"], part["map"]["columns"]]), json!([0.5, 20, 10]));
    assert!(summary["text"]["random_cells_correct"].is_u64());
}

#[test]
fn anonymized_results_hold_no_writers_id() {
    let folder = tempdir().unwrap();
    inkstyle(folder.path(), "demo --writers 6").assert().success();
    fs::rename(folder.path().join("out/corpus.jsonl"), folder.path().join("synthetic-001.jsonl")).unwrap();
    inkstyle(folder.path(), "analyze synthetic-001.jsonl -o out --anonymize").assert().success();
    for (name, bytes) in files(&folder.path().join("out")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("synthetic-0"), "{name}");
    }
}

#[test]
fn a_users_file_is_never_replaced_and_bad_settings_are_bad_usage() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("report.html"), "mine").unwrap();
    assert!(complaint(&mut inkstyle(folder.path(), "demo -o ."), 1).contains("did not write"));
    assert_eq!(files(folder.path()).len(), 1);
    for options in ["--style-distance 0", "--style-distance NaN", "--map-size 0x3", "--map-size 900x900", "--writers 0"]
    {
        complaint(&mut inkstyle(folder.path(), &format!("demo {options}")), 2);
    }
}

#[test]
fn one_sample_gives_a_report_that_says_what_is_missing() {
    let folder = tempdir().unwrap();
    for (sample, reason) in [
        (json!({"label": "a", "strokes": [[[0, 0]]]}), "needs 3 writers"),
        (json!({"kind": "character", "strokes": [[[0, 0], [1, 1]]]}), "without a label"),
        (json!({"kind": "text", "strokes": [[[0, 0, 1], [1, 1, 1]]]}), "no tree"),
    ] {
        assert!(
            complaint(inkstyle(folder.path(), "analyze - -o out").write_stdin(sample.to_string()), 0).contains(reason)
        );
        let report = fs::read_to_string(folder.path().join("out/report.html")).unwrap();
        assert!(report.contains(reason) && !report.contains("NaN"));
    }
}

#[test]
fn names_stay_text_in_tables_figures_and_the_tree() {
    let folder = tempdir().unwrap();
    inkstyle(folder.path(), "demo --writers 6").assert().success();
    let corpus = fs::read_to_string(folder.path().join("out/corpus.jsonl")).unwrap();
    let corpus =
        corpus.replace("\"synthetic-001\"", r#""=1+1<b>'&\u0007""#).replace(r#""label":"0""#, r#""label":"=<&""#);
    inkstyle(folder.path(), "analyze - -o odd").write_stdin(corpus).assert().success();
    for (name, bytes) in files(&folder.path().join("odd")) {
        let text = String::from_utf8_lossy(&bytes);
        match name.rsplit('.').next().unwrap() {
            "csv" => assert!(
                text.contains("=1+1")
                    && text.split([',', '\n']).all(|cell| !cell.trim_start_matches('"').starts_with('=')),
                "{name}"
            ),
            "svg" => assert!(
                roxmltree::Document::parse(&text).unwrap().descendants().all(|node| !node.has_tag_name("b")),
                "{name}"
            ),
            "nwk" => assert!(text.contains("'=1+1<b>''&")),
            _ => {}
        }
    }
}

#[test]
fn the_readmes_commands_run() {
    let folder = tempdir().unwrap();
    let blocks =
        include_str!("../../../../README.md").split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let lines = blocks
        .flat_map(str::lines)
        .map(|line| line.trim_start_matches("cargo run --release -- ").trim_start_matches("inkstyle "));
    let mut ran = 0;
    // The library's tests analyse the real corpus; here the demo's stands in for it.
    for line in lines.map(|line| line.replace("\"$INKSTYLE_DATA/unipen-characters\"", "out/corpus.jsonl")) {
        assert!(!inkstyle(folder.path(), &line).assert().success().get_output().stdout.is_empty(), "{line}");
        ran += 1;
    }
    assert!(ran >= 10);
}

/// The file was saved from synthetic writers by the first release, and must never be made anew.
#[test]
fn a_model_of_the_first_format_still_places_writers() {
    let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/study");
    let placed = printed(&mut inkstyle(&saved, "place first-format.model first-format.jsonl --json")).remove(0);
    for basis in ["characters", "text"] {
        assert_eq!(placed[basis]["nearest"][0], "synthetic-002");
    }
}
