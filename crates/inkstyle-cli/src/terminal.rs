//! Results on standard output; progress and warnings on standard error. Users' text never reaches either raw.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

pub struct Terminal {
    /// Draws only if standard error is a terminal.
    bar: ProgressBar,
}

impl Terminal {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:32} {bar:32} {percent:>3}%").expect("the template is valid");
        Self { bar: ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear) }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    /// One line on standard error.
    pub fn note(&self, message: impl Display) {
        self.clear();
        let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
    }

    pub fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// One line on standard output.
    pub fn line(&self, text: impl Display) -> io::Result<()> {
        self.print(|out| writeln!(out, "{}", printable(&text.to_string())))
    }

    /// One JSON object a line on standard output.
    pub fn json_lines(&self, values: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
        self.print(|out| {
            values.into_iter().try_for_each(|value| {
                serde_json::to_writer(&mut *out, &value)?;
                writeln!(out)
            })
        })
    }

    /// Aligned columns on standard output, under `header` unless that is empty.
    pub fn table(&self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
        let header = (!header.is_empty()).then(|| header.iter().map(|&name| name.to_owned()).collect());
        let printable_row = |row: Vec<String>| row.iter().map(|cell| printable(cell)).collect();
        let rows: Vec<Vec<String>> = header.into_iter().chain(rows).map(printable_row).collect();
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &rows {
            widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.width().max(*width));
        }
        self.print(|out| {
            rows.iter().try_for_each(|row| {
                let padded =
                    row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
                writeln!(out, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())
            })
        })
    }

    /// Anything else on standard output, as it is.
    pub fn print(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        self.clear();
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out)?;
        out.flush()
    }
}

impl inkstyle_core::Progress for Terminal {
    fn begin(&self, stage: &str, steps: u64) {
        self.bar.reset();
        self.bar.set_length(steps);
        self.bar.set_message(stage.to_owned());
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }
}

/// Spells out the characters that would command the terminal or reorder the line.
fn printable(text: &str) -> String {
    let commands = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if commands(character) { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown
}

pub fn percent(share: impl Into<f64>) -> String {
    format!("{:.1}%", 100.0 * share.into())
}
