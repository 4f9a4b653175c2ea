//! Formats, told apart by content.

use super::source::decode;
use super::{json, unipen};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    JsonLines,
    Unipen,
}

impl Format {
    pub fn of(head: &[u8], extension: &str) -> Option<Self> {
        let text = decode(head.to_vec());
        if json::recognises(&text) {
            Some(Self::JsonLines)
        } else if unipen::recognises(&text) {
            Some(Self::Unipen)
        } else {
            matches!(extension, "jsonl" | "ndjson").then_some(Self::JsonLines)
        }
    }

    pub fn leaves_y_open(self) -> bool {
        self == Self::JsonLines
    }
}
