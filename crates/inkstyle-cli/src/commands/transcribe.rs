use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use inkstyle_core::Error;
use inkstyle_core::base::counted;
use inkstyle_core::ink::Corpus;
use inkstyle_core::text::{Lexicon, Reader, Reading, ReadingChoices, TextCandidate, edit_distance};
use inkstyle_formats::OutputFormat;
use inkstyle_storage::{FileKind, Saved};

use crate::context::Context;
use crate::input::Input;
use crate::terminal::percent;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `inkstyle train --text`, or `latin` for the built-in reader
    reader: PathBuf,
    #[command(flatten)]
    input: Input,
    /// Allow only the words in this file, one a line
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    /// Learn each writer's hand from all their ink, and from any label once its sample is answered
    #[arg(long)]
    adapt: bool,
    /// Use one writer's saved profile; with --adapt, start it if need be and add the labelled text to it
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Also write the ink, with the best reading as the label of each sample that has none; `analyze` then finds letters
    #[arg(short, long, value_name = "FILE", value_parser = super::convert::ink_file)]
    output: Option<(PathBuf, OutputFormat)>,
    /// The most candidates for a sample
    #[arg(long, value_name = "N", default_value = "5")]
    top: NonZeroUsize,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    id: Option<&'a str>,
    candidates: &'a [TextCandidate],
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let mut reader = Reader::load(&self.reader)?;
        let profile = self.profile.as_deref().map(|path| super::learner::open_profile(path, self.adapt)).transpose()?;
        let lexicon = |path: &Path| Lexicon::new(std::fs::read_to_string(path).map_err(Error::io(path))?.lines());
        let choices =
            ReadingChoices { top: self.top.get(), lexicon: self.lexicon.as_deref().map(lexicon).transpose()? };
        let inputs = Vec::from_iter(
            self.input.data.iter().chain([&self.reader]).chain(&self.lexicon).chain(&self.profile).cloned(),
        );
        let output = self
            .output
            .as_ref()
            .map(|(path, _)| self.input.reading.output(&inputs, path, FileKind::Plain, context))
            .transpose()?;
        self.input.reading.ignores_writers = !self.adapt && output.is_none();
        let (mut corpus, terminal) = (self.input.read(context)?, &context.terminal);
        let mut kept = None;
        if let Some((mut profile, output)) = profile {
            reader = reader.adapted(&profile, context.seed, terminal)?;
            kept = output.map(|output| profile.add_texts(&corpus).map(|()| (output, profile))).transpose()?;
            if kept.is_some() && corpus.samples.iter().all(|sample| sample.label.is_none()) {
                terminal.warn("no sample has a label, so the profile gains nothing");
            }
        }
        let readings = match self.adapt {
            true => reader.transcribe_adapting(&corpus, &choices, context.seed, terminal)?,
            false => reader.transcribe(&corpus, &choices, terminal)?,
        };
        kept.into_iter().try_for_each(|(mut output, profile)| output.write_bytes(&profile.to_bytes()))?;
        let tally = tally(&corpus, &readings);
        if let Some((mut output, (_, format))) = output.zip(self.output) {
            for (sample, reading) in
                corpus.samples.iter_mut().zip(&readings).filter(|(sample, _)| sample.label.is_none())
            {
                sample.label = reading.first().map(|best| best.label.as_str().into());
            }
            output.write(|out| format.write(out, &corpus))?;
        }
        let lines = corpus.input_order().map(|place| match place {
            Ok(at) => Line { id: Some(&corpus.samples[at].id), candidates: &readings[at] },
            Err(gap) => Line { id: gap.id.as_deref(), candidates: &[] },
        });
        if context.json {
            return Ok(terminal.json_lines(lines)?);
        }
        let row = |Line { id, candidates }: Line<'_>| {
            let best = candidates
                .first()
                .map_or([String::new(), "(not read)".into()], |best| [percent(best.probability), best.label.clone()]);
            [id.unwrap_or_default().to_owned()].into_iter().chain(best).collect()
        };
        terminal.table(&["id", "probability", "text"], lines.map(row))?;
        tally.into_iter().for_each(|tally| terminal.note(tally));
        Ok(())
    }
}

fn tally(corpus: &Corpus, readings: &[Reading]) -> Option<String> {
    let (mut errors, mut characters) = (0, 0);
    for (label, reading) in
        corpus.samples.iter().zip(readings).filter_map(|(sample, reading)| Some((sample.label.as_deref()?, reading)))
    {
        errors += edit_distance(reading.first().map_or("", |best| &best.label), label);
        characters += label.chars().count();
    }
    (characters > 0).then(|| {
        format!(
            "{} of the labels' {} were misread",
            percent(errors as f64 / characters as f64),
            counted(characters, "character")
        )
    })
}
