use std::fs;
use std::path::PathBuf;

use assert_cmd::cargo::cargo_bin_cmd;
use inkstyle_core::ink::Corpus;
use inkstyle_formats::OutputFormat;
use serde_json::Value;

/// A folder to work in.
pub struct Desk(pub tempfile::TempDir);

pub struct Outcome {
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the corpus as `ink.jsonl`.
    pub fn with(corpus: &Corpus) -> Self {
        let desk = Self::new();
        desk.save("ink.jsonl", corpus);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn save(&self, name: &str, corpus: &Corpus) {
        OutputFormat::JsonLines.write(&mut fs::File::create(self.path(name)).unwrap(), corpus).unwrap();
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.bytes(name)).into_owned()
    }

    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Outcome {
        self.pipe("", line, status)
    }

    #[track_caller]
    pub fn pipe(&self, input: &str, line: &str, status: i32) -> Outcome {
        let mut command = cargo_bin_cmd!("inkstyle");
        let done = command.current_dir(&self.0).args(line.split_whitespace()).write_stdin(input).assert().code(status);
        let [out, err] =
            [&done.get_output().stdout, &done.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes).into());
        Outcome { out, err }
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Vec<Value> {
        self.run(&format!("{line} --json"), 0).json()
    }
}

impl Outcome {
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
