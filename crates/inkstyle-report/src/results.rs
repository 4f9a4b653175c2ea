//! A study's folder of results.

use std::io::Write;
use std::path::{Path, PathBuf};

use inkstyle::Result;
use inkstyle::base::{ResultsFolder, Saved};
use inkstyle::study::Study;

use crate::{atlas, figures};

/// The report's name in the folder.
pub const REPORT: &str = "report.html";
/// The demo's corpus. Later runs leave it in the folder, since it may be their input.
pub const CORPUS: &str = "corpus.jsonl";
const MODEL: &str = "model.inkstyle";
const SUMMARY: &str = "summary.json";
const PROTOTYPES: &str = "prototypes.jsonl";
const TREE: &str = "dendrogram.nwk";

/// The model in a folder of results; a file stands for itself.
pub fn model_in(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(MODEL) } else { path.to_owned() }
}

/// Fails now, and not after the work, if one of the usual results would replace a file of the user's.
pub fn check(folder: &ResultsFolder) -> Result<()> {
    [REPORT, MODEL, SUMMARY, PROTOTYPES, "writers.csv"].into_iter().try_for_each(|name| folder.check(name))
}

/// Writes every result of `study`, then removes an earlier run's other results.
pub fn save(study: &Study, mut folder: ResultsFolder) -> Result<()> {
    folder.add(REPORT, |out| out.write_all(atlas::page(study).as_bytes()))?;
    folder.add(MODEL, |out| study.model().write_to(out))?;
    folder.add(SUMMARY, |out| writeln!(out, "{}", serde_json::to_string_pretty(&study.summary())?))?;
    for table in study.tables() {
        folder.add(&format!("{}.csv", table.name), |out| table.write_csv(out))?;
    }
    if study.characters.is_some() {
        folder.add(PROTOTYPES, |out| study.write_prototypes(out))?;
    }
    if let Some(text) = study.text.as_ref().filter(|text| !text.analysis.test.writers.is_empty()) {
        folder
            .add(TREE, |out: &mut dyn Write| writeln!(out, "{}", text.analysis.test.dendrogram.newick().trim_end()))?;
    }
    for (name, figure) in figures::all(study) {
        folder.add(&format!("figures/{name}.svg"), |out| writeln!(out, "{figure}"))?;
    }
    folder.finish(|name| name != CORPUS)
}
