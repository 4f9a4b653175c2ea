//! A study's results as named bytes, and their folder.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inkstyle_core::Result;
use inkstyle_core::study::Study;
use inkstyle_storage::{ResultsFolder, Saved};

use crate::{atlas, figures, tables};

/// The report's name in the folder.
pub const REPORT: &str = "report.html";
/// The demo's corpus. Later runs leave it in the folder, since it may be their input.
pub const CORPUS: &str = "corpus.jsonl";
const MODEL: &str = "model.inkstyle";
const SUMMARY: &str = "summary.json";
const PROTOTYPES: &str = "prototypes.jsonl";
pub(crate) const SET_ASIDE: &str = "set-aside.jsonl";
const TREE: &str = "dendrogram.nwk";

/// What nearly every study writes.
const USUAL: [&str; 6] = [REPORT, MODEL, SUMMARY, PROTOTYPES, "writers.csv", "figures/writer-map.svg"];

/// The model in a folder of results; a file stands for itself.
pub fn model_in(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(MODEL) } else { path.to_owned() }
}

/// Hands `take` the name of each result, with `/` between folders, and a way to write its bytes.
pub fn each<E>(
    study: &Study,
    mut take: impl FnMut(&str, &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<(), E>,
) -> Result<(), E> {
    take(REPORT, &|out| out.write_all(atlas::page(study).as_bytes()))?;
    take(MODEL, &|out| out.write_all(&study.model().to_bytes()))?;
    take(SUMMARY, &|out| writeln!(out, "{}", serde_json::to_string_pretty(&study.summary())?))?;
    for table in study.tables() {
        take(&format!("{}.csv", table.name), &|out| tables::write_csv(&table, out))?;
    }
    if study.characters.is_some() {
        take(PROTOTYPES, &|out| tables::write_prototypes(study, out))?;
    }
    if let Some(part) = study.characters.as_ref().filter(|part| !part.set_aside.is_empty()) {
        take(SET_ASIDE, &|out| tables::write_set_aside(&part.set_aside, out))?;
    }
    if let Some(text) = study.text.as_ref().filter(|text| !text.analysis.test.writers.is_empty()) {
        take(TREE, &|out| writeln!(out, "{}", text.analysis.test.dendrogram.newick().trim_end()))?;
    }
    let figures = figures::all(study);
    figures.iter().try_for_each(|(name, figure)| take(&format!("figures/{name}.svg"), &|out| writeln!(out, "{figure}")))
}

/// The folder for a study that is still to run. Fails now, and not after the work, if the usual results could not be
/// written there, or if an `anonymized` study would leave an earlier result with names beside its own.
pub fn prepare(folder: &Path, anonymized: bool, force: bool) -> Result<ResultsFolder> {
    let mut folder = ResultsFolder::prepare(folder, &USUAL, force)?;
    if anonymized {
        folder.leave_nothing_behind(|name| name != CORPUS)?;
    }
    Ok(folder)
}

/// The files in `folder` that a study's results may take the place of.
pub fn replaced_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let earlier = ResultsFolder::files_in(folder).into_iter().filter(|path| !path.ends_with(CORPUS));
    earlier.chain(USUAL.map(|name| folder.join(name)))
}

/// Writes every result of `study`, then removes an earlier run's other results.
pub fn save(study: &Study, mut folder: ResultsFolder) -> Result<()> {
    each(study, |name, write| folder.add(name, write))?;
    folder.finish(|name| name != CORPUS)
}
