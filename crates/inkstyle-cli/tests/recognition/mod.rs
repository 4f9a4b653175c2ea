//! `train`, `recognize`, `audit` and their evaluations as a user runs them.

mod audit;
mod recognize;

use inkstyle_core::ink::Corpus;
use inkstyle_core::synthetic::Population;

use crate::desk::Desk;

fn corpus() -> Corpus {
    Population { writers: 8, classes: Some("akx4".into()), words: 0, ..Population::default() }.corpus()
}

/// The files were saved from synthetic writers by the first release, and must never be made anew.
#[test]
fn recognisers_and_a_profile_of_the_first_format_still_read() {
    let desk = Desk::new();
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
    // The profile has no writer yet, and takes the first that it meets.
    desk.save("other.jsonl", &corpus());
    desk.run("recognize recognizer ink.jsonl --where kind=character --profile profile --adapt", 0);
    let refusal =
        desk.run("recognize recognizer other.jsonl --where writer=synthetic-003 --profile profile --adapt", 2);
    assert!(refusal.err.contains("this is the profile of \"synthetic-002\""));
}
