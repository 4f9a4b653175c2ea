use std::path::{Path, PathBuf};

use inkstyle_core::Progress;

use inkstyle_core::ink::{Corpus, SplitBy};
use inkstyle_core::measures::Question;
use inkstyle_core::som::{Metric, Start, Topology, Updates};
use inkstyle_core::study::{self, MapOptions, Settings, Study};
use inkstyle_report::atlas::findings::{self, Finding};
use inkstyle_report::results;
use inkstyle_storage::ResultsFolder;

use crate::context::Context;
use crate::input::{Input, choice};
use crate::wording::worded;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder for the results
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace the writers' ids in every result
    #[arg(long)]
    anonymize: bool,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    input: Input,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Method")]
pub struct Method {
    /// Compare the groups of this attribute in every measure and letter form; or session or task, within each writer
    #[arg(long, value_name = "ATTRIBUTE")]
    groups: Option<String>,
    /// Allow for these attributes in that comparison
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "groups")]
    covariates: Vec<String>,
    #[command(flatten)]
    measuring: super::measure::Measuring,
    /// Stay as close to the papers as can be
    #[arg(long)]
    paper: bool,
    /// How unlike two shapes must be to count as two styles, as a share of a character's size; less gives finer styles
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().style_distance)]
    style_distance: f64,
    /// Take the samples whose ids this file lists as the prototypes; the report makes such a file
    #[arg(long, value_name = "FILE")]
    prototypes: Option<PathBuf>,
    /// Analyse every character; by default, fragments and those that plainly are another class are set aside
    #[arg(long)]
    keep_all: bool,
    /// Do not cut labelled text into letters; the run is then much quicker
    #[arg(long)]
    no_letters: bool,
    /// Take this attribute's effect out of the maps, such as that of the data's source
    #[arg(long, value_name = "ATTRIBUTE")]
    adjust_for: Option<String>,
    /// Take a writer's two halves from two sittings or tasks, not from odd and even words
    #[arg(long, value_name = "FIELD", value_parser = choice::<SplitBy>())]
    split_by: Option<SplitBy>,
    /// The map's size, such as 20x10 [default: about 30% of the writers]
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = size)]
    map_size: Option<[usize; 2]>,
    /// The map's tiling
    #[arg(long, default_value = "hexagonal", value_parser = choice::<Topology>())]
    lattice: Topology,
    /// Where the map's units start
    #[arg(long, default_value = "linear", value_parser = choice::<Start>())]
    init: Start,
    /// How the map is trained
    #[arg(long, default_value = "batch", value_parser = choice::<Updates>())]
    training: Updates,
    /// How a writer's best unit is found
    #[arg(long, default_value = "euclidean", value_parser = choice::<Metric>())]
    metric: Metric,
}

fn size(text: &str) -> Result<[usize; 2], &'static str> {
    let sides = text.split_once('x').and_then(|(rows, columns)| Some([rows.parse().ok()?, columns.parse().ok()?]));
    sides.ok_or("expected rows and columns, such as 20x10")
}

impl Method {
    pub fn settings(&self, context: &Context) -> anyhow::Result<Settings> {
        let map = MapOptions {
            size: self.map_size,
            topology: self.lattice,
            random_start: self.init == Start::Random,
            training: self.training,
            metric: self.metric,
        };
        let settings = Settings {
            paper: self.paper,
            seed: context.seed,
            style_distance: self.style_distance,
            prototypes: self.prototypes.as_deref().map(inkstyle_formats::read_ids).transpose()?,
            compare: self.groups.clone().map(|groups| Question { groups, covariates: self.covariates.clone() }),
            measures: self.measuring.settings()?,
            keep_all: self.keep_all,
            no_letters: self.no_letters,
            adjust_for: self.adjust_for.clone(),
            map,
            split_by: self.split_by,
        };
        settings.check()?;
        Ok(settings)
    }
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let settings = self.method.settings(context)?;
        let folder = results::prepare(&self.output, self.anonymize, context.force)?;
        // Earlier results within a folder are never read, so only a file's name can make one an input.
        let named: Vec<PathBuf> =
            self.input.data.iter().chain(&self.method.prototypes).filter(|path| !path.is_dir()).cloned().collect();
        for earlier in results::replaced_in(&self.output) {
            self.input.reading.check_is_no_input(&named, &earlier)?;
        }
        let mut corpus = self.input.read(context)?;
        if self.anonymize {
            study::anonymize(&mut corpus);
        }
        analyze(corpus, &settings, &self.output, folder, context)
    }
}

/// Runs the study, saves it and says what it found.
pub fn analyze(
    corpus: Corpus,
    settings: &Settings,
    output: &Path,
    folder: ResultsFolder,
    context: &Context,
) -> anyhow::Result<()> {
    let terminal = &context.terminal;
    let study = Study::run(&corpus, settings, terminal)?;
    drop(corpus);
    terminal.begin("Writing the results", 1);
    results::save(&study, folder)?;
    study.gaps.iter().for_each(|gap| terminal.note(format_args!("note: {}", worded(gap))));
    if context.json {
        return Ok(terminal.json_lines([study.summary()])?);
    }
    if study.is_synthetic() {
        terminal.line("This ink is synthetic: a program made it.")?;
    }
    for Finding { lead, detail, .. } in findings::about_style(&study) {
        terminal.line(format!("- {}", format!("{lead} {detail}").trim()))?;
    }
    Ok(terminal.line(format_args!("The report is {}", output.join(results::REPORT).display()))?)
}
