use inkstyle_core::Silent;
use inkstyle_core::audit::{self, Applied, Audit, Finding};
use inkstyle_core::ink::{Corpus, Sample};

use crate::{brief, characters, ink, mislabel};

fn audited(corpus: &Corpus) -> Audit {
    Audit::run(&corpus.samples, &brief(1.0), &Silent).unwrap()
}

fn people(audit: &Audit) -> Vec<(String, usize)> {
    let ids = |finding: &Finding| match finding {
        Finding::SameWriter { id, others, shared_inks, .. } => {
            Some((format!("{id} {}", others.join(" ")), *shared_inks))
        }
        _ => None,
    };
    audit.findings.iter().filter_map(ids).collect()
}

fn listed(findings: &[Finding]) -> String {
    findings.iter().map(|finding| serde_json::to_string(finding).unwrap() + "\n").collect()
}

fn copy(sample: &Sample, id: &str, writer: &str) -> Sample {
    Sample { id: id.into(), writer: writer.into(), ..sample.clone() }
}

#[test]
fn swapped_labels_come_first_and_applying_the_list_restores_them() {
    let clean = characters(12, "ahkx4T", 4, 0);
    let mut corpus = clean.clone();
    let swapped = mislabel(&mut corpus.samples, 41);
    let found = audited(&corpus);
    let is_swap = |finding: &Finding| matches!(finding, Finding::Label { id, .. } if swapped.contains(id));
    assert!(found.findings[..swapped.len()].iter().all(is_swap), "{found:?}");
    assert_eq!(
        audit::apply(&listed(&found.findings[..swapped.len()]), "list", &mut corpus).unwrap(),
        Applied { relabelled: swapped.len(), ..Applied::default() }
    );
    assert_eq!(corpus.samples, clean.samples);
}

#[test]
fn copies_tie_ids_together_through_each_other_but_a_dot_ties_nobody() {
    let inks = characters(1, "ag", 1, 0).samples;
    let dot = ink(".", &[&[[0.0, 0.0]]]);
    let mut moved = inks[0].clone();
    crate::common::move_points(&mut moved, |[x, y]| [3.0 * x + 1.0, 3.0 * y]);
    let samples = [(&inks[0], "c"), (&inks[1], "a"), (&moved, "b"), (&inks[1], "b"), (&dot, "a"), (&dot, "d")];
    let samples = samples.iter().zip(0..).map(|((sample, writer), id)| copy(sample, &id.to_string(), writer)).collect();
    let mut corpus = Corpus { samples, ..Corpus::default() };
    let found = audited(&corpus);
    assert_eq!(people(&found), [("a b c".to_owned(), 2)]);
    let copies = found.findings[1..].iter().map(|copy| (copy.sample().unwrap(), copy.is_proposed()));
    assert_eq!(Vec::from_iter(copies), [("5", false), ("2", true), ("3", true)]);
    let list = listed(&found.findings);
    assert_eq!(audit::apply(&list, "list", &mut corpus).unwrap(), Applied { relabelled: 0, removed: 3, merged: 2 });
    assert_eq!(corpus.writers(), ["a".into()]);
}

#[test]
fn one_misfiled_sample_makes_no_two_hands_one_and_its_owner_is_left_open() {
    let mut corpus = characters(2, "ag", 2, 0);
    corpus.samples.push(copy(&corpus.samples[0], "misfiled", "synthetic-002"));
    let found = audited(&corpus);
    assert_eq!(people(&found), []);
    assert!(matches!(found.findings[0], Finding::Duplicate { writers_differ: true, undecided: true, .. }));
}

#[test]
fn one_hand_under_two_ids_is_found_without_shared_ink() {
    let mut corpus =
        inkstyle_core::synthetic::Population { writers: 20, samples_per_class: 0, ..Default::default() }.corpus();
    corpus.samples[..20].iter_mut().for_each(|sample| sample.writer = "twin".into());
    assert_eq!(people(&audited(&corpus)), [("synthetic-001 twin".to_owned(), 0)]);
}

#[test]
fn a_list_that_does_not_fit_names_its_line_and_changes_nothing() {
    let mut corpus = characters(2, "a", 1, 0);
    let before = corpus.samples.clone();
    let good = r#"{"finding":"label","id":"synthetic-001-1","label":"a","likely":"b"}"#;
    for bad in [
        "synthetic-002-1",
        r#"{"finding":"label","id":"synthetic-002-1","label":"a"}"#,
        r#"{"finding":"label","id":"synthetic-002-1","label":"z","likely":"b"}"#,
        r#"{"finding":"duplicate","id":"synthetic-002-1","of":"gone"}"#,
        r#"{"finding":"same_writer","id":"synthetic-001","others":["nobody"]}"#,
    ] {
        let fault = audit::apply(&format!("{good}\r\n{bad}\r\n"), "list", &mut corpus).unwrap_err();
        assert!(fault.to_string().starts_with("list:2: ") && corpus.samples == before, "{fault}");
    }
}
