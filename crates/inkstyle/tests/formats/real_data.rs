//! The corpora under `INKSTYLE_DATA`.

use std::process::Command;

use inkstyle_core::base::{Remedy, Setting};
use inkstyle_core::ink::Inventory;
use inkstyle_formats::{OutputFormat, Rotation};

use super::*;
use crate::common::real_data as data;

fn corpus(name: &str) -> Option<Corpus> {
    Some(read_path(data(name)?, &ReadOptions::default()).unwrap())
}

#[test]
fn the_unipen_release_has_its_known_counts() {
    let Some(corpus) = corpus("unipen-characters") else { return };
    let Inventory { writers, characters, texts, classes, skipped, .. } = Inventory::of(&corpus);
    assert_eq!([writers, characters, texts, classes, skipped], [317, 105_382, 0, 62, 0]);
    assert!(warns(&corpus, "kept 2,432 samples"));
}

#[test]
fn pendigits_and_vnondb_have_their_writers() {
    let (Some(digits), Some(words)) = (corpus("pendigits"), corpus("vnondb")) else { return };
    let [digits, counts] = [&digits, &words].map(Inventory::of);
    assert_eq!([digits.writers, digits.characters, digits.skipped], [44, 10_992, 0]);
    assert_eq!([counts.writers, counts.characters, counts.skipped], [60, 0, 0]);
    assert!(words.samples.iter().all(|sample| sample.ink.rate == Some(120.0) && sample.label.is_some()));
    assert_eq!(words.attributes.values().filter(|known| known["sex"] == "female").count(), 20);
}

#[test]
fn every_sample_file_reads_but_the_empty_one() {
    let (Some(root), Some(corpus)) = (data("formats"), corpus("formats")) else { return };
    assert_eq!(corpus.skipped.iter().map(|problem| &problem.message.text).collect::<Vec<_>>(), ["the file is empty"]);
    for entry in walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path().to_str().unwrap();
        let is_ink = entry.metadata().unwrap().len() > 0 && !path.contains("specs") && !path.ends_with("LICENSE");
        assert_eq!(corpus.samples.iter().any(|sample| *sample.origin.file == *path), is_ink, "{path}");
    }
}

#[test]
fn ink_that_lies_wrong_is_told_the_option_that_mends_it_and_upright_ink_is_not() {
    let remedy = |corpus: &Corpus| {
        let about_axes =
            |remedy: &&Remedy| matches!(remedy.setting, Setting::SwapAxes | Setting::Rotate | Setting::YAxis);
        let remedy = corpus.warnings.iter().flat_map(|warning| &warning.remedies).find(about_axes)?;
        Some(format!("{} {}", remedy.setting, remedy.value))
    };
    let turned = |rotate| ReadOptions { rotate: Some(rotate), ..ReadOptions::default() };
    let Some(sideways) = corpus("parkinson") else { return };
    assert_eq!(remedy(&sideways).unwrap(), "swap_axes true");
    assert_eq!(remedy(&corpus("app-formats/uji-v1").unwrap()).unwrap(), "y_axis down");
    assert_eq!(remedy(&corpus("app-formats").unwrap()).unwrap(), "y_axis down", "other formats are not blamed");
    let mut bytes = Vec::new();
    OutputFormat::JsonLines
        .write(&mut bytes, &read_path(data("app-formats/myscript").unwrap(), &turned(Rotation::Quarter)).unwrap())
        .unwrap();
    assert_eq!(remedy(&read("turned.jsonl", bytes)).unwrap(), "rotate 270");
    for upright in
        ["dysgraphia", "signatures", "formats", "pendigits", "app-formats/remarkable", "app-formats/myscript"]
    {
        assert_eq!(remedy(&corpus(upright).unwrap()), None, "{upright}");
    }
}

#[test]
fn every_child_of_a_published_study_finds_their_row() {
    let Some(study) = data("dysgraphia") else { return };
    let path_pattern = "u{writer}s{session}_hw{task}.svc".parse().ok();
    let options = ReadOptions {
        path_pattern,
        writers_table: Some(study.join("data2_SciRep_pub.xlsx")),
        ..ReadOptions::default()
    };
    assert_eq!(
        read_path(study, &options).unwrap().attributes.values().filter(|known| known.contains_key("diag")).count(),
        120
    );
    assert_eq!(corpus("signatures").unwrap().samples.len(), 800);
    assert!(corpus("app-formats").unwrap().skipped.is_empty());
}

#[test]
fn written_inkml_is_valid() {
    let (Some(schema), Some(corpus)) = (data("formats/specs/inkml.xsd"), corpus("formats")) else { return };
    // The schema imports `xml:id` without saying from where.
    let ids = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">
        <attribute name="id" type="ID"/></schema>"#;
    let schema =
        std::fs::read_to_string(schema).unwrap().replacen("<xsd:import ", "<xsd:import schemaLocation=\"xml.xsd\" ", 1);
    let scratch = folder(&[("xml.xsd", ids), ("inkml.xsd", &schema)]);
    OutputFormat::Inkml.write(&mut std::fs::File::create(scratch.path().join("all.inkml")).unwrap(), &corpus).unwrap();
    let arguments = ["--nonet", "--noout", "--schema", "inkml.xsd", "all.inkml"];
    match Command::new("xmllint").args(arguments).current_dir(&scratch).output() {
        Ok(run) => assert!(run.status.success(), "{:.2000}", String::from_utf8_lossy(&run.stderr)),
        Err(_) => std::io::stderr().write_all(b"skipped validating InkML: xmllint is not installed\n").unwrap(),
    }
}
