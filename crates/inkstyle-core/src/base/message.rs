//! What users are told. A remedy is data, since each front end has its own way to spell a setting.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A setting that a [`Remedy`] can name. It displays as the library's field or argument of that meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Setting {
    OnError,
    Kind,
    PathPattern,
    Columns,
    Conditions,
    Rate,
    SwapAxes,
    YAxis,
    Rotate,
    SplitBy,
    StyleDistance,
    Paper,
    Add,
    Replace,
    Force,
}

/// A change of one setting that would mend a problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remedy {
    /// What to change.
    pub setting: Setting,
    /// Its new value, such as `text`, `true` or `x=HEADER`. Capitals stand for something that the user must fill in.
    pub value: String,
    /// The rest of the sentence, such as "to leave it out".
    pub purpose: String,
}

/// How a front end tells its user to give a setting a value, as in `pass --as text`; `None` if it has no such setting.
pub type Wording = fn(Setting, &str) -> Option<String>;

/// A finding, with the remedies for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Message {
    /// What was found.
    pub text: String,
    /// The alternatives.
    pub remedies: Vec<Remedy>,
}

impl Message {
    /// A message that has no remedy yet.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), remedies: Vec::new() }
    }

    /// Adds a remedy.
    pub fn remedy(mut self, setting: Setting, value: impl Into<String>, purpose: impl Into<String>) -> Self {
        self.remedies.push(Remedy { setting, value: value.into(), purpose: purpose.into() });
        self
    }

    /// The same message after some more text, such as where it arose.
    pub fn after(self, start: impl fmt::Display) -> Self {
        Self { text: format!("{start}{}", self.text), ..self }
    }

    /// The same for a result that others may see; see [`without_root`].
    pub fn without_root(&self) -> Self {
        Self { text: without_root(&self.text), ..self.clone() }
    }

    /// The whole sentence in a front end's terms.
    pub fn worded(&self, wording: Wording) -> String {
        let advice = |Remedy { setting, value, purpose }: &Remedy| {
            Some(format!("{} {purpose}", wording(*setting, value)?).trim_end().to_owned())
        };
        match self.remedies.iter().filter_map(advice).collect::<Vec<_>>().join(", or ") {
            advice if advice.is_empty() => self.text.clone(),
            advice => format!("{}; {}", self.text, advice.replace(", or pass ", ", or ")),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|setting, value| Some(format!("set {setting} to {value}"))))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

/// Cuts the absolute path that some text starts with down to the file and its folder: the rest tells of the user's
/// machine, and often their name.
pub fn without_root(text: &str) -> String {
    let path = text.split(": ").next().filter(|path| std::path::Path::new(path).has_root()).unwrap_or_default();
    let separators: Vec<usize> = path.rmatch_indices(std::path::is_separator).take(2).map(|(at, _)| at + 1).collect();
    text[separators.last().copied().unwrap_or(0)..].into()
}

/// A corpus that version 0.1 pickled holds its messages as plain text.
#[derive(Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Whole { text: String, remedies: Vec<Remedy> },
}

impl From<Stored> for Message {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => text.into(),
            Stored::Whole { text, remedies } => Self { text, remedies },
        }
    }
}
