use serde_json::json;

use super::corpus;
use crate::desk::Desk;

fn trained() -> Desk {
    let desk = Desk::with(&corpus());
    assert_eq!(desk.json("train ink.jsonl -o r"), [json!({"classes": 4, "samples": 96, "writers": 8})]);
    desk
}

#[test]
fn every_input_sample_gets_a_line_in_order_even_if_it_is_bad() {
    let desk = trained();
    let cross = r#"{"id":"cross","strokes":[[[0,0],[4,5],[8,10]],[[8,0],[4,5],[0,10]]]}"#;
    desk.write(
        "asked.jsonl",
        format!("{cross}\n{}\n{}\n", r#"{"id":"bad","strokes":[]}"#, cross.replace("cross", "last")),
    );
    for options in ["--top 2", "--classes xa", "--classes x,4 --adapt"] {
        let lines = desk.json(&format!("recognize r asked.jsonl {options}"));
        let brief = lines.iter().map(|line| {
            json!([line["id"], line["candidates"].as_array().unwrap().len(), line["candidates"][0]["label"]])
        });
        assert_eq!(
            brief.collect::<Vec<_>>(),
            [json!(["cross", 2, "x"]), json!(["bad", 0, null]), json!(["last", 2, "x"])]
        );
    }
    assert!(desk.run("recognize r asked.jsonl", 0).out.contains("(skipped)"));
    assert!(desk.run("recognize r asked.jsonl --classes xq", 2).err.contains(r#"no class "q""#));
}

#[test]
fn a_profile_is_kept_between_runs_and_is_one_writers() {
    let desk = trained();
    let star = r#"{"label":"*","strokes":[[[0,9],[3,0],[6,9],[-1,3],[7,3],[0,9]]],"kind":"character"}"#;
    desk.write("star.jsonl", star);
    let answer =
        |options: &str| desk.json(&format!("recognize r star.jsonl {options}"))[0]["candidates"][0]["label"].clone();
    assert!(desk.run("recognize r star.jsonl --profile p", 1).err.contains("p:"));
    assert_ne!(answer("--adapt --profile p"), "*");
    let saved = desk.read("p");
    assert_eq!(answer("--profile p"), "*");
    assert!(desk.run("recognize r ink.jsonl --adapt --profile p", 2).err.contains("--where writer="));
    assert_eq!(desk.read("p"), saved);
}

#[test]
fn no_file_is_taken_for_another_kind_or_overwritten() {
    let desk = trained();
    let before = [desk.read("r"), desk.read("ink.jsonl")];
    assert!(desk.run("recognize r ink.jsonl --adapt --profile r", 1).err.contains("expected a profile"));
    assert!(desk.run("recognize r ink.jsonl --adapt --profile ink.jsonl", 1).err.contains("expected a profile"));
    assert!(desk.run("recognize ink.jsonl ink.jsonl", 1).err.contains("expected a recogniser"));
    assert!(desk.run("train ink.jsonl -o ink.jsonl", 1).err.contains("one of the inputs"));
    assert!(desk.run("train ink.jsonl -o r --effort 0", 2).err.contains("effort"));
    assert!(desk.run("train ink.jsonl -o r --as text", 1).err.contains("no labelled characters"));
    assert_eq!([desk.read("r"), desk.read("ink.jsonl")], before);
}

#[test]
fn the_evaluations_put_the_paper_beside_the_default() {
    let desk = Desk::with(&corpus());
    let methods = desk.json("evaluate recognition ink.jsonl");
    assert_eq!([&methods[0]["method"], &methods[1]["method"]], ["default", "paper"]);
    assert!(methods.iter().all(|row| row["samples"] == 96 && row["error"]["value"].as_f64().unwrap() < 0.5));
    let mut tables: Vec<_> =
        desk.json("evaluate adaptation ink.jsonl").iter().map(|row| row["table"].clone()).collect();
    tables.dedup();
    assert_eq!(tables, ["learning", "prediction", "ordering", "pruning"]);
    assert!(desk.run("evaluate adaptation ink.jsonl", 0).out.contains("twice or more"));
    assert!(desk.run("evaluate recognition ink.jsonl --where writer=synthetic-001", 1).err.contains("of 1 writer"));
}
