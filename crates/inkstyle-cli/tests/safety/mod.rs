//! Nothing is lost, and nothing is left behind.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use inkstyle_core::synthetic::Population;

use crate::desk::Desk;
use crate::files::LINE;

/// A shell line in which `$0` is the command; gives its status and standard error.
fn shell(desk: &Desk, line: &str) -> (Option<i32>, String) {
    let done =
        Command::new("sh").current_dir(&desk.0).args(["-c", line, env!("CARGO_BIN_EXE_inkstyle")]).output().unwrap();
    (done.status.code(), String::from_utf8_lossy(&done.stderr).into())
}

#[test]
fn a_file_gives_way_only_if_it_is_proven_ours_or_the_same_or_by_force() {
    let desk = Desk::new();
    desk.write("in.jsonl", LINE).write("other.jsonl", LINE.repeat(2));
    for (command, name) in ["a.jsonl", "a.csv", "a.inkml", "a.unp"]
        .map(|name| ("convert -o", name))
        .into_iter()
        .chain([("inspect --sheet", "a.html")])
    {
        let line = |input: &str| format!("{command} {name} {input}");
        desk.run(&line("in.jsonl"), 0);
        desk.run(&line("in.jsonl"), 0);
        desk.run(&line("other.jsonl"), i32::from(name != "a.html"));
        let edited = desk.read(name) + "\n";
        assert!(desk.write(name, &edited).run(&line("in.jsonl"), 1).err.contains("pass --force"));
        assert_eq!(desk.read(name), edited);
        desk.run(&line("in.jsonl --force"), 0);
    }
    fs::set_permissions(desk.path("a.html"), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(desk.run("inspect other.jsonl --sheet a.html", 1).err.contains("read-only"));
}

#[test]
fn no_force_replaces_an_input() {
    let desk = Desk::new();
    desk.write("in.jsonl", LINE);
    for input in ["./in.jsonl", ".", "- < in.jsonl"] {
        assert!(shell(&desk, &format!("\"$0\" convert {input} -o in.jsonl --force")).1.contains("one of the inputs"));
    }
    assert_eq!(desk.read("in.jsonl"), LINE);
}

#[test]
fn a_signal_during_a_write_leaves_nothing() {
    // The demo's corpus waits under a temporary name while it is analysed.
    let (desk, wait) = (Desk::new(), "until [ -n \"$(find out -name '.inkstyle-*' -size +1)\" ]; do sleep 0.01; done");
    shell(&desk, &format!("\"$0\" demo --writers 300 & {wait}; kill $!; wait"));
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 0);
}

#[test]
fn anonymizing_leaves_no_names_from_a_killed_run_or_an_edited_result() {
    let desk = Desk::with(&Population { writers: 4, words: 4, ..Population::default() }.corpus());
    desk.run("analyze ink.jsonl -o out", 0);
    let left = ["out/.inkstyle-a1b2c3", "out/figures/.inkstyle-a1b2c3", "out/dendrogram.nwk"];
    left.iter().for_each(|name| _ = desk.write(name, "synthetic-001"));
    let line = "analyze ink.jsonl -o out --anonymize --where kind=character";
    assert!(desk.run(line, 1).err.contains("dendrogram.nwk: this earlier result has been edited"));
    desk.run(&format!("{line} --force"), 0);
    assert!(left.iter().all(|name| !desk.path(name).exists()));
}

#[test]
fn an_unwritable_output_is_refused_before_the_input_is_read() {
    let desk =
        Desk::with(&Population { writers: 4, classes: Some("ak".into()), words: 0, ..Population::default() }.corpus());
    desk.run("train ink.jsonl -o r", 0);
    desk.run("analyze ink.jsonl -o out", 0);
    let commands = [
        "train - -o",
        "enroll - -o",
        "analyze - -o",
        "audit - --list",
        "convert - -o",
        "recognize r - --adapt --profile",
    ];
    for command in commands.into_iter().chain(["serve out --recognizer r --profile"]) {
        assert!(desk.run(&format!("{command} r/new.jsonl"), 1).err.contains("r/new.jsonl"), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_the_system_refuses_is_an_error() {
    let one_class = Population {
        writers: 2500,
        classes: Some("0".into()),
        samples_per_class: 12,
        words: 0,
        ..Population::default()
    };
    let line = "ulimit -v 2000000; \"$0\" analyze ink.jsonl -o out --paper --threads 2";
    let (status, err) = shell(&Desk::with(&one_class.corpus()), line);
    assert!(status == Some(1) && err.contains("GiB of memory"), "{err}");
}
