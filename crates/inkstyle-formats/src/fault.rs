//! What is wrong in the file being read.

use std::sync::Arc;

use inkstyle_core::base::{Location, Message, Problem};

/// What is wrong at a line of the file being read; line 0 is the whole file.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: u32,
    pub message: Message,
}

impl Fault {
    pub fn new(line: u32, message: impl Into<Message>) -> Self {
        Self { line, message: message.into() }
    }

    /// An adapter for `map_err` that adds the line.
    pub fn at(line: u32) -> impl Fn(String) -> Self {
        move |message| Self::new(line, message)
    }

    pub fn in_file(self, file: &Arc<str>) -> Problem {
        Problem { location: Location { file: file.clone(), line: self.line }, message: self.message }
    }
}

impl From<std::io::Error> for Fault {
    fn from(cause: std::io::Error) -> Self {
        Self::new(0, cause.to_string())
    }
}

/// The start of a value from a file, in quotes, for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}
