use std::path::PathBuf;

use inkstyle_core::Error;
use inkstyle_core::base::{counted, some_of};
use inkstyle_core::ink::{Corpus, Kind, Samples};
use inkstyle_core::writers::{Calibration, Changes, Gallery, GallerySettings, Holdings};
use inkstyle_storage::{FileKind, Saved, check_keeps_ink};
use serde_json::json;

use crate::context::Context;
use crate::input::{Input, Reading};

#[derive(clap::Args)]
pub struct Arguments {
    /// Ink files, folders, or - for standard input
    #[arg(value_name = "DATA", required_unless_present_any = ["remove", "add"])]
    data: Vec<PathBuf>,
    /// The gallery to write. It holds the writers' ink
    #[arg(short, long, value_name = "GALLERY")]
    output: PathBuf,
    /// Add the ink to the gallery that is there; with no ink, learn that gallery anew
    #[arg(long)]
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
    /// Other people's ink, which helps to train the encoder; the gallery keeps some of it. May be repeated
    #[arg(long, value_name = "DATA", conflicts_with = "paper")]
    background: Vec<PathBuf>,
    /// How long the encoder trains, as a multiple of the usual; 0 leaves it out [default: 1, or what the gallery had]
    #[arg(long, value_name = "TIMES", conflicts_with = "paper")]
    effort: Option<f32>,
    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let Self { data, output, add, remove, replace, paper, background, effort, reading } = self;
        let settings =
            GallerySettings { paper, seed: context.seed, effort: effort.unwrap_or(GallerySettings::default().effort) };
        settings.check()?;
        let input = Input { data, reading };
        if !(remove.is_empty() || input.data.is_empty() || add) {
            return Err(Error::Settings("--remove takes ink only together with --add".into()).into());
        }
        let mut file = input.output(&output, FileKind::Saved(Gallery::KIND), context)?;
        let changed = (add || !remove.is_empty()).then(|| Gallery::load(&output)).transpose()?;
        let corpus = if input.data.is_empty() { Corpus::default() } else { input.read_with_writers(context)? };
        let others = if background.is_empty() {
            Corpus::default()
        } else {
            input.reading.for_background().read(&background, context)?
        };
        others.check_writers()?;
        let mut gallery = match changed {
            Some(gallery) => {
                let remove = remove.iter().map(String::as_str).collect();
                gallery.changed(
                    &Changes { remove, add: corpus.listed(), background: others.listed(), effort },
                    &context.terminal,
                )?
            }
            None => {
                if !(replace || context.force) && output.exists() {
                    check_keeps_ink(&output, &Holdings::of(&corpus))?;
                }
                Gallery::enroll_with_background(&corpus, &others, settings, &context.terminal)?
            }
        };
        gallery.note_sources(&corpus);
        file.write_bytes(&gallery.to_bytes())?;
        let unused = Vec::from_iter(
            others.writers().into_iter().filter(|id| gallery.background_writers().all(|kept| kept != id)),
        );
        if !unused.is_empty() {
            context.terminal.warn(format_args!(
                "left out of the background, since their id or ink is enrolled or it is full: {}",
                some_of(&unused)
            ));
        }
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
            "background_writers": gallery.background_writers().len(),
            "synthetic_writers": gallery.synthetic_writers(),
        })])?);
    }
    let part = |&(kind, noun): &(Kind, &str)| {
        format!("{} (calibration: {})", counted(gallery.count(kind), noun), gallery.calibration(kind))
    };
    let parts = held.iter().map(part).collect::<Vec<_>>().join(" and ");
    let background = match gallery.background_writers().len() {
        0 => String::new(),
        count => format!(", and the ink of {} as background", counted(count, "other")),
    };
    Ok(terminal.line(format_args!(
        "The gallery has {} with {parts}{background}.",
        counted(gallery.writers().len(), "writer")
    ))?)
}
