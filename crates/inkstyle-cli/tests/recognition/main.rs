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
