use std::path::PathBuf;

use inkstyle_core::Error;
use inkstyle_core::base::{counted, some_of};
use inkstyle_core::ink::{Corpus, Kind};
use inkstyle_core::writers::{Calibration, Gallery, GallerySettings, Holdings};
use inkstyle_storage::{FileKind, Saved, check_keeps_ink};
use serde_json::json;

use crate::context::Context;
use crate::input::{Input, Reading};

#[derive(clap::Args)]
pub struct Arguments {
    /// Ink files, folders, or - for standard input
    #[arg(value_name = "DATA", required_unless_present = "remove")]
    data: Vec<PathBuf>,
    /// The gallery to write. It holds the writers' ink
    #[arg(short, long, value_name = "GALLERY")]
    output: PathBuf,
    /// Add the ink to the gallery that is there
    #[arg(long, requires = "data")]
    add: bool,
    /// Take a writer, and all that was learnt from them, out of the gallery that is there; may be repeated
    #[arg(long, value_name = "WRITER")]
    remove: Vec<String>,
    /// Replace the gallery that is there, even if it has ink that the data lacks
    #[arg(long, conflicts_with_all = ["add", "remove"])]
    replace: bool,
    /// Compare plain stroke histograms, as the 1994 paper does; far less accurate
    #[arg(long, conflicts_with_all = ["add", "remove"])]
    paper: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let Self { data, output, add, remove, replace, paper, reading } = self;
        let input = Input { data, reading };
        if !(remove.is_empty() || input.data.is_empty() || add) {
            return Err(Error::Settings("--remove takes ink only together with --add".into()).into());
        }
        let mut file = input.output(&output, FileKind::Saved(Gallery::KIND), context)?;
        let changed = (add || !remove.is_empty()).then(|| Gallery::load(&output)).transpose()?;
        let corpus = if input.data.is_empty() { Corpus::default() } else { input.read_with_writers(context)? };
        let gallery = match changed {
            Some(gallery) => {
                gallery.changed(&remove.iter().map(String::as_str).collect::<Vec<_>>(), &corpus, &context.terminal)?
            }
            None => {
                if !(replace || context.force) && output.exists() {
                    check_keeps_ink(&output, &Holdings::of(&corpus))?;
                }
                Gallery::enroll(&corpus, GallerySettings { paper, seed: context.seed }, &context.terminal)?
            }
        };
        file.write_bytes(&gallery.to_bytes())?;
        describe(&gallery, context)
    }
}

fn describe(gallery: &Gallery, context: &Context) -> anyhow::Result<()> {
    let terminal = &context.terminal;
    let kinds = [(Kind::Text, "word"), (Kind::Character, "character")];
    let held: Vec<_> = kinds.into_iter().filter(|&(kind, _)| gallery.count(kind) > 0).collect();
    for (_, noun) in held.iter().filter(|&&(kind, _)| gallery.calibration(kind) == Calibration::None) {
        terminal.warn(format_args!(
            "too few {noun}s to calibrate: such queries get a ranking, but no ratio and no match; enrol at least five writers with four {noun}s each"
        ));
    }
    let sharing: Vec<String> = gallery.writers_sharing_ink().iter().map(|[a, b]| format!("{a} and {b}")).collect();
    if !sharing.is_empty() {
        terminal.warn(format_args!("identical ink is enrolled under two names: {}", some_of(&sharing)));
    }
    if context.json {
        let [text, characters] = kinds.map(|(kind, _)| gallery.calibration(kind));
        return Ok(terminal.json_lines([json!({
            "writers": gallery.writers().len(),
            "words": gallery.count(Kind::Text),
            "characters": gallery.count(Kind::Character),
            "calibration": {"text": text, "characters": characters},
        })])?);
    }
    let part = |&(kind, noun): &(Kind, &str)| {
        format!("{} (calibration: {})", counted(gallery.count(kind), noun), gallery.calibration(kind))
    };
    let parts = held.iter().map(part).collect::<Vec<_>>().join(" and ");
    Ok(terminal.line(format_args!("The gallery has {} with {parts}.", counted(gallery.writers().len(), "writer")))?)
}
