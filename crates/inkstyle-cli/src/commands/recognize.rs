use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use inkstyle_core::Progress;
use inkstyle_core::base::{counted, with_commas};
use inkstyle_core::ink::Corpus;
use inkstyle_core::recognition::{Adapter, Answer, Choices, ClassCandidate, Profile, Recognizer};
use inkstyle_storage::Saved;

use crate::context::Context;
use crate::input::Input;
use crate::terminal::percent;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `inkstyle train`, or `latin` for the built-in recogniser
    recognizer: PathBuf,
    #[command(flatten)]
    input: Input,
    /// Answer each sample first and then learn from its label, with one profile for each writer
    #[arg(long)]
    adapt: bool,
    /// Use one writer's saved profile; with --adapt, start it if need be and save what is learnt
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// Consider only these classes: a,b,c, or abc if each is one character
    #[arg(long, value_name = "LIST")]
    classes: Vec<String>,
    /// The most candidates for a sample
    #[arg(long, value_name = "N", default_value = "5")]
    top: NonZeroUsize,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    id: Option<&'a str>,
    candidates: &'a [ClassCandidate],
    none: Option<f32>,
}

impl Arguments {
    pub fn run(mut self, context: &Context) -> anyhow::Result<()> {
        let recognizer = Recognizer::load(&self.recognizer)?;
        let opened = self.profile.as_deref().map(|path| super::learner::open_profile(path, self.adapt)).transpose()?;
        let (profile, output) = opened.map_or((None, None), |(profile, output)| (Some(profile), output));
        let known = recognizer.labels().iter().chain(profile.iter().flat_map(Profile::labels));
        let choices = Choices { top: self.top.get(), classes: self.classes(&known.map(|label| &**label).collect()) };
        self.input.reading.ignores_writers = !self.adapt;
        let (corpus, terminal) = (self.input.read(context)?, &context.terminal);
        if self.adapt && corpus.samples.iter().all(|sample| sample.label.is_none()) {
            terminal.warn("no sample has a label, so --adapt learns nothing");
        }
        let answers = match (profile, output) {
            (None, _) if self.adapt => recognizer.follow_writers(&corpus, &choices, terminal)?,
            (None, _) => recognizer.recognize_all(&corpus, &choices, terminal)?,
            (Some(profile), None) => Adapter::new(&recognizer, profile).recognize_all(&corpus, &choices, terminal)?,
            (Some(profile), Some(mut output)) => {
                let mut adapter = Adapter::new(&recognizer, profile);
                terminal.begin("Recognising and adapting", corpus.samples.len() as u64);
                let answers = adapter.follow(&corpus.samples, &choices, terminal)?;
                output.write_bytes(&adapter.profile().to_bytes())?;
                answers
            }
        };
        let lines = corpus.input_order().map(|place| match place {
            Ok(at) => Line {
                id: Some(&corpus.samples[at].id),
                candidates: &answers[at].candidates,
                none: Some(answers[at].none),
            },
            Err(gap) => Line { id: gap.id.as_deref(), candidates: &[], none: None },
        });
        if context.json {
            return Ok(terminal.json_lines(lines)?);
        }
        terminal.table(&["id", "label", "probability", "otherwise"], lines.map(row))?;
        tally(&corpus, &answers).into_iter().for_each(|tally| terminal.note(tally));
        Ok(())
    }

    /// A known class stands for itself, so that one with a comma can be named too.
    fn classes(&self, known: &BTreeSet<&str>) -> Option<BTreeSet<String>> {
        let named = |list: &String| -> Vec<String> {
            let list = &inkstyle_formats::composed(list).into_owned();
            let signs: Vec<String> = list.chars().map(String::from).collect();
            if known.contains(list.as_str()) {
                vec![list.clone()]
            } else if !list.contains(',') && signs.iter().any(|sign| known.contains(sign.as_str())) {
                signs
            } else {
                list.split(',').map(str::trim).filter(|class| !class.is_empty()).map(String::from).collect()
            }
        };
        (!self.classes.is_empty()).then(|| self.classes.iter().flat_map(named).collect())
    }
}

fn row(Line { id, candidates, none }: Line<'_>) -> Vec<String> {
    let id = id.unwrap_or_default().to_owned();
    let Some((best, others)) = candidates.split_first() else { return vec![id, "(skipped)".into()] };
    let share = |candidate: &ClassCandidate| format!("{} {}", candidate.label, percent(candidate.probability));
    let listed = |candidates: &[ClassCandidate]| {
        let likely = candidates.iter().filter(|candidate| candidate.probability >= 0.01);
        likely.map(share).collect::<Vec<_>>().join(", ")
    };
    match none.filter(|&none| none > 0.5) {
        Some(none) => vec![id, "(none of these)".into(), percent(none), listed(candidates)],
        None => vec![id, best.label.to_string(), percent(best.probability), listed(others)],
    }
}

fn tally(corpus: &Corpus, answers: &[Answer]) -> Option<String> {
    let labelled = corpus.samples.iter().zip(answers).filter(|(sample, _)| sample.class().is_some());
    let right = labelled.clone().filter(|(sample, answer)| sample.class() == answer.label()).count();
    let all = Some(labelled.count()).filter(|&all| all > 0)?;
    Some(format!("{} of {} agree with their labels", with_commas(right), counted(all, "labelled character")))
}
