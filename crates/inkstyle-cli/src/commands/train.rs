use std::path::PathBuf;

use inkstyle_core::base::counted;
use inkstyle_core::recognition::{Recognizer, Training};
use inkstyle_storage::{FileKind, Saved};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to save the recogniser in
    #[arg(short, long, value_name = "RECOGNIZER")]
    output: PathBuf,
    /// Take the nearest of Vuori's prototypes by her distance, in place of the more accurate default
    #[arg(long)]
    paper: bool,
    #[command(flatten)]
    effort: Effort,
}

#[derive(clap::Args)]
pub struct Effort {
    /// How long to train, as a multiple of the usual; 0.2 gives a quick first look
    #[arg(long, value_name = "TIMES", default_value_t = 1.0)]
    effort: f32,
}

impl Effort {
    /// Fails before any reading if the effort is out of range.
    pub fn training(&self, context: &Context) -> inkstyle_core::Result<Training> {
        let training = Training { effort: self.effort, seed: context.seed, ..Training::default() };
        training.check().map(|()| training)
    }
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let training = Training { paper: self.paper, ..self.effort.training(context)? };
        let mut output = self.input.output(&self.output, FileKind::Saved(Recognizer::KIND), context)?;
        let (corpus, terminal) = (self.input.read(context)?, &context.terminal);
        let recognizer = Recognizer::train(&corpus.samples, &training, terminal)?;
        output.write_bytes(&recognizer.to_bytes())?;
        let writers = corpus.by_writer(|sample| sample.class().is_some());
        let (samples, classes) = (writers.values().map(Vec::len).sum(), recognizer.labels().len());
        if samples < corpus.samples.len() {
            let others = counted(corpus.samples.len() - samples, "sample");
            terminal.warn(format_args!("left out {others} of text or without a label"));
        }
        if context.json {
            return Ok(
                terminal.json_lines([json!({"classes": classes, "samples": samples, "writers": writers.len()})])?
            );
        }
        let [classes, samples, writers] = [(classes, "class"), (samples, "sample"), (writers.len(), "writer")]
            .map(|(count, noun)| counted(count, noun));
        Ok(terminal
            .line(format_args!("Learnt {classes} from {samples} by {writers}; saved {}", self.output.display()))?)
    }
}
