//! The page on which participants write, and the plan that it is made from.

use askama::Template;
use inkstyle_core::base::seeded;
use inkstyle_core::ink::Kind;
use inkstyle_core::{Error, Result};
use rand::seq::SliceRandom;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::script::{self, BROWSER, DOM, SHELF, SURFACE};

/// The plan that is used if none is given, which is also an example of every section but `[pages]`.
pub const FIVE_MINUTES: &str = include_str!("../assets/pad/five-minutes.txt");
const SECTIONS: [&str; 6] = ["title", "instructions", "consent", "questions", "prompts", "pages"];
const MOST_PROMPTS: usize = 5000;

/// What participants are told, asked and prompted for.
#[derive(Debug, Default, Serialize)]
pub struct Plan {
    /// Names the browser's store, so that two studies on one device stay apart.
    key: String,
    #[serde(skip)]
    title: String,
    instructions: String,
    consent: String,
    questions: Vec<Question>,
    prompts: Vec<Prompt>,
}

#[derive(Debug, Serialize)]
struct Question {
    name: String,
    text: String,
    choices: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Prompt {
    text: String,
    kind: Kind,
    task: String,
    /// Whether the text is an instruction, and not what is to be written.
    is_free: bool,
}

#[derive(Template)]
#[template(path = "collect.html")]
struct Page<'a> {
    title: &'a str,
    plan: String,
    script: String,
}

impl Plan {
    /// Reads a plan. Its prompts come `repeats` times, each time in a new order if there is a seed to `shuffle` by, and
    /// its free pages last.
    pub fn new(text: &str, repeats: usize, shuffle: Option<u64>) -> Result<Self> {
        let (mut plan, mut section, mut prompts, mut pages) = (Self::default(), "prompts", Vec::new(), Vec::new());
        let lines =
            text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        for (line, number) in lines {
            let fault = |what: String| Error::Settings(format!("line {number} of the prompts: {what}").into());
            let heading = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            if let Some(name) = heading.filter(|name| name.len() > 1 && name.chars().all(char::is_alphabetic)) {
                let known = SECTIONS.into_iter().find(|known| known.eq_ignore_ascii_case(name));
                section = known.ok_or_else(|| {
                    fault(format!("there is no section {line}; the sections are {}", SECTIONS.join(", ")))
                })?;
                continue;
            }
            match section {
                "title" => plan.title = line.into(),
                "instructions" => plan.instructions += &format!("{line}\n"),
                "consent" => plan.consent += &format!("{line}\n"),
                "questions" => {
                    let question =
                        Question::of(line).filter(|new| plan.questions.iter().all(|old| old.name != new.name));
                    let example =
                        "expected a new name, a colon and the question, as in “hand: Which hand? (right, left)”";
                    plan.questions.push(question.ok_or_else(|| fault(example.into()))?);
                }
                "pages" => pages.push(Prompt {
                    text: line.into(),
                    kind: Kind::Text,
                    task: format!("page {}", pages.len() + 1),
                    is_free: true,
                }),
                _ => prompts.push(Prompt::of(line)),
            }
        }
        if !(1..=MOST_PROMPTS).contains(&prompts.len().saturating_mul(repeats).saturating_add(pages.len())) {
            return Err(Error::Settings(
                format!("a page needs from 1 to {MOST_PROMPTS} prompts, with their repeats").into(),
            ));
        }
        let mut random = shuffle.map(|seed| seeded(seed, "prompts"));
        for _ in 0..repeats.min(MOST_PROMPTS) {
            random.iter_mut().for_each(|random| prompts.shuffle(random));
            plan.prompts.extend(prompts.iter().cloned());
        }
        plan.prompts.extend(pages);
        // A mended word in the instructions must not hide the ink that a device already holds.
        let digest = Sha256::digest(script::data(&(&plan.title, &plan.prompts)));
        Ok(Self { key: digest.iter().take(8).map(|byte| format!("{byte:02x}")).collect(), ..plan })
    }

    /// The number of prompts, with their repeats.
    pub fn prompts(&self) -> usize {
        self.prompts.len()
    }

    /// The whole page, which works offline.
    pub fn page(&self) -> String {
        let title = if self.title.is_empty() { "A sample of your handwriting" } else { &self.title };
        let script = script::joined(&[BROWSER, DOM, SHELF, SURFACE, include_str!("../assets/pad/collect.js")]);
        Page { title, plan: script::data(self), script }.to_string()
    }
}

impl Question {
    /// A list in brackets at its end gives the choices.
    fn of(line: &str) -> Option<Self> {
        let (name, text) = line
            .split_once(':')
            .map(|(name, text)| (name.trim(), text.trim()))
            .filter(|(name, text)| !name.is_empty() && !text.is_empty())?;
        let listed =
            text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).filter(|(_, list)| list.contains(','));
        let choices = listed.iter().flat_map(|(_, list)| list.split(',')).map(|choice| choice.trim().into()).collect();
        Some(Self { name: name.into(), text: listed.map_or(text, |(text, _)| text.trim()).into(), choices })
    }
}

impl Prompt {
    fn of(line: &str) -> Self {
        let (kind, task) = match Kind::only_sign(line) {
            Some(_) => (Kind::Character, "characters"),
            None => (Kind::Text, if line.contains(' ') { "sentences" } else { "words" }),
        };
        Self { text: inkstyle_formats::composed(line).into(), kind, task: task.into(), is_free: false }
    }
}
