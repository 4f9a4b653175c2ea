use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::message::{Message, without_root};

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done. Each message says where, what, and what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or sample is bad.
    #[error("{0}")]
    Input(Problem),
    /// The system refused to read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: std::io::Error,
    },
    /// A saved file cannot be opened.
    #[error("{0}")]
    Saved(Problem),
    /// Writing would replace something that must stay.
    #[error("{0}")]
    WouldOverwrite(Message),
    /// A setting is out of range or contradicts another.
    #[error("{0}")]
    Settings(Message),
    /// The data does not hold what the job needs.
    #[error("{0}")]
    TooLittleData(Message),
    /// The job is past a stated limit.
    #[error("{0}")]
    Limit(Message),
    /// The caller asked to stop, through [`Progress`](crate::Progress).
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// What is wrong and where, with its remedies as data.
    pub fn message(&self) -> Message {
        match self {
            Self::Input(problem) | Self::Saved(problem) => problem.located(),
            Self::WouldOverwrite(message) | Self::Settings(message) => message.clone(),
            Self::TooLittleData(message) | Self::Limit(message) => message.clone(),
            Self::Io { .. } | Self::Cancelled => self.to_string().into(),
        }
    }

    /// An adapter for `map_err` that names the file of an I/O error.
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Self + '_ {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

/// A place in an input file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// The file as the user named it; empty for ink made in memory.
    pub file: Arc<str>,
    /// The line or row, from 1; 0 stands for the whole file.
    pub line: u32,
}

impl Location {
    /// The same for a result that others may see.
    pub fn without_root(&self) -> Self {
        Self { file: without_root(&self.file).into(), line: self.line }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// What is wrong with a file or sample, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Where it is.
    pub location: Location,
    /// What it is.
    pub message: Message,
}

impl Problem {
    /// A problem with a whole file.
    pub fn in_file(path: &Path, message: impl Into<Message>) -> Self {
        Self { location: Location { file: path.to_string_lossy().into(), line: 0 }, message: message.into() }
    }

    /// The same for a result that others may see.
    pub fn without_root(&self) -> Self {
        Self { location: self.location.without_root(), message: self.message.without_root() }
    }

    /// The message, after the place if there is one.
    pub fn located(&self) -> Message {
        let message = self.message.clone();
        if self.location.file.is_empty() { message } else { message.after(format_args!("{}: ", self.location)) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.located().fmt(f)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem)
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Input(Problem { location: Location::default(), message })
    }
}
