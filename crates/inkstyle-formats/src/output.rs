//! The formats that can be written, and what each cannot hold.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use inkstyle_core::ink::{Corpus, Sample};

use super::runs::Quantity;
use super::{inkml, json, table, unipen};

/// A format that ink can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFormat {
    /// Holds all that is read.
    JsonLines,
    /// One point a row.
    Csv,
    /// Valid against the W3C's schema.
    Inkml,
    /// Version 1.0.
    Unipen,
}

impl OutputFormat {
    /// The format that a file's extension asks for.
    pub fn for_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "csv" => Some(Self::Csv),
            "inkml" => Some(Self::Inkml),
            "unp" | "unipen" | "dat" => Some(Self::Unipen),
            _ => None,
        }
    }

    /// Writes all samples.
    pub fn write(self, out: &mut dyn Write, corpus: &Corpus) -> io::Result<()> {
        match self {
            Self::JsonLines => json::write_json_lines(out, corpus),
            Self::Csv => table::write(out, corpus),
            Self::Inkml => inkml::write(out, corpus),
            Self::Unipen => unipen::write(out, corpus),
        }
    }

    /// What `corpus` has and this format cannot hold.
    pub fn losses(self, corpus: &Corpus) -> Vec<String> {
        let any = |test: &dyn Fn(&Sample) -> bool| corpus.samples.iter().any(test);
        let any_name = |test: &dyn Fn(&str) -> bool| {
            any(&|s| {
                [&s.label, &s.session, &s.task].into_iter().flatten().any(|name| test(name))
                    || test(&s.writer)
                    || test(&s.id)
            })
        };
        let attributes: BTreeSet<&str> =
            corpus.attributes.values().flat_map(|all| all.keys()).map(|name| &**name).collect();
        let losses = match self {
            Self::JsonLines | Self::Csv => vec![],
            Self::Inkml => vec![(any_name(&|name| !name.chars().all(inkml::can_hold)), "control characters in names")],
            Self::Unipen => vec![
                (true, "ids"),
                (any(&|sample| sample.task.is_some()), "tasks"),
                (
                    any(&|s| s.session.as_deref().is_some_and(|s| unipen::date(s).is_none())),
                    "sessions that are not dates",
                ),
                (any(&|sample| !Quantity::all_in(&sample.ink).1.is_empty()), "channels that some points lack"),
                (
                    any_name(&|name| name.contains('\r'))
                        || any(&|s| {
                            s.writer.trim() != &*s.writer || s.writer.contains(char::is_control) || &*s.writer == "?"
                        }),
                    "some signs in names",
                ),
            ],
        };
        let is_lost = |name: &&str| self == Self::Unipen && unipen::ATTRIBUTES.iter().all(|(held, _)| held != name);
        let lost: Vec<_> = attributes.into_iter().filter(is_lost).collect();
        let personal = (!lost.is_empty()).then(|| format!("writers' attributes ({})", lost.join(", ")));
        losses.into_iter().filter(|&(lost, _)| lost).map(|(_, what)| what.into()).chain(personal).collect()
    }
}
