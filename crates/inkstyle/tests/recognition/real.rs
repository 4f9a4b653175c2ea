//! At a fraction of the usual effort, to stay quick: `docs/recognition.md` has the full figures.

use inkstyle_core::Silent;
use inkstyle_core::audit::{Audit, Finding};
use inkstyle_core::ink::Sample;
use inkstyle_core::recognition::Choices;
use inkstyle_formats as formats;

use crate::{brief, error, mislabel, trained};

fn read(path: &str) -> Option<Vec<Sample>> {
    Some(formats::read(&[crate::common::real_data(path)?], &Default::default(), &Silent).unwrap().samples)
}

#[test]
fn lower_case_of_unseen_writers_beats_the_baselines_is_calibrated_and_adapts() {
    let Some(train) = read("tasks/recognize-unipen-lower/train.jsonl") else { return };
    let (recognizer, choices) = (trained(&train, &brief(0.2)), Choices::default());
    let test = read("tasks/recognize-unipen-lower/test.jsonl").unwrap();
    let answers = recognizer.recognize_all(&test, &choices, &Silent).unwrap();
    let doubt = answers.iter().map(|answer| 1.0 - f64::from(answer.candidates[0].probability));
    let (found, promised) = (error(&test, &answers), doubt.sum::<f64>() / test.len() as f64);
    assert!(found < 0.07 && (found - promised).abs() < 0.02, "{found}, promised {promised}");
    let followed = recognizer.follow_writers(&test, &choices, &Silent).unwrap();
    let adapted = error(&test, &followed);
    assert!(adapted < 0.5 * found, "{adapted} after {found}");

    let [before, after] = [answers, followed].map(|answers| {
        let mut shown = std::collections::HashSet::new();
        let firsts = test.iter().zip(answers).filter(|(sample, _)| shown.insert((&sample.writer, &sample.label)));
        firsts.filter(|(sample, answer)| sample.class() != answer.label()).count()
    });
    assert!(after <= before, "adapting costs the classes not yet shown: {after} errors after {before}");
}

#[test]
fn nine_in_ten_swapped_labels_are_in_the_first_twentieth() {
    let Some(mut samples) = read("tasks/recognize-unipen-lower/train.jsonl") else { return };
    let swapped = mislabel(&mut samples, 50);
    let findings = Audit::run(&samples, &brief(0.15), &Silent).unwrap().findings;
    let is_swap = |finding: &&Finding| matches!(finding, Finding::Label { id, .. } if swapped.contains(id));
    let found = findings.iter().take(samples.len() / 20).filter(is_swap).count();
    assert!(10 * found >= 9 * swapped.len(), "{found} of {}", swapped.len());
}

#[test]
fn unipen_has_its_known_copies_and_aliases() {
    let Some(mut samples) = read("unipen-characters") else { return };
    samples.iter_mut().for_each(|sample| sample.label = None);
    let findings = Audit::run(&samples, &brief(0.01), &Silent).unwrap().findings;
    assert_eq!(findings.iter().filter(|finding| matches!(finding, Finding::Duplicate { .. })).count(), 2432);
    let sizes = findings.iter().filter_map(|finding| match finding {
        Finding::SameWriter { others, shared_inks: 1.., .. } => Some(others.len() + 1),
        _ => None,
    });
    assert_eq!((sizes.clone().count(), sizes.sum()), (7, 18));
}
