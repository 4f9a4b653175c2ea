use std::path::PathBuf;

use inkstyle_core::base::counted;
use inkstyle_core::ink::Kind;
use inkstyle_core::recognition::{Recognizer, Training};
use inkstyle_core::text::{Reader, ReaderTraining};
use inkstyle_storage::latin_reader;
use inkstyle_storage::{FileKind, Saved};
use serde_json::json;

use crate::context::Context;
use crate::input::Input;
use crate::terminal::percent;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The file to save the recogniser or the reader in
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Learn to read words and lines, for `transcribe`. The best reader so far is saved as the training goes on
    #[arg(long)]
    text: bool,
    /// Refine this reader, or the built-in `latin`, and keep the signs and the language that it knows
    #[arg(long, value_name = "READER", requires = "text", conflicts_with = "paper")]
    from: Option<PathBuf>,
    /// Use a paper's method in place of the more accurate default: Vuori's prototypes, or with --text the 1994 stroke networks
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
    fn train_reader(self, training: Training, context: &Context) -> anyhow::Result<()> {
        let start = self.from.as_ref().map(Reader::load).transpose()?;
        let inputs = Vec::from_iter(self.input.data.iter().chain(&self.from).cloned());
        let mut output = self.input.reading.output(&inputs, &self.output, FileKind::Saved(Reader::KIND), context)?;
        let (corpus, terminal) = (self.input.read(context)?, &context.terminal);
        let mut keep = |reader: &Reader| output.write_bytes(&reader.to_bytes());
        let reader = Reader::train(
            &corpus,
            ReaderTraining { training, start: start.as_ref(), pretrained: Some(latin_reader()), keep: Some(&mut keep) },
            terminal,
        )?;
        let writers = corpus.by_writer(|sample| sample.kind == Kind::Text && sample.label.is_some());
        let samples = writers.values().map(Vec::len).sum();
        if samples < corpus.samples.len() {
            terminal.warn(format_args!(
                "left out {} that are characters or have no label",
                counted(corpus.samples.len() - samples, "sample")
            ));
        }
        if context.json {
            return Ok(terminal.json_lines([
                json!({"samples": samples, "writers": writers.len(), "held_out_error": reader.held_out_error()}),
            ])?);
        }
        let (samples, writers) = (counted(samples, "sample"), counted(writers.len(), "writer"));
        let error = reader.held_out_error().map_or(String::new(), |error| {
            format!(" It misread {} of the characters that were held out.", percent(error))
        });
        Ok(terminal.line(format_args!(
            "Learnt to read from {samples} by {writers}; saved {}.{error}",
            self.output.display()
        ))?)
    }

    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let training = Training { paper: self.paper, ..self.effort.training(context)? };
        if self.text {
            return self.train_reader(training, context);
        }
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
