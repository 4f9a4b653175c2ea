use std::path::PathBuf;

use inkstyle_core::base::{counted, some_of};
use inkstyle_core::ink::{Corpus, Sample};
use inkstyle_core::text::{self, Cut, Cutter, Letter, Piece, Reader, Uncut};
use inkstyle_formats::OutputFormat;
use inkstyle_storage::{FileKind, Saved};
use serde_json::json;

use crate::context::Context;
use crate::input::{Input, choice};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Start from what this reader has learnt of letters, in place of the built-in Latin ones
    #[arg(long, value_name = "FILE")]
    reader: Option<PathBuf>,
    /// Cut pages into lines or words, with or without labels, in place of letters
    #[arg(long, value_name = "WHAT", value_parser = choice::<Piece>(), requires = "output")]
    into: Option<Piece>,
    /// Write the pieces as samples: .jsonl, .csv, .inkml or .unp. Only .jsonl names each letter's word and neighbours
    #[arg(short, long, value_name = "FILE", value_parser = super::convert::ink_file)]
    output: Option<(PathBuf, OutputFormat)>,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let cutter = self
            .reader
            .as_ref()
            .map(Reader::load)
            .transpose()?
            .map_or_else(Cutter::built_in, |reader| reader.cutter().clone());
        let inputs = Vec::from_iter(self.input.data.iter().chain(&self.reader).cloned());
        let output = self
            .output
            .as_ref()
            .map(|(path, _)| self.input.reading.output(&inputs, path, FileKind::Plain, context))
            .transpose()?;
        self.input.reading.ignores_writers = output.is_none();
        let (corpus, terminal) = (self.input.read(context)?, &context.terminal);
        let cuts = cutter.refined(&corpus, context.seed, terminal)?.cut(&corpus, terminal)?;
        let mut pieces = Corpus { attributes: corpus.attributes.clone(), ..Corpus::default() };
        let texts = corpus.samples.iter().zip(&cuts);
        let summary = if let Some(piece) = self.into {
            let (written, drawn): (Vec<_>, Vec<_>) =
                texts.map(|(sample, cut)| text::pieces(sample, cut.as_deref().ok(), piece).into()).unzip();
            pieces.samples = written.concat();
            let noun = if piece == Piece::Lines { "line" } else { "word" };
            let drawings = counted(drawn.iter().map(Vec::len).sum(), "stroke");
            format!(
                "Cut {} into {}, and left out {drawings} of drawings.",
                counted(cuts.len(), "sample"),
                counted(pieces.samples.len(), noun)
            )
        } else {
            let letters = |(sample, cut): (&Sample, &Cut)| Letter::samples(cut.as_deref().unwrap_or_default(), sample);
            pieces.samples = texts.filter(|_| output.is_some()).flat_map(letters).flatten().collect();
            let letters = counted(cuts.iter().flatten().map(Vec::len).sum(), "letter");
            format!("Cut {} of {} into {letters}.", cuts.iter().flatten().count(), counted(cuts.len(), "sample"))
        };
        for why in [Uncut::NoLabel, Uncut::Misfit, Uncut::TooLong]
            .into_iter()
            .filter(|&why| self.into.is_none() || why != Uncut::NoLabel)
        {
            let ids = Vec::from_iter(
                corpus.samples.iter().zip(&cuts).filter(|(_, cut)| **cut == Err(why)).map(|(sample, _)| &sample.id),
            );
            if !ids.is_empty() {
                terminal.warn(format_args!(
                    "the letters of {} were not found, each because {why}: {}",
                    counted(ids.len(), "sample"),
                    some_of(&ids)
                ));
            }
        }
        if let Some((mut output, (_, format))) = output.zip(self.output) {
            output.write(|out| format.write(out, &pieces))?;
        }
        if !context.json {
            return Ok(terminal.line(summary)?);
        }
        let line = |place: Result<usize, &inkstyle_core::ink::Gap>| match place {
            Ok(at) => {
                json!({"id": corpus.samples[at].id, "letters": cuts[at].as_deref().unwrap_or_default(), "uncut": cuts[at].as_ref().err()})
            }
            Err(gap) => json!({"id": gap.id, "letters": [], "uncut": "skipped"}),
        };
        Ok(terminal.json_lines(corpus.input_order().map(line))?)
    }
}
