//! Formats, told apart by content.

use super::contents::decode;
use super::sources::InputFile;
use super::{ReadOptions, json, svc, table, uji, unipen, xml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    JsonLines,
    Unipen,
    Inkml,
    Iam,
    Uji,
    Svc,
    Table,
    Workbook,
}

impl Format {
    /// From a file's first bytes. Its name only picks the reader that says what is wrong with it.
    pub fn of(head: &[u8], candidate: &InputFile, options: &ReadOptions) -> Option<Self> {
        if table::is_workbook(head) {
            return Some(Self::Workbook);
        }
        // Cut at a line's end, a head of UTF-8 stays UTF-8.
        let whole_lines = memchr::memrchr(b'\n', head).filter(|_| head.len() > 4096).map_or(head, |end| &head[..=end]);
        let (text, extension) = (decode(whole_lines.to_vec()), candidate.extension());
        let is_spreadsheet = ["csv", "tsv"].contains(&&*extension);
        match xml::root_name(&text).as_deref() {
            Some("ink") => Some(Self::Inkml),
            Some("WhiteboardCaptureSession") => Some(Self::Iam),
            _ if json::recognises(&text) => Some(Self::JsonLines),
            _ if uji::recognises(&text) => Some(Self::Uji),
            _ if svc::recognises(&text) => Some(Self::Svc),
            _ if !is_spreadsheet && unipen::recognises(&text) => Some(Self::Unipen),
            _ if table::recognises(&text, is_spreadsheet, &options.columns) => Some(Self::Table),
            _ if is_spreadsheet && unipen::recognises(&text) => Some(Self::Unipen),
            _ if is_spreadsheet && candidate.named => Some(Self::Table),
            _ => Self::promised_by(&extension),
        }
    }

    /// The extensions that nothing but ink has.
    pub fn promised_by(extension: &str) -> Option<Self> {
        match extension {
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "unp" => Some(Self::Unipen),
            "inkml" => Some(Self::Inkml),
            "svc" => Some(Self::Svc),
            _ => None,
        }
    }

    pub fn fixes_y(self) -> bool {
        matches!(self, Self::Unipen | Self::Inkml | Self::Iam | Self::Uji)
    }
}
