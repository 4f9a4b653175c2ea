//! Folders, ids, writers' attributes and selections.

use super::*;

fn svc(x: u8) -> String {
    format!("1\n{x} 0 0 1 0 0 1\n")
}

fn ids(corpus: &Corpus) -> Vec<String> {
    corpus.samples.iter().map(|sample| sample.id.clone()).collect()
}

#[test]
fn what_is_not_ink_is_passed_over_unless_it_is_named() {
    let line = "{\"writer\": \"w\", \"kind\": \"text\", \"strokes\": [[[0, 0]]]}";
    let study = folder(&[
        ("ink.jsonl", line),
        ("README.txt", "x,y\n1,2"),
        ("notes.txt", "x and y are in mm\n"),
        ("people.csv", "writer,age\nw,3"),
        ("empty.txt", ""),
        ("._ink.jsonl", "\0"),
        ("out/.inkstyle-results", "corpus.jsonl\n"),
        ("out/corpus.jsonl", line),
    ]);
    let corpus = read_path(study.path(), &strict()).unwrap();
    assert_eq!((corpus.samples.len(), corpus.passed_over.len(), corpus.warnings.len()), (1, 7, 0));
    assert_eq!(read_path(study.path().join("out/corpus.jsonl"), &strict()).unwrap().samples.len(), 1);
    assert_fails(read_path(study.path().join("notes.txt"), &strict()), "not ink in a known format");
}

#[test]
fn a_file_that_looks_like_data_is_a_skip_and_stops_a_strict_reading() {
    let rows = "1 2 3\n".repeat(9);
    for file in [
        ("empty.csv", ""),
        ("odd.csv", "a,b\n1,2\n3,4"),
        ("pen.log", &rows),
        ("ink.zip", "PK"),
        ("ink.mat", "\0"),
        ("ink.xls", "\0"),
    ] {
        let study = folder(&[("a.svc", &svc(1)), file]);
        assert_eq!(read_path(study.path(), &ReadOptions::default()).unwrap().skipped.len(), 1, "{file:?}");
        assert_fails(read_path(study.path(), &strict()), file.0);
    }
}

#[test]
fn a_zip_is_a_folder_that_no_path_leaves() {
    let inner = zipped(&[("bob.svc", svc(2))]);
    let zip = zipped(&[
        ("study/ann.svc", svc(1).as_bytes()),
        ("__MACOSX/study/._ann.svc", b"\0"),
        ("more.zip", &inner),
        ("../out.svc", svc(3).as_bytes()),
    ]);
    let corpus = read_with("all.zip", zip, &ReadOptions::default()).unwrap();
    assert_eq!(outlines(&corpus), ["bob -: 2 0", "ann -: 1 0"]);
    assert!(corpus.skipped.len() == 1 && corpus.skipped[0].message.text.contains("leads out of the zip"));
    assert_refused("bomb.zip", zipped(&[("a.jsonl", vec![b' '; 60 << 20])]), "past the limit");
}

#[test]
fn ids_are_unique_and_stay_when_files_are_added() {
    let table = |x| format!("sample,x,y\n1,{x},0");
    let few = ids(&read_path(folder(&[("b/a.svc", &svc(1)), ("b/t.csv", &table(1))]).path(), &strict()).unwrap());
    let given = "{\"id\": \"i\", \"strokes\": [[[0, 0]]]}\n".repeat(2);
    let files =
        [("a/a.svc", svc(2)), ("a/t.csv", table(2)), ("b/a.svc", svc(1)), ("b/t.csv", table(1)), ("c.jsonl", given)];
    let all =
        ids(&read_path(folder(&files.each_ref().map(|(name, text)| (*name, &**text))).path(), &strict()).unwrap());
    assert_eq!(all[2..4], few);
    assert_eq!(all.iter().collect::<std::collections::BTreeSet<_>>().len(), 6);
}

#[test]
fn a_study_is_described_by_its_pattern_and_table_and_can_be_narrowed() {
    let study = folder(&[
        ("007_s1_task3.svc", &svc(1)),
        ("007_s2_task3.svc", &svc(2)),
        ("7_s1_task3.svc", &svc(3)),
        ("people.csv", "Study;;\nParticipant;Gender;Group\n007;M;Control\n7;female;control\n07;male;\n"),
        ("others.csv", "writer,sex\nann,F"),
    ]);
    assert!(read_path(study.path(), &strict()).unwrap().check_writers().is_err());
    let pattern = "{writer}_s{session}_{task}.svc";
    let writers_table = Some(study.path().join("people.csv"));
    let options = ReadOptions { path_pattern: Some(pattern.parse().unwrap()), writers_table, ..strict() };
    let corpus = read_path(study.path(), &options).unwrap();
    corpus.check_writers().unwrap();
    assert_eq!(["007", "7"].map(|writer| &corpus.attributes[writer]["group"]), ["Control"; 2]);
    assert!(warns(&corpus, "no writer matches 1 id: \"07\""));

    let narrowed = |conditions: &[&str]| {
        let conditions = conditions.iter().map(|condition| condition.parse().unwrap()).collect();
        read_path(study.path(), &ReadOptions { conditions, ..options.clone() })
    };
    assert_eq!(outlines(&narrowed(&["sex=Male", "session=2", "session=9"]).unwrap()), ["007 -: 2 0"]);
    assert_fails(narrowed(&["colour=red"]), "no field \"colour\"");
    assert_fails(narrowed(&["task=none"]), "leaves no sample");

    let excluding = |list: &str| {
        std::fs::write(study.path().join("list"), list).unwrap();
        read_path(study.path(), &ReadOptions { exclude: Some(study.path().join("list")), ..options.clone() })
    };
    let all = ids(&corpus);
    assert_eq!(ids(&excluding(&format!("{}\r\n{{\"id\": \"{}\"}}", all[0], all[2])).unwrap()), [all[1].clone()]);
    assert_fails(excluding("\nnobody"), "list:2: no sample has the id \"nobody\"");
    let strangers = ReadOptions { writers_table: Some(study.path().join("others.csv")), ..options.clone() };
    assert_fails(read_path(study.path(), &strangers), "no id in the table");
}
