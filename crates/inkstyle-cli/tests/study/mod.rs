//! `demo`, `analyze` and `place` as a user runs them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::desk::Desk;

fn names_no_writer(table: &str) -> bool {
    ["a,b,r,writers,both,p_adjusted\n", "column,unit,", "stroke,letter,"]
        .iter()
        .any(|header| table.trim_start_matches('\u{feff}').starts_with(header))
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = ["", "figures"].into_iter().filter_map(|part| fs::read_dir(folder.join(part)).ok()).flatten();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(path).unwrap())).collect()
}

#[test]
fn the_demo_gives_every_result_and_the_same_bytes_on_any_number_of_threads() {
    let desk = Desk::new();
    let summary = desk.json("demo -o one --writers 24 --threads 1").remove(0);
    desk.run("demo -o three --writers 24 --threads 3", 0);
    let results = files(&desk.path("one"));
    assert!(results == files(&desk.path("three")));
    let promised = "report.html summary.json model.inkstyle prototypes.jsonl writers.csv style-vectors.csv style-usage.csv \
        stroke-histograms.csv dendrogram.nwk u-matrix.svg component-planes.svg component-ranges.svg dendrogram.svg corpus.jsonl";
    assert!(promised.split_whitespace().all(|name| results.contains_key(name)), "{:?}", results.keys());
    assert_eq!(summary, serde_json::from_slice::<Value>(&results["summary.json"]).unwrap());
    assert_eq!((&summary["writers"], &summary["characters"]["classes"]), (&json!(24), &json!(62)));
    for (name, bytes) in results.iter().filter(|(name, _)| !name.ends_with(".inkstyle") && !name.starts_with('.')) {
        let text = String::from_utf8_lossy(bytes);
        assert!(
            (text.to_lowercase().contains("synthetic") || names_no_writer(&text)) && !text.contains("NaN"),
            "{name}"
        );
    }
}

#[test]
fn the_demos_corpus_can_be_analysed_into_its_own_folder_and_placed() {
    let desk = Desk::new();
    let first = desk.json("demo --writers 8");
    assert_eq!(desk.json("analyze out/corpus.jsonl -o out"), first);
    let placed = desk.json("place out out/corpus.jsonl");
    assert!(
        placed.len() == 8 && placed.iter().all(|line| line["nearest"][0] == line["writer"] && line["row"].is_u64())
    );

    desk.run("analyze out/corpus.jsonl -o out --where kind=character", 0);
    let results = files(&desk.path("out"));
    assert!(results.contains_key("corpus.jsonl") && !results.contains_key("dendrogram.nwk"));
    assert!(desk.run("place out out/corpus.jsonl --where kind=text", 1).err.contains("labelled characters"));
    assert!(desk.run("analyze out/prototypes.jsonl -o out", 1).err.contains("one of the inputs"));
}

#[test]
fn the_papers_settings_give_its_map_and_exponent() {
    let desk = Desk::new();
    let summary = desk.json("demo --writers 6 --paper").remove(0);
    let part = &summary["characters"];
    assert_eq!(json!([part["exponent"], part["map"]["rows"], part["map"]["columns"]]), json!([0.5, 20, 10]));
    assert!(summary["text"]["random_cells_correct"].is_u64());
}

#[test]
fn anonymized_results_hold_no_writers_id() {
    let desk = Desk::new();
    desk.run("demo --writers 6", 0);
    fs::rename(desk.path("out/corpus.jsonl"), desk.path("synthetic-001.jsonl")).unwrap();
    desk.run("analyze synthetic-001.jsonl -o out --anonymize", 0);
    for (name, bytes) in files(&desk.path("out")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("synthetic-0"), "{name}");
    }
}

#[test]
fn a_users_file_is_never_replaced_and_bad_settings_are_bad_usage() {
    let desk = Desk::new();
    fs::write(desk.path("report.html"), "mine").unwrap();
    assert!(desk.run("demo -o .", 1).err.contains("will not replace it"));
    assert_eq!(files(desk.0.path()).len(), 1);
    for options in ["--style-distance 0", "--style-distance NaN", "--map-size 0x3", "--map-size 900x900", "--writers 0"]
    {
        desk.run(&format!("demo {options}"), 2);
    }
}

#[test]
fn one_sample_gives_a_report_that_says_what_is_missing() {
    let desk = Desk::new();
    for (sample, reason) in [
        (json!({"label": "a", "strokes": [[[0, 0]]]}), "needs 3 writers"),
        (json!({"kind": "character", "strokes": [[[0, 0], [1, 1]]]}), "without a label"),
        (json!({"kind": "text", "strokes": [[[0, 0, 1], [1, 1, 1]]]}), "no tree"),
    ] {
        assert!(desk.pipe(&sample.to_string(), "analyze - -o out", 0).err.contains(reason));
        let report = fs::read_to_string(desk.path("out/report.html")).unwrap();
        assert!(report.contains(reason) && !report.contains("NaN"));
    }
}

#[test]
fn names_stay_text_in_tables_figures_and_the_tree() {
    let desk = Desk::new();
    desk.run("demo --writers 6", 0);
    let corpus = fs::read_to_string(desk.path("out/corpus.jsonl")).unwrap();
    let corpus =
        corpus.replace("\"synthetic-001\"", r#""=1+1<b>'&\u0007""#).replace(r#""label":"0""#, r#""label":"=<&""#);
    desk.pipe(&corpus, "analyze - -o odd", 0);
    for (name, bytes) in files(&desk.path("odd")) {
        let text = String::from_utf8_lossy(&bytes);
        match name.rsplit('.').next().unwrap() {
            "csv" => assert!(
                (text.contains("=1+1") || names_no_writer(&text))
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
fn the_commands_of_the_readme_and_of_each_guide_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let guides = fs::read_dir(root.join("docs/guides")).unwrap().map(|entry| entry.unwrap().path());
    for path in guides.chain([root.join("README.md")]) {
        let (desk, page) = (Desk::new(), fs::read_to_string(&path).unwrap());
        let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let lines = Vec::from_iter(blocks.flat_map(str::lines).map(|line| {
            // The demo's corpus stands in for the reader's own.
            let line = line.replace("my-ink/", "out/corpus.jsonl");
            line.trim_start_matches("cargo run --release -- ").trim_start_matches("inkstyle ").to_owned()
        }));
        assert!(lines.len() >= 2, "{path:?}");
        lines.iter().for_each(|line| assert!(!desk.run(line, 0).out.is_empty(), "{line}"));
    }
}

/// The file was saved from synthetic writers by the first release, and must never be made anew.
#[test]
fn a_model_of_the_first_format_still_places_writers() {
    let desk = Desk::new();
    desk.write("model", include_bytes!("first-format.model")).write("ink.jsonl", include_bytes!("first-format.jsonl"));
    let placed = desk.json("place model ink.jsonl").remove(0);
    for basis in ["characters", "text"] {
        assert_eq!(placed[basis]["nearest"][0], "synthetic-002");
    }
}
