//! `train`, `recognize`, `audit` and their evaluations as a user runs them.

mod audit;
mod recognize;

use std::fs;

use inkstyle::formats::write_json_lines;
use inkstyle::ink::Corpus;
use inkstyle::synthetic::Population;
use serde_json::Value;

/// A folder to work in, with a synthetic corpus as `ink.jsonl`.
struct Desk(tempfile::TempDir);

fn corpus() -> Corpus {
    Population { writers: 8, classes: Some("akx4".into()), words: 0, ..Population::default() }.corpus()
}

impl Desk {
    fn with(corpus: &Corpus) -> Self {
        let (desk, mut lines) = (Self(tempfile::tempdir().unwrap()), Vec::new());
        write_json_lines(&mut lines, corpus).unwrap();
        desk.write("ink.jsonl", lines);
        desk
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    /// Standard output if the status is 0, or else standard error.
    fn run(&self, line: &str, status: i32) -> String {
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("inkstyle");
        let output = command.current_dir(&self.0).args(line.split(' ')).assert().code(status).get_output().clone();
        String::from_utf8(if status == 0 { output.stdout } else { output.stderr }).unwrap()
    }

    fn json(&self, line: &str) -> Vec<Value> {
        serde_json::Deserializer::from_str(&self.run(&format!("{line} --json"), 0))
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }
}

/// The files were saved from synthetic writers by the first release, and must never be made anew.
#[test]
fn recognisers_and_a_profile_of_the_first_format_still_read() {
    let desk = Desk::with(&Corpus::default());
    desk.write("ink.jsonl", include_bytes!("../study/first-format.jsonl"));
    desk.write("profile", include_bytes!("first-format.profile"));
    let methods: [&[u8]; 3] = [
        include_bytes!("first-format.networks"),
        include_bytes!("first-format.ridge"),
        include_bytes!("first-format.prototypes"),
    ];
    for saved in methods {
        desk.write("recognizer", saved);
        let answers = desk.json("recognize recognizer ink.jsonl --where kind=character --profile profile --top 99");
        let best = [0, 3, 6].map(|sample| &answers[sample]["candidates"][0]["label"]);
        assert_eq!(best, ["4", "7", "t"]);
        assert!(answers[0]["candidates"].as_array().unwrap().iter().any(|taught| taught["label"] == "W"));
    }
}
