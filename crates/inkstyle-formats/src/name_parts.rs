//! Files that name no writer, and whose names seem to hold more than one. Only the user knows which part is the writer.

use std::collections::BTreeSet;

use inkstyle_core::base::{Message, Setting, counted, grouped};

const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
/// What stands before the number of a sitting or a task.
const MARKS: [&str; 13] =
    ["s", "ses", "sess", "session", "day", "visit", "week", "t", "task", "trial", "hw", "page", "rep"];

/// A file that names no writer.
pub struct Unnamed {
    pub folder: String,
    pub stem: String,
    pub extension: String,
}

/// The values that one part of the names has.
type Part<'a> = BTreeSet<&'a str>;

/// The parts of the names and how to write a pattern, if taking each stem for a writer would split one person or merge
/// several.
pub fn doubt(files: &[Unnamed]) -> Option<Message> {
    let stems: Part<'_> = files.iter().map(|file| &*file.stem).collect();
    let (mut parts, names) = parts_of(&stems)?;
    let varying: Vec<usize> = (0..parts.len()).filter(|&at| parts[at].len() > 1).collect();
    let is_marked = |&at: &usize| at > 0 && parts[at - 1].iter().all(|mark| MARKS.contains(&&*mark.to_lowercase()));
    // A mark at the very start, as in S01, is as likely to stand for the subject.
    let has_marked_part = varying.iter().filter(|&&at| at > 1 || varying.len() > 1).any(is_marked);
    let recurs = varying.len() > 1 && 4 * parts[varying[0]].len() <= 3 * names;
    let recurs_in_folders =
        stems.len() < files.iter().map(|file| (&file.folder, &file.stem)).collect::<BTreeSet<_>>().len();
    if !(has_marked_part || recurs || recurs_in_folders) {
        return None;
    }
    let folders: Part<'_> = files.iter().map(|file| &*file.folder).collect();
    if folders.len() > 1 {
        parts.splice(..0, [folders, ["/"].into()]);
    }
    let extensions: Part<'_> = files.iter().map(|file| &*file.extension).collect();
    let ending = if extensions.len() > 1 { ".*".into() } else { format!(".{}", files[0].extension) };
    let (mut pattern, mut described) = (String::new(), Vec::new());
    for part in &parts {
        let examples = Vec::from_iter(part.iter().take(3).copied()).join(", ");
        if part.len() == 1 {
            pattern += &examples;
        } else {
            let name = format!("{{{}}}", described.len() + 1);
            described.push(format!(
                "{name} has {} ({examples}{})",
                counted(part.len(), "value"),
                if part.len() > 3 { ", ..." } else { "" }
            ));
            pattern += &name;
        }
    }
    pattern += ending.trim_end_matches('.');
    let found = format!(
        "the files name no writers, and their paths seem to hold more than a writer: in '{pattern}', {}",
        described.join(", ")
    );
    let how = "with each number replaced by writer, session, task, label or an attribute's name";
    Some(Message::new(found).remedy(Setting::PathPattern, pattern, how).remedy(
        Setting::PathPattern,
        "{writer}.*",
        "if each name is a writer",
    ))
}

/// The parts of the stems that have the commonest separators, and the number of those stems.
fn parts_of<'a>(stems: &Part<'a>) -> Option<(Vec<Part<'a>>, usize)> {
    let by_separators = grouped(
        stems.iter().map(|stem| (Vec::from_iter(stem.matches(SEPARATORS)), Vec::from_iter(stem.split(SEPARATORS)))),
    );
    let (separators, rows) = by_separators.into_iter().max_by_key(|(_, rows)| rows.len())?;
    let mut parts = Vec::new();
    for column in 0..=separators.len() {
        parts.extend(split_at_numbers(rows.iter().map(|row| row[column]).collect()));
        parts.extend(separators.get(column).map(|&separator| Part::from([separator])));
    }
    Some((parts, rows.len()))
}

/// Values such as `u1s2` as their letters and numbers, if all have the same letters.
fn split_at_numbers(values: Part<'_>) -> Vec<Part<'_>> {
    fn runs(mut rest: &str) -> Vec<&str> {
        let next = || {
            let is_number = rest.chars().next()?.is_ascii_digit();
            let (run, after) =
                rest.split_at(rest.find(|sign: char| sign.is_ascii_digit() != is_number).unwrap_or(rest.len()));
            rest = after;
            Some(run)
        };
        std::iter::from_fn(next).collect()
    }
    let rows: Vec<Vec<&str>> = values.iter().map(|value| runs(value)).collect();
    let letters = |row: &Vec<&str>| {
        Vec::from_iter(row.iter().map(|run| run.trim_matches(|sign: char| sign.is_ascii_digit()).to_owned()))
    };
    match rows.iter().all(|row| letters(row) == letters(&rows[0])) {
        true => (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at]).collect()).collect(),
        false => vec![values],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubted(paths: &[&str]) -> Option<Message> {
        let file = |path: &&str| {
            let (folder, stem) = path.split_once('/').unwrap_or(("", path));
            Unnamed { folder: folder.into(), stem: stem.into(), extension: "svc".into() }
        };
        doubt(&paths.iter().map(file).collect::<Vec<_>>())
    }

    #[test]
    fn combinations_show_their_parts_and_no_part_is_called_the_writer() {
        for (paths, pattern) in [
            (&["P07_s1_task3", "P07_s2_task3", "P08_s1_task1"][..], "P{1}_s{2}_task{3}.svc"),
            (&["u00001s00001_hw00003", "u00001s00002_hw00003"], "u00001s{1}_hw00003.svc"),
            (&["a01-000u-01", "a01-003-01", "a01-003-02", "b02-010-01"], "{1}-{2}-{3}.svc"),
            (&["01__1_1", "01__2_1", "02__1_1"], "{1}__{2}_1.svc"),
            (&["U1S1", "U1S2"], "U1S{1}.svc"),
            (&["ann/spiral", "bob/spiral"], "{1}/spiral.svc"),
        ] {
            assert_eq!(doubted(paths).unwrap().remedies[0].value, pattern);
        }
        assert!(
            doubted(&["U1S1", "U1S2", "U2S3"])
                .unwrap()
                .text
                .ends_with("{1} has 2 values (1, 2), {2} has 3 values (1, 2, 3)")
        );
    }

    #[test]
    fn one_file_a_writer_is_in_no_doubt() {
        for stems in [
            &["ann", "bob"][..],
            &["S01", "S02"],
            &["writer_01", "writer_02"],
            &["ann_lee", "bob_lee", "cy_fox"],
            &["P07_s2"],
        ] {
            assert_eq!(doubted(stems), None, "{stems:?}");
        }
    }
}
