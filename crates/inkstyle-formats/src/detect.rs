//! Formats, told apart by content.

use serde::{Deserialize, Serialize};

use super::contents::decode;
use super::sources::InputFile;
use super::{ReadOptions, apps, json, svc, table, uji, unipen, xml};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Format {
    JsonLines,
    Unipen,
    Inkml,
    Iam,
    Uji,
    Svc,
    Table,
    Workbook,
    /// A zip that is one document: a workbook, an Office document or a Xournal++ notebook.
    Package,
    StrokeJson,
    Xournal,
    Remarkable,
}

impl Format {
    /// From a file's first bytes. Its name only picks the reader that says what is wrong with it.
    pub fn of(head: &[u8], candidate: &InputFile, options: &ReadOptions) -> Option<Self> {
        let extension = candidate.extension();
        if head.starts_with(b"PK\x03\x04") {
            return Some(Self::Package);
        } else if table::is_old_workbook(head) && (extension == "xls" || candidate.named) {
            return Some(Self::Workbook);
        } else if apps::remarkable::recognises(head) {
            return Some(Self::Remarkable);
        }
        let (text, is_spreadsheet) = (head_as_text(head), SPREADSHEETS.contains(&&*extension));
        match xml::root_name(&text).as_deref() {
            Some("ink") => Some(Self::Inkml),
            Some("WhiteboardCaptureSession") => Some(Self::Iam),
            Some("xournal") => Some(Self::Xournal),
            _ if apps::stroke_json::recognises(&text) => Some(Self::StrokeJson),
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
            "xopp" | "xoj" => Some(Self::Xournal),
            _ => None,
        }
    }

    /// Whether y grows upwards in it, so that its reader negates y.
    pub fn has_y_up(self) -> bool {
        matches!(self, Self::Unipen | Self::Svc)
    }
}

/// The extensions of tables. Some programs save separated text as `.xls`.
pub const SPREADSHEETS: [&str; 6] = ["csv", "tsv", "xls", "xlsx", "xlsm", "ods"];

/// A file's first bytes as text. Cut at a line's end, a head of UTF-8 stays UTF-8.
pub fn head_as_text(head: &[u8]) -> String {
    decode(memchr::memrchr(b'\n', head).filter(|_| head.len() > 4096).map_or(head, |end| &head[..=end]).to_vec())
}
