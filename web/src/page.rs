//! What the worker of `inkstyle.html` does: read files, run a study, and answer the pad.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};
use std::path::PathBuf;

use inkstyle_core::base::{Message, Setting, spread};
use inkstyle_core::ink::{Corpus, Inventory};
use inkstyle_core::measures::Question;
use inkstyle_core::study::{Settings, Study};
use inkstyle_core::synthetic::Population;
use inkstyle_core::{Error, Progress};
use inkstyle_formats::{NamedBytes, read_from};
use inkstyle_report::collect::{FIVE_MINUTES, Plan};
use inkstyle_report::pad::Pad;
use inkstyle_report::{atlas, draw, results};
use inkstyle_storage::Saved;
use serde_json::json;
use wasm_bindgen::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// WebAssembly has 4 GiB of memory, which a study of more points may not fit in.
const MOST_POINTS: usize = 20_000_000;
const SAMPLES_SHOWN: usize = 36;
const MOST_LISTED: usize = 50;
/// The folder that the page's files lie in, which leaves the writers' table outside it.
const FOLDER: &str = "ink";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = beginStage)]
    fn begin_stage(stage: &str, steps: f64);
    #[wasm_bindgen(js_name = advanceStage)]
    fn advance_stage(steps: f64);
}

struct Shown;

impl Progress for Shown {
    fn begin(&self, stage: &str, steps: u64) {
        begin_stage(stage, steps as f64);
    }

    fn advance(&self, steps: u64) {
        advance_stage(steps as f64);
    }
}

/// With its remedies in the words of the page's controls.
fn worded(message: &Message) -> String {
    message.worded(|setting, value| {
        Some(match setting {
            Setting::Kind => format!("set “Each sample is” to {value}"),
            Setting::PathPattern => format!("set “File names” to {value}"),
            Setting::Rate => "give “Points a second”".into(),
            Setting::SwapAxes => "tick or untick “Swap x and y”".into(),
            Setting::YAxis => format!("set “y grows” to {value}"),
            Setting::Rotate => format!("set “Turn by” to {value}°"),
            _ => return None,
        })
    })
}

fn failure(error: Error) -> JsError {
    JsError::new(&worded(&error.message()))
}

#[wasm_bindgen]
pub struct Workbench {
    files: BTreeMap<PathBuf, Vec<u8>>,
    corpus: Corpus,
    study: Option<Study>,
    pad: Pad,
}

#[wasm_bindgen]
impl Workbench {
    #[wasm_bindgen(constructor)]
    pub fn new(memory: String) -> Result<Self, JsError> {
        let pad = Pad::new(Saved::load("latin")?, Saved::load("latin")?, memory);
        Ok(Self { files: BTreeMap::new(), corpus: Corpus::default(), study: None, pad })
    }

    /// Lets go of all that was added, read or found.
    pub fn clear(&mut self) {
        (self.files, self.corpus, self.study) = Default::default();
    }

    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path.into(), bytes);
    }

    pub fn read(&mut self, options: &str) -> Result<String, JsError> {
        let files = std::mem::take(&mut self.files);
        let source = NamedBytes(files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])).collect());
        let corpus = read_from(&source, &[FOLDER.into()], &serde_json::from_str(options)?, &Shown).map_err(failure)?;
        if corpus.samples.iter().flat_map(|sample| &sample.ink.strokes).map(|stroke| stroke.points.len()).sum::<usize>()
            > MOST_POINTS
        {
            return Err(JsError::new(
                "this is more ink than the limit of 20 million points in a browser; the inkstyle command has no such limit",
            ));
        }
        Ok(self.take(corpus))
    }

    pub fn demo(&mut self) -> String {
        self.take(Population::default().corpus())
    }

    fn take(&mut self, corpus: Corpus) -> String {
        let listed = |messages: &mut dyn Iterator<Item = Message>| {
            Vec::from_iter(messages.take(MOST_LISTED).map(|message| worded(&message)))
        };
        let [skipped, passed_over] = [&corpus.skipped, &corpus.passed_over]
            .map(|problems| json!({"count": problems.len(), "some": listed(&mut problems.iter().map(|problem| problem.located()))}));
        let shown = spread(&Vec::from_iter(&corpus.samples), SAMPLES_SHOWN).into_iter();
        let counts = Inventory::of(&corpus);
        let found = json!({
            "characters": counts.characters,
            "texts": counts.texts,
            "writers": corpus.writers().len(),
            "attributes": BTreeSet::from_iter(corpus.attributes.values().flat_map(|known| known.keys())),
            "warnings": listed(&mut corpus.warnings.iter().cloned()),
            "skipped": skipped,
            "passedOver": passed_over,
            "samples": Vec::from_iter(shown.map(|sample| json!([draw::legible(sample, 320.0, "").to_string(), sample.label, sample.writer]))),
        });
        (self.corpus, self.study) = (corpus, None);
        found.to_string()
    }

    /// Gives the report, with its pad.
    pub fn run(&mut self, groups: Option<String>, covariates: Vec<String>) -> Result<String, JsError> {
        let settings =
            Settings { compare: groups.map(|groups| Question { groups, covariates }), ..Settings::default() };
        let study = self.study.insert(Study::run(&self.corpus, &settings, &Shown).map_err(failure)?);
        Shown.begin("Drawing the report", 1);
        self.pad.place_on(study.model());
        Ok(atlas::with_pad(&atlas::page(study), true))
    }

    /// The folder that `inkstyle analyze` writes, as a zip.
    pub fn results(&self) -> Result<Vec<u8>, JsError> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        results::each(self.study.as_ref().ok_or_else(|| JsError::new("run the analysis first"))?, |name, write| {
            let mut bytes = Vec::new();
            write(&mut bytes)?;
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(&bytes)
        })?;
        Ok(zip.finish()?.into_inner())
    }

    pub fn ask(&mut self, question: &str, ink: &str) -> Result<String, JsError> {
        Ok(self.pad.answer(question.parse()?, ink.as_bytes()).map_err(failure)?.to_string())
    }

    pub fn usual_plan(&self) -> String {
        FIVE_MINUTES.into()
    }

    pub fn collecting_page(&self, plan: &str, repeats: usize, shuffle: bool) -> Result<String, JsError> {
        Ok(Plan::new(plan, repeats, shuffle.then_some(0)).map_err(failure)?.page())
    }
}
