//! Words and lines: cutting labelled text into its letters, and reading text.

mod adaptation;
mod alignment;
mod cutter;
mod decoding;
mod forms;
mod frames;
mod language;
mod latin;
mod letters;
mod lexicon;
mod lines;
mod reader;
mod schooling;
mod signs;
mod training;
mod transitions;
mod tuning;

pub use cutter::{Cut, Cutter, Letter, Uncut};
pub(crate) use forms::{forms, joins};
pub use letters::{Piece, pieces};
pub(crate) use letters::{owner, words_in_lines};
pub use lexicon::Lexicon;
pub use reader::{Reader, Reading, ReadingChoices, TextCandidate};
pub use signs::edit_distance;
pub use training::ReaderTraining;
