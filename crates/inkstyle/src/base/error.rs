use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::SavedFault;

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
    #[error("{}: {fault}", path.display())]
    Saved {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: SavedFault,
    },
    /// Writing would replace something that must stay.
    #[error("{0}")]
    WouldOverwrite(String),
    /// A setting is out of range or contradicts another.
    #[error("{0}")]
    Settings(String),
    /// The data does not hold what the job needs.
    #[error("{0}")]
    TooLittleData(String),
    /// The job is past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// The caller asked to stop, through [`Progress`](super::Progress).
    #[error("cancelled")]
    Cancelled,
}

impl Error {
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
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.location.file {
            "" => write!(f, "{}", self.message),
            _ => write!(f, "{}: {}", self.location, self.message),
        }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem)
    }
}
